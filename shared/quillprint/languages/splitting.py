"""Finding the words and marks of a text written with spaces, by array operations on its code points.

Only distinct forms become Python strings, which is quicker than `str.split` and a dictionary.
"""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Ints, distinct
from quillprint.text.tokens import LONGEST_FORM

_UNSEEN, _SPACE, _IGNORED, _MARK, _JOINS_LETTERS, _JOINS_DIGITS, _LETTER, _DIGIT = range(8)
_CLASSES = np.zeros(0x110000, np.uint8)
_BLOCK = 1 << 16  # characters; small enough for a block's arrays to stay in the processor's cache
_NEXT_SPACE = re.compile(r"\s")
# Equal forms are found by a multilinear hash. Two forms of one text collide less than once in a billion texts.
_WEIGHTS = np.random.default_rng(0).integers(0, 2**64, LONGEST_FORM + 1, np.uint64) | np.uint64(1)
_WEIGHTS[LONGEST_FORM] = 0


@dataclass(frozen=True)
class Split:
    spellings: list[str]
    """The distinct forms."""
    forms: Ints
    """Each token's index into `spellings`."""
    places: Ints


def split(text: str) -> Split:
    """Words keep their inner apostrophes and hyphens, and numbers their inner points and commas.

    Any other mark is a token by itself. A row of dots is one ellipsis, a row of dashes or loose hyphens is one dash,
    and single quotes become double ones, since all that is the publisher's choice.
    """
    keys, starts, ends, marks, places = (np.concatenate(column) for column in zip(*_blocks(text), strict=True))
    marks[marks == ord("-")] = ord("—")
    marks[marks == ord("'")] = ord('"')
    dots, dashes = (marks == ord(".")) | (marks == ord("…")), marks == ord("—")
    marks[:-1][dots[1:] & dots[:-1]] = ord("…")
    first = np.ones(len(marks), np.bool_)
    first[1:] = ~((dots[1:] & dots[:-1]) | (dashes[1:] & dashes[:-1]))
    kept = np.flatnonzero(first)
    known, forms = _numbered(np.where(marks, marks * _WEIGHTS[0], keys).take(kept))
    example = np.empty(len(known), np.int64)
    example[forms] = kept
    spans = zip(starts[example].tolist(), ends[example].tolist(), marks[example].tolist(), strict=True)
    return Split([chr(mark) if mark else text[start:end] for start, end, mark in spans], forms, places.take(kept))


def _numbered(hashes: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with `return_inverse`, but several times quicker: a table on the high bits finds most."""
    known = distinct(hashes)
    bits = len(known).bit_length() + 3
    table = np.zeros(1 << bits, np.int32)
    table[(known >> (64 - bits)).view(np.int64)] = np.arange(len(known))
    numbers = table.take((hashes >> (64 - bits)).view(np.int64)).astype(np.int64)
    missed = np.flatnonzero(known.take(numbers) != hashes)
    numbers[missed] = np.searchsorted(known, hashes[missed])
    return known, numbers


def count_words(text: str, *, enough: float = math.inf) -> tuple[int, int]:
    """How many runs between white space the text has, and how many words, without the cost of splitting it.

    Words beyond `enough` may go uncounted.
    """
    runs = words = 0
    for _, points in _code_points(text):
        classes = _classes(points)
        runs += int(np.count_nonzero((classes[:-1] == _SPACE) & (classes[1:] != _SPACE)))
        if words < enough:
            inside = _inside_words(classes)
            words += int(np.count_nonzero(inside[1:] & ~inside[:-1]))
    return runs, words


def _code_points(text: str) -> Iterator[tuple[int, Ints]]:
    """Blocks that end at white space, each with its offset, and with a space added at both ends."""
    offset = 0
    while space := _NEXT_SPACE.search(text, offset + _BLOCK):
        yield offset, _padded(text[offset : space.start()])
        offset = space.start()
    yield offset, _padded(text[offset:])


def _padded(block: str) -> Ints:
    return np.frombuffer(f" {block} ".encode("utf-32-le", "replace"), np.uint32)


def _blocks(text: str) -> Iterator[tuple[Ints, Ints, Ints, Ints, Ints]]:
    """For each token of each block: its hash, start, end, code point if it is a mark, and place."""
    place = 0
    for offset, points in _code_points(text):
        classes = _classes(points)
        inside = _inside_words(classes)
        mark = ~inside & (classes >= _MARK)
        starts = 1 + np.flatnonzero(mark[1:] | (inside[1:] & ~inside[:-1]))
        ends = 1 + np.flatnonzero(mark[:-1] | (inside[:-1] & ~inside[1:]))
        runs = np.cumsum((classes[:-1] == _SPACE) & (classes[1:] != _SPACE), dtype=np.int32)
        yield (
            _hashes(points * inside, starts),
            starts + (offset - 1),
            np.minimum(ends, starts + LONGEST_FORM) + (offset - 1),
            points.take(starts) * mark.take(starts),
            runs.take(starts - 1) + (place - 1),
        )
        place += int(runs[-1])


def _classes(points: Ints) -> Ints:
    classes = _CLASSES.take(points)
    if classes.all():
        return classes
    for point in set(points[classes == _UNSEEN].tolist()):
        _CLASSES[point] = _class_of(chr(point))
    return _CLASSES.take(points)


def _class_of(character: str) -> int:
    category = unicodedata.category(character)[0]
    if character.isspace():
        return _SPACE
    if category in "LM" or character in "\u200c\u200d":
        return _LETTER
    if category == "N":
        return _DIGIT
    if category == "C" or character == "_":  # underscores stand for italics in plain text
        return _IGNORED
    return _JOINS_LETTERS if character in "'-" else _JOINS_DIGITS if character in ".," else _MARK


def _inside_words(classes: Ints) -> Bools:
    inside, digit, middle = classes >= _LETTER, classes == _DIGIT, classes[1:-1]
    inside[1:-1] |= ((middle == _JOINS_LETTERS) & inside[:-2] & inside[2:]) | (
        (middle == _JOINS_DIGITS) & digit[:-2] & digit[2:]
    )
    return inside


def _hashes(points: Ints, starts: Ints) -> Ints:
    """A hash of the points from each start to the next. Points outside words must be zero."""
    if not len(starts):
        return np.empty(0, np.uint64)
    within = np.arange(starts[0], len(points)) - np.repeat(starts, np.diff(starts, append=len(points)))
    return np.add.reduceat(_WEIGHTS.take(within, mode="clip") * points[starts[0] :], starts - starts[0])
