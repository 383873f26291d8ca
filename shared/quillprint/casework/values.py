"""Casework as callers see it, in plain values. Each mirrors the message of the same name in casework.proto."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from quillprint.answers.display import Displayed
from quillprint.answers.values import Consistency, Match, ScreenSummary, Verification
from quillprint.corpus.settings import Profile
from quillprint.corpus.values import Failure
from quillprint.text.left_out import LeftOut


@dataclass(frozen=True, kw_only=True)
class Assignment:
    name: str
    submissions: int
    accepted: int
    flagged: int
    cases: int
    started_at: str


@dataclass(frozen=True, kw_only=True)
class Case:
    id: str = ""
    assignment: str = ""
    submission_id: str = ""
    author: str = ""
    title: str = ""
    asked_at: str = ""
    caller: str = ""
    verdict: Consistency | None = None
    """None for a kept page."""
    log10_likelihood_ratio: float | None = None
    """None where the style was not weighed."""
    matches_text: bool = False
    text_sha256: str = ""
    outcome: str = ""

    @property
    def in_doubt(self) -> bool:
        """Whether it is a flag or a match."""
        return self.verdict is Consistency.INCONSISTENT or self.matches_text


@dataclass(frozen=True, kw_only=True)
class Submission:
    assignment: str
    id: str = ""
    author: str
    file_name: str = ""
    words: int = 0
    metadata: Mapping[str, str] = field(default_factory=dict)
    handed_in_at: str = ""
    caller: str = ""
    file_sha256: str = ""
    text_sha256: str = ""
    matched: bool = False
    """Whether the corpus has known texts by the claimed author."""
    accepted_as: str | None = None
    """The id of the known document that it has become."""
    case: Case | None = None
    """The latest about this very text and author."""
    doubt: Case | None = None
    """The case for which accepting it needs a confirmation: its own, an earlier flag, or a classmate's that matches."""


@dataclass(frozen=True, kw_only=True)
class Note:
    text: str = ""
    outcome: str = ""
    written_at: str = ""
    caller: str = ""


@dataclass(frozen=True, kw_only=True)
class Grounds:
    answer: Verification
    corpus: str
    language: str
    authors: int
    documents: int
    profile: Profile
    flag_rate: float
    file_sha256: str
    known_sha256: tuple[str, ...]
    reference_sha256: tuple[str, ...]
    among: ScreenSummary | None = None
    matches: tuple[Match, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Casework:
    """A new submission or a new case, with all that is to be stored of it."""

    text: str
    submission: Submission | None = None
    left_out: LeftOut | None = None
    case: Case | None = None
    grounds: Grounds | None = None


@dataclass(frozen=True)
class OpenedCase(Displayed, rows="notes"):
    """It mirrors `GetCaseResponse`."""

    case: Case
    grounds: Grounds | None
    """None for a kept page."""
    notes: tuple[Note, ...]
    others: tuple[Case, ...]
    """The same student's other cases in the assignment, oldest first."""


@dataclass(frozen=True)
class NotAccepted:
    author: str
    file_name: str
    failure: Failure


@dataclass(frozen=True)
class Acceptance:
    """It mirrors `AcceptSubmissionsResponse`."""

    accepted: int
    waiting: int
    refused: tuple[NotAccepted, ...]


@dataclass(frozen=True)
class Erased:
    """How much a removal or a new retention period took."""

    submissions: int
    cases: int


@dataclass(frozen=True)
class Removal(Erased):
    """It mirrors `RemoveDocumentsResponse`."""

    removed: int
    """Known texts."""
