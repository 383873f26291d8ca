"""Undoing a write that was cut short and, on a server, making sure that no straggling request of it does harm."""

from contextlib import suppress
from dataclasses import replace

from quillprint.store.corpus_names import write_name
from quillprint.store.qdrant import MissingCollectionError, Qdrant, Where
from quillprint.store.records import Manifest, Record
from quillprint.store.transaction import write_records

_SKIPPED_NUMBERS = 2**16
"""Far more than one write takes for its documents."""
_KEPT_VOIDS = 32


def create_documents(qdrant: Qdrant, manifest: Manifest) -> None:
    qdrant.create(manifest.documents, indexed=("document", "changed"))
    write_name(qdrant, manifest)


def roll_back(qdrant: Qdrant, manifest: Manifest) -> None:
    """Undo whatever is not committed, so that the next commit does not adopt it."""
    create_documents(qdrant, manifest)
    last = manifest.revision + 1
    uncommitted = dict(qdrant.scroll(manifest.documents, Where(among={"changed": (*manifest.void, last)})))
    for point, payload in (qdrant.disputed(manifest.documents, Where(above={"changed": 0})) | uncommitted).items():
        if record := Record.from_payload(payload).as_committed(manifest):
            write_records(qdrant, manifest, [record], over=last)
        else:
            qdrant.delete(manifest.documents, [point])
    first = manifest.next_number
    for collection in manifest.live_collections:
        with suppress(MissingCollectionError):  # lost vectors must not stand in the way of a refit
            qdrant.delete(
                collection, Where(above={"document": first - 1}, below={"document": first + _SKIPPED_NUMBERS})
            )


def fenced_off(manifest: Manifest) -> Manifest:
    """The same corpus, past the revision, the numbers and the generation that an unfinished write may be using."""
    return replace(
        manifest,
        revision=manifest.revision + 2,
        void=(*manifest.void, manifest.revision + 1)[-_KEPT_VOIDS:],
        next_number=manifest.next_number + _SKIPPED_NUMBERS,
        next_generation=manifest.next_generation + 1,
    )
