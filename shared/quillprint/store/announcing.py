"""Telling readers of a generation that is built and about to become the live one."""

from contextlib import suppress
from dataclasses import replace

from quillprint.store.catalog import Catalog
from quillprint.store.generations import GenerationStore
from quillprint.store.qdrant import MissingCollectionError, Point
from quillprint.store.records import Kind, Manifest, point_id

_POINT = point_id(0, Kind.SUMMARY)  # no document has the number 0


def announced(store: GenerationStore, revision: int, manifest: Manifest) -> Manifest:
    """The manifest to commit, once the generation holds every known text of that revision.

    It uses up the generation's number. Readers keep what they load under that, so if the switch never comes, no other
    fit may have it.
    """
    store.qdrant.upsert(store.collection, [Point(_POINT, {"revision": revision})])
    return replace(manifest, next_generation=store.number + 1)


def announcement(catalog: Catalog, corpus: str) -> tuple[GenerationStore, tuple[int, int]] | None:
    """The generation that is about to become live, if one is, and the version whose known texts it holds."""
    manifest = catalog.find(corpus)
    if manifest and (live := manifest.generation) and manifest.next_generation - 1 > live.number:
        store = GenerationStore(catalog.qdrant, manifest, manifest.next_generation - 1)
        with suppress(MissingCollectionError, KeyError):
            return store, (live.number, catalog.qdrant.payloads(store.collection, [_POINT])[_POINT]["revision"])
    return None
