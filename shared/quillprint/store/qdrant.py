"""The little that the store needs from Qdrant, embedded or remote."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.errors import QuillprintError

Payload = dict[str, Any]
VECTOR = "style"


class MissingCollectionError(LookupError):
    """The collection was never made, or has been dropped."""


class ServerFullError(QuillprintError):
    """A server's disk is full, or it is over a quota. It refuses writes, but still drops collections."""


@dataclass(frozen=True)
class Point:
    id: int
    payload: Payload
    vector: Floats | None = None


@dataclass(frozen=True)
class Where:
    """Conditions on indexed integer fields. All must hold."""

    among: Mapping[str, Sequence[int]] = field(default_factory=dict)
    above: Mapping[str, int] = field(default_factory=dict)
    below: Mapping[str, int] = field(default_factory=dict)

    def holds(self, payload: Payload) -> bool:
        return (
            all(payload.get(name) in values for name, values in self.among.items())
            and all(payload.get(name, value) > value for name, value in self.above.items())
            and all(payload.get(name, value) < value for name, value in self.below.items())
        )


@dataclass(frozen=True)
class Hits:
    """Points and their Euclidean distances, nearest first."""

    ids: Ints
    distances: Floats


def check_finite(points: Sequence[Point]) -> None:
    if not all(point.vector is None or np.isfinite(point.vector).all() for point in points):
        raise ValueError("Qdrant would store a vector that is not finite.")


class Qdrant(Protocol):
    """Safe to call from several threads. A batch is not atomic, and a write is durable only after `flush`."""

    def collections(self) -> list[str]: ...

    def create(self, collection: str, *, dimensions: int = 1, indexed: Sequence[str] = ()) -> None:
        """Does nothing if the collection exists."""

    def drop(self, collection: str) -> None:
        """Deletes a collection and its snapshots. It does nothing if the collection is missing."""

    def full_snapshots(self) -> int:
        """How many snapshots of the whole store there are. They may hold anything that it ever held."""

    def upsert(self, collection: str, points: Sequence[Point], *, unless: Where | None = None) -> None:
        """A stored point that meets `unless` stays as it is, silently: read it back."""

    def delete(self, collection: str, which: Where | Sequence[int]) -> None: ...

    def rewrite(self, collection: str, *, indexed: Sequence[str]) -> None:
        """Erases all earlier values from the files of a small collection that has no vectors, if the store can."""

    def flush(self, collection: str) -> None: ...

    def payloads(self, collection: str, ids: Sequence[int], *, agreed: bool = False) -> dict[int, Payload]:
        """Ids that do not exist are left out. Where a failed write has left replicas disagreeing, this gives the value
        from before that write or after it or, with `agreed`, none."""

    def vectors(self, collection: str, ids: Sequence[int]) -> Floats:
        """(len(ids), dimensions), in the order asked for. KeyError if one is missing."""

    def scroll(self, collection: str, where: Where) -> Iterator[tuple[int, Payload]]:
        """Yields the id and payload of each matching point, in the order of the ids. It leaves out the points on which
        replicas disagree."""

    def disputed(self, collection: str, where: Where) -> dict[int, Payload]:
        """The points that the replicas all have, but disagree on, each with one of its values."""

    def nearest(self, collection: str, queries: Floats, *, limit: int, where: Where) -> list[Hits]:
        """For each query, exactly its `limit` nearest points, or all of them if there are fewer."""

    def close(self) -> None: ...
