"""One write to one corpus. Nothing of it shows until the writer replaces the manifest."""

import time
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from operator import attrgetter
from typing import Any

from quillprint.names.rules import name_key, storage_key
from quillprint.store.notes import write_notes
from quillprint.store.parts import in_parts
from quillprint.store.qdrant import Point, Qdrant, Where
from quillprint.store.records import FORMAT_VERSION, Document, Filing, Generation, Kind, Manifest, Record, point_id
from quillprint.store.snapshot import Snapshot, author_among

_BATCH_RECORDS = 1024


class Transaction:
    """Its fields and methods reflect the changes made so far, but for `snapshot`, which is the state before them."""

    def __init__(self, qdrant: Qdrant, snapshot: Snapshot) -> None:
        self._qdrant = qdrant
        self.snapshot = snapshot
        self.manifest = snapshot.manifest
        self.records, self.by_id = snapshot.contents.records, snapshot.contents.by_id
        self.casework = snapshot.casework
        self.after_commit: list[Callable[[], None]] = []
        self._new_authors: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._new_titles: defaultdict[tuple[int, str], list[Document]] = defaultdict(list)
        self._revision = snapshot.revision + 1
        self._unsent_texts: list[Point] = []
        self._unsent_records: dict[int, Record] = {}

    def known_author(self, name: str) -> int | None:
        return author_among(name, self._spellings(name))

    def author(self, name: str) -> tuple[int, str]:
        """The author's id, which is new if the name is, and the name as first spelled."""
        author_id = self.known_author(name) or self._new_author(name)
        return author_id, next(spelling for spelling, held in self._spellings(name).items() if held == author_id)

    def keep_apart(self, name: str) -> None:
        """Makes this an author of its own, if the corpus has the name only with other apostrophes or the like."""
        if (spellings := self._spellings(name)) and storage_key(name) not in map(storage_key, spellings):
            self._new_author(name)

    def titled(self, author: str, title: str) -> list[Document]:
        author_id, key = self.known_author(author) or 0, attrgetter("title")
        own = self.snapshot.contents.by_author.get(author_id, ())
        stored = own[bisect_left(own, title, key=key) : bisect_right(own, title, key=key)]
        return [known for known in (*stored, *self._new_titles[author_id, title]) if self.by_id.get(known.id) is known]

    def add(
        self,
        text: bytes,
        *,
        id: str,
        author: str,
        title: str,
        digest: str,
        words: int,
        metadata: Mapping[str, str],
        sketch: str = "",
    ) -> Document:
        author_id, author = self.author(author)
        document = Document(
            number=self._take_numbers(2, words=words),
            id=id,
            author_id=author_id,
            author=author,
            title=title,
            digest=digest,
            words=words,
            sketch=sketch,
            metadata=dict(metadata),
        )
        self._unsent_texts += in_parts(document.number, Kind.TEXT, text)
        self._open_record(document.number + 1, document)
        return document

    @property
    def visible(self) -> int:
        return len(self.records) + len(self.casework.records)

    def file(self, bulk: bytes, filing: Filing, **labels: Any) -> Document:
        """Stores a submission, a case or a note. The labels are further fields of its `Document`."""
        document = Document(number=self._take_numbers(2), author_id=0, filing=filing, **labels)
        self._unsent_texts += in_parts(document.number, Kind.TEXT, bulk)
        self._open_record(document.number + 1, document)
        return document

    def set_retention(self, days: int, next_expiry: float) -> None:
        self._take_numbers(0)
        since = self.manifest.retention_since if days == self.manifest.retention_days else self._revision
        self.manifest = replace(self.manifest, retention_days=days, retention_since=since, next_expiry=next_expiry)

    def set_language(self, language: str) -> None:
        self.manifest = replace(self.manifest, language=language)

    def remove(self, document: Document) -> None:
        self._take_numbers(0, words=0 if document.filing else document.words)
        self._close_record(document)

    def relabel(self, document: Document, **labels: Any) -> Document:
        """Changes these fields of the document. Its text and vectors stay, so the fit has lost nothing."""
        number, changed = self._take_numbers(1), replace(document, **labels)
        self._close_record(document)
        self._open_record(number, changed)
        return changed

    def switch(self, generation: Generation | None, *, changed_words: int = 0) -> None:
        """Make a generation live, or none, and retire the one that was."""
        live, retired = self.manifest.generation, self.manifest.retired
        if live:
            retired += (replace(live, until=self.snapshot.revision, retired_at=time.time()),)
        self.manifest = replace(
            self.manifest, revision=self._revision, generation=None, retired=retired, changed_words=changed_words
        )
        if generation:
            write_notes(self._qdrant, self.manifest, generation)
            self.manifest = replace(
                self.manifest,
                generation=replace(generation, notes=(), since=self._revision),
                profile=generation.profile,
                next_generation=max(self.manifest.next_generation, generation.number + 1),
            )

    def send(self) -> None:
        """Writes the texts and records so far, which go to Qdrant in batches. They stay invisible."""
        if self._unsent_texts:
            self._qdrant.upsert(self.manifest.documents, self._unsent_texts)
        if self._unsent_records:
            write_records(self._qdrant, self.manifest, self._unsent_records.values(), over=self._revision)
        self._unsent_texts, self._unsent_records = [], {}

    def _spellings(self, name: str) -> dict[str, int]:
        return self.snapshot.spellings(name) | self._new_authors.get(name_key(name), {})

    def _new_author(self, name: str) -> int:
        author_id = self._new_authors[name_key(name)][name] = self._take_numbers(1)
        return author_id

    def _take_numbers(self, count: int, *, words: int = 0) -> int:
        """The first of them. `words` are those that are added or removed."""
        before = self.manifest
        self.manifest = replace(
            before,
            revision=self._revision,
            format_version=FORMAT_VERSION,
            next_number=before.next_number + count,
            changed_words=before.changed_words + words,
        )
        return before.next_number

    def _open_record(self, number: int, document: Document) -> None:
        record = Record(number=number, document=document, added=self._revision)
        if document.filing:
            self.casework = self.casework.changed({document.number: record})
        else:
            self.records = self.records.insert(document.number, record)
            self.by_id = self.by_id.insert(document.id, document)
            self._new_titles[document.author_id, document.title].append(document)
        self._write(record)

    def _close_record(self, document: Document) -> None:
        if document.filing:
            record = self.casework.records[document.number]
            self.casework = self.casework.changed({document.number: None})
        else:
            record = self.records[document.number]
            self.records, self.by_id = self.records.remove(document.number), self.by_id.remove(document.id)
        self._write(replace(record, removed=self._revision, removed_at=time.time()))

    def _write(self, record: Record) -> None:
        self._unsent_records[record.number] = record
        if len(self._unsent_records) >= _BATCH_RECORDS:
            self.send()


def write_records(qdrant: Qdrant, manifest: Manifest, records: Iterable[Record], *, over: int) -> None:
    """They replace no record that changed after revision `over`, so a request that was held up undoes nothing."""
    points = [Point(point_id(record.number, Kind.RECORD), record.to_payload()) for record in records]
    qdrant.upsert(manifest.documents, points, unless=Where(above={"changed": over}))
