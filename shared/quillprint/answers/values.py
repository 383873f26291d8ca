"""The classifier's answers, as plain values. Each mirrors a message of classifier.proto or evidence.proto."""

from dataclasses import dataclass, field
from enum import StrEnum

from quillprint.answers.display import Displayed
from quillprint.answers.reasons import VerdictReason
from quillprint.corpus.values import Document, Failure, Version, Work
from quillprint.provenance.values import Remark
from quillprint.release import release
from quillprint.text.facts import FileFacts
from quillprint.text.left_out import LeftOut

OUTSIDER_RATE = 0.05
FLAG_RATE = 0.01
LOWEST_RATE, HIGHEST_RATE = 1e-6, 0.5
"""What either may be set to."""


@dataclass(frozen=True)
class Rate:
    count: int
    trials: int
    authors: int
    rate: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class ErrorRates:
    words: int
    outsider_rate: float
    assured: bool
    outsiders_named: Rate | None = None
    insiders_named: Rate | None = None
    insiders_misnamed: Rate | None = None
    closed_set_right: Rate | None = None


@dataclass(frozen=True)
class Repeat:
    document: Document | None
    """None in a verification whose verdict does not name the document's author."""
    share: float


@dataclass(frozen=True, kw_only=True)
class Passage:
    document: Document
    start_word: int
    end_word: int
    distance: float
    text: str


@dataclass(frozen=True)
class Example:
    before: str
    found: str
    after: str


@dataclass(frozen=True)
class Habit:
    feature: str
    favours: str
    in_text: float
    in_first: float
    in_second: float
    uses: int = 0
    contribution: float = 0
    questioned_example: Example | None = None
    known_example: Example | None = None
    second_example: Example | None = None


@dataclass(frozen=True, kw_only=True)
class Split:
    """The score is the sum of the habits' contributions, `rest` and `adjustment`."""

    score: float
    other_habits: int
    rest: float
    adjustment: float


@dataclass(frozen=True)
class Part:
    start_word: int
    end_word: int
    contribution: float
    text: str


class Exclusion(StrEnum):
    """Why a text that could have been in a reference was not."""

    REFUSED = "refused"
    DUPLICATE = "duplicate"
    PARTY = "party"
    TOO_SHORT = "too_short"
    OTHER_KIND = "other_kind"
    SPARE = "spare"


@dataclass(frozen=True)
class ReferenceText:
    digest: str
    exclusion: Exclusion | None = None
    position: int | None = None
    """Set for a file of a comparison."""
    name: str = ""


@dataclass(frozen=True)
class Tally:
    exclusion: Exclusion | None
    texts: int


@dataclass(frozen=True)
class ReferenceList:
    texts: tuple[ReferenceText, ...]
    tallies: tuple[Tally, ...]


@dataclass(frozen=True)
class TimelinePoint:
    start_word: int
    end_word: int
    scores: tuple[float, ...]


@dataclass(frozen=True)
class Standing:
    score: float
    threshold: float
    scores: tuple[float, ...]
    genuine: tuple[float, ...]
    others: tuple[float, ...]


@dataclass(frozen=True)
class Span:
    low: float
    high: float


class Quantity(StrEnum):
    SENTENCE_LENGTH = "sentence_length"
    WORD_LENGTH = "word_length"
    DISTINCT_WORDS = "distinct_words"
    LOWER_CASE_STARTS = "lower_case_starts"
    MARK = "mark"


@dataclass(frozen=True, kw_only=True)
class Measure:
    quantity: Quantity
    mark: str
    questioned: float
    known: float
    known_range: Span | None
    questioned_example: Example | None
    known_example: Example | None


@dataclass(frozen=True, kw_only=True)
class Usage:
    form: str
    questioned: int
    known: int
    questioned_example: Example | None
    known_example: Example | None


@dataclass(frozen=True)
class Spelling:
    variants: tuple[Usage, ...]


@dataclass(frozen=True, kw_only=True)
class SideBySide:
    questioned_words: int
    known_words: int
    known_texts: int
    measures: tuple[Measure, ...]
    spellings: tuple[Spelling, ...]
    phrases: tuple[Usage, ...]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    repeats: tuple[Repeat, ...] = ()
    repeated_share: float = 0
    shared_share: float = 0
    matched_share: float = 0
    passages: tuple[Passage, ...] = ()
    first: str | None = None
    second: str | None = None
    habits: tuple[Habit, ...] = ()
    timeline_authors: tuple[str, ...] = ()
    timeline: tuple[TimelinePoint, ...] = ()
    standing: Standing | None = None
    side_by_side: SideBySide | None = None
    split: Split | None = None
    parts: tuple[Part, ...] = ()
    reference: ReferenceList | None = None

    @property
    def largely_borrowed(self) -> bool:
        """Whether half of the text or more is shared by several authors, or repeats stored texts."""
        return max(self.shared_share, self.repeated_share) >= 0.5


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
class Attribution(Displayed, rows="candidates"):
    verdict: Verdict
    author: str | None
    reason: str
    reasons: tuple[VerdictReason, ...]
    candidates: tuple[Candidate, ...]
    fragments: tuple[FragmentVote, ...]
    pknn_candidates: tuple[Candidate, ...]
    words: int
    version: Version
    work: Work
    unpublished_authors: int
    entropy: float
    error_rates: ErrorRates | None
    evidence: Evidence
    left_out: LeftOut | None = None
    stranger_probability: float | None = None
    release: str = field(default_factory=release)


class Consistency(StrEnum):
    CONSISTENT = "consistent"
    INCONSISTENT = "inconsistent"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True, kw_only=True)
class FlagRates:
    words: int
    flag_rate: float
    false_flags: Rate | None
    miss_rate: float
    confirmation_rate: float
    false_confirmations: Rate | None
    largest_ratio: float


@dataclass(frozen=True, kw_only=True)
class Verification(Displayed):
    verdict: Consistency
    author: str
    reason: str
    reasons: tuple[VerdictReason, ...]
    log10_likelihood_ratio: float = 0
    log10_interval: Span | None = None
    population: str
    other_author: str | None = None
    error_rates: FlagRates | None = None
    evidence: Evidence
    words: int
    version: Version
    left_out: LeftOut | None = None
    case: str | None = None
    """The id under which this answer is stored, if the text was handed in for an assignment."""
    file_facts: FileFacts | None = None
    file_remarks: tuple[Remark, ...] = ()
    release: str = field(default_factory=release)


@dataclass(frozen=True)
class Match:
    author: str
    share: float
    title: str | None = None
    """Set for a stored text."""
    position: int | None = None
    """Set for another submission."""


@dataclass(frozen=True)
class Screened:
    position: int
    verification: Verification | None = None
    failure: Failure | None = None
    document: Document | None = None
    name: str | None = None
    matches: tuple[Match, ...] = ()
    author: str = ""
    submission_id: str | None = None
    file_sha256: str | None = None
    accepted: bool = False


@dataclass(frozen=True, kw_only=True)
class ScreenSummary:
    submissions: int
    weighed: int
    flagged: int
    flag_rate: float
    against_class: int
    expected_false_flags: float
    miss_rate: float
    matched: int
    absent: int = 0
    absent_authors: tuple[str, ...] = ()


@dataclass(frozen=True)
class Screening(Displayed, rows="results"):
    results: tuple[Screened, ...]
    summary: ScreenSummary


@dataclass(frozen=True)
class FileNote:
    position: int
    failure: Failure | None = None
    left_out: LeftOut | None = None


@dataclass(frozen=True, kw_only=True)
class Comparison(Displayed):
    verdict: Consistency
    reason: str
    reasons: tuple[VerdictReason, ...]
    log10_likelihood_ratio: float | None = None
    log10_interval: Span | None = None
    population: str = ""
    error_rates: FlagRates | None = None
    evidence: Evidence
    words: int
    known_words: int
    features: str
    files: tuple[FileNote, ...] = ()
    left_out: LeftOut | None = None
    """This is what was left out of all the questioned files together."""
    release: str = field(default_factory=release)


@dataclass(frozen=True)
class Segment:
    start_word: int
    end_word: int
    author: str | None
    mixed: bool = False
    first_words: str = ""
    reason: str = ""
    source_author: str | None = None
    source_title: str | None = None
    shared: bool = False


@dataclass(frozen=True, kw_only=True)
class Segmentation(Displayed, rows="segments"):
    segments: tuple[Segment, ...]
    reason: str
    reasons: tuple[VerdictReason, ...]
    error_rates: ErrorRates | None
    evidence: Evidence
    words: int
    version: Version
    left_out: LeftOut | None = None
    release: str = field(default_factory=release)
