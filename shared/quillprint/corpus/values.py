"""What the services take and give, as plain values. Each mirrors the message of the same name in the protos."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from quillprint.corpus.settings import Profile, Strategy
from quillprint.errors import QuillprintError, Reason, Remedy, require
from quillprint.names.rules import checked_name
from quillprint.text.facts import without_facts
from quillprint.text.left_out import LeftOut

LARGEST_METADATA = 2000
"""Characters, over all keys and values. The file's own facts come on top, so that an export can be read back."""
_MOST_KEYS = 400
"""With the other limits, this keeps a reply that holds 256 documents under 4 MiB."""


@dataclass(frozen=True)
class Version:
    generation: int
    revision: int


@dataclass(frozen=True)
class Failure:
    reason: Reason
    message: str
    remedy: Remedy | None = None

    @classmethod
    def of(cls, error: QuillprintError) -> "Failure":
        return cls(error.reason, error.message, error.remedy)

    def as_error(self) -> QuillprintError:
        return QuillprintError(self.reason, self.message, self.remedy)


@dataclass(frozen=True, kw_only=True)
class Document:
    id: str
    author: str
    title: str
    words: int
    metadata: Mapping[str, str]
    text_sha256: str = ""


@dataclass(frozen=True, kw_only=True)
class Author:
    name: str
    documents: int = 0
    words: int = 0
    ids: tuple[str, ...] = ()
    name_checks: tuple[str, ...] = ()


class CorpusState(StrEnum):
    COLLECTING = "collecting"
    READY = "ready"


@dataclass(frozen=True, kw_only=True)
class Corpus:
    name: str
    language: str
    profile: Profile
    state: CorpusState
    version: Version
    authors: int
    documents: int
    words: int
    dimensions: int
    unpublished_authors: int
    stale: bool
    notes: tuple[str, ...]
    retention_days: int = 0


@dataclass(frozen=True, kw_only=True)
class Erasure:
    complete: bool
    revision: int
    texts_remain: bool
    learned_remains: bool
    server_snapshots: int


@dataclass(frozen=True, kw_only=True)
class DocumentHeader:
    author: str
    title: str = ""
    """A submission needs none."""
    id: str = ""
    replace: bool = False
    metadata: Mapping[str, str] = field(default_factory=dict)
    file_name: str = ""

    def checked(self) -> "DocumentHeader":
        """Returns the header with its names tidied. It refuses labels that are beyond the limits."""
        metadata = without_facts(self.metadata)
        size = sum(len(key) + len(value) for key, value in metadata.items())
        require(
            size <= LARGEST_METADATA, f"The metadata has {size:,} characters, and the limit is {LARGEST_METADATA:,}."
        )
        require(len(metadata) <= _MOST_KEYS, f"The metadata may have at most {_MOST_KEYS} keys.")
        require(not self.id or checked_name(self.id, "id") == self.id, f"The id {self.id!r} has stray spaces.")
        return replace(self, author=checked_name(self.author, "author's name"), title=checked_name(self.title, "title"))


class Outcome(StrEnum):
    ADDED = "added"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    NEAR_COPY = "near_copy"
    REFUSED = "refused"


@dataclass(frozen=True)
class AddResult:
    outcome: Outcome
    document: Document | None = None
    failure: Failure | None = None
    left_out: LeftOut | None = None
    same_title: bool = False

    def error(self) -> QuillprintError | None:
        """Why the corpus does not hold the text, if it does not."""
        if self.document and self.outcome is Outcome.NEAR_COPY:
            return QuillprintError(
                Reason.DUPLICATE_TEXT,
                f"Not stored, since it is a near-copy of {self.document.title!r} by {self.document.author!r} (id "
                f"{self.document.id}). To keep this draft instead, give it that title and ask to replace, or first "
                "remove the other.",
                Remedy.REMOVE_BY_ID,
            )
        return self.failure.as_error() if self.failure else None


@dataclass(frozen=True, kw_only=True)
class Filter:
    authors: tuple[str, ...] = ()
    document_ids: tuple[str, ...] = ()
    excluded_authors: tuple[str, ...] = ()
    excluded_document_ids: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Neighbour:
    document: Document
    fragment: int
    start_word: int
    end_word: int
    distance: float


@dataclass(frozen=True)
class NearestFragments:
    neighbours: tuple[Neighbour, ...]


@dataclass(frozen=True, kw_only=True)
class Work:
    strategy: Strategy
    fragments: int = 0
    candidates: int = 0
    range_hits: int = 0
    exact_distances: int = 0
    seconds: float = 0

    def __add__(self, other: "Work") -> "Work":
        sums = {name: value + getattr(other, name) for name, value in vars(self).items() if name != "strategy"}
        return Work(strategy=other.strategy, **sums)


@dataclass(frozen=True)
class FragmentSearch:
    results: tuple[NearestFragments, ...]
    version: Version
    work: Work


@dataclass(frozen=True)
class AuthorScores:
    authors: tuple[str, ...]
    scores: tuple[float, ...]
    sequence_scores: tuple[float, ...] = ()


@dataclass(frozen=True)
class PointSet:
    dimensions: int
    values: bytes


@dataclass(frozen=True, kw_only=True)
class ChunkFeatures:
    start_word: int
    end_word: int
    fragment: int
    values: tuple[float, ...]
    scaled: tuple[float, ...] = ()
    vector: PointSet | None = None


@dataclass(frozen=True)
class FeatureNames:
    names: tuple[str, ...]
    version: Version | None = None


@dataclass(frozen=True)
class TextFeatures:
    names: tuple[str, ...]
    version: Version | None
    chunks: tuple[ChunkFeatures, ...]

    def fragments(self) -> list[PointSet]:
        """The text's fragments as queries for a search."""
        points: dict[int, list[PointSet]] = {}
        for chunk in self.chunks:
            if chunk.vector:
                points.setdefault(chunk.fragment, []).append(chunk.vector)
        return [PointSet(run[0].dimensions, b"".join(point.values for point in run)) for run in points.values()]
