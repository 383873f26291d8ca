"""Keeping a corpus's name out of its manifest, on a server.

A server's files keep the bytes of a deleted manifest, and a corpus may be named after a person. So the name lies in
the corpus's own collection of documents, and is dropped with it.
"""

from contextlib import suppress

from quillprint.store.qdrant import MissingCollectionError, Payload, Point, Qdrant
from quillprint.store.records import Kind, Manifest, point_id

_POINT = point_id(0, Kind.TEXT)  # no document has the number 0


def write_name(qdrant: Qdrant, manifest: Manifest) -> None:
    if manifest.name_apart:
        qdrant.upsert(manifest.documents, [Point(_POINT, {"name": manifest.name})])


class CorpusNames:
    """A name never changes, so each is read once."""

    def __init__(self, qdrant: Qdrant) -> None:
        self._qdrant = qdrant
        self._by_uid: dict[str, str] = {}

    def named(self, manifest: Payload, otherwise: str = "") -> Payload:
        """The stored manifest with its name. A corpus that is half made or half deleted has none, but `otherwise`."""
        if not manifest.get("name_apart"):
            return manifest
        uid = manifest["uid"]
        return manifest | {"name": self._by_uid.get(uid) or self._read(uid) or otherwise}

    def _read(self, uid: str) -> str:
        """From any copy of the documents, since an erasure may just have dropped the one that the manifest names."""
        for collection in self._qdrant.collections():
            if uid in collection and collection.endswith("documents"):
                with suppress(MissingCollectionError, KeyError):
                    return self._by_uid.setdefault(uid, self._qdrant.payloads(collection, [_POINT])[_POINT]["name"])
        return ""
