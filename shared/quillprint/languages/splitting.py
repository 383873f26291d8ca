"""Finding the words and marks of a text written with spaces, by array operations on its UTF-8.

No token becomes a Python string, which is quicker than `str.split` and a dictionary.
"""

import math
import re
import secrets
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Ints, offsets, ranges
from quillprint.text.tokens import LONGEST_FORM

_UNSEEN, _SPACE, _IGNORED, _MARK, _JOINS_LETTERS, _JOINS_DIGITS, _LETTER, _DIGIT = range(8)
_CLASSES = np.zeros(0x110000, np.uint8)
_BLOCK = 1 << 17  # characters; small enough for a block's arrays to stay in the processor's cache
_NEXT_SPACE = re.compile(r"\s")
_PADDING = b" " * 8
_FIRST_BYTES = np.array([2 ** (8 * count) - 1 for count in range(9)], np.uint64)
_SEED = np.uint64(secrets.randbits(64))
"""So that nobody can write a word that passes for another."""
_ODD, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
_HYPHEN, _DASH, _APOSTROPHE, _QUOTE, _DOT, _ELLIPSIS = (
    np.uint64(int.from_bytes(mark.encode(), "little")) for mark in "-—'\".…"
)


@dataclass(frozen=True)
class Split:
    joined_spellings: str
    """The distinct forms, one a line, in the order of their first use."""
    hashes: Ints
    """Of each. They hold within this process, where two of a million forms collide once in 30 million runs."""
    forms: Ints
    """Each token's index into those."""
    places: Ints

    @property
    def spellings(self) -> list[str]:
        return self.joined_spellings.split("\n") if self.joined_spellings else []


def split(text: str) -> Split:
    """Words keep their inner apostrophes and hyphens, and numbers their inner points and commas.

    Any other mark is a token by itself. A row of dots is one ellipsis, a row of dashes or loose hyphens is one dash,
    and single quotes become double ones, since all that is the publisher's choice.
    """
    blocks = list(_blocks(text))
    codes, starts, sizes, places = (np.concatenate(column) for column in zip(*_tokens(blocks), strict=True))
    codes[codes == _HYPHEN] = _DASH
    codes[codes == _APOSTROPHE] = _QUOTE
    dots, dashes = (codes == _DOT) | (codes == _ELLIPSIS), codes == _DASH
    codes[:-1][dots[1:] & dots[:-1]] = _ELLIPSIS
    if (repeats := (dots[1:] & dots[:-1]) | (dashes[1:] & dashes[:-1])).any():
        kept = np.append(True, ~repeats)
        codes, starts, sizes, places = codes[kept], starts[kept], sizes[kept], places[kept]
    hashes = codes * _ODD
    first, forms = _numbered(hashes)
    content = b"".join(blocks)
    starts, sizes = starts[first], sizes[first]
    for code, mark in (_DASH, "—".encode()), (_QUOTE, b'"'), (_ELLIPSIS, "…".encode()):
        found = codes[first] == code
        starts[found], sizes[found] = len(content), len(mark)
        content += mark + b" " if found.any() else b""
    lines = np.frombuffer(content, np.uint8).take(ranges(starts, starts + sizes + 1))
    lines[offsets(sizes + 1)[1:] - 1] = ord("\n")
    return Split(lines[:-1].tobytes().decode(), hashes[first], forms, places)


def _numbered(hashes: Ints) -> tuple[Ints, Ints]:
    """Where each distinct value first occurs, ascending, and each value's index into that."""
    bits, indices = len(hashes).bit_length() + 1, np.arange(len(hashes), dtype=np.int32)
    slots = (hashes >> (64 - bits)).view(np.int64)
    table = np.full(1 << bits, len(hashes), np.int32)  # finds most by their high bits, far sooner than a sort
    np.minimum.at(table, slots, indices)
    firsts = table.take(slots).astype(np.int64)
    missed = np.flatnonzero(hashes.take(firsts) != hashes)
    _, first, numbers = np.unique(hashes[missed], return_index=True, return_inverse=True)
    firsts[missed] = missed[first][numbers]
    first = np.flatnonzero(firsts == indices)
    indices[first] = np.arange(len(first))
    return first, indices.take(firsts).astype(np.int64)


def count_words(text: str, *, enough: float = math.inf) -> tuple[int, int]:
    """How many runs between white space the text has, and how many words, without the cost of splitting it.

    Words beyond `enough` may go uncounted.
    """
    runs = words = 0
    for classes in map(_classes, _blocks(text)):
        runs += int(np.count_nonzero((classes[:-1] == _SPACE) & (classes[1:] != _SPACE)))
        if words < enough:
            inside = _inside_words(classes)
            words += int(np.count_nonzero(inside[1:] & ~inside[:-1]))
    return runs, words


def _blocks(text: str) -> Iterator[bytes]:
    """They end at white space, and have spaces added at both ends."""
    offset = 0
    while space := _NEXT_SPACE.search(text, offset + _BLOCK):
        yield b"".join((b" ", text[offset : space.start()].encode(errors="replace"), _PADDING))
        offset = space.start()
    yield b"".join((b" ", text[offset:].encode(errors="replace"), _PADDING))


def _tokens(blocks: list[bytes]) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
    """For each token of each block: its code, first byte, size in bytes, and place."""
    offset = place = 0
    for block in blocks:
        classes, content = _classes(block), np.frombuffer(block, np.uint8)
        inside, solid = _inside_words(classes), classes != _SPACE
        shown, goes_on = classes >= _MARK, (inside[1:] & inside[:-1]) | (content[1:].view(np.int8) < -64)
        opens, run_opens = shown[1:] & ~goes_on, solid[1:] & ~solid[:-1]
        starts, lasts = np.flatnonzero(opens), np.flatnonzero(shown[:-1] & ~goes_on)
        places = np.cumsum(run_opens.take(starts), dtype=np.int32)
        if len(unseen := np.flatnonzero(run_opens & ~opens)):  # runs that start with an ignored character
            places += np.cumsum(np.bincount(starts.searchsorted(unseen), minlength=len(starts) + 1)[:-1], dtype="i4")
        sizes = lasts - starts
        starts += 1
        for token in np.flatnonzero(sizes > LONGEST_FORM).tolist():
            form = block[starts[token] : starts[token] + sizes[token]].decode()
            sizes[token] = len(form[:LONGEST_FORM].encode())
        yield _codes(block, starts, sizes), (starts + offset).astype("i4"), sizes.astype("i4"), places + (place - 1)
        offset, place = offset + len(block), place + int(np.count_nonzero(run_opens))


def _codes(block: bytes, starts: Ints, sizes: Ints) -> Ints:
    """A token of up to eight bytes is its own code. A longer one is hashed, eight bytes at a time."""
    eights = np.ndarray((len(block) - 7,), "<u8", block, strides=(1,))
    codes = eights.copy().take(starts) & _FIRST_BYTES.take(sizes, mode="clip")
    longer, done = np.flatnonzero(sizes > 8), 8
    while len(longer):
        left = sizes[longer] - done
        more = eights[starts[longer] + done] & _FIRST_BYTES.take(left, mode="clip")
        codes[longer] = _mixed(_mixed(codes[longer] + _SEED)) + more
        longer, done = longer[left > 8], done + 8
    return np.asarray(codes)


def _mixed(values: Ints) -> Ints:
    products = values * _ODD
    return np.asarray(products ^ (products >> _HALF))


def _classes(block: bytes) -> Ints:
    """Returns, for each byte of UTF-8, the class of the character that it belongs to."""
    classes = np.frombuffer(bytearray(block).translate(_ASCII_CLASSES), np.uint8)
    if block.isascii():
        return classes
    others = np.flatnonzero(classes == _UNSEEN)
    content = np.frombuffer(block, np.uint8).take(others)
    text = content.tobytes().decode()
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    for point in set(points[_CLASSES.take(points) == _UNSEEN].tolist()):
        _CLASSES[point] = _class_of(chr(point))
    classes[others] = _CLASSES.take(points).take(np.cumsum(content >= 0xC0) - 1)
    return classes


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


_ASCII_CLASSES = bytes(_class_of(chr(byte)) if byte < 0x80 else _UNSEEN for byte in range(256))


def _inside_words(classes: Ints) -> Bools:
    inside, digit, middle = classes >= _LETTER, classes == _DIGIT, classes[1:-1]
    inside[1:-1] |= ((middle == _JOINS_LETTERS) & inside[:-2] & inside[2:]) | (
        (middle == _JOINS_DIGITS) & digit[:-2] & digit[2:]
    )
    return inside
