"""The records that describe a corpus, and where each lies in Qdrant. Changing either changes the stored format."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import IntEnum, StrEnum
from sys import intern

from quillprint.corpus.settings import Distance, Features, Profile, Strategy
from quillprint.errors import QuillprintError, Reason
from quillprint.names.rules import storage_key
from quillprint.store.qdrant import Payload

FORMAT_VERSION = 3
FEATURE_VERSION = 3
"""Raise this when the same text would give other features, or a generation's contents change. Corpora then refit."""
MANIFESTS = "quillprint-corpora"
_NO_METADATA: Mapping[str, str] = {}


class Kind(IntEnum):
    """What a point holds. Its id is made of its owner's number, its kind and its position."""

    CHUNK = 0
    RECORD = 1
    TEXT = 2
    SUMMARY = 3
    MODEL = 4
    CODES = 5
    TRAITS = 6
    SEQUENCES = 7


POSITION_BITS = 20
OWNER_SHIFT = POSITION_BITS + 4


def point_id(owner: int, kind: Kind, position: int = 0) -> int:
    return owner << OWNER_SHIFT | kind << POSITION_BITS | position


def manifest_id(corpus: str) -> int:
    return int.from_bytes(hashlib.sha256(storage_key(corpus).encode()).digest()[:8]) >> 1


class Shelf(StrEnum):
    """What a corpus holds beside its known texts."""

    SUBMISSION = "submission"
    CASE = "case"
    NOTE = "note"


@dataclass(frozen=True, kw_only=True, slots=True)
class Filing:
    """Since format 3: what is listed of a submission, a case or a note. Its bulk is stored where a text would be."""

    shelf: Shelf
    assignment: str
    at: str
    caller: str
    about: str = ""
    """For a case the id of its submission, and for a note that of its case."""
    file_digest: str = ""
    verdict: str = ""
    log10_ratio: float | None = None
    matches_text: bool = False
    mentions: Mapping[str, str] = field(default_factory=dict)
    """The other people whom a case names: each name as it is written there, and as the corpus spells it now."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Document:
    """A known text or, with a filing, an item of casework."""

    number: int
    """Names its text and vectors. Never used again once committed."""
    id: str
    author_id: int
    author: str
    title: str
    digest: str
    words: int
    sketch: str = ""
    """See `text/sketches.py`."""
    metadata: Mapping[str, str] = field(default_factory=dict)
    filing: Filing | None = None

    @property
    def filed(self) -> Filing:
        assert self.filing
        return self.filing


@dataclass(frozen=True, kw_only=True, slots=True)
class Record:
    """A document's commit record: with these labels, it is visible from revision `added` until `removed`."""

    number: int
    document: Document
    added: int
    removed: int = 0
    removed_at: float = 0

    def visible_at(self, revision: int) -> bool:
        return self.added <= revision and not 0 < self.removed <= revision

    def as_committed(self, manifest: "Manifest") -> "Record | None":
        """Without whatever lies beyond the manifest, or in a revision that it has declared void."""
        if self.added > manifest.revision or self.added in manifest.void:
            return None
        undone = self.removed > manifest.revision or self.removed in manifest.void
        return replace(self, removed=0, removed_at=0) if undone else self

    def to_payload(self) -> Payload:
        document: Payload = _fields(self.document) | {"metadata": dict(self.document.metadata)}
        if filing := document.pop("filing"):
            document["filing"] = _fields(filing) | {"shelf": filing.shelf.value, "mentions": dict(filing.mentions)}
        return {"record": _fields(self) | {"document": document}, "changed": max(self.added, self.removed)}

    @classmethod
    def from_payload(cls, payload: Payload) -> "Record":
        """Readers hold every record, so what many of them repeat is held once."""
        record, document = payload["record"], payload["record"]["document"]
        metadata = {intern(key): value for key, value in document.get("metadata", {}).items()} or _NO_METADATA
        shared: Payload = {"author": intern(document["author"]), "metadata": metadata}
        if filing := document.get("filing"):
            alike = {name: intern(filing[name]) for name in ("assignment", "at", "caller", "verdict")}
            mentions = filing["mentions"] or _NO_METADATA
            shared["filing"] = Filing(**filing | alike | {"shelf": Shelf(filing["shelf"]), "mentions": mentions})
        return cls(**record | {"document": Document(**document | shared), "removed_at": record.get("removed_at") or 0})


def _fields(value: Document | Filing | Record) -> Payload:
    """As `asdict`, which would copy each value, at many times the cost."""
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


@dataclass(frozen=True, kw_only=True)
class Generation:
    number: int
    profile: Profile
    dimensions: int
    authors: int
    documents: int
    words: int
    next_number: int
    """Numbers only rise, so an author whose id is this or more came after the fit."""
    notes: tuple[str, ...] = ()
    feature_version: int = FEATURE_VERSION
    since: int = 0
    until: int = 0
    """The first and, once it is retired, the last revision for which it holds every vector."""
    retired_at: float = 0
    began: int = 0
    """Since format 3: the revision that it was fitted on. It holds nothing of what was removed until then."""


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The one record whose replacement commits a write."""

    name: str
    uid: str
    language: str
    """Empty until the first text decides it."""
    profile: Profile
    revision: int = 0
    next_number: int = 1
    next_generation: int = 1
    generation: Generation | None = None
    retired: tuple[Generation, ...] = ()
    changed_words: int = 0
    """Words added or removed since the fit."""
    swept: int = 0
    """Records removed at or before this revision may be gone."""
    deleting: bool = False
    format_version: int = FORMAT_VERSION
    void: tuple[int, ...] = ()
    """On a server: the last few revisions that were skipped, since a writer may have begun them. Records of these do
    not count, however late they arrive."""
    visible: int = 0
    """On a server: how many documents there are, so that a reader can tell if a replica has left some out. 0
    where they are not counted."""
    edition: str = ""
    """This says which copy of the documents counts, and exists since format 2. See `erasure.py`."""
    retention_days: int = 0
    """Since format 3: after how many days cases and unaccepted submissions go. 0 means never."""
    retention_since: int = 0
    """The revision that last changed this period."""
    next_expiry: float = 0
    """With such a period: the time before which none is due to go, so that nobody need look at them until then."""
    name_apart: bool = False
    """Since format 3, on a server: the stored manifest has an empty name. See `corpus_names.py`."""

    @property
    def outdated(self) -> bool:
        """Whether an earlier release fitted it, with other features. Ingest refits such a corpus by itself."""
        return bool(self.generation and self.generation.feature_version < FEATURE_VERSION)

    @property
    def prefix(self) -> str:
        return f"quillprint-{self.uid}-"

    @property
    def documents(self) -> str:
        """The collection of texts and commit records."""
        return f"{self.prefix}{self.edition and f'{self.edition}-'}documents"

    @property
    def generation_collections(self) -> list[str]:
        """Returns the names of the collections of the live generation and the retired ones."""
        return [self.collection(kept.number) for kept in (self.generation, *self.retired) if kept]

    @property
    def live_collections(self) -> list[str]:
        """Returns the names of the collections that a commit writes to."""
        return [self.documents, *([self.collection(self.generation.number)] if self.generation else [])]

    def collection(self, generation: int) -> str:
        return f"{self.prefix}g{generation}"

    def to_payload(self) -> Payload:
        optional = ("void", "visible", "edition", "name_apart", "retention_days", "retention_since", "next_expiry")
        stored = replace(self, name="") if self.name_apart else self
        return {name: setting for name, setting in asdict(stored).items() if name not in optional or setting}

    @classmethod
    def from_payload(cls, payload: Payload) -> "Manifest":
        if payload["format_version"] > FORMAT_VERSION:
            raise QuillprintError(
                Reason.NEWER_FORMAT,
                f"Corpus {payload['name']!r} is in format {payload['format_version']}, and this release reads formats "
                f"up to {FORMAT_VERSION}. Upgrade Quillprint.",
            )
        nested: Payload = {
            "profile": _profile(payload["profile"]),
            "generation": payload["generation"] and _generation(payload["generation"]),
            "retired": tuple(map(_generation, payload["retired"])),
            "void": tuple(payload.get("void", ())),
        }
        return cls(**payload | nested)


def _profile(payload: Payload) -> Profile:
    types = {"features": Features, "distance": Distance, "strategy": Strategy, "percentiles": tuple}
    return Profile(**payload | {name: make(payload[name]) for name, make in types.items()})


def _generation(payload: Payload) -> Generation:
    nested: Payload = {"profile": _profile(payload["profile"]), "notes": tuple(payload["notes"])}
    return Generation(**payload | nested)
