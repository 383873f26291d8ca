"""Qdrant in this process: one Edge shard, in its own folder, for each collection."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import qdrant_edge as edge
from filelock import FileLock, Timeout

from quillprint.arrays import Floats
from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.runtime.calls import current_call
from quillprint.runtime.memory import return_freed_memory
from quillprint.store.bus_errors import explained
from quillprint.store.padding import cut_padding, restore_padding
from quillprint.store.parts import data_size
from quillprint.store.qdrant import VECTOR, Hits, MissingCollectionError, Payload, Point, Where, check_finite
from quillprint.store.read_ahead import ReadAhead
from quillprint.store.records import MANIFESTS
from quillprint.store.room import ROOM_TO_READ, ROOM_TO_WRITE, check_room, room_to_load, space_taken
from quillprint.store.write_numbers import catch_up_with_points
from quillprint.system.paths import long_path, moved

_PAGE = 2048
_VECTOR_BYTES = 1500  # at most
MOST_OPEN = 16
"""Shards. Each takes 8 threads and 13 MiB, however little it holds, and a fitted corpus has two."""
IDLE_SECONDS = 30.0
WRITE_AHEAD_LOG = sys.platform != "win32"
"""Every commit is flushed, so none needs the log. On Windows it would take 64 MiB of each open shard, and Wine cannot
make it."""
_LARGE_SHARD, _LARGE_PATIENCE = 32 * 2**20, 20
"""A shard of this many bytes is slow to open, so it may be idle for this many times as long."""


@dataclass
class _OpenShard:
    shard: edge.EdgeShard
    read_ahead: ReadAhead
    path: Path
    used: float = 0

    def is_idle(self) -> bool:
        idle = (time.monotonic() - self.used) / IDLE_SECONDS
        return idle > _LARGE_PATIENCE or (idle > 1 and self._size() < _LARGE_SHARD)

    def _size(self) -> int:
        return sum(space_taken(file.stat()) for file in self.path.rglob("*"))


class EdgeQdrant:
    """Holds the folder against other processes until closed. If another has it, waits up to `patience` seconds.

    A shard is opened when it is used, and closed when it has been idle for long or others need its place.
    """

    def __init__(self, folder: Path, *, patience: float = 0, on_wait: Callable[[], None] = lambda: None) -> None:
        self._folder, folder = folder, long_path(folder)
        self._collections = folder / "collections"
        # A shard is made, and dropped, under this name, so that a kill never leaves half of one among the others.
        self._scratch = folder / "scratch"
        # A whole shard waits here to take the place of the one with its name.
        self._rewritten = folder / "rewritten"
        self._shards: dict[str, _OpenShard] = {}
        """The one that was used last comes last."""
        self._closed = threading.Event()
        self._lock = threading.RLock()
        self._owner = FileLock(folder / "lock", thread_local=False)
        with self._guarded():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._collections.mkdir(mode=0o700, exist_ok=True)
            self._acquire(patience, on_wait)
            shutil.rmtree(self._scratch, ignore_errors=True)  # a kill may have left texts there
            self._put_rewritten_in_place()
        threading.Thread(target=self._close_idle_shards, name="idle-shards", daemon=True).start()

    def _acquire(self, patience: float, on_wait: Callable[[], None]) -> None:
        try:
            try:
                self._owner.acquire(timeout=min(patience, 0.5))
            except Timeout:
                on_wait()
                self._owner.acquire(timeout=patience)
        except Timeout:
            raise QuillprintError(
                Reason.STORE_UNAVAILABLE,
                f"Another Quillprint process is using {self._folder}. Wait for it to end or, if it is "
                "a server, call it at its address.",
                Remedy.USE_SERVER,
            ) from None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except Exception as error:
                if not isinstance(error, OSError) and type(error) is not Exception:  # Edge raises bare Exceptions
                    raise
                raise QuillprintError(
                    Reason.STORE_UNAVAILABLE,
                    f"The data folder {self._folder} cannot be used: {error}. Check its permissions and free space.",
                ) from error

    @contextmanager
    def _shard(self, collection: str, *, room: int = 0) -> Iterator[edge.EdgeShard]:
        with self._guarded():
            current_call().check_wanted()
            if collection not in self._shards:
                if not self._owner.is_locked:
                    raise QuillprintError(Reason.STORE_UNAVAILABLE, "The store has been closed.")
                self._put_rewritten_in_place()
                if not (self._collections / collection).is_dir():
                    raise MissingCollectionError(collection)
                while len(self._shards) >= MOST_OPEN:
                    self._close_shard(next(iter(self._shards)))
                restore_padding(path := self._collections / collection, self._folder)
                check_room(self._folder, ROOM_TO_READ + room_to_load(path))
                catch_up_with_points(path)
                self._shards[collection] = _OpenShard(edge.EdgeShard.load(str(path)), ReadAhead(path), path)
            opened = self._shards[collection] = self._shards.pop(collection)
            opened.used = time.monotonic()
            if room:
                check_room(self._folder, room)
            yield opened.shard

    def _close_shard(self, collection: str) -> None:
        """It is flushed first, since a write to it may be waiting for its commit."""
        with explained(self._folder):
            self._shards[collection].shard.flush()
        self._put_away(self._shards.pop(collection))

    def _put_away(self, opened: _OpenShard) -> None:
        with explained(self._folder):
            opened.shard.close()
        with suppress(OSError):  # the shard is whole either way
            cut_padding(opened.path)

    def _close_idle_shards(self) -> None:
        while not self._closed.wait(IDLE_SECONDS / 3):
            with suppress(QuillprintError), self._guarded():
                for collection in (idle := [name for name, opened in self._shards.items() if opened.is_idle()]):
                    self._close_shard(collection)
                if idle:
                    return_freed_memory()

    def collections(self) -> list[str]:
        with self._guarded():
            return sorted(path.name for path in self._collections.iterdir())

    def create(self, collection: str, *, dimensions: int = 1, indexed: Sequence[str] = ()) -> None:
        with self._guarded():
            self._put_rewritten_in_place()
            if (self._collections / collection).is_dir():
                return
            check_room(self._folder, ROOM_TO_WRITE)
            moved(self._new_shard(dimensions, indexed), self._collections / collection)

    def rewrite(self, collection: str, *, indexed: Sequence[str]) -> None:
        with self._guarded():
            points = [edge.Point(point, {}, payload) for point, payload in self.scroll(collection, Where())]
            check_room(self._folder, ROOM_TO_READ)
            self._rewritten.mkdir(mode=0o700, exist_ok=True)
            moved(self._new_shard(1, indexed, points), self._rewritten / collection)
            self._put_rewritten_in_place()

    def _new_shard(self, dimensions: int, indexed: Sequence[str], points: Sequence[edge.Point] = ()) -> Path:
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir(mode=0o700)
        config = edge.EdgeConfig(
            # Otherwise each load would read 32 MiB of vectors, most of them holes.
            vectors={VECTOR: edge.EdgeVectorParams(dimensions, edge.Distance.Euclid, memory=edge.Memory.Cold)},
            optimizers=edge.EdgeOptimizersConfig(indexing_threshold=0),  # building HNSW would hold the GIL
            wal_enabled=WRITE_AHEAD_LOG,
        )
        shard = edge.EdgeShard.create(str(self._scratch), config)
        with explained(self._folder):
            for name in indexed:
                shard.update(edge.UpdateOperation.create_field_index(name, edge.PayloadSchemaType.Integer))
            if points:
                shard.update(edge.UpdateOperation.upsert_points(list(points)))
            shard.flush()
            shard.close()
        return self._scratch

    def _put_rewritten_in_place(self) -> None:
        for shard in list(self._rewritten.glob("*")):
            self._remove(shard.name)
            moved(shard, self._collections / shard.name)

    def drop(self, collection: str) -> None:
        with self._guarded():
            self._remove(collection)

    def full_snapshots(self) -> int:
        return 0

    def _remove(self, collection: str) -> None:
        if collection in self._shards:
            with explained(self._folder):
                self._shards.pop(collection).shard.close()
        if (self._collections / collection).is_dir():
            shutil.rmtree(self._scratch, ignore_errors=True)
            shutil.rmtree(moved(self._collections / collection, self._scratch))

    def upsert(self, collection: str, points: Sequence[Point], *, unless: Where | None = None) -> None:
        check_finite(points)
        for start in range(0, len(points), _PAGE):
            page = points[start : start + _PAGE]
            written = [
                edge.Point(one.id, {} if one.vector is None else {VECTOR: one.vector.tolist()}, one.payload)
                for one in page
            ]
            parts = sum(data_size(point.payload) for point in page)
            with self._shard(collection, room=_room_to_write(collection) + 3 * parts) as shard:
                if unless:  # Edge would ask its index, which a kill during a flush can leave one write ahead
                    stored = self.payloads(collection, [point.id for point in page])
                    kept = {point for point, payload in stored.items() if unless.holds(payload)}
                    written = [new for new, point in zip(written, page, strict=True) if point.id not in kept]
                with explained(self._folder):
                    shard.update(edge.UpdateOperation.upsert_points(written))

    def delete(self, collection: str, which: Where | Sequence[int]) -> None:
        with self._shard(collection, room=_room_to_write(collection)) as shard, explained(self._folder):
            if isinstance(which, Where):
                shard.update(edge.UpdateOperation.delete_points_by_filter(_filter(which)))
            else:
                shard.update(edge.UpdateOperation.delete_points(list(which)))

    def flush(self, collection: str) -> None:
        with self._shard(collection) as shard, explained(self._folder):
            shard.flush()

    def payloads(self, collection: str, ids: Sequence[int], *, agreed: bool = False) -> dict[int, Payload]:
        with self._shard(collection) as shard:
            found = {_id(record): record.payload or {} for record in shard.retrieve(list(ids), True, False)}
            self._shards[collection].read_ahead.count(sum(map(data_size, found.values())))
        return found

    def vectors(self, collection: str, ids: Sequence[int]) -> Floats:
        pages = []
        for start in range(0, len(ids), _PAGE):
            page = ids[start : start + _PAGE]
            with self._shard(collection) as shard:
                records = shard.retrieve(list(page), False, True)
                self._shards[collection].read_ahead.count(_VECTOR_BYTES * len(page))
            found = {record.id: vector[VECTOR] for record in records if isinstance(vector := record.vector, dict)}
            pages.append(np.array([found[point] for point in page], np.float32))
        return np.concatenate(pages)

    def scroll(self, collection: str, where: Where) -> Iterator[tuple[int, Payload]]:
        offset = None
        while True:
            request = edge.ScrollRequest(offset, _PAGE, _filter(where), with_payload=True, with_vector=False)
            with self._shard(collection) as shard:
                records, offset = shard.scroll(request)
            yield from ((_id(record), record.payload or {}) for record in records)
            if offset is None:
                return

    def disputed(self, collection: str, where: Where) -> dict[int, Payload]:
        return {}

    def nearest(self, collection: str, queries: Floats, *, limit: int, where: Where) -> list[Hits]:
        within, exact = _filter(where), edge.SearchParams(exact=True)
        requests = [
            edge.QueryRequest(limit, query=edge.Query.Nearest(query, VECTOR), filter=within, params=exact)
            for query in queries.tolist()
        ]
        with self._shard(collection) as shard:
            results = shard.query_batch(edge.QueryBatchRequest(requests))
        return [
            Hits(np.array([hit.id for hit in hits], np.int64), np.array([hit.score for hit in hits], np.float64))
            for hits in results
        ]

    def close(self) -> None:
        self._closed.set()
        with self._guarded():
            while self._shards:
                self._put_away(self._shards.popitem()[1])
            self._owner.release()


def _room_to_write(collection: str) -> int:
    """Manifests are small, and deleting a corpus, which frees space, writes nothing else."""
    return ROOM_TO_READ if collection == MANIFESTS else ROOM_TO_WRITE


def _id(record: edge.Record) -> int:
    return int(record.id)


def _filter(where: Where) -> edge.Filter:
    conditions: list[edge.ConditionType] = [
        *(edge.FieldCondition(name, match=edge.MatchAny(list(values))) for name, values in where.among.items()),
        *(edge.FieldCondition(name, range=edge.RangeFloat(gt=value)) for name, value in where.above.items()),
        *(edge.FieldCondition(name, range=edge.RangeFloat(lt=value)) for name, value in where.below.items()),
    ]
    return edge.Filter(must=conditions)
