"""The documents and fragments of one generation that a search replica has met, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quillprint.arrays import Floats, Ints, ranges
from quillprint.store.generations import GenerationStore, Summary
from quillprint.store.records import Kind, point_id


def _empty(*shape: int) -> Ints:
    return np.empty((0, *shape), np.int64)


def _appended(rows: NDArray[Any], more: NDArray[Any]) -> NDArray[Any]:
    """A longer view of the same memory, as long as that has room."""
    room, size = rows if rows.base is None else rows.base, len(rows) + len(more)
    if len(room) < size:
        room = np.empty((size + size // 2, *rows.shape[1:]), rows.dtype)
        room[: len(rows)] = rows
    room[len(rows) : size] = more
    return room[:size]


@dataclass(frozen=True)
class FragmentTable:
    """Only ever grows, so a row keeps its index. Which rows a request may see is decided by its snapshot."""

    means: Floats
    """(documents, dimensions)"""
    documents: Ints = field(default_factory=_empty)
    """This holds the number of each row's document."""
    chunks: Ints = field(default_factory=_empty)
    """How many each document has."""
    ids: Ints = field(default_factory=_empty)
    """Of each fragment: the point id of its first chunk."""
    sizes: Ints = field(default_factory=_empty)
    places: Ints = field(default_factory=lambda: _empty(3))
    """(fragments, 3) its position in its document, and where it starts and ends in the text."""
    rows: Ints = field(default_factory=_empty)
    """The row of each fragment's document."""

    def extended(self, documents: Sequence[int], summaries: Sequence[Summary]) -> "FragmentTable":
        """Only the newest table may be extended, since the two share their arrays."""
        ids, sizes, places = [], [], []
        for number, summary in zip(documents, summaries, strict=True):
            starts, ends = summary.fragment_bounds[:-1].astype(np.int64), summary.fragment_bounds[1:]
            ids.append(point_id(number, Kind.CHUNK) + starts)
            sizes.append(ends - starts)
            places.append(
                np.stack([np.arange(len(starts)), summary.places[starts, 0], summary.places[ends - 1, 1]], axis=1)
            )
        more = (
            np.array([summary.mean for summary in summaries]),
            np.array(documents),
            np.array([len(summary.places) for summary in summaries]),
            *map(np.concatenate, (ids, sizes, places)),
            np.repeat(len(self.documents) + np.arange(len(documents)), list(map(len, ids))),
        )
        return FragmentTable(*map(_appended, vars(self).values(), more))

    def point_ids(self, fragments: Ints | slice) -> Ints:
        return ranges(self.ids[fragments], self.ids[fragments] + self.sizes[fragments])


@dataclass(frozen=True)
class StoredPoints:
    """A `PointSource` that leaves the vectors in Qdrant."""

    store: GenerationStore
    table: FragmentTable

    def sizes(self, fragments: Ints) -> Ints:
        return self.table.sizes[fragments]

    def nearest(self, query: Floats, fragments: Ints, limit: int) -> list[tuple[Ints, Floats]]:
        ids = self.table.ids[fragments]
        order = np.argsort(ids)
        return [
            (order[np.searchsorted(ids, hits.ids, side="right", sorter=order) - 1], hits.distances)
            for hits in self.store.nearest(query, ids, limit)
        ]

    def points(self, fragment: int) -> Floats:
        return self.store.vectors(self.table.point_ids(slice(fragment, fragment + 1)))
