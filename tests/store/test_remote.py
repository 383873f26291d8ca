"""What is particular to a Qdrant server: settings, keys, retries and failures, against the stand-in."""

import shutil
import threading
from contextlib import closing, suppress
from itertools import count

import grpc
import pytest
from qdrant_client import grpc as api

from quillprint.client import Client, Overrides
from quillprint.errors import Reason
from quillprint.serving import ServerOptions, serving
from quillprint.store.catalog import Catalog
from quillprint.store.lease import LEASES
from quillprint.store.location import QdrantServer, ReadConsistency
from quillprint.store.parts import in_parts
from quillprint.store.qdrant import VECTOR, MissingCollectionError, Point
from quillprint.store.records import MANIFESTS, Kind
from quillprint.store.remote import RemoteQdrant
from tests.stand_in import RefusalError, StandIn
from tests.texts import addresses, held_back, known


def connect(server, **settings):
    return closing(RemoteQdrant(QdrantServer(server.url, **settings)))


def test_settings_reach_the_server(stand_in_server):
    stand_in_server.requests = []
    with connect(stand_in_server, shards=6, replicas=3, read_consistency=ReadConsistency.ALL) as qdrant:
        qdrant.create("c", indexed=["document"])
        qdrant.upsert("c", in_parts(1, Kind.TEXT, bytes(40 * 2**20)))
        qdrant.payloads("c", [1])
    sent = dict(stand_in_server.requests)
    create = sent["Create"]
    assert (create.shard_number, create.replication_factor, create.write_consistency_factor) == (6, 3, 2)
    assert sent["CreateFieldIndex"].field_name == "document"
    assert sent["Upsert"].ordering.type == api.WriteOrderingType.Medium
    assert sent["Get"].read_consistency.type == api.ReadConsistencyType.All
    assert max(request.ByteSize() for _, request in stand_in_server.requests) < 4.1 * 2**20


def test_the_layout_is_the_cluster_s_own_unless_it_is_given(stand_in_server):
    stand_in_server.requests = []
    with connect(stand_in_server) as qdrant:
        qdrant.create("c")
    create = dict(stand_in_server.requests)["Create"]
    assert not any(map(create.HasField, ("shard_number", "replication_factor", "write_consistency_factor")))
    assert create.vectors_config.params_map.map[VECTOR].memory == api.Memory.Cold


@pytest.mark.parametrize(
    ("url", "host", "port"),
    [("http://db:6333/", "db", 6334), ("https://db", "db", 6334), ("http://[::1]:7000", "::1", 7000)],
)
def test_a_url_leads_to_the_grpc_port(url, host, port):
    assert (QdrantServer(url).host, QdrantServer(url).port) == (host, port)


@pytest.mark.parametrize("url", ["db:6334", "http://", "http://db:x", "http://me:secret@db", "http://db/path"])
def test_a_bad_url_is_refused_without_being_repeated(url, fails):
    with fails(Reason.INVALID_REQUEST, r"^The Qdrant URL must be like http://host:6334, with no user, path or query.$"):
        QdrantServer(url)


def test_a_key_and_tls(tmp_path, certificates, fails):
    pair = [(certificates / name).read_bytes() for name in ("own.key", "own.pem")]
    with closing(StandIn(tmp_path, api_key="k", credentials=grpc.ssl_server_credentials([pair]))) as server:
        with connect(server, api_key="k", ca=certificates / "ca.pem") as qdrant:
            assert qdrant.collections() == []
        with connect(server, ca=certificates / "ca.pem") as qdrant, fails(Reason.STORE_UNAVAILABLE, "API key"):
            qdrant.collections()
        stranger = connect(server, api_key="k", ca=certificates / "other-ca.pem")
        with stranger as qdrant, fails(Reason.STORE_UNAVAILABLE, "cannot be reached"):
            qdrant.collections()


def test_what_was_turned_away_is_sent_again(stand_in_server):
    codes = [grpc.StatusCode.UNAVAILABLE, None, grpc.StatusCode.RESOURCE_EXHAUSTED, None] * 2

    def flaky(method, request, context):
        if codes and (code := codes.pop(0)):
            context.set_trailing_metadata([("retry-after", "1")])
            raise RefusalError(code, "not now")

    with connect(stand_in_server) as qdrant:
        qdrant.create("c")
        stand_in_server.intercept = flaky
        qdrant.upsert("c", [Point(1, {"a": 1})])
        qdrant.upsert("c", [Point(2, {"a": 2})])
        assert [qdrant.payloads("c", [one]) for one in (1, 2)] == [{1: {"a": 1}}, {2: {"a": 2}}]
    assert not codes


def test_a_write_waits_for_a_shard_s_leader_and_less_for_other_faults(stand_in_server, monkeypatch, fails):
    monkeypatch.setattr("quillprint.store.link._PAUSES", (0.001,) * 3)
    faults = ["Failed to apply update with Medium ordering via leader peer 7: transport error"] * 10

    def failing(method, request, context):
        if faults:
            raise RefusalError(grpc.StatusCode.INTERNAL, f"Service internal error: {faults.pop()}")

    with connect(stand_in_server) as qdrant:
        qdrant.create("c")
        stand_in_server.intercept = failing
        qdrant.upsert("c", [Point(1, {"a": 1})])
        faults += ["1 of 2 read operations failed"] * 3
        assert qdrant.payloads("c", [1]) == {1: {"a": 1}}
        faults += ["Input/output error"] * 5
        with fails(Reason.STORE_UNAVAILABLE, "Input/output error"):
            qdrant.upsert("c", [Point(2, {})])
    assert len(faults) == 1


def test_a_corpus_beyond_the_limit_of_collections_is_refused_whole(stand_in_server, fails):
    stand_in_server.collections.limit = 3
    with serving(None, ServerOptions(qdrant=QdrantServer(stand_in_server.url))) as address, Client(address) as client:
        client.create_corpus()
        with fails(Reason.STORE_UNAVAILABLE, "allows 3 collections, and all are taken"):
            client.using("second").create_corpus()
        assert [corpus.name for corpus in client.corpora()] == ["default"]
        client.delete_corpus()
        assert client.using("second").create_corpus().name == "second"


def test_a_write_that_times_out_is_an_error_and_is_not_sent_again(stand_in_server, fails):
    with connect(stand_in_server) as qdrant:
        qdrant.create("c")
        late = api.PointsOperationResponse(result={"status": api.UpdateStatus.WaitTimeout})
        stand_in_server.intercept, stand_in_server.requests = lambda *_: late, []
        with fails(Reason.STORE_UNAVAILABLE, "did not complete"):
            qdrant.upsert("c", [Point(1, {})])
    assert len(stand_in_server.requests) == 1
    released = threading.Event()
    stand_in_server.intercept = lambda method, *_: method == "Upsert" and released.wait() and late
    with connect(stand_in_server, timeout=2) as qdrant, fails(Reason.STORE_UNAVAILABLE, "in time"):
        qdrant.upsert("c", [Point(1, {})])
    released.set()
    assert [method for method, _ in stand_in_server.requests].count("Upsert") == 2


@pytest.fixture
def remote(stand_in_server):
    with serving(None, ServerOptions(qdrant=QdrantServer(stand_in_server.url))) as address, Client(address) as client:
        client.create_corpus()
        list(client.add_many(known("Jefferson", "Reagan", count=3)))
        client.publish()
        yield client


def test_an_outage_or_a_full_server_is_named_and_loses_nothing(remote, stand_in_server, fails):
    def add():
        return remote.add(addresses("Reagan")[6], author="Reagan", title="late")

    def full(method, request, context):
        if method == "Upsert" and request.collection_name.endswith("g1"):
            raise RefusalError(grpc.StatusCode.INTERNAL, "No space left on device")

    stand_in_server.stop()
    for call in (add, lambda: remote.attribute(held_back("Reagan"))):
        with fails(Reason.STORE_UNAVAILABLE, f"Qdrant at {stand_in_server.url} cannot be reached"):
            call()
    stand_in_server.intercept = full
    stand_in_server.start()
    with fails(Reason.STORE_UNAVAILABLE, "No space left"):
        add()
    assert remote.info().documents == 6
    stand_in_server.intercept = lambda *_: None
    assert remote.text(add().document.id)
    assert remote.info().documents == 7
    assert remote.attribute(held_back("Reagan"), closed_set=True).author == "Reagan"


def contents(url):
    """What a reader finds that starts now."""
    with serving(None, ServerOptions(qdrant=QdrantServer(url))) as address, Client(address) as client:
        found = client.search(client.features(held_back("Reagan")).fragments(), settings=Overrides(k=100)).results
        return [(one, client.text(one.id)) for one in client.documents()], found


@pytest.mark.parametrize("write", ["replace", "refit"])
def test_the_requests_of_a_failed_write_do_no_harm_however_late_they_arrive(remote, stand_in_server, write, fails):
    late = []

    def hold_back(method, request, context):
        if method == "Upsert" and request.collection_name != LEASES:
            late.append(request)
            if request.collection_name == MANIFESTS:
                stand_in_server.intercept = lambda *_: None
                return api.PointsOperationResponse(result={"status": api.UpdateStatus.WaitTimeout})
        return None

    replaced = next(remote.documents(author="Reagan")).id
    stand_in_server.intercept = hold_back
    with fails(Reason.STORE_UNAVAILABLE):
        if write == "refit":
            remote.refit()
        else:
            remote.add(addresses("Reagan")[6], author="Reagan", title="new", id=replaced)
    remote.add(addresses("Jefferson")[6], author="Jefferson", title="acknowledged")
    before = contents(stand_in_server.url)
    assert len(before[0]) == 7
    for request in late:
        with suppress(MissingCollectionError):
            stand_in_server.points.Upsert(request)
    assert contents(stand_in_server.url) == before


def test_a_refit_rebuilds_vectors_that_were_lost(tmp_path):
    with serving(tmp_path) as address, Client(address) as client:
        client.create_corpus()
        list(client.add_many(known("Jefferson", "Reagan", count=2)))
        client.publish()
    shutil.rmtree(next(tmp_path.glob("collections/*-g1")))
    with serving(tmp_path) as address, Client(address) as client:
        client.refit()
        assert client.attribute(held_back("Reagan")).candidates[0].author == "Reagan"


def test_a_read_that_leaves_a_record_out_is_not_believed(remote, stand_in_server, fails):
    def disagreeing(times):
        def intercept(method, request, context):
            if method == "Scroll" and not request.HasField("offset") and next(times, None) is not None:
                return api.ScrollResponse(result=stand_in_server.points.Scroll(request).result[1:3])
            return None

        return intercept

    with connect(stand_in_server) as qdrant:
        stand_in_server.intercept = disagreeing(iter([1]))
        assert len(Catalog(qdrant).snapshot("default").documents) == 6
        stand_in_server.intercept = disagreeing(count())
        with fails(Reason.STORE_UNAVAILABLE, "gave 5 of the 6 documents"):
            Catalog(qdrant).snapshot("default")


def test_a_server_without_conditional_writes_is_not_written_to(stand_in_server, fails):
    stand_in_server.root.version = "1.15.5"
    with connect(stand_in_server) as qdrant, fails(Reason.STORE_UNAVAILABLE, "1.16 or later"):
        qdrant.create("c")


def test_a_command_works_on_a_server_and_keeps_no_folder(remote, stand_in_server, cli, tmp_path):
    assert len(cli("list", "--json", QUILLPRINT_QDRANT_URL=stand_in_server.url).lines) == 6  # while another writes
    assert not (tmp_path / "data").exists()
    assert not cli(
        "corpus", "list", "--json", "--data", tmp_path / "own", QUILLPRINT_QDRANT_URL=stand_in_server.url
    ).lines
