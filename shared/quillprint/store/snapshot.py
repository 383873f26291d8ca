"""A corpus as it stood at one revision."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from quillprint.corpus.roster import NAME_CHECK, Roster, ids_in, which_of
from quillprint.corpus.values import Author
from quillprint.errors import QuillprintError, Reason, Remedy, too_few_authors
from quillprint.names.rules import name_key, spelled_as, storage_key
from quillprint.store.contents import Contents
from quillprint.store.lineage import Lineage
from quillprint.store.records import FEATURE_VERSION, Document, Generation, Manifest, Record
from quillprint.store.shelves import Shelves

EXACT_NAME = "exact_name"
"""The metadata that marks an author beside whom the corpus held another spelling of their name, as another person."""
_GENERAL_SPACE = 500
"""A space fitted on this many authors serves a new one about as well as its own. A smaller one is soon refitted."""


@dataclass(frozen=True)
class FittedDocuments:
    """By author id: how many of the documents that the generation was fitted on are still there."""

    contents: Contents

    def __getitem__(self, author_id: int) -> int:
        return self.contents.count_fitted(self.contents.by_author.get(author_id, ()))

    def total(self) -> int:
        return self.contents.fitted


@dataclass(frozen=True, eq=False)
class Snapshot:
    manifest: Manifest
    """The newest, even where the revision and generation are older."""
    revision: int
    generation: Generation | None
    contents: Contents
    """Counted against the generation."""

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def lineage(self) -> Lineage:
        return self.contents.lineage

    @property
    def records(self) -> Mapping[int, Record]:
        """Those of the visible known texts, by their documents' numbers, in no order."""
        return self.contents.records

    @property
    def casework(self) -> Shelves:
        """As it is now, even where the revision is older."""
        return self.contents.casework

    @property
    def known_revision(self) -> int:
        """A revision that had these very known texts. Casework leaves it alone, so it suits the key of a cache."""
        return self.lineage.revision

    @property
    def visible(self) -> int:
        """How many records there are, of known texts and casework together."""
        return len(self.records) + len(self.casework.records)

    def holds(self, number: int) -> bool:
        return number in self.records or number in self.casework.records

    @cached_property
    def documents(self) -> list[Document]:
        """In an order that does not depend on the order of ingest. Unlike the rest, this looks at them all."""
        groups = sorted(self.contents.by_author.values(), key=lambda own: own[0].author)
        return [document for own in groups for document in own]

    @property
    def authors(self) -> Mapping[int, str]:
        """Returns the authors' names by their ids, in no particular order."""
        return self.contents.authors

    @property
    def by_id(self) -> Mapping[str, Document]:
        return self.contents.by_id

    @property
    def words(self) -> int:
        return self.contents.words

    @cached_property
    def text_counts(self) -> Counter[int]:
        """Returns the number of each author's documents, by the author's id. This too looks at them all."""
        return Counter({author_id: len(own) for author_id, own in self.contents.by_author.items()})

    @cached_property
    def unpublished_authors(self) -> frozenset[int]:
        return frozenset(self.contents.new_authors)

    @property
    def fitted_documents(self) -> FittedDocuments:
        return FittedDocuments(self.contents)

    @property
    def usable_generation(self) -> Generation | None:
        return self.generation if self.generation and self.generation.feature_version == FEATURE_VERSION else None

    @property
    def outdated(self) -> bool:
        return self.manifest.outdated and len(self.authors) >= 2

    @property
    def stale(self) -> bool:
        """Whether a refit is due."""
        generation = self.usable_generation
        if generation is None:
            return len(self.authors) >= 2
        enrolled = len(self.contents.new_authors)
        allowed = generation.authors // 10 if generation.authors >= _GENERAL_SPACE else 0
        authors_changed = enrolled > allowed or len(self.authors) - enrolled != generation.authors
        return self.lost_text or authors_changed or self.manifest.changed_words * 10 >= generation.words

    @property
    def lost_text(self) -> bool:
        """Whether a text was removed since the fit began. Only a new generation erases its words and hashes."""
        return bool(self.generation and self.words < self.generation.words + self.manifest.changed_words)

    def ready_generation(self) -> Generation:
        """The generation to put a question to."""
        if len(self.authors) < 2:
            raise too_few_authors(self.name, len(self.authors))
        if self.outdated:
            message = (
                f"Corpus {self.name!r} was fitted by an earlier release, and ingest is yet to refit it. Ask again."
            )
            raise QuillprintError(Reason.SERVICE_UNAVAILABLE, message)
        if self.usable_generation is None:
            cause = "was fitted by a release with other features" if self.generation else "has not been fitted yet"
            raise QuillprintError(Reason.NOT_PUBLISHED, f"Corpus {self.name!r} {cause}. Refit it.", Remedy.REFIT)
        return self.usable_generation

    def spellings(self, name: str) -> dict[str, int]:
        """The ids of the authors whose names have this one's key, by name."""
        return {self.authors[author_id]: author_id for author_id in self.contents.author_ids.get(name_key(name), ())}

    def find_author(self, name: str) -> int | None:
        """The id of the author who has this very name, if there is one."""
        if author_id := self._found.get(name):
            return author_id
        if (author_id := author_among(name, self.spellings(name))) and self.authors[author_id] == name:
            self._found[name] = author_id
        return author_id

    @cached_property
    def _found(self) -> dict[str, int]:
        """Holds the ids of the authors who have been asked for, since one question names hundreds."""
        return {}

    def author_id(self, name: str) -> int:
        """The author whom a question means. The name need only fit, as Canvas's `leeann` fits Ann Lee."""
        if author_id := self.find_author(name):
            return author_id
        if not (found := self._roster.fitting(name)):
            raise self._no_author(name)
        return self.author_id(_only(name, found))

    def spelled(self, name: str) -> str:
        """The name of the author whom a question means or, if there is none, the name as it is."""
        try:
            return self.authors[self.author_id(name)]
        except QuillprintError:
            return name

    def documents_by(self, name: str) -> list[Document]:
        """Those of the author who has this very name, so that a removal never reaches anybody else's."""
        if (author_id := self.find_author(name)) is None:
            raise self._no_author(name)
        own = self.contents.by_author[author_id]
        respelled = name != own[0].author and storage_key(name) != storage_key(own[0].author)
        if respelled and any(EXACT_NAME in known.metadata for known in own):
            raise self._no_author(name)
        return list(own)

    def author(self, author_id: int) -> Author:
        own = self.contents.by_author[author_id]
        metadata = [document.metadata for document in own if document.metadata]
        return Author(
            name=self.authors[author_id],
            documents=len(own),
            words=sum(document.words for document in own),
            ids=tuple(sorted({held for labels in metadata for held in ids_in(labels)})),
            name_checks=tuple(sorted({check for labels in metadata for check in labels.get(NAME_CHECK, "").split()})),
        )

    @cached_property
    def _roster(self) -> Roster:
        return Roster(map(self.author, sorted(self.authors)))

    def _no_author(self, name: str) -> QuillprintError:
        """It suggests no similar name, which would be another person's."""
        message = f"Corpus {self.name!r} has no author {name!r}."
        return QuillprintError(Reason.AUTHOR_NOT_FOUND, message, Remedy.LIST_DOCUMENTS)

    def document(self, document_id: str) -> Document:
        if document_id not in self.by_id:
            raise QuillprintError(
                Reason.DOCUMENT_NOT_FOUND,
                f"Corpus {self.name!r} has no document with id {document_id!r}.",
                Remedy.LIST_DOCUMENTS,
            )
        return self.by_id[document_id]


def author_among(name: str, ids: Mapping[str, int]) -> int | None:
    """The id of the one who has this very name, if there is one."""
    found = spelled_as(name, ids)
    return ids[_only(name, found)] if found else None


def _only(name: str, found: Sequence[str]) -> str:
    if len(found) > 1:
        raise QuillprintError(Reason.AUTHOR_NOT_FOUND, which_of(name, found))
    return found[0]
