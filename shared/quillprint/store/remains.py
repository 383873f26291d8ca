"""What a store still holds of the documents that were removed or replaced."""

from collections.abc import Sequence
from dataclasses import dataclass

from quillprint.corpus.values import Erasure
from quillprint.errors import require
from quillprint.store.catalog import Catalog, still_kept
from quillprint.store.erasure import is_swept, swept_without_records
from quillprint.store.records import Kind, Manifest, Record, point_id
from quillprint.store.snapshot import Snapshot


@dataclass(frozen=True)
class Remains:
    records: Sequence[Record]
    """Those that are still in the collection of documents, and so perhaps their texts."""
    last_removal: int
    """No removal in question is later than this revision. 0 if there was none."""
    texts: bool
    """Whether the collection of documents is yet to be replaced by a copy."""
    learned: bool
    """Whether a generation, live or retired, may have seen one of the documents."""


def remains_of(catalog: Catalog, snapshot: Snapshot, revision: int) -> Remains:
    """Finds out what remains in the store of the removals up to this revision. Where it cannot tell, it answers that
    something remains."""
    manifest = snapshot.manifest
    closed = [record for record in catalog.closed_records(snapshot.name) if record.removed <= revision]
    # Another process may have erased records that this one remembers.
    swept = [point_id(record.number, Kind.RECORD) for record in closed if is_swept(record, manifest)]
    with still_kept(snapshot.name):
        erased = set(swept) - catalog.qdrant.payloads(manifest.documents, swept).keys() if swept else set()
    records = [record for record in closed if point_id(record.number, Kind.RECORD) not in erased]
    last_removal = max([min(manifest.swept, revision), *(record.removed for record in records)])
    generations = [*manifest.retired, *([snapshot.generation] if snapshot.generation and snapshot.lost_text else [])]
    return Remains(
        records,
        last_removal,
        texts=bool(records) or swept_without_records(manifest),
        learned=any(generation.began < last_removal for generation in generations),
    )


def erasure_of(catalog: Catalog, manifest: Manifest, revision: int, *, fit_began: int | None) -> Erasure:
    """It also counts collections that the manifest does not name: those that a kill left, and that of a fit under way,
    which began at the revision `fit_began`."""
    require(revision <= manifest.revision, f"Corpus {manifest.name!r} has not reached revision {revision}.")
    texts = learned = manifest.deleting
    if not manifest.deleting:
        snapshot = catalog.snapshot(manifest.name)
        remains, manifest = remains_of(catalog, snapshot, revision), snapshot.manifest
        unnamed = {collection for collection in catalog.qdrant.collections() if collection.startswith(manifest.prefix)}
        unnamed -= {manifest.documents, *manifest.generation_collections}
        if fit_began is not None and fit_began >= remains.last_removal:
            unnamed.discard(manifest.collection(manifest.next_generation))
        elif fit_began is not None:  # it holds the texts, though it may have stored nothing yet
            unnamed.add(manifest.collection(manifest.next_generation))
        suspects = unnamed if remains.last_removal else set()
        texts = remains.texts or any(collection.endswith("documents") for collection in suspects)
        learned = remains.learned or any(not collection.endswith("documents") for collection in suspects)
    return Erasure(
        complete=not (texts or learned),
        revision=revision,
        texts_remain=texts,
        learned_remains=learned,
        server_snapshots=catalog.qdrant.full_snapshots(),
    )
