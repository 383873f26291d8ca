"""Committing writes, undoing those that were cut short, and sweeping away what no reader can still need."""

import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter

from quillprint.errors import QuillprintError, Reason
from quillprint.settings import Profile
from quillprint.store.catalog import Catalog
from quillprint.store.generations import GenerationStore
from quillprint.store.lease import Lease
from quillprint.store.qdrant import Point, Where
from quillprint.store.records import FORMAT_VERSION, MANIFESTS, Kind, Manifest, Record, manifest_id, point_id
from quillprint.store.snapshot import Snapshot
from quillprint.store.transaction import Transaction, record_point


class Writer:
    """There must be just one for a store: a server's has a `lease`, and Edge locks its folder. What is removed or
    retired stays readable for `retention` seconds."""

    def __init__(self, catalog: Catalog, *, retention: float, lease: Lease | None = None) -> None:
        self.catalog = catalog
        self._lease = lease
        self._qdrant = catalog.qdrant
        self._retention = retention
        self._locks: defaultdict[int, threading.RLock] = defaultdict(threading.RLock)
        self._clean: set[str] = set()
        self._building: set[str] = set()

    @property
    def may_write(self) -> bool:
        return self._lease is None or self._lease.held

    def create(self, corpus: str, profile: Profile, language: str) -> Snapshot:
        """The corpus, made now unless it exists."""
        with self._alone(corpus):
            manifest = self.catalog.find(corpus)
            if manifest and manifest.deleting:
                self._finish_deleting(manifest)
            if manifest is None or manifest.deleting:
                self._qdrant.create(MANIFESTS, indexed=("revision",))
                self._put(Manifest(name=corpus, uid=uuid.uuid4().hex, language=language, profile=profile), over=-1)
            return self.catalog.snapshot(corpus)

    def delete(self, corpus: str) -> None:
        with self._alone(corpus):
            manifest = self.catalog.find(corpus) or self.catalog.snapshot(corpus).manifest
            self._put(replace(manifest, deleting=True), over=manifest.revision)
            self._finish_deleting(manifest)

    @contextmanager
    def transaction(self, corpus: str) -> Iterator[Transaction]:
        """Commits when the block ends, unless it raises."""
        with self._alone(corpus):
            snapshot = self._settled(corpus)
            before = snapshot.manifest
            self._clean.discard(before.uid)
            transaction = Transaction(self._qdrant, snapshot)
            yield transaction
            if transaction.manifest != before:
                self._flush(transaction.manifest)
                self._put(transaction.manifest, over=before.revision)
            self._clean.add(before.uid)

    @contextmanager
    def building(self, corpus: str) -> Iterator[tuple[Snapshot, GenerationStore]]:
        """A snapshot whose texts stay readable, and the place for the next generation. One at a time for a corpus."""
        with self._alone(corpus):
            snapshot = self._settled(corpus)
            store = GenerationStore(self._qdrant, snapshot.manifest, snapshot.manifest.next_generation)
            self._qdrant.drop(store.collection)
            self._building.add(snapshot.manifest.uid)
        try:
            yield snapshot, store
        finally:
            self._building.discard(snapshot.manifest.uid)
            manifest = self.catalog.find(corpus)
            if manifest is None or manifest.uid != snapshot.manifest.uid:  # deleted meanwhile
                self._qdrant.drop(store.collection)

    def sweep_all(self) -> None:
        for payload in self.catalog.manifest_payloads():
            if payload["format_version"] <= FORMAT_VERSION:
                self.sweep(payload["name"])

    def sweep(self, corpus: str) -> None:
        with self._alone(corpus):
            manifest = self.catalog.find(corpus)
            if manifest and manifest.deleting:
                self._finish_deleting(manifest)
            elif manifest and manifest.uid not in self._building:
                self._sweep(self._settled(corpus))

    @contextmanager
    def _alone(self, corpus: str) -> Iterator[None]:
        if self._lease:
            self._lease.hold()
        with self._locks[manifest_id(corpus)]:
            yield

    def _settled(self, corpus: str) -> Snapshot:
        """The corpus, with nothing left of a write that was cut short."""
        snapshot = self.catalog.snapshot(corpus)
        if snapshot.manifest.uid not in self._clean:
            if self._lease:
                # That write's commit may still be in the server's queue. This one ends after it, and changes nothing.
                point = Point(manifest_id(corpus), snapshot.manifest.to_payload())
                self._qdrant.upsert(MANIFESTS, [point], unless=Where(above={"revision": -1}))
                snapshot = self.catalog.snapshot(corpus)
            self._roll_back(snapshot.manifest)
            self._clean.add(snapshot.manifest.uid)
        return snapshot

    def _sweep(self, snapshot: Snapshot) -> None:
        horizon, before = time.time() - self._retention, snapshot.manifest
        removed = self.catalog.removed_records(snapshot.name)
        expired = [record for record in removed if record.removed_at <= horizon]
        manifest = replace(
            before,
            swept=max([before.swept, *(record.removed for record in expired)]),
            retired=tuple(generation for generation in before.retired if generation.retired_at > horizon),
        )
        if manifest != before:
            self._put(manifest, over=before.revision)
        kept = {manifest.documents, *manifest.generation_collections}
        self._drop_collections(manifest, but=kept)
        if expired:
            needed = {*snapshot.records, *(record.document.number for record in removed if record.removed_at > horizon)}
            unneeded = sorted({record.document.number for record in expired} - needed)
            for collection in kept if unneeded else ():
                self._qdrant.delete(collection, Where(among={"document": unneeded}))
                self._qdrant.flush(collection)
            self._qdrant.delete(manifest.documents, [point_id(record.number, Kind.RECORD) for record in expired])
            self._qdrant.flush(manifest.documents)
            self.catalog.forget(snapshot.name)

    def _roll_back(self, manifest: Manifest) -> None:
        """Undo whatever lies beyond the manifest, so that the next commit does not adopt it."""
        self._qdrant.create(manifest.documents, indexed=("document", "changed"))
        for point, payload in list(
            self._qdrant.scroll(manifest.documents, Where(above={"changed": manifest.revision}))
        ):
            record = Record.from_payload(payload)
            if record.added > manifest.revision:
                self._qdrant.delete(manifest.documents, [point])
            else:
                self._qdrant.upsert(manifest.documents, [record_point(replace(record, removed=0, removed_at=0))])
        for collection in _live_collections(manifest):
            self._qdrant.delete(collection, Where(above={"document": manifest.next_number - 1}))

    def _flush(self, manifest: Manifest) -> None:
        for collection in _live_collections(manifest):
            self._qdrant.flush(collection)

    def _put(self, manifest: Manifest, *, over: int) -> None:
        """It replaces no revision later than `over`, so a request that was held up cannot undo a commit."""
        if self._lease:
            self._lease.confirm()
        point = Point(manifest_id(manifest.name), manifest.to_payload())
        self._qdrant.upsert(MANIFESTS, [point], unless=Where(above={"revision": over}))
        self._qdrant.flush(MANIFESTS)
        stored = self.catalog.find(manifest.name)
        if stored is None or _progress(stored) != _progress(manifest):
            raise QuillprintError(
                Reason.STORE_UNAVAILABLE, f"Another write to corpus {manifest.name!r} came first. Try again."
            )

    def _finish_deleting(self, manifest: Manifest) -> None:
        self._drop_collections(manifest, but=set())
        self._qdrant.delete(MANIFESTS, [manifest_id(manifest.name)])
        self._qdrant.flush(MANIFESTS)
        self.catalog.forget(manifest.name)

    def _drop_collections(self, manifest: Manifest, *, but: set[str]) -> None:
        for collection in self._qdrant.collections():
            if collection.startswith(manifest.prefix) and collection not in but:
                self._qdrant.drop(collection)


_progress = attrgetter("uid", "revision", "next_number", "next_generation", "swept", "deleting")


def _live_collections(manifest: Manifest) -> list[str]:
    return [manifest.documents, *([manifest.collection(manifest.generation.number)] if manifest.generation else [])]
