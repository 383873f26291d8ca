"""Qdrant as a server or cluster, through qdrant-client's gRPC stubs, which take a deadline for each request."""

import copy
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np
from qdrant_client import grpc as api
from qdrant_client.conversions.conversion import grpc_to_payload, payload_to_grpc

from quillprint.arrays import Floats
from quillprint.store.link import CollectionExistsError, Link
from quillprint.store.location import QdrantServer, ReadConsistency
from quillprint.store.qdrant import VECTOR, Hits, MissingCollectionError, Payload, Point, Where, check_finite

_BATCH_BYTES = 4 * 2**20
_BATCH_POINTS = 1024
_PAYLOADS = 256  # one may hold a part of 1 MiB, but callers ask for few large values at once
_RECORDS = 256
_QUERIES = 16
_SETTLING = (0, 0.05, 0.25)
_ANY_REPLICA = api.ReadConsistency(factor=1)
# Strong ordering goes through the highest peer even while that is down, and medium through the highest that is up. A
# change of leader may leave replicas disagreeing, as a failed write may: commits and the lease are read back for that.
_IN_ORDER = api.WriteOrdering(type=api.WriteOrderingType.Medium)
_REPLICA_SECONDS = 10


class RemoteQdrant:
    def __init__(self, server: QdrantServer) -> None:
        """Connects at the first request."""
        self._server, self._link = server, Link(server)
        self._points, self._collections = self._link.points, self._link.collections
        self._before_write: Callable[[], None] = lambda: None
        self._timeout = math.ceil(server.timeout)
        self._consistency = (
            _ANY_REPLICA
            if server.read_consistency is ReadConsistency.ONE
            else api.ReadConsistency(type=api.ReadConsistencyType.Value(server.read_consistency.title()))
        )

    def fenced(self, check: Callable[[], None]) -> Self:
        """The same store, but `check` is called before each request that writes, and may forbid it by raising."""
        other = copy.copy(self)
        other._before_write = check
        return other

    def collections(self) -> list[str]:
        response = self._link.read(self._collections.List, api.ListCollectionsRequest())
        return sorted(collection.name for collection in response.collections)

    def create(self, collection: str, *, dimensions: int = 1, indexed: Sequence[str] = ()) -> None:
        server = self._server
        majority = server.replicas // 2 + 1 if server.replicas else None
        # A server that knows `memory` prefers it. An older one ignores it, and needs the deprecated `on_disk`.
        vector = api.VectorParams(size=dimensions, distance=api.Distance.Euclid, memory=api.Memory.Cold, on_disk=True)
        request = api.CreateCollection(
            collection_name=collection,
            vectors_config=api.VectorsConfig(params_map=api.VectorParamsMap(map={VECTOR: vector})),
            hnsw_config=api.HnswConfigDiff(m=0),  # every query is exact, so a graph would never be used
            shard_number=server.shards or None,
            replication_factor=server.replicas or None,
            write_consistency_factor=server.write_consistency or majority,
            # Qdrant puts replicas on peers that are down too. It waits this long for consensus and as long again for
            # them, and then succeeds without them, which must be before our own deadline.
            timeout=min(_REPLICA_SECONDS, max(1, self._timeout // 4)),
        )
        with suppress(CollectionExistsError):
            self._link.write(self._collections.Create, request, self._before_write)
        for name in indexed:  # also where it existed: its maker may have been killed before this
            index = api.CreateFieldIndexCollection(field_name=name, field_type=api.FieldType.FieldTypeInteger)
            self._update(self._points.CreateFieldIndex, collection, index)

    def drop(self, collection: str) -> None:
        """Snapshots go first: they outlive their collection, and without it can be neither listed nor deleted."""
        for snapshot in self._snapshots(collection):
            deletion = api.DeleteSnapshotRequest(collection_name=collection, snapshot_name=snapshot, wait=True)
            with suppress(MissingCollectionError):  # each node has its own, and another may answer
                self._link.write(self._link.snapshots.Delete, deletion, self._before_write)
        request = api.DeleteCollection(collection_name=collection, timeout=self._timeout)
        with suppress(MissingCollectionError):
            self._link.write(self._collections.Delete, request, self._before_write)

    def full_snapshots(self) -> int:
        return len(self._link.read(self._link.snapshots.ListFull, api.ListFullSnapshotsRequest()).snapshot_descriptions)

    def upsert(self, collection: str, points: Sequence[Point], *, unless: Where | None = None) -> None:
        check_finite(points)
        condition = api.Filter(must_not=[api.Condition(filter=_filter(unless))]) if unless else None
        for batch in _batches(map(_point, points)):
            self._update(self._points.Upsert, collection, api.UpsertPoints(points=batch, update_filter=condition))

    def delete(self, collection: str, which: Where | Sequence[int]) -> None:
        if isinstance(which, Where):
            selectors = [api.PointsSelector(filter=_filter(which))]
        else:
            selectors = [api.PointsSelector(points=api.PointsIdsList(ids=ids)) for ids in _pages(which, _BATCH_POINTS)]
        for selector in selectors:
            self._update(self._points.Delete, collection, api.DeletePoints(points=selector))

    def rewrite(self, collection: str, *, indexed: Sequence[str]) -> None:
        """A server cannot put one collection in another's place."""

    def flush(self, collection: str) -> None:
        """A completed write is in the server's log already."""

    def payloads(self, collection: str, ids: Sequence[int], *, agreed: bool = False) -> dict[int, Payload]:
        """A consistent read leaves out a point on which replicas disagree, so one replica is asked for those that are
        missing. They disagree for a moment during any write, and for good after one that reached only some."""
        found = self._payloads(collection, ids, self._consistency)
        if agreed:
            return found
        disputed = self._payloads(collection, [point for point in ids if point not in found], _ANY_REPLICA)
        for pause in _SETTLING:
            if unsettled := [point for point in disputed if point not in found]:
                time.sleep(pause)
                found |= self._payloads(collection, unsettled, self._consistency)
        return disputed | found

    def vectors(self, collection: str, ids: Sequence[int]) -> Floats:
        found = {
            point.id.num: np.array(vectors[VECTOR].dense.data or vectors[VECTOR].data, np.float32)  # 1.16 fills `data`
            for point in self._get(collection, ids, self._consistency, vectors=True)
            if VECTOR in (vectors := point.vectors.vectors.vectors)
        }
        return np.array([found[point_id] for point_id in ids])

    def scroll(self, collection: str, where: Where) -> Iterator[tuple[int, Payload]]:
        points = self._scroll(collection, where, payloads=True)
        return ((point.id.num, grpc_to_payload(point.payload)) for point in points)

    def disputed(self, collection: str, where: Where) -> dict[int, Payload]:
        """Qdrant compares only what it is asked for, so replicas agree on a point without its payload."""
        everywhere, agreed = (
            {point.id.num for point in self._scroll(collection, where, payloads=payloads)} for payloads in (False, True)
        )
        return self._payloads(collection, sorted(everywhere - agreed), _ANY_REPLICA)

    def nearest(self, collection: str, queries: Floats, *, limit: int, where: Where) -> list[Hits]:
        within, results = _filter(where), []
        for start in range(0, len(queries), _QUERIES):
            batch = [
                api.QueryPoints(
                    collection_name=collection,
                    query=api.Query(nearest=api.VectorInput(dense=api.DenseVector(data=query))),
                    using=VECTOR,
                    filter=within,
                    params=api.SearchParams(exact=True),
                    limit=limit,
                )
                for query in queries[start : start + _QUERIES].tolist()
            ]
            request = api.QueryBatchPoints(query_points=batch)
            results += self._read(self._points.QueryBatch, collection, request, self._consistency).result
        return [
            Hits(
                np.array([hit.id.num for hit in result.result], np.int64),
                np.array([hit.score for hit in result.result]),
            )
            for result in results
        ]

    def close(self) -> None:
        self._link.close()

    def _snapshots(self, collection: str) -> list[str]:
        try:
            listed = self._link.read(self._link.snapshots.List, api.ListSnapshotsRequest(collection_name=collection))
        except MissingCollectionError:
            return []
        return [snapshot.name for snapshot in listed.snapshot_descriptions]

    def _payloads(self, collection: str, ids: Sequence[int], consistency: Any) -> dict[int, Payload]:
        points = self._get(collection, ids, consistency, vectors=False)
        return {point.id.num: grpc_to_payload(point.payload) for point in points}

    def _get(self, collection: str, ids: Sequence[int], consistency: Any, *, vectors: bool) -> Iterator[Any]:
        for page in _pages(ids, _BATCH_POINTS if vectors else _PAYLOADS):
            request = api.GetPoints(ids=page, **_selectors(payloads=not vectors, vectors=vectors))
            yield from self._read(self._points.Get, collection, request, consistency).result

    def _scroll(self, collection: str, where: Where, *, payloads: bool) -> Iterator[Any]:
        request = api.ScrollPoints(
            filter=_filter(where), limit=_RECORDS, **_selectors(payloads=payloads, vectors=False)
        )
        # A page from which a point was left out is short, and Qdrant then takes it for the last.
        while page := self._read(self._points.Scroll, collection, request, self._consistency).result:
            yield from page
            request.offset.num = page[-1].id.num + 1

    def _read(self, method: Any, collection: str, request: Any, consistency: Any) -> Any:
        request.collection_name, request.timeout = collection, self._timeout
        request.read_consistency.CopyFrom(consistency)
        return self._link.read(method, request)

    def _update(self, method: Any, collection: str, request: Any) -> None:
        request.collection_name, request.wait, request.timeout = collection, True, self._timeout
        request.ordering.CopyFrom(_IN_ORDER)
        status = self._link.write(method, request, self._before_write).result.status
        if status != api.UpdateStatus.Completed:
            raise self._link.failure(f"did not complete a write ({api.UpdateStatus.Name(status)}). Try again.")


def _point(point: Point) -> api.PointStruct:
    named = {} if point.vector is None else {VECTOR: api.Vector(dense=api.DenseVector(data=point.vector.tolist()))}
    return api.PointStruct(
        id=api.PointId(num=point.id),
        payload=payload_to_grpc(point.payload),
        vectors=api.Vectors(vectors=api.NamedVectors(vectors=named)),
    )


def _batches(points: Iterable[api.PointStruct]) -> Iterator[list[api.PointStruct]]:
    batch: list[api.PointStruct] = []
    size = 0
    for point in points:
        if batch and (len(batch) == _BATCH_POINTS or size + point.ByteSize() > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(point)
        size += point.ByteSize()
    if batch:
        yield batch


def _pages(ids: Sequence[int], size: int) -> Iterator[list[api.PointId]]:
    return ([api.PointId(num=point_id) for point_id in ids[start : start + size]] for start in range(0, len(ids), size))


def _selectors(*, payloads: bool, vectors: bool) -> dict[str, Any]:
    return {
        "with_payload": api.WithPayloadSelector(enable=payloads),
        "with_vectors": api.WithVectorsSelector(enable=vectors),
    }


def _filter(where: Where) -> api.Filter:
    conditions = [
        *(
            api.FieldCondition(key=name, match=api.Match(integers=api.RepeatedIntegers(integers=values)))
            for name, values in where.among.items()
        ),
        *(api.FieldCondition(key=name, range=api.Range(gt=value)) for name, value in where.above.items()),
        *(api.FieldCondition(key=name, range=api.Range(lt=value)) for name, value in where.below.items()),
    ]
    return api.Filter(must=[api.Condition(field=condition) for condition in conditions])
