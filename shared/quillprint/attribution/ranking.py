"""A PMF as a list of candidates."""

from bisect import bisect_right
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from quillprint.answers.values import Candidate
from quillprint.arrays import Floats

_TIE = 1e-4  # relative; single-precision sums cannot tell closer ones apart
_MOST_TIED = 100


def ranked(authors: Sequence[str], pmf: Floats, limit: int = 10) -> tuple[Candidate, ...]:
    """The likeliest `limit`, and any that tie with the first. Those that tie share a rank and a probability."""
    candidates: list[Candidate] = []
    best = np.argsort(-pmf, kind="stable")[:_MOST_TIED]
    shares = {index: share for index, share in zip(best.tolist(), pmf[best].tolist(), strict=True) if share > 0}
    order = list(shares)
    while order and len(candidates) < limit:
        tied = order[: bisect_right(order, -shares[order[0]] * (1 - _TIE), key=lambda index: -shares[index])]
        rank, probability = len(candidates) + 1, fmean(shares[index] for index in tied)
        candidates += [Candidate(name, probability, rank) for name in sorted(authors[index] for index in tied)]
        order = order[len(tied) :]
    return tuple(candidate for index, candidate in enumerate(candidates) if index < limit or candidate.rank == 1)
