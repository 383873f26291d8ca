"""Counting n-grams by their 64-bit keys. scikit-learn's vectorisers hold every distinct one as a string, which the
4-grams of 55 million words do not allow."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from quillprint.arrays import Ints, offsets

Matrix = csr_array
_MIXER = 0x2545F4914F6CDD1D


def word_grams(tokens: Ints, order: int) -> Ints:
    """A key for each run of `order` tokens."""
    keys = tokens
    for offset in range(1, order):
        keys = keys[:-1] * _MIXER + tokens[offset:]
    return keys


def character_grams(text: str) -> Ints:
    """Koppel's space-free 4-grams: four characters without a space, or fewer that stand between spaces."""
    points = np.frombuffer(f" {' '.join(text.split())}    ".encode("utf-16-le", "replace"), np.uint16)
    count = len(points) - 4
    keys, unbroken = np.zeros(count, np.int64), np.ones(count, np.bool_)
    for offset in range(1, 5):
        unbroken &= points[offset : offset + count] != ord(" ")
        keys = keys << 16 | points[offset : offset + count] * unbroken
    return np.asarray(keys[unbroken | ((points[:count] == ord(" ")) & (keys != 0))])


def most_frequent(kinds: Iterable[Iterable[Ints]], limit: int) -> Ints:
    """Ascending: the `limit` most frequent keys. Kinds share no key, so each is counted by itself, to spare memory."""
    found = [_top(*np.unique(np.concatenate(list(kind)), return_counts=True), limit) for kind in kinds]
    keys, counts = map(np.concatenate, zip(*found, strict=True))
    return np.sort(_top(keys, counts, limit)[0])


def _top(keys: Ints, counts: Ints, limit: int) -> tuple[Ints, Ints]:
    order = np.argsort(-counts, kind="stable")[:limit]
    return keys[order], counts[order]


def counted(samples: Iterable[Ints], vocabulary: Ints) -> Matrix:
    """(samples, vocabulary) how often each of the ascending keys occurs in each sample."""
    columns, values = [], []
    for sample in samples:
        keys, counts = np.unique(sample, return_counts=True)
        found = np.searchsorted(vocabulary[:-1], keys)
        listed = vocabulary[found] == keys
        columns.append(found[listed].astype(np.int32))
        values.append(counts[listed].astype(np.float32))
    bounds = offsets([len(row) for row in columns]).astype(np.int32)
    return Matrix((np.concatenate(values), np.concatenate(columns), bounds), (len(columns), len(vocabulary)))


def summed(rows: Matrix, groups: Ints) -> Matrix:
    """(groups, columns)"""
    members = groups.astype(np.int32), np.arange(len(groups), dtype=np.int32)
    return Matrix(Matrix((np.ones(len(groups), np.float32), members)) @ rows)
