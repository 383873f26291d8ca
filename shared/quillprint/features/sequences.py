"""Counting every run of one, two and three tokens. Rare phrases and misspellings tell much about a short text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from quillprint.arrays import Ints, offsets

COLUMNS = 2**22
MOST_TOKENS = 120_000
"""Of a longer text, this many are counted, in stretches from all along it."""
_STRETCHES = 10
MOST_SEQUENCES = 15_000
"""Beyond this many in a text, those that occur once are left out. They are most of the cost, and say least."""
# Stored columns depend on these odd numbers.
_FACTORS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)


@dataclass(frozen=True)
class SequenceCounts:
    columns: Ints
    """These are the hashes of the sequences that occur, in ascending order."""
    counts: Ints


@dataclass(frozen=True)
class SequenceRows:
    """The `SequenceCounts` of several texts, end to end, so that NumPy takes them in one step."""

    columns: Ints
    counts: Ints
    bounds: Ints

    @classmethod
    def of(cls, texts: Sequence[SequenceCounts]) -> "SequenceRows":
        columns, counts = (np.concatenate([getattr(text, name) for text in texts]) for name in ("columns", "counts"))
        return cls(columns, counts, offsets([len(text.columns) for text in texts]))

    def __len__(self) -> int:
        return len(self.bounds) - 1


def count_sequences(keys: Ints) -> SequenceCounts:
    """`keys` has a 64-bit number for each token, the same for tokens that count as the same."""
    row = count_each([keys])
    return SequenceCounts(row.columns, row.counts)


def count_each(texts: Sequence[Ints]) -> SequenceRows:
    """Counts the sequences of up to 500 texts at once, as `count_sequences` does for one."""
    texts = list(map(_stretches, texts))
    tokens, sizes = np.concatenate(texts, dtype=np.uint64, casting="unsafe"), list(map(len, texts))
    firsts = np.arange(len(texts) + 1, dtype=np.int32) * COLUMNS
    owners, runs = np.repeat(firsts[:-1], sizes), sequence_columns(tokens)
    for before, columns in enumerate(runs):
        columns += owners[before:]
        columns[owners[: len(columns)] != owners[before:]] = -1  # from one text into the next
    ordered = np.concatenate([*runs, np.array([-1, firsts[-1]], np.int32)])
    ordered.sort()
    ends = np.flatnonzero(ordered[1:] != ordered[:-1])
    found, counts = ordered[1:].take(ends[:-1]), (ends[1:] - ends[:-1]).astype(np.uint16)
    kept = np.ones(len(found), np.bool_)
    for start, end in pairwise(found.searchsorted(firsts).tolist()):
        if (excess := end - start - MOST_SEQUENCES) > 0:
            kept[start:end][np.flatnonzero(counts[start:end] == 1)[-excess:]] = False
    if not kept.all():
        found, counts = found.compress(kept), counts.compress(kept)
    return SequenceRows(found & (COLUMNS - 1), counts, found.searchsorted(firsts))


def sequence_columns(keys: Ints) -> list[Ints]:
    """For runs of one, two and three tokens: the column of the run that starts at each token."""
    tokens, hashes, runs = keys.astype(np.uint64, copy=False), np.ones(len(keys) + 1, np.uint64), []
    for before, factor in enumerate(_FACTORS):
        hashes ^= hashes >> np.uint64(29)
        hashes = hashes[:-1]
        hashes += tokens[before:]
        hashes *= factor
        runs.append((hashes >> np.uint64(65 - COLUMNS.bit_length())).astype(np.int32))
    return list(runs)


def _stretches(keys: Ints) -> Ints:
    if len(keys) <= MOST_TOKENS:
        return keys
    return np.concatenate([part[: MOST_TOKENS // _STRETCHES] for part in np.array_split(keys, _STRETCHES)])
