"""One answer about a text whose author is known, reduced to what the measures need."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quillprint.answers import Attribution, Candidate, Verdict
from quillprint.attribution.pknn import entropy
from quillprint.settings import Profile


@dataclass(frozen=True, kw_only=True)
class Trial:
    author: str
    title: str
    start_word: int
    work: int
    insider: bool
    first: str | None
    """The first candidate. None if several tie."""
    probability: float
    entropy: float
    verdict: Verdict
    named: str | None
    vote_right: bool
    fragments_right: tuple[bool, ...]
    fragments_found: tuple[bool, ...]
    """For each fragment, whether the author has one among its k nearest. Empty for an outsider."""


def sole_first(candidates: Sequence[Candidate]) -> str | None:
    """Tied candidates are listed by name, and an author must not be right by the alphabet."""
    return candidates[0].author if sum(one.rank == 1 for one in candidates) == 1 else None


def answer_entropy(answer: Attribution, profile: Profile, authors: int) -> float:
    """The bits that `max_entropy` is compared with. An answer lists ten candidates, so what is left is spread evenly
    over the others who could have it: that never understates the entropy."""
    used = [one for one in answer.fragments if one.used]
    if not profile.learned and len(used) == 1:
        return used[0].entropy
    listed = np.array([one.probability for one in answer.candidates])
    possible = authors if profile.learned else min(authors, profile.k * len(used))
    rest = 1 - float(listed.sum())
    return float(entropy(listed)) + (rest * math.log2(max(possible - len(listed), 1) / rest) if rest > 0 else 0)
