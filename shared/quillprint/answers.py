"""The classifier's answers, as plain values. Each mirrors a message of classifier.proto."""

from dataclasses import dataclass
from enum import StrEnum

from quillprint.results import Version, Work


class Verdict(StrEnum):
    ATTRIBUTED = "attributed"
    UNKNOWN_AUTHOR = "unknown_author"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Candidate:
    author: str
    probability: float
    rank: int


@dataclass(frozen=True, kw_only=True)
class FragmentVote:
    start_word: int
    end_word: int
    candidates: tuple[Candidate, ...]
    entropy: float
    used: bool


@dataclass(frozen=True, kw_only=True)
class Attribution:
    verdict: Verdict
    author: str | None
    reason: str
    candidates: tuple[Candidate, ...]
    fragments: tuple[FragmentVote, ...]
    pknn_candidates: tuple[Candidate, ...]
    words: int
    version: Version
    work: Work
    unpublished_authors: int
