"""Committing writes, and sweeping away and erasing what no reader can still need."""

import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from operator import attrgetter

from quillprint.corpus.settings import Profile
from quillprint.corpus.values import Erasure
from quillprint.errors import QuillprintError, Reason, version_retired
from quillprint.runtime.calls import current_call, unhurried
from quillprint.store.catalog import Catalog
from quillprint.store.erasure import Edition, erasure_due, is_swept
from quillprint.store.generations import GenerationStore
from quillprint.store.lease import Lease
from quillprint.store.notes import without_notes
from quillprint.store.preconditions import decided_at, precondition_of
from quillprint.store.qdrant import MissingCollectionError, Payload, Point, Qdrant, ServerFullError, Where
from quillprint.store.records import FORMAT_VERSION, MANIFESTS, Manifest, Record, manifest_id
from quillprint.store.recovery import fenced_off, roll_back
from quillprint.store.remains import erasure_of
from quillprint.store.snapshot import Snapshot
from quillprint.store.transaction import Transaction

_MANIFEST_FIELDS = ("revision",)
_FREEING_PAUSES = (0.2, 1, 2, 4, 8)
"""Seconds. A server deletes a dropped collection's files in the background, and measures its disk only now and then."""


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
        self._building: dict[str, int] = {}  # the revision that each fit began at
        self._erasing: set[str] = set()

    @property
    def may_write(self) -> bool:
        return self._lease is None or self._lease.held

    def create(self, corpus: str, profile: Profile, language: str) -> Snapshot:
        """The corpus, made now unless it exists."""
        with self._alone(corpus):
            manifest = self.catalog.find(corpus)
            if manifest and manifest.deleting:
                self._delete(manifest)
            if manifest is None or manifest.deleting:
                self._qdrant.create(MANIFESTS, indexed=_MANIFEST_FIELDS)
                manifest = Manifest(
                    name=corpus, uid=uuid.uuid4().hex, language=language, profile=profile, name_apart=bool(self._lease)
                )
                self._put(manifest, over=-1)
                try:
                    roll_back(self._qdrant, manifest)
                except QuillprintError:  # perhaps Qdrant allows no more collections
                    with suppress(QuillprintError):
                        self._delete(manifest)
                    raise
                self._clean.add(manifest.uid)
            return self.catalog.snapshot(corpus)

    def manifest(self, corpus: str, precondition: str = "") -> Manifest:
        """Returns a corpus's manifest, even if its deletion is unfinished."""
        manifest = self.catalog.find(corpus) or self.catalog.snapshot(corpus).manifest
        decided_at(precondition, manifest)
        return manifest

    def delete(self, corpus: str, precondition: str = "") -> None:
        """A full server takes neither the lease nor the mark of a deletion, so there the collections go first."""
        try:
            self._delete_named(corpus, precondition)
        except ServerFullError:
            with self._locked(corpus), unhurried():
                manifest = self.manifest(corpus, precondition)
                self._drop_all(self._lease.unfenced if self._lease else self._qdrant, manifest)
                self.catalog.forget(corpus)
                for pause in _FREEING_PAUSES:
                    time.sleep(pause)
                    with suppress(ServerFullError):
                        return self._delete_named(corpus, precondition_of(manifest))
            raise ServerFullError(
                Reason.STORE_UNAVAILABLE,
                f"The texts of corpus {corpus!r} are deleted, but Qdrant is still too full to record that. Delete "
                "another corpus or give Qdrant more room, and then delete this one again.",
            ) from None

    def delete_if_unused(self, corpus: str, precondition: str = "") -> None:
        """Deletes a corpus that has had no commit. None can come between the check and the deletion."""
        with self._alone(corpus):
            if not self.manifest(corpus, precondition).revision:
                self.delete(corpus, precondition)

    def erasure(self, corpus: str, revision: int = 0) -> Erasure:
        """Whether everything that was removed up to this revision, or until now, has left the store's files."""
        manifest = self.manifest(corpus)
        return erasure_of(
            self.catalog, manifest, revision or manifest.revision, fit_began=self._building.get(manifest.uid)
        )

    @contextmanager
    def transaction(self, corpus: str) -> Iterator[Transaction]:
        """Commits when the block ends, unless it raises."""
        with self._alone(corpus):
            snapshot = self._settled(corpus)
            before = snapshot.manifest
            transaction = Transaction(self._qdrant, snapshot)
            try:
                yield transaction
                if transaction.manifest != before:
                    transaction.send()
                    self._flush(transaction.manifest)
                    visible = transaction.visible if self._lease else 0
                    self._put(replace(transaction.manifest, visible=visible), over=before.revision)
            except BaseException:
                if transaction.manifest != before:
                    self._clean.discard(before.uid)
                raise
            for step in transaction.after_commit:
                step()

    @contextmanager
    def building(self, corpus: str) -> Iterator[tuple[Snapshot, GenerationStore]]:
        """A snapshot whose texts stay readable, and the place for the next generation. One at a time for a corpus."""
        with self._alone(corpus):
            snapshot = self._settled(corpus)
            store = GenerationStore(self._qdrant, snapshot.manifest, snapshot.manifest.next_generation)
            self._qdrant.drop(store.collection)
            self._building[snapshot.manifest.uid] = snapshot.revision
        try:
            yield snapshot, store
        except BaseException:
            self._clean.discard(snapshot.manifest.uid)  # its writes may yet arrive
            raise
        finally:
            self._building.pop(snapshot.manifest.uid, None)
            manifest = self.catalog.find(corpus)
            if manifest is None or manifest.uid != snapshot.manifest.uid:  # deleted meanwhile
                self._qdrant.drop(store.collection)

    def sweep_all(self, wanted: Callable[[Payload], bool] = bool) -> None:
        """Sweeps each corpus whose manifest is `wanted`. A corpus that fails does not keep the others from being
        swept."""
        failures = []
        for payload in self.catalog.manifest_payloads():
            try:
                if payload["format_version"] <= FORMAT_VERSION and wanted(payload):
                    self.sweep(payload["name"])
            except Exception as error:
                failures.append(error)
        if failures:
            raise failures[0]

    def sweep(self, corpus: str) -> None:
        with self._alone(corpus):
            manifest = self.catalog.find(corpus)
            if manifest and manifest.deleting:
                self._delete(manifest)
            if not manifest or manifest.deleting:
                return
            if manifest.uid in self._building or manifest.uid in self._erasing:
                return
            manifest = self._sweep(self._settled(corpus).manifest)
            if not erasure_due(manifest, self.catalog.closed_records(corpus), self._retention):
                return
            records = self.catalog.records(corpus)
            edition = Edition(self._qdrant, manifest)
            self._erasing.add(manifest.uid)
        try:
            self._erase(manifest, edition, records)
        finally:
            self._erasing.discard(manifest.uid)

    @contextmanager
    def _alone(self, corpus: str) -> Iterator[None]:
        if self._lease:
            self._lease.hold()
        with self._locked(corpus):
            yield

    @contextmanager
    def _locked(self, corpus: str) -> Iterator[None]:
        lock = self._locks[manifest_id(corpus)]
        while not lock.acquire(timeout=0.05):
            current_call().check_wanted()
        try:
            yield
        finally:
            lock.release()

    def _settled(self, corpus: str) -> Snapshot:
        """The corpus, with nothing left of a write that was cut short."""
        snapshot = self.catalog.snapshot(corpus)
        manifest = snapshot.manifest
        # Whoever takes the lease after this will find this revision, or the next, and fence off what follows it.
        self._confirm_lease()
        if manifest.uid in self._clean:
            return snapshot
        if self._lease:
            # First, or that write's commit could arrive after its records have gone. This replaces the commit on any
            # replica that has it: it was not acknowledged, or it would have been read just now.
            self._put(fenced_off(manifest), over=manifest.revision + 1)
        roll_back(self._qdrant, manifest)
        self._clean.add(manifest.uid)
        return self.catalog.snapshot(corpus)

    def _sweep(self, before: Manifest) -> Manifest:
        """The records of what it deletes stay, to show that an erasure is owed."""
        horizon = time.time() - self._retention
        records = self.catalog.closed_records(before.name)
        expired = [record for record in records if record.removed > before.swept and record.removed_at <= horizon]
        manifest = replace(
            before,
            swept=max([before.swept, *(record.removed for record in expired)]),
            retired=tuple(generation for generation in before.retired if generation.retired_at > horizon),
        )
        if manifest != before:
            self._put(manifest, over=before.revision)
        kept = {manifest.documents, *manifest.generation_collections}
        self._drop(manifest, [collection for collection in self._collections(manifest) if collection not in kept])
        needed = {record.document.number for record in records if not is_swept(record, manifest)}
        holds = self.catalog.snapshot(before.name).holds
        unneeded = sorted(
            number for number in {record.document.number for record in expired} - needed if not holds(number)
        )
        for collection in kept if unneeded else ():
            with suppress(MissingCollectionError):
                self._qdrant.delete(collection, Where(among={"document": unneeded}))
                self._qdrant.flush(collection)
        return manifest

    def _erase(self, manifest: Manifest, edition: Edition, records: list[Record]) -> None:
        """Other writes go on during the copy, and wait only while it catches up with them."""
        committing = False
        try:
            edition.catch_up(records)
            with self.transaction(manifest.name) as transaction:
                if transaction.manifest.uid != manifest.uid:
                    raise version_retired(manifest.name)
                edition.catch_up(self.catalog.records(manifest.name))
                transaction.manifest = without_notes(self._qdrant, transaction.manifest)
                transaction.manifest, committing = edition.adopted_by(transaction.manifest), True
        except Exception:
            if not committing:  # otherwise the commit may yet arrive, and the next sweep will know which to drop
                self._qdrant.drop(edition.collection)
            raise
        with self._alone(manifest.name):
            self.catalog.forget(manifest.name)
            self._drop(manifest, [manifest.documents])

    def _flush(self, manifest: Manifest) -> None:
        for collection in manifest.live_collections:
            with suppress(MissingCollectionError):
                self._qdrant.flush(collection)

    def _put(self, manifest: Manifest, *, over: int) -> None:
        """It replaces no revision later than `over`, so a request that was held up cannot undo a commit."""
        self._confirm_lease()
        try:
            point = Point(manifest_id(manifest.name), replace(manifest, format_version=FORMAT_VERSION).to_payload())
            self._qdrant.upsert(MANIFESTS, [point], unless=Where(above={"revision": over}))
            self._qdrant.flush(MANIFESTS)
            stored = self.catalog.find(manifest.name, agreed=True)
            if stored is None or _progress(stored) != _progress(manifest):
                raise QuillprintError(
                    Reason.STORE_UNAVAILABLE, f"Another write to corpus {manifest.name!r} came first. Try again."
                )
            self._confirm_lease()  # so whoever takes it next reads this manifest
        except BaseException:
            self._clean.discard(manifest.uid)
            raise

    def _confirm_lease(self) -> None:
        if self._lease:
            self._lease.confirm()

    def _delete_named(self, corpus: str, precondition: str) -> None:
        with self._alone(corpus), unhurried():
            self._delete(self.manifest(corpus, precondition))

    def _delete(self, manifest: Manifest) -> None:
        """Marks it even if it was read as marked, since only one replica may have taken that."""
        self._put(replace(fenced_off(manifest), deleting=True), over=manifest.revision + 1)
        self._drop_all(self._qdrant, manifest)
        self._qdrant.delete(MANIFESTS, [manifest_id(manifest.name)])
        self._qdrant.flush(MANIFESTS)
        self.catalog.forget(manifest.name)
        self._qdrant.rewrite(MANIFESTS, indexed=_MANIFEST_FIELDS)

    def _drop_all(self, qdrant: Qdrant, manifest: Manifest) -> None:
        """The documents go last, since a sweep needs the name that lies among them to finish a deletion."""
        for collection in sorted(self._collections(manifest), key=manifest.documents.__eq__):
            qdrant.drop(collection)

    def _collections(self, manifest: Manifest) -> list[str]:
        return [collection for collection in self._qdrant.collections() if collection.startswith(manifest.prefix)]

    def _drop(self, manifest: Manifest, collections: list[str]) -> None:
        """Manifests from before a corpus's first erasure may hold notes. They go first, so that after a kill the
        collection shows that this is owed."""
        try:
            if replace(manifest, edition="").documents in collections:
                self._qdrant.rewrite(MANIFESTS, indexed=_MANIFEST_FIELDS)
        finally:
            for collection in collections:
                self._qdrant.drop(collection)


_progress = attrgetter("uid", "revision", "next_number", "next_generation", "swept", "deleting")
