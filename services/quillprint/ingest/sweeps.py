"""Finding the corpora that need a server's attention, without opening the others.

Only a corpus's records show whether it owes a refit or an erasure. What they showed is kept in the logbook with a
digest of the manifest, and holds until the next write changes that.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from quillprint.errors import QuillprintError
from quillprint.store.erasure import erasure_due
from quillprint.store.logbook import Logbook, Topic
from quillprint.store.qdrant import Payload
from quillprint.store.records import Manifest
from quillprint.store.writer import Writer


class Sweeps:
    """Each method takes `stopping`, which it asks before each corpus."""

    def __init__(self, writer: Writer) -> None:
        self._writer, self._catalog = writer, writer.catalog
        self._logbook = Logbook(writer.catalog.qdrant)
        self._suspects: set[str] = set()

    def suspect(self, corpus: str) -> None:
        """A write to it has failed, and may have left something behind without changing the manifest."""
        with suppress(QuillprintError):
            if manifest := self._catalog.find(corpus):
                self._suspects.add(manifest.uid)

    def unfitted(self, stopping: Callable[[], bool]) -> Iterator[Manifest]:
        """The corpora that are due for a refit, and those that could not be read to find out."""
        entries = self._logbook.entries(Topic.SWEEP)
        for manifest in self._manifests():
            if stopping():
                return
            if not manifest.deleting and (manifest.outdated or self._is_stale(manifest, entries.get(manifest.uid, {}))):
                yield manifest

    def sweep(self, stopping: Callable[[], bool]) -> None:
        """Sweeps the corpora that may have something to sweep, and notes those that have nothing left."""
        entries, strays = self._logbook.entries(Topic.SWEEP), self._with_strays(manifests := self._manifests())
        suspects, self._suspects = self._suspects, set()
        due = {
            manifest.uid: manifest.name
            for manifest in manifests
            if manifest.uid in strays or manifest.uid in suspects or not _holds(entries.get(manifest.uid, {}), manifest)
        }
        try:
            self._writer.sweep_all(lambda payload: payload["uid"] in due and not stopping())
        except Exception:
            self._suspects |= suspects
            raise
        finally:
            self._note([*due.values()], stopping)
        self._logbook.keep_only({payload["uid"] for payload in self._catalog.manifest_payloads()})

    def _manifests(self) -> list[Manifest]:
        manifests = []
        for payload in self._catalog.manifest_payloads():
            with suppress(QuillprintError):  # a corpus in a newer format must not hold up the others
                manifests.append(Manifest.from_payload(payload))
        return manifests

    def _is_stale(self, manifest: Manifest, entry: Payload) -> bool:
        if _holds(entry, manifest):
            return bool(entry["stale"])
        try:
            return self._catalog.snapshot(manifest.name).stale
        except QuillprintError:
            return True

    def _with_strays(self, manifests: list[Manifest]) -> set[str]:
        """The uids of those that have a collection which their manifest does not name, as a killed refit leaves."""
        collections: defaultdict[str, set[str]] = defaultdict(set)
        for collection in self._catalog.qdrant.collections():
            collections[collection.partition("-")[2].partition("-")[0]].add(collection)
        return {manifest.uid for manifest in manifests if collections[manifest.uid] - {*manifest.live_collections}}

    def _note(self, corpora: list[str], stopping: Callable[[], bool]) -> None:
        entries: dict[str, Payload] = {}
        for corpus in corpora:
            if stopping():
                return  # the rest may not have been swept
            with suppress(QuillprintError):
                snapshot = self._catalog.snapshot(corpus)
                manifest = snapshot.manifest
                if not (manifest.retired or self._catalog.closed_records(corpus) or erasure_due(manifest, [], 0)):
                    entries[manifest.uid] = {"manifest": _digest(manifest), "stale": snapshot.stale}
        if entries:
            self._logbook.write(Topic.SWEEP, entries)


def _holds(entry: Payload, manifest: Manifest) -> bool:
    return entry.get("manifest") == _digest(manifest)


def _digest(manifest: Manifest) -> str:
    return hashlib.sha256(json.dumps(manifest.to_payload(), sort_keys=True).encode()).hexdigest()[:32]
