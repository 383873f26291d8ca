"""The part of Qdrant's gRPC API that Quillprint uses, answered by Edge. It is no cluster, but can act as Qdrant's
source says that a server does when it is full, has a peer down, holds snapshots, or is killed while it deletes files.

Like a server in strict mode, it refuses filters on fields without an index. `python -m tests.stand_in FOLDER [PORT]`
runs it as a process, and prints its URL.
"""

import json
import signal
import sys
import threading
import time
import uuid
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import grpc
import qdrant_edge as edge
from qdrant_client import grpc as api
from qdrant_client.conversions.conversion import grpc_to_payload, payload_to_grpc

from quillprint.errors import QuillprintError
from quillprint.store.edge import EdgeQdrant
from quillprint.store.qdrant import VECTOR, MissingCollectionError, Where

LARGEST_REQUEST = 32 * 2**20
WRITES = {"Create", "Delete", "CreateFieldIndex", "Upsert"}
FULL_DISK = "Service internal error: No space left on device: WAL buffer size exceeds available disk space"
OVER_QUOTA = "Disk usage is at 95% of total capacity. Help: raise `max_disk_usage_percent` in the global quota config."


class RefusalError(Exception):
    """Takes a status code and a message."""


class Root:
    version = "1.20.2"

    def HealthCheck(self, request):
        return api.HealthCheckReply(version=self.version)


class Collections:
    limit = 1000
    peer_down = False
    """The one with the highest id. Enough replicas are left."""
    killed_while_deleting = False
    """The files of dropped collections stay in `.deleted`."""

    def __init__(self, store, folder):
        self.store, self.folder, self.file = store, folder, folder / "indexes.json"
        self.indexes = json.loads(self.file.read_text()) if self.file.exists() else {}
        self.lock = threading.Lock()

    def index(self, collection, names):
        self.indexes[collection] = names
        self.file.with_suffix(".new").write_text(json.dumps(self.indexes))
        self.file.with_suffix(".new").replace(self.file)

    def List(self, request):
        return api.ListCollectionsResponse(collections=[{"name": name} for name in self.store.collections()])

    def Create(self, request):
        with self.lock:
            if request.collection_name in self.store.collections():
                raise RefusalError(grpc.StatusCode.ALREADY_EXISTS, "Collection already exists!")
            if len(self.store.collections()) >= self.limit:
                raise RefusalError(
                    grpc.StatusCode.INVALID_ARGUMENT, f"Bad request: Max collections limit reached: {self.limit}"
                )
            vector = request.vectors_config.params_map.map[VECTOR]
            assert vector.distance == api.Distance.Euclid
            self.index(request.collection_name, [])
            self.store.create(request.collection_name, dimensions=vector.size)
        if self.peer_down:  # it was given a replica too, which never reports
            time.sleep(request.timeout or 10)
        return api.CollectionOperationResponse(result=True)

    def Delete(self, request):
        if self.killed_while_deleting and request.collection_name in self.store.collections():
            self.copy(request.collection_name, self.folder / ".deleted" / uuid.uuid4().hex)
        self.store.drop(request.collection_name)
        return api.CollectionOperationResponse(result=True)

    def copy(self, collection, target):
        """Its points, as one file."""
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(json.dumps(list(self.store.scroll(collection, Where()))))


class Snapshots:
    """Those of a collection outlive it, and can then be neither listed nor deleted."""

    def __init__(self, collections):
        self.collections, self.folder = collections, collections.folder / "snapshots"

    def of(self, collection):
        if collection not in self.collections.store.collections():
            raise MissingCollectionError(collection)
        return self.folder / collection

    def take(self, collection):
        self.collections.copy(collection, self.of(collection) / f"{uuid.uuid4().hex}.snapshot")

    def take_full(self):
        for collection in self.collections.store.collections():
            self.collections.copy(collection, self.folder / "full.snapshot" / collection)

    def List(self, request):
        return listed(self.of(request.collection_name))

    def ListFull(self, request):
        return listed(self.folder)

    def Delete(self, request):
        (self.of(request.collection_name) / request.snapshot_name).unlink()
        return api.DeleteSnapshotResponse()


def listed(folder):
    return api.ListSnapshotsResponse(snapshot_descriptions=[{"name": one.name} for one in folder.glob("*.snapshot")])


class Points:
    full = None
    """`FULL_DISK`, which refuses every update, or `OVER_QUOTA`, which lets points be deleted."""
    room = 0
    """It is full only while it has more collections than this."""

    def __init__(self, collections):
        self.collections, self.shard = collections, collections.store._shard

    def filter(self, collection, given):
        def condition(one):
            if one.HasField("filter"):
                return self.filter(collection, one.filter)
            field = one.field
            if collection in self.collections.indexes and field.key not in self.collections.indexes[collection]:
                raise RefusalError(grpc.StatusCode.INVALID_ARGUMENT, f"Index required but not found for {field.key}")
            if field.HasField("range"):
                bounds = {name.name: value for name, value in field.range.ListFields()}
                return edge.FieldCondition(field.key, range=edge.RangeFloat(**bounds))
            return edge.FieldCondition(field.key, match=edge.MatchAny(list(field.match.integers.integers)))

        return edge.Filter(must=list(map(condition, given.must)), must_not=list(map(condition, given.must_not)))

    def update(self, request, operation):
        frees = self.full == OVER_QUOTA and isinstance(request, api.DeletePoints)
        if self.full and not frees and len(self.collections.store.collections()) > self.room:
            code = grpc.StatusCode.INTERNAL if self.full == FULL_DISK else grpc.StatusCode.RESOURCE_EXHAUSTED
            raise RefusalError(code, self.full)
        if self.collections.peer_down and request.ordering.type == api.WriteOrderingType.Strong:
            raise RefusalError(
                grpc.StatusCode.INTERNAL, "Failed to apply update with Strong ordering via leader peer 3"
            )
        with self.shard(request.collection_name) as shard:
            shard.update(operation)
        status = api.UpdateStatus.Completed if request.wait else api.UpdateStatus.Acknowledged
        return api.PointsOperationResponse(result={"status": status})

    def CreateFieldIndex(self, request):
        name, field = request.collection_name, request.field_name
        assert request.field_type == api.FieldType.FieldTypeInteger
        response = self.update(request, edge.UpdateOperation.create_field_index(field, edge.PayloadSchemaType.Integer))
        with self.collections.lock:
            self.collections.index(name, sorted({*self.collections.indexes.get(name, ()), field}))
        return response

    def Upsert(self, request):
        points = [
            edge.Point(
                one.id.num,
                {name: list(vector.dense.data) for name, vector in one.vectors.vectors.vectors.items()},
                grpc_to_payload(one.payload),
            )
            for one in request.points
        ]
        only = (
            self.filter(request.collection_name, request.update_filter) if request.HasField("update_filter") else None
        )
        return self.update(request, edge.UpdateOperation.upsert_points(points, only))

    def Delete(self, request):
        if request.points.HasField("filter"):
            which = self.filter(request.collection_name, request.points.filter)
            return self.update(request, edge.UpdateOperation.delete_points_by_filter(which))
        return self.update(request, edge.UpdateOperation.delete_points([one.num for one in request.points.points.ids]))

    def Get(self, request):
        ids = [one.num for one in request.ids]
        with self.shard(request.collection_name) as shard:
            records = shard.retrieve(ids, request.with_payload.enable, request.with_vectors.enable)
        return api.GetResponse(result=map(retrieved, records))

    def Scroll(self, request):
        scroll = edge.ScrollRequest(
            request.offset.num if request.HasField("offset") else None,
            request.limit or 10,
            self.filter(request.collection_name, request.filter),
            with_payload=request.with_payload.enable,
            with_vector=request.with_vectors.enable,
        )
        with self.shard(request.collection_name) as shard:
            records, offset = shard.scroll(scroll)
        after = None if offset is None else api.PointId(num=offset)
        return api.ScrollResponse(result=map(retrieved, records), next_page_offset=after)

    def QueryBatch(self, request):
        queries = [
            edge.QueryRequest(
                one.limit or 10,
                query=edge.Query.Nearest(list(one.query.nearest.dense.data), one.using),
                filter=self.filter(one.collection_name, one.filter),
                params=edge.SearchParams(exact=one.params.exact),
            )
            for one in request.query_points
        ]
        with self.shard(request.collection_name) as shard:
            results = shard.query_batch(edge.QueryBatchRequest(queries))
        return api.QueryBatchResponse(
            result=[{"result": [{"id": {"num": hit.id}, "score": hit.score} for hit in hits]} for hits in results]
        )


def retrieved(record):
    named = {name: {"dense": {"data": values}} for name, values in (record.vector or {}).items()}
    return api.RetrievedPoint(
        id={"num": record.id},
        payload=payload_to_grpc(record.payload or {}),
        vectors={"vectors": {"vectors": named}} if named else None,
    )


class StandIn:
    """`intercept(method, request, context)` sees each request first. It may answer it, or raise `RefusalError`."""

    def __init__(self, folder, *, port=0, api_key="", read_key="", credentials=None):
        self.folder, self.port, self.credentials = Path(folder), port, credentials
        self.api_key, self.read_key = api_key, read_key
        self.intercept = lambda method, request, context: None
        self.requests = deque(maxlen=0)
        self.store = EdgeQdrant(self.folder)
        self.collections = Collections(self.store, self.folder)
        self.points = Points(self.collections)
        self.snapshots = Snapshots(self.collections)
        self.root = Root()
        self.start()

    @property
    def url(self):
        return f"{'https' if self.credentials else 'http'}://127.0.0.1:{self.port}"

    def start(self):
        self.threads = ThreadPoolExecutor(16)
        self.server = grpc.server(self.threads, options=[("grpc.max_receive_message_length", LARGEST_REQUEST)])
        api.add_CollectionsServicer_to_server(self.servicer(api.CollectionsServicer, self.collections), self.server)
        api.add_PointsServicer_to_server(self.servicer(api.PointsServicer, self.points), self.server)
        api.add_SnapshotsServicer_to_server(self.servicer(api.SnapshotsServicer, self.snapshots), self.server)
        api.add_QdrantServicer_to_server(self.servicer(api.QdrantServicer, self.root), self.server)
        address = f"127.0.0.1:{self.port}"
        secure = self.credentials and self.server.add_secure_port(address, self.credentials)
        self.port = secure or self.server.add_insecure_port(address)
        self.server.start()

    def stop(self):
        self.server.stop(0).wait()
        self.threads.shutdown()

    def close(self):
        self.stop()
        self.store.close()

    def servicer(self, kind, answers):
        servicer = kind()
        for name in vars(type(answers)):
            if name[0].isupper():
                setattr(servicer, name, self.handler(name, getattr(answers, name)))
        return servicer

    def handler(self, method, answer):
        def handle(request, context):
            key = dict(context.invocation_metadata()).get("api-key", "")
            try:
                if self.api_key and (not key or key not in (self.api_key, self.read_key)):
                    raise RefusalError(grpc.StatusCode.UNAUTHENTICATED, "Invalid API key or JWT")
                if self.api_key and key != self.api_key and method in WRITES:
                    raise RefusalError(grpc.StatusCode.PERMISSION_DENIED, "Global manage access is required")
                self.requests.append((method, request))
                return self.intercept(method, request, context) or answer(request)
            except MissingCollectionError as error:
                context.abort(grpc.StatusCode.NOT_FOUND, f"Not found: Collection `{error}` doesn't exist!")
            except QuillprintError as error:
                context.abort(grpc.StatusCode.INTERNAL, f"Service internal error: {error}")
            except RefusalError as error:
                context.abort(*error.args)

        return handle


@contextmanager
def stand_in(folder, **options):
    """Yields its URL."""
    with closing(StandIn(folder, **options)) as server:
        yield server.url


if __name__ == "__main__":
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    with stand_in(sys.argv[1], port=int(sys.argv[2]) if sys.argv[2:] else 0) as url:
        print(url, flush=True)
        stopping.wait()
