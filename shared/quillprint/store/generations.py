"""One generation's collection: its model, and each known text's vectors, summary, hash codes, traits and sequences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.corpus.settings import UNPOOLED_WORDS
from quillprint.features.sequences import SequenceCounts
from quillprint.store.catalog import still_kept
from quillprint.store.parts import Arrays, in_parts, pack_arrays, read_values, unpack_arrays
from quillprint.store.qdrant import Hits, Point, Qdrant, Where
from quillprint.store.records import Document, Kind, Manifest, point_id

_MODEL_OWNER = 0
_PAGE, _PUT_POINTS = 1000, 256
# The names under which the fields are stored, in their order. They must never change.
_SUMMARY_TAGS = ("places", "fragment_bounds", "mean")
_TRAITS_TAGS = ("anchors", "sizes", "scores", "values", "owners")


@dataclass(frozen=True)
class Summary:
    """What a search replica keeps of a document under any strategy."""

    places: Ints
    """(chunks, 2) where each chunk starts and ends in the text."""
    fragment_bounds: Ints
    """(fragments + 1,) in chunks."""
    mean: Floats
    """(dimensions,) what it adds to its author's mean."""


@dataclass(frozen=True)
class Traits:
    """What the classifier reads of a document, when its author is in question."""

    shingles: Ints
    """These are the short hashes of the document's shingles, in ascending order."""
    sizes: Ints
    """(chunks,) in tokens."""
    scaled: Floats
    values: Floats
    """(features,) the means over its chunks of the scaled and the plain features. Empty in the papers' profiles."""
    owners: Ints
    """For a pool of documents: the number of the one in which each shingle stands."""


@dataclass(frozen=True)
class GenerationStore:
    qdrant: Qdrant
    manifest: Manifest
    number: int

    @property
    def collection(self) -> str:
        return self.manifest.collection(self.number)

    def create(self, dimensions: int) -> None:
        self.qdrant.create(self.collection, dimensions=dimensions, indexed=("document", "fragment"))

    def put_model(self, model: Arrays) -> None:
        self.qdrant.upsert(self.collection, in_parts(_MODEL_OWNER, Kind.MODEL, pack_arrays(model)))

    def put(self, points: Iterable[Point]) -> None:
        """Stores the points in pages, so that those of many short texts go in one request."""
        rest = iter(points)
        while page := list(islice(rest, _PUT_POINTS)):
            self.qdrant.upsert(self.collection, page)

    @staticmethod
    def points_of(
        document: Document,
        vectors: Floats,
        summary: Summary,
        codes: Ints,
        traits: Traits,
        sequences: SequenceCounts | None,
    ) -> list[Point]:
        """A fragment's id is the point id of its first chunk."""
        first = point_id(document.number, Kind.CHUNK)
        fragments = first + np.repeat(summary.fragment_bounds[:-1], np.diff(summary.fragment_bounds)).astype(np.int64)
        tags = {"document": document.number, "author": document.author_id}
        points = [
            Point(first + chunk, tags | {"fragment": int(fragments[chunk]), "start": start, "end": end}, vectors[chunk])
            for chunk, (start, end) in enumerate(summary.places.tolist())
        ]
        values = {
            Kind.SUMMARY: dict(zip(_SUMMARY_TAGS, vars(summary).values(), strict=True)),
            Kind.CODES: {"codes": codes},
            Kind.TRAITS: dict(zip(_TRAITS_TAGS, vars(traits).values(), strict=True)),
        }
        if sequences:
            steps = np.diff(sequences.columns, prepend=0)
            values[Kind.SEQUENCES] = {"steps": _narrow(steps), "counts": _narrow(sequences.counts)}
        for kind, arrays in values.items():
            points += in_parts(document.number, kind, pack_arrays(arrays))
        return points

    def model(self) -> Arrays:
        return self._read(Kind.MODEL, [_MODEL_OWNER])[0]

    def leads(self, documents: Sequence[Document]) -> list[Document]:
        """Returns the documents under whose numbers a known text is stored. The rest are pooled with one of them, or
        wait to be."""
        short = [point_id(known.number, Kind.SUMMARY) for known in documents if known.words < UNPOOLED_WORDS]
        found: set[int] = set()
        with still_kept(self.manifest.name):
            for start in range(0, len(short), _PAGE):
                found.update(self.qdrant.payloads(self.collection, short[start : start + _PAGE]))
        return [
            known
            for known in documents
            if known.words >= UNPOOLED_WORDS or point_id(known.number, Kind.SUMMARY) in found
        ]

    def summaries(self, documents: Sequence[int]) -> list[Summary]:
        return [Summary(*(arrays[tag] for tag in _SUMMARY_TAGS)) for arrays in self._read(Kind.SUMMARY, documents)]

    def traits(self, documents: Sequence[int]) -> list[Traits]:
        return [Traits(*(arrays[tag] for tag in _TRAITS_TAGS)) for arrays in self._read(Kind.TRAITS, documents)]

    def sequences(self, documents: Sequence[int]) -> list[SequenceCounts]:
        found = self._read(Kind.SEQUENCES, documents)
        return [SequenceCounts(np.cumsum(arrays["steps"], dtype=np.int32), arrays["counts"]) for arrays in found]

    def codes(self, documents: Sequence[int]) -> Ints:
        """(chunks of all the documents, tables)"""
        return np.concatenate([arrays["codes"] for arrays in self._read(Kind.CODES, documents)])

    def _read(self, kind: Kind, owners: Sequence[int]) -> list[Arrays]:
        with still_kept(self.manifest.name):
            return [unpack_arrays(value) for value in read_values(self.qdrant, self.collection, kind, owners)]

    def vectors(self, point_ids: Ints) -> Floats:
        with still_kept(self.manifest.name):
            return self.qdrant.vectors(self.collection, point_ids.tolist())

    def nearest(self, queries: Floats, fragment_ids: Ints, limit: int) -> list[Hits]:
        where = Where(among={"fragment": fragment_ids.tolist()})
        with still_kept(self.manifest.name):
            return self.qdrant.nearest(self.collection, queries, limit=limit, where=where)


def _narrow(values: Ints) -> Ints:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
