"""Erasing removed documents. Qdrant keeps a deleted point's bytes in its log and pages, but deletes the files of a
collection that is dropped. So what remains is copied to a new collection, and a commit makes that one count."""

import time
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace

from quillprint.store.catalog import still_kept
from quillprint.store.parts import in_parts, read_values
from quillprint.store.qdrant import Point, Qdrant, Where
from quillprint.store.records import Document, Kind, Manifest, Record, point_id
from quillprint.store.recovery import create_documents

_RETENTIONS = 3
"""How long a removal waits for others to share its copy, in the periods for which it stays readable."""
_BATCH_WORDS = 2_000_000
_BATCH_DOCUMENTS = 256


def erasure_due(manifest: Manifest, records: Sequence[Record], retention: float) -> bool:
    if swept_without_records(manifest):
        return True
    horizon = time.time() - _RETENTIONS * retention
    return any(record.removed_at <= horizon for record in records if is_swept(record, manifest))


def swept_without_records(manifest: Manifest) -> bool:
    """Release 0.1.0 left no record of what it swept, so a corpus that was swept and never copied owes an erasure."""
    return bool(manifest.swept and not manifest.edition)


def is_swept(record: Record, manifest: Manifest) -> bool:
    return 0 < record.removed <= manifest.swept


class Edition:
    """A new collection of a corpus's texts and commit records, without those that have been swept."""

    def __init__(self, qdrant: Qdrant, manifest: Manifest) -> None:
        self._qdrant, self._source = qdrant, manifest
        self._name = uuid.uuid4().hex[:8]  # never used again, so no late request to an abandoned copy can reach it
        self.collection = self.adopted_by(manifest).documents
        self._records: dict[int, Record] = {}
        self._texts: set[int] = set()
        create_documents(qdrant, self.adopted_by(manifest))

    def adopted_by(self, manifest: Manifest) -> Manifest:
        """The revision rises, so that no manifest which was held up can lead back to the old collection."""
        return replace(manifest, edition=self._name, revision=manifest.revision + 1)

    def catch_up(self, records: Sequence[Record]) -> None:
        """Copies what is new among these, which must be all the committed records. Texts are read by their ids, so
        that one which Qdrant leaves out is an error and not a loss."""
        kept = (record for record in records if not is_swept(record, self._source))
        changed = [record for record in kept if self._records.get(record.number) != record]
        documents = {record.document.number: record.document for record in changed}
        with still_kept(self._source.name):
            for numbers in _batches([document for number, document in documents.items() if number not in self._texts]):
                texts = zip(numbers, read_values(self._qdrant, self._source.documents, Kind.TEXT, numbers), strict=True)
                parts = [part for number, text in texts for part in in_parts(number, Kind.TEXT, text)]
                self._qdrant.upsert(self.collection, parts)
            for start in range(0, len(changed), _BATCH_DOCUMENTS):
                self._copy_records(changed[start : start + _BATCH_DOCUMENTS])
        self._texts |= documents.keys()

    def _copy_records(self, records: Sequence[Record]) -> None:
        points = [Point(point_id(record.number, Kind.RECORD), record.to_payload()) for record in records]
        newest = max(point.payload["changed"] for point in points)
        # A request that was sent twice must not bring back a record as it was before its removal.
        self._qdrant.upsert(self.collection, points, unless=Where(above={"changed": newest}))
        self._records |= {record.number: record for record in records}


def _batches(documents: Sequence[Document]) -> Iterator[list[int]]:
    numbers: list[int] = []
    words = 0
    for document in documents:
        numbers.append(document.number)
        words += document.words
        if words >= _BATCH_WORDS or len(numbers) == _BATCH_DOCUMENTS:
            yield numbers
            numbers, words = [], 0
    if numbers:
        yield numbers
