"""Reading corpora. A catalog only caches: it checks the manifest on every request."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from quillprint.errors import QuillprintError, Reason, version_retired
from quillprint.store.parts import read_values
from quillprint.store.qdrant import MissingCollectionError, Payload, Qdrant, Where
from quillprint.store.records import MANIFESTS, Document, Generation, Kind, Manifest, Record, manifest_id
from quillprint.store.snapshot import Snapshot, suggestion


@dataclass
class _History:
    """The commit records of one corpus, up to `revision`."""

    uid: str
    revision: int = 0
    records: dict[int, Record] = field(default_factory=dict)
    latest: Snapshot | None = None


class Catalog:
    def __init__(self, qdrant: Qdrant) -> None:
        self.qdrant = qdrant
        self._histories: dict[int, _History] = {}
        self._lock = threading.Lock()

    def manifest_payloads(self) -> list[Payload]:
        """Of every corpus, in whatever format."""
        try:
            return [payload for _, payload in self.qdrant.scroll(MANIFESTS, Where())]
        except MissingCollectionError:
            return []

    def names(self) -> list[str]:
        return sorted(payload["name"] for payload in self.manifest_payloads() if not payload.get("deleting"))

    def find(self, corpus: str) -> Manifest | None:
        try:
            payload = self.qdrant.payloads(MANIFESTS, [manifest_id(corpus)]).get(manifest_id(corpus))
        except MissingCollectionError:
            return None
        return Manifest.from_payload(payload) if payload else None

    def snapshot(self, corpus: str, version: tuple[int, int] | None = None) -> Snapshot:
        """The corpus now, or at a (generation, revision) that is still kept."""
        with self._lock, still_kept(corpus):
            manifest = self.find(corpus)
            if manifest is None or manifest.deleting:
                self._histories.pop(manifest_id(corpus), None)
                raise self._not_found(corpus)
            history = self._caught_up(manifest)
            if history.latest is None or history.latest.manifest != manifest:
                history.latest = _at(history, manifest, manifest.revision, manifest.generation)
            if version is None or version == (manifest.generation and manifest.generation.number, manifest.revision):
                return history.latest
            number, revision = version
            for generation in (manifest.generation, *manifest.retired):
                if generation and generation.number == number:
                    last = generation.until or manifest.revision
                    if max(generation.since, manifest.swept) <= revision <= last:
                        return _at(history, manifest, revision, generation)
            raise version_retired(corpus)

    def packed_text(self, snapshot: Snapshot, document: Document) -> bytes:
        with still_kept(snapshot.name):
            return read_values(self.qdrant, snapshot.manifest.documents, Kind.TEXT, [document.number])[0]

    def removed_records(self, corpus: str) -> list[Record]:
        """As of the last snapshot."""
        with self._lock:
            return [record for record in self._histories[manifest_id(corpus)].records.values() if record.removed]

    def forget(self, corpus: str) -> None:
        with self._lock:
            self._histories.pop(manifest_id(corpus), None)

    def _caught_up(self, manifest: Manifest) -> _History:
        history = self._histories.get(manifest_id(manifest.name))
        if (
            history is None
            or history.uid != manifest.uid
            or not manifest.swept <= history.revision <= manifest.revision
        ):
            history = self._histories[manifest_id(manifest.name)] = _History(manifest.uid)
        if history.revision < manifest.revision:
            for _, payload in self.qdrant.scroll(manifest.documents, Where(above={"changed": history.revision})):
                record = Record.from_payload(payload)
                # What lies beyond the manifest is not committed, and may yet be rolled back.
                if record.removed > manifest.revision:
                    record = replace(record, removed=0, removed_at=0)
                if record.added <= manifest.revision:
                    history.records[record.number] = record
            history.revision = manifest.revision
        return history

    def _not_found(self, corpus: str) -> QuillprintError:
        names = self.names()
        others = " `quillprint corpus list` shows the corpora." if names else ""
        return QuillprintError(
            Reason.CORPUS_NOT_FOUND,
            f"There is no corpus {corpus!r}.{suggestion(corpus, names)}{others} "
            "`quillprint ingest` makes one from a folder of known texts.",
        )


def _at(history: _History, manifest: Manifest, revision: int, generation: Generation | None) -> Snapshot:
    visible = (record for record in history.records.values() if record.visible_at(revision))
    return Snapshot(manifest, revision, generation, {record.document.number: record for record in visible})


@contextmanager
def still_kept(corpus: str) -> Iterator[None]:
    """Around a read of what a snapshot names: if the writer has since swept it away, the caller should start again."""
    try:
        yield
    except (MissingCollectionError, KeyError) as error:
        raise version_retired(corpus) from error
