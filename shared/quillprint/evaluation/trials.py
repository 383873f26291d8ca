"""One answer about a text whose author is known, reduced to what the measures need."""

from collections.abc import Sequence
from dataclasses import dataclass

from quillprint.answers.values import Candidate, Consistency, Verdict


@dataclass(frozen=True)
class Claim:
    """A verification of the text, for its own author or for another."""

    genuine: bool
    verdict: Consistency
    log10_ratio: float | None
    """None where nothing could be weighed."""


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
    claims: tuple[Claim, ...] = ()


def sole_first(candidates: Sequence[Candidate]) -> str | None:
    """Tied candidates are listed by name, and an author must not be right by the alphabet."""
    return candidates[0].author if sum(candidate.rank == 1 for candidate in candidates) == 1 else None
