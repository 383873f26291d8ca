"""Writes that reach only one of two replicas, on a stand-in that resolves reads by Qdrant's rule."""

from contextlib import ExitStack, closing
from itertools import cycle

import grpc
import pytest
from qdrant_client import grpc as api

from quillprint.corpus.settings import DEFAULT_PROFILE
from quillprint.errors import Reason
from quillprint.store.catalog import Catalog
from quillprint.store.lease import LEASES, Lease
from quillprint.store.location import QdrantServer
from quillprint.store.qdrant import Point, Where
from quillprint.store.records import MANIFESTS
from quillprint.store.remote import RemoteQdrant
from quillprint.store.writer import Writer
from tests.stand_in import WRITES, RefusalError, StandIn


class TwoReplicas:
    """A consistent read gives what both agree on. Any other is answered by the next of `nearest`."""

    def __init__(self, first, second):
        self.replicas, self.url = (first, second), first.url
        self.nearest = cycle([0])
        self.cut_off = None
        """The end of a collection's name. The second replica misses its next upsert, which fails."""
        first.intercept = self.answer

    def answer(self, method, request, context):
        if method == "Upsert" and self.cut_off and request.collection_name.endswith(self.cut_off):
            self.cut_off = None
            self.replicas[0].points.Upsert(request)
            raise RefusalError(grpc.StatusCode.DEADLINE_EXCEEDED, "Timeout error")
        if method not in {*WRITES, "Get", "Scroll"}:
            return None
        service = "collections" if isinstance(request, api.CreateCollection | api.DeleteCollection) else "points"
        first, second = replies = [getattr(getattr(replica, service), method)(request) for replica in self.replicas]
        if method in WRITES:
            return first
        if request.read_consistency.factor == 1:
            return replies[next(self.nearest)]
        return type(first)(result=[point for point in first.result if point in second.result])


@pytest.fixture(params=[[0], [1], [0, 1]], ids=["from the first", "from the second", "from each in turn"])
def cluster(request, stand_in_server, tmp_path, monkeypatch):
    monkeypatch.setattr("quillprint.store.remote._SETTLING", (0,))
    with closing(StandIn(tmp_path / "second")) as second:
        cluster = TwoReplicas(stand_in_server, second)
        cluster.nearest = cycle(request.param)
        yield cluster


@pytest.fixture
def remote(cluster):
    with closing(RemoteQdrant(QdrantServer(cluster.url))) as remote:
        yield remote


@pytest.fixture
def new_writer(remote):
    with ExitStack() as stack:

        def new_writer(seconds=600):
            lease = stack.enter_context(closing(Lease(remote, seconds, patience=60)))
            return lease, Writer(Catalog(remote.fenced(lease.check)), retention=600, lease=lease)

        yield new_writer


def add(transaction, title):
    transaction.add(b"", id=title, author="a", title=title, digest=title, words=1, metadata={})
    transaction.send()


def titles(catalog):
    return [document.title for document in catalog.snapshot("c").documents]


def test_a_lease_that_reached_one_replica_is_taken_over_and_renewed(cluster, remote, new_writer, fails):
    remote.create(LEASES, indexed=("serial",))
    remote.upsert(LEASES, [Point(1, {"holder": "killed", "serial": 4, "seconds": 0.2})])
    cluster.cut_off = LEASES
    with fails(Reason.STORE_UNAVAILABLE):
        remote.upsert(LEASES, [Point(1, {"holder": "killed", "serial": 5, "seconds": 0.2})])
    lease = new_writer()[0]
    lease.hold()

    cluster.cut_off = LEASES
    with fails(Reason.STORE_UNAVAILABLE):
        lease._renew()
    lease.confirm()
    assert lease.held
    assert remote.payloads(LEASES, [1], agreed=True)[1]["holder"] != "killed"


def test_a_commit_that_reached_one_replica_blocks_neither_reads_nor_writes(cluster, remote, new_writer, fails):
    writer, reader = new_writer()[1], Catalog(remote)
    writer.create("c", DEFAULT_PROFILE, "en")
    with writer.transaction("c") as transaction:
        add(transaction, "kept")
        add(transaction, "old")

    for cut_off in ("documents", MANIFESTS):
        with fails(Reason.STORE_UNAVAILABLE), writer.transaction("c") as transaction:
            cluster.cut_off = cut_off
            transaction.remove(transaction.by_id["old"])
            add(transaction, "new")
        assert reader.names() == ["c"]
        for catalog in (Catalog(remote), reader):
            assert titles(catalog) in (["kept", "old"], ["kept", "new"])

    with writer.transaction("c") as transaction:
        add(transaction, "acknowledged")
    assert titles(reader) in (["acknowledged", "kept", "old"], ["acknowledged", "kept", "new"])
    assert titles(reader) == titles(Catalog(remote)) == titles(writer.catalog)
    manifest = reader.find("c", agreed=True)
    assert not remote.disputed(manifest.documents, Where(above={"changed": 0}))
