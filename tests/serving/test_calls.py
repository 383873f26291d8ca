"""Queues, deadlines, cancellation, draining and logs, with the services apart and Qdrant held up at will."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from quillprint.client import Client, Credentials, DocumentHeader, Overrides, Strategy
from quillprint.errors import Reason
from quillprint.rpc.uploads import pieces
from quillprint.runtime.logs import listening, log_fault
from quillprint.serving import Access, QdrantServer, Role, ServerOptions, serving
from quillprint.transport.channels import channel_to
from quillprint.v1 import classifier_pb2, classifier_pb2_grpc, ingest_pb2, ingest_pb2_grpc
from tests.stand_in import StandIn
from tests.texts import addresses, held_back, known, passage
from tests.waiting import until

TOKEN = "t" * 20
CREDENTIALS = Credentials(token=TOKEN)


def service(server, role, token=TOKEN, **options):
    """Search and the classifier have Qdrant's read-only key, which shows that they never write."""
    qdrant = QdrantServer(server.url, api_key=server.api_key if role is Role.INGEST else server.read_key)
    return serving(
        None, ServerOptions(role=role, listen="127.0.0.1:0", qdrant=qdrant, access=Access(token=token), **options)
    )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with ExitStack() as stack:
        qdrant = stack.enter_context(closing(StandIn(tmp_path_factory.mktemp("q"), api_key="a", read_key="b")))
        ingest, search = (stack.enter_context(service(qdrant, role)) for role in (Role.INGEST, Role.SEARCH))
        classifier = stack.enter_context(service(qdrant, Role.CLASSIFIER, search=search))
        client = stack.enter_context(Client(classifier, ingest=ingest, search=search, credentials=CREDENTIALS))
        client.create_corpus()
        list(client.add_many(known("Jefferson", "Coolidge", "Reagan", count=3)))
        client.publish()
        yield SimpleNamespace(qdrant=qdrant, ingest=ingest, search=search, classifier=classifier, client=client)


@pytest.fixture
def events():
    seen = []
    with listening(lambda event, fields: seen.append({"event": event, **fields})):
        yield seen


@contextmanager
def held_up(qdrant, wanted):
    """Qdrant sits on the wanted method until the block ends. Yields the contexts of those requests."""
    contexts, released = [], threading.Event()

    def hold(method, request, context):
        if method == wanted:
            contexts.append(context)
            released.wait()

    qdrant.intercept = hold
    try:
        yield contexts
    finally:
        qdrant.intercept = lambda *_: None
        released.set()


def ask(channel, **options):
    """Its search goes to Qdrant."""
    header = classifier_pb2.AttributeHeader(corpus="default", search={"strategy": "STRATEGY_RANGE", "k": 1})
    requests = pieces(classifier_pb2.AttributeRequest, header, held_back("Reagan").encode())
    metadata = CREDENTIALS.metadata + options.pop("metadata", ())
    return classifier_pb2_grpc.ClassifierServiceStub(channel).Attribute.future(requests, metadata=metadata, **options)


def status(channel, name=""):
    return health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=name)).status == 1


def test_a_deadline_and_a_cancellation_reach_qdrant(site, events):
    with channel_to(site.classifier, CREDENTIALS) as channel, held_up(site.qdrant, "QueryBatch") as requests:
        call = ask(channel, timeout=45)
        (request,) = until(lambda: requests)
        assert request.time_remaining() < 47  # and not Qdrant's own 60
        call.cancel()
        until(lambda: not request.is_active())
        until(lambda: [one.get("status") for one in events].count("CANCELLED") == 2)
    assert "fault" not in {one["event"] for one in events}


def test_a_full_queue_refuses_and_a_waiting_call_that_leaves_frees_its_place(site, events):
    with (
        service(site.qdrant, Role.CLASSIFIER, search=site.search, calls=1, queue=1) as address,
        channel_to(address, CREDENTIALS) as channel,
    ):
        with held_up(site.qdrant, "QueryBatch") as requests:
            working = ask(channel)
            until(lambda: requests)
            for _ in range(2):
                events.clear()
                others = [ask(channel), ask(channel)]
                (refused,) = until(lambda: [one for one in others if one.done()])  # noqa: B023
                assert refused.code() is grpc.StatusCode.RESOURCE_EXHAUSTED
                assert until(lambda: status(channel))
                assert sum(one.cancel() for one in others) == 1
                until(lambda: any(one.get("status") == "CANCELLED" for one in events))
            waiting = ask(channel)
        assert [one.result().candidates[0].author for one in (working, waiting)] == ["Reagan"] * 2


def test_a_stream_that_is_dropped_gives_up_its_turn(tmp_path):
    with serving(tmp_path, ServerOptions(calls=1, queue=1)) as address, Client(address, timeout=120) as client:
        client.create_corpus()
        document = client.add("\n".join(addresses("Jackson") + addresses("Grant")) * 4, author="a", title="t").document
        with channel_to(address, Credentials()) as channel:
            request = ingest_pb2.ReadDocumentRequest(corpus="default", id=document.id)
            stream = ingest_pb2_grpc.IngestServiceStub(channel).ReadDocument(request)
            assert next(stream).text
            stream.cancel()
        assert client.info().documents == 1


def test_an_upload_that_stalls_gives_up_its_turn(tmp_path, monkeypatch):
    monkeypatch.setattr("quillprint.rpc.callers.LONGEST_STALL", 0.5)
    released = threading.Event()

    def stalling():
        yield classifier_pb2.AttributeRequest(header={"corpus": "default"})
        released.wait()

    with serving(tmp_path, ServerOptions(calls=1)) as address, channel_to(address, Credentials()) as channel:
        call = classifier_pb2_grpc.ClassifierServiceStub(channel).Attribute.future(stalling())
        until(call.done)
        released.set()
        assert call.code() is grpc.StatusCode.CANCELLED
        with Client(address) as client:
            assert not list(client.corpora())


def test_a_writer_with_a_read_only_key_says_so(tmp_path, events):
    with closing(StandIn(tmp_path, api_key="a", read_key="b")) as qdrant:
        options = ServerOptions(listen="127.0.0.1:0", qdrant=QdrantServer(qdrant.url, api_key="b"))
        with serving(None, options):
            until(lambda: any("refuses the API key" in one.get("obstacle", "") for one in events))


def test_a_server_that_stops_finishes_its_calls(site):
    stack = ExitStack()
    address = stack.enter_context(service(site.qdrant, Role.CLASSIFIER, search=site.search, grace=120))
    with channel_to(address, CREDENTIALS) as channel, ThreadPoolExecutor() as threads:
        with held_up(site.qdrant, "QueryBatch") as requests:
            call = ask(channel)
            until(lambda: requests)
            stopped = threads.submit(stack.close)
            time.sleep(0.5)
            assert not stopped.done()
        assert call.result().candidates[0].author == "Reagan"
        stopped.result()


def test_readiness_follows_the_store_and_liveness_does_not(tmp_path):
    with closing(StandIn(tmp_path)) as qdrant:
        qdrant.stop()
        with service(qdrant, Role.INGEST) as address, channel_to(address, Credentials()) as channel:
            assert (status(channel), status(channel, "live")) == (False, True)
            qdrant.start()
            until(lambda: status(channel, "quillprint.v1.IngestService"))
            qdrant.stop()
            until(lambda: not status(channel))
            assert status(channel, "live")
            qdrant.start()


def test_one_request_id_runs_through_the_services_and_no_text_or_token(site, events):
    with channel_to(site.classifier, CREDENTIALS) as channel:
        call = ask(channel, metadata=(("x-request-id", "case-17"),))
        assert dict(call.trailing_metadata())["x-request-id"] == "case-17"
        ours = until(lambda: any("Attribute" in one.get("method", "") for one in events) and list(events))
        assert {one["method"].split("/")[2] for one in ours} == {"Attribute", "SearchFragments", "ScoreAuthors"}
        assert {one["request_id"] for one in ours} == {"case-17"}
        assert len(dict(ask(channel, metadata=(("x-request-id", "a b"),)).trailing_metadata())["x-request-id"]) == 32
    try:
        {}[held_back("Reagan")]
    except KeyError as error:
        log_fault(error)
    assert any(one.get("error") == "KeyError" for one in events)
    assert not any(secret in repr(events) for secret in (TOKEN, "Reagan", "Speaker"))


def test_a_classifier_with_the_wrong_token_does_not_blame_its_caller(site, fails):
    with (
        service(site.qdrant, Role.CLASSIFIER, "u" * 20, search=site.search) as address,
        Client(address, credentials=Credentials(token="u" * 20), timeout=5) as client,
        fails(Reason.SERVICE_UNAVAILABLE, "refuses the classifier's token"),
    ):
        client.attribute(held_back("Reagan"))


@pytest.mark.parametrize("strategy", [Strategy.SCAN, Strategy.RANGE])
def test_replicas_see_each_write_at_once(site, strategy):
    client, text = site.client, addresses("Reagan")[6]

    def answer():
        return repr(client.attribute(text, detailed=True, settings=Overrides(strategy=strategy)))

    assert "Latecomer" not in answer()
    client.add(text, author="Reagan", title="Latecomer")
    assert "Latecomer" in answer()
    client.refit()
    assert "Latecomer" in answer()
    client.remove(title="Latecomer")
    assert "Latecomer" not in answer()


def test_a_fits_notes_do_not_outlive_a_document_that_they_name(small):
    small.add(passage(addresses("Reagan")[6], 120), author="Reagan", title="Scrap")
    assert "Scrap" in repr(small.refit(Overrides(profile="s3")))
    small.remove(title="Scrap")
    assert "Scrap" not in repr(small.info())


def test_replies_stay_under_the_limit_with_the_largest_labels(client):
    labels = {chr(0x1F300 + key): "\U0001f600" * 4 for key in range(400)}
    texts = [
        (name, passage(text, 110, 110 * part))
        for name in ("Jackson", "Grant")
        for text in addresses(name)[:4]
        for part in range(32)
    ]
    client.create_corpus(Overrides(profile="s3", chunk_words=100))
    headers = [
        DocumentHeader(author=name + "\U0001f600" * 290, title="\U0001f600" * 300, metadata=labels) for name, _ in texts
    ]
    list(client.add_many(zip(headers, (text for _, text in texts), strict=True)))
    client.publish()
    assert len(list(client.documents())) == 256
    queries = list(client.features(texts[0][1]).fragments()) * 4
    assert [len(one.neighbours) for one in client.search(queries, settings=Overrides(k=100)).results] == [100] * 4
