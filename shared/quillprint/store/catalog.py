"""Reading corpora. A catalog only caches: `snapshot` checks the manifest each time."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from cachetools import LRUCache

from quillprint.errors import QuillprintError, Reason, Remedy, version_retired
from quillprint.runtime.calls import unhurried
from quillprint.store.corpus_names import CorpusNames
from quillprint.store.history import History
from quillprint.store.notes import read_notes
from quillprint.store.parts import read_values
from quillprint.store.qdrant import MissingCollectionError, Payload, Qdrant, Where
from quillprint.store.records import MANIFESTS, Document, Generation, Kind, Manifest, Record, manifest_id
from quillprint.store.snapshot import Snapshot

_KEPT_SNAPSHOTS = 4
KEPT_RECORDS = 200_000
"""Over all corpora, at about 1.8 KB each."""
_RECORDS_A_CORPUS = 20
_TRIES = 3
_MOMENT = 1.0  # seconds


class Catalog:
    def __init__(self, qdrant: Qdrant) -> None:
        self.qdrant = qdrant
        self._names = CorpusNames(qdrant)
        self._histories: LRUCache[int, History] = LRUCache(KEPT_RECORDS, getsizeof=_weight)
        self._lock = threading.Lock()

    def manifest_payloads(self) -> list[Payload]:
        """Returns the stored manifest of every corpus, whatever its format."""
        try:
            agreed = dict(self.qdrant.scroll(MANIFESTS, Where()))
            payloads = map(self._names.named, (self.qdrant.disputed(MANIFESTS, Where()) | agreed).values())
            return [payload for payload in payloads if payload["name"]]
        except MissingCollectionError:
            return []

    def names(self) -> list[str]:
        return sorted(payload["name"] for payload in self.manifest_payloads() if not payload.get("deleting"))

    def find(self, corpus: str, *, agreed: bool = False) -> Manifest | None:
        try:
            payload = self.qdrant.payloads(MANIFESTS, [manifest_id(corpus)], agreed=agreed).get(manifest_id(corpus))
        except MissingCollectionError:
            return None
        return Manifest.from_payload(self._names.named(payload, corpus)) if payload else None

    def snapshot(self, corpus: str, version: tuple[int, int] | None = None, *, keep_removed: bool = True) -> Snapshot:
        """The corpus now, or at a (generation, revision) that is still kept, perhaps less what was removed since."""
        manifest = self._manifest(corpus)
        history = self._history(corpus)
        with history.lock, still_kept(corpus):
            latest = self._refresh(history, manifest)
            manifest, history.checked = latest.manifest, time.monotonic()
            if version is None or version == _version(manifest):
                return latest
            snapshot = history.earlier.get(version) or _earlier(history, manifest, *version)
            history.earlier = dict([*history.earlier.items(), (version, snapshot)][-_KEPT_SNAPSHOTS:])
        if keep_removed:
            return snapshot
        changed = snapshot.lineage.differences(latest.lineage)
        gone = [number for number in (snapshot.records if changed is None else changed) if number not in latest.records]
        return replace(snapshot, contents=snapshot.contents.changed(dict.fromkeys(gone), snapshot.revision))

    def just_seen(self, corpus: str, uid: str, version: tuple[int, int] | None) -> Snapshot | None:
        """The snapshot that `snapshot` found to be the latest a moment ago, if it is this very one."""
        with self._lock:
            history = self._histories.get(manifest_id(corpus))
        latest = history.latest if history and time.monotonic() - history.checked < _MOMENT else None
        return latest if latest and (latest.manifest.uid, _version(latest.manifest)) == (uid, version) else None

    def packed_text(self, snapshot: Snapshot, document: Document) -> bytes:
        return self.packed_texts(snapshot, [document])[0]

    def packed_texts(self, snapshot: Snapshot, documents: Sequence[Document]) -> list[bytes]:
        manifest, numbers = snapshot.manifest, [document.number for document in documents]
        with still_kept(snapshot.name):
            while True:
                try:
                    return read_values(self.qdrant, manifest.documents, Kind.TEXT, numbers)
                except MissingCollectionError:  # an erasure may have moved the texts
                    now = self.find(snapshot.name)
                    if now is None or now.uid != manifest.uid or now.edition == manifest.edition:
                        raise
                    manifest = now

    def records(self, corpus: str) -> list[Record]:
        """All that are committed now, those of removed documents too."""
        with self._current(corpus) as history:
            contents = history.contents
            return [*contents.records.values(), *contents.casework.records.values(), *history.closed.values()]

    def closed_records(self, corpus: str) -> list[Record]:
        """Returns those of the corpus's records that are no longer visible."""
        with self._current(corpus) as history:
            return list(history.closed.values())

    def forget(self, corpus: str) -> None:
        with self._lock:
            self._histories.pop(manifest_id(corpus), None)

    def _history(self, corpus: str) -> History:
        with self._lock:
            history: History = self._histories.setdefault(manifest_id(corpus), History())
        return history

    def _weigh_again(self, corpus: str, history: History) -> None:
        """Marks this history as the latest used, and drops those used least recently to make room for it."""
        with self._lock:
            if self._histories.get(manifest_id(corpus)) is history:
                del self._histories[manifest_id(corpus)]
                self._histories[manifest_id(corpus)] = history

    @contextmanager
    def _current(self, corpus: str) -> Iterator[History]:
        history = self._history(corpus)
        with history.lock, still_kept(corpus):
            self._refresh(history, self._manifest(corpus))
            yield history

    def _manifest(self, corpus: str) -> Manifest:
        manifest = self.find(corpus)
        if manifest is None or manifest.deleting:
            self.forget(corpus)
            raise self._not_found(corpus)
        return manifest

    def _refresh(self, history: History, manifest: Manifest) -> Snapshot:
        if history.latest is None or history.latest.manifest != manifest:
            history.latest = None  # a read that fails may leave the records incomplete
            with unhurried():
                history.latest, history.earlier = self._latest(history, manifest.name), {}
            self._weigh_again(manifest.name, history)
        return history.latest

    def _latest(self, history: History, corpus: str) -> Snapshot:
        for attempt in range(_TRIES):
            manifest = self._catch_up(history, corpus, thorough=attempt > 0)
            latest = history.now(manifest, self._with_notes(history, manifest))
            if manifest.visible in (0, latest.visible):
                return latest
            history.restart(manifest.uid)
        raise QuillprintError(
            Reason.STORE_UNAVAILABLE,
            f"Qdrant gave {latest.visible:,} of the {manifest.visible:,} documents of corpus {manifest.name!r}. "
            "Check that its replicas agree and, after a restore, that all collections are from one backup.",
        )

    def _with_notes(self, history: History, manifest: Manifest) -> Generation | None:
        if (live := manifest.generation) is None:
            return None
        known = history.generation
        notes = known.notes if known and known.number == live.number else read_notes(self.qdrant, manifest, live)
        history.generation = replace(live, notes=notes)
        return history.generation

    def _catch_up(self, history: History, corpus: str, *, thorough: bool) -> Manifest:
        """Reads the manifest anew, since another thread may have brought the history beyond the one that was seen."""
        manifest = self._manifest(corpus)
        while True:
            if not history.leads_to(manifest):
                history.restart(manifest.uid)
            if history.revision == manifest.revision:
                return manifest
            try:
                changed = self._changed(manifest, history.revision, thorough=thorough)
            except MissingCollectionError:
                if self._manifest(corpus).documents == manifest.documents:
                    raise
                changed = []
            after = self._manifest(corpus)
            if (after.documents, after.swept) != (manifest.documents, manifest.swept):  # records may be missing
                manifest = after
                continue
            history.advance(changed, manifest.revision)

    def _changed(self, manifest: Manifest, revision: int, *, thorough: bool) -> list[Record]:
        """The committed records that changed after it. Their payloads are far larger, so none is kept."""
        since = Where(above={"changed": revision})
        found = {
            point: Record.from_payload(payload) for point, payload in self.qdrant.scroll(manifest.documents, since)
        }
        for point, payload in self.qdrant.disputed(manifest.documents, since).items() if thorough else ():
            found.setdefault(point, Record.from_payload(payload))
        return [committed for record in found.values() if (committed := record.as_committed(manifest))]

    def _not_found(self, corpus: str) -> QuillprintError:
        """It suggests no similar name, since a corpus may be named after a person."""
        remedy = Remedy.LIST_CORPORA if self.names() else Remedy.INGEST
        return QuillprintError(Reason.CORPUS_NOT_FOUND, f"There is no corpus {corpus!r}.", remedy)


def _weight(history: History) -> int:
    """No corpus counts for more than a quarter of the room, so that a few large ones do not drive one another out."""
    records = len(history.contents.records) + len(history.contents.casework.records) + len(history.closed)
    return min(_RECORDS_A_CORPUS + records, KEPT_RECORDS // 4)


def _version(manifest: Manifest) -> tuple[int | None, int]:
    return manifest.generation.number if manifest.generation else None, manifest.revision


def _earlier(history: History, manifest: Manifest, number: int, revision: int) -> Snapshot:
    for generation in (manifest.generation, *manifest.retired):
        if generation and generation.number == number:
            last = generation.until or manifest.revision
            if max(generation.since, manifest.swept) <= revision <= last:
                return history.at(manifest, revision, generation)
    raise version_retired(manifest.name)


@contextmanager
def still_kept(corpus: str) -> Iterator[None]:
    """Around a read of what a snapshot names: if the writer has since swept it away, the caller should start again."""
    try:
        yield
    except (MissingCollectionError, KeyError) as error:
        raise version_retired(corpus) from error
