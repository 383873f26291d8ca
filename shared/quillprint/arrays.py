"""Names for the array types that cross module boundaries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
_SIFTED_RATIO = 10


@dataclass(frozen=True)
class Rows:
    """A table whose fields are arrays of one length, or such tables."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: Bools | Ints) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def row(self, index: int) -> Self:
        """A table of that one row."""
        return self[np.array([index])]

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns: Any = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(same[0].joined(same) if isinstance(same[0], Rows) else np.concatenate(same) for same in columns))


def offsets(sizes: Ints | list[int]) -> Ints:
    """Where each of several consecutive runs starts, and last where the final one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)]).astype(np.int64)


def ranges(starts: Ints, ends: Ints) -> Ints:
    """The concatenation of `arange(start, end)` over all pairs."""
    sizes = np.asarray(ends - starts, dtype=np.int64)
    bounds = offsets(sizes)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], sizes)


def evenly(count: int, most: int) -> Ints:
    """The indices of at most `most` of `count` items, spread evenly from the first on."""
    return np.arange(min(count, most)) * count // max(min(count, most), 1)


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """All of them, or this many from all along them."""
    return [items[place] for place in evenly(len(items), most).tolist()]


def unit(vectors: Floats) -> Floats:
    """Each vector along the last axis scaled to length 1. A zero vector stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=vectors.dtype)


def distinct(values: Ints) -> Ints:
    """Returns the distinct values in ascending order, like `np.unique`, which is several times slower on hashes."""
    ordered = np.sort(values)
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])


def found_in(known: Ints, hashes: Ints) -> tuple[Ints, Ints]:
    """The indices of the hashes that are among the known ones, which ascend, and their indices there."""
    maybe = np.arange(len(hashes) if len(known) else 0)
    if len(known) < _SIFTED_RATIO * len(hashes):  # the low bits rule out most, far sooner than a search
        sieve = np.zeros(16 << len(known).bit_length(), np.bool_)
        sieve[known & (len(sieve) - 1)] = True
        maybe = np.flatnonzero(sieve.take(hashes & (len(sieve) - 1)))
    places = np.searchsorted(known[:-1], hashes[maybe])
    hits = known[places] == hashes[maybe]
    return maybe[hits], places[hits]


def group_means(rows: Floats | Sequence[Floats], weights: Floats, groups: Ints) -> Floats:
    """(groups, columns) weighted means, as float32. Groups are numbered from 0, and none is empty."""
    totals = np.bincount(groups, weights)
    means = np.zeros((len(totals), len(rows[0]) if isinstance(rows, Sequence) else rows.shape[1]), np.float32)
    for row, share, group in zip(rows, (weights / totals[groups]).tolist(), groups.tolist(), strict=True):
        means[group] += share * row
    return means
