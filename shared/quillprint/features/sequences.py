"""Counting every run of one, two and three tokens. Rare phrases and misspellings tell much about a short text."""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Ints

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
    """Ascending: the hashes of the sequences that occur."""
    counts: Ints


def count_sequences(keys: Ints) -> SequenceCounts:
    """`keys` has a 64-bit number for each token, the same for tokens that count as the same."""
    if len(keys) > MOST_TOKENS:
        keys = np.concatenate([part[: MOST_TOKENS // _STRETCHES] for part in np.array_split(keys, _STRETCHES)])
    tokens, hashes, runs = keys.astype(np.uint64), np.ones(len(keys) + 1, np.uint64), []
    for before, factor in enumerate(_FACTORS):
        hashes ^= hashes >> np.uint64(29)
        hashes = hashes[:-1]
        hashes += tokens[before:]
        hashes *= factor
        runs.append((hashes >> np.uint64(65 - COLUMNS.bit_length())).astype(np.int32))
    ordered = np.concatenate([*runs, np.array([-1, COLUMNS], np.int32)])
    ordered.sort()
    bounds = np.flatnonzero(ordered[1:] != ordered[:-1])
    columns, counts = ordered[1:].take(bounds[:-1]), (bounds[1:] - bounds[:-1]).astype(np.uint16)
    if (excess := len(counts) - MOST_SEQUENCES) > 0:
        kept = counts != 1
        kept[np.flatnonzero(~kept)[:-excess]] = True
        columns, counts = columns.compress(kept), counts.compress(kept)
    return SequenceCounts(columns, counts)
