"""Finding texts that share most of their wording, from a small sample of each.

A *sketch* holds the smallest hashes among all of a text's runs of 20 letters, in the order of the text. Case, spacing
and punctuation play no part, so it needs no words and suits every language.
"""

import base64
from array import array
from collections.abc import Container, Iterable
from itertools import islice
from typing import Generic, TypeVar

import numpy as np

from quillprint.arrays import Ints, ranges
from quillprint.text.normalising import without_white_space

Owner = TypeVar("Owner")
_SIZE = 128
_FEWEST_SHARED = 8
"""Fewer hashes than this say too little. So an excerpt is found only in a text up to about ten times as long."""
_INDEXED = 32
_CHECKED = 20
_COMMON = 256
"""Of the texts that share a stock phrase, only so many are found by it."""
_RUN_RATIO = 4
_HALF, _LOW_BITS = np.uint64(32), np.uint64(2**32 - 1)
_RUN = 20
_LOWER = bytes(range(256)).lower()
# Of UTF-8, drop the bytes that many letters of a script share, and those of the dash and the ellipsis.
_DROPPED = bytes(
    byte
    for byte in range(256)
    if (byte < 0x80 and not chr(byte).isalnum()) or byte >= 0xC0 or byte in b"\x80\x94\xa6\xb8\xb9"
)
_MULTIPLIERS = np.array([0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F, 0x165667B1], np.uint32)


def sketch_of(text: str) -> str:
    letters = without_white_space(text).translate(_LOWER, _DROPPED)
    count = len(letters) - _RUN + 1
    if count < 1:
        return ""
    fours = np.ndarray((len(letters) - 3,), "<u4", letters, strides=(1,)).copy()
    hashes = np.zeros(count, np.uint32)
    for step, multiplier in enumerate(_MULTIPLIERS):
        hashes += fours[4 * step : 4 * step + count]
        hashes *= multiplier
    limit = 2 * _SIZE * 2**32 // count
    while True:  # a text that repeats itself has fewer distinct hashes than its length promises
        values, first = np.unique(hashes[hashes <= min(limit, 2**32 - 1)], return_index=True)
        if len(values) >= _SIZE or limit >= 2**32:
            return base64.b64encode(values[:_SIZE][np.argsort(first[:_SIZE])].astype("<u4").tobytes()).decode()
        limit *= 8


def _hashes(sketch: str) -> Ints:
    return np.frombuffer(base64.b64decode(sketch), "<u4")


def overlap(first: Ints, second: Ints) -> float:
    """About what share of the first text's wording the second has too, in the same order."""
    limit = min((int(sketch.max()) for sketch in (first, second) if len(sketch) == _SIZE), default=2**32 - 1)
    first, second = first[first <= limit], second[second <= limit]
    _, here, there = np.intersect1d(first, second, assume_unique=True, return_indices=True)
    if len(here) < _FEWEST_SHARED:
        return 0.0
    in_order = 1 + int(np.count_nonzero(np.diff(there[np.argsort(here)]) > 0))
    return in_order / len(first)


class SketchIndex(Generic[Owner]):
    """Grows at a cost in proportion to what is added. It indexes part of each sketch, and checks the whole."""

    def __init__(self, sketches: Iterable[tuple[Owner, str]]) -> None:
        self._owners: list[Owner] = []
        self._sketches: list[str] = []
        self._runs: list[Ints] = []
        """Ascending keys, each a hash and then its sketch's place. A run is several times as long as the next."""
        self.extend(sketches)

    def extend(self, sketches: Iterable[tuple[Owner, str]]) -> None:
        keys = array("Q")
        for owner, sketch in sketches:
            smallest = np.sort(_hashes(sketch))[:_INDEXED].astype(np.uint64)
            keys.frombytes((smallest << _HALF | np.uint64(len(self._owners))).tobytes())
            self._owners.append(owner)
            self._sketches.append(sketch)
        if keys:
            run: Ints = np.sort(np.frombuffer(keys, np.uint64))
            while self._runs and len(self._runs[-1]) < _RUN_RATIO * len(run):
                run = np.concatenate([self._runs.pop(), run])
                run.sort(kind="stable")  # which merges the two
            self._runs.append(run)

    def overlaps(self, sketch: str, *, among: Container[Owner] | None = None) -> list[tuple[Owner, float]]:
        """The owners of texts that have wording in common with this one, each with its `overlap`, the largest first."""
        if not sketch or not self._runs:
            return []
        hashes = _hashes(sketch)
        places = (place for place in self._sharing(hashes) if among is None or self._owners[place] in among)
        close = ((self._owners[place], _hashes(self._sketches[place])) for place in islice(places, _CHECKED))
        own = set(hashes.tolist())
        found = [
            (owner, overlap(hashes, other))
            for owner, other in close
            if len(own.intersection(other.tolist())) >= _FEWEST_SHARED
        ]
        return sorted(found, key=lambda pair: -pair[1])

    def _sharing(self, hashes: Ints) -> list[int]:
        """The places of the sketches that are indexed under any of these, those under most first."""
        keys, found = np.sort(hashes).astype(np.uint64) << _HALF, []
        for run in self._runs:
            starts, ends = run.searchsorted(keys), run.searchsorted(keys | _LOW_BITS)
            found.append(run[ranges(np.maximum(starts, ends - _COMMON), ends)] & _LOW_BITS)
        places, hits = np.unique(np.concatenate(found), return_counts=True)
        return [*places[np.argsort(-hits, kind="stable")].tolist()]
