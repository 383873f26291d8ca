"""Callers who send slowly, or have left, and what the others get meanwhile."""

import threading
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from quillprint.client import Client, Credentials
from quillprint.errors import Reason
from quillprint.model.workers import Workers
from quillprint.rpc import callers
from quillprint.runtime.calls import Call, answering
from quillprint.runtime.cores import on_all_cores
from quillprint.serving import ServerOptions, serving
from quillprint.store.edge import EdgeQdrant
from quillprint.transport.own_servers import channel_to_services
from quillprint.v1 import ingest_pb2, ingest_pb2_grpc
from tests.texts import addresses, passage
from tests.waiting import until


@pytest.fixture
def server(tmp_path):
    """It works on one call at a time. Slow callers send the rest once `released` is set."""
    with ExitStack() as stack:
        address = stack.enter_context(serving(tmp_path, ServerOptions(listen="127.0.0.1:0", calls=1, queue=8)))
        client = stack.enter_context(Client(address, timeout=30))
        client.create_corpus()
        channel, released = stack.enter_context(closing(channel_to_services(address, Credentials()))), threading.Event()
        stack.callback(released.set)
        yield SimpleNamespace(client=client, channel=channel, released=released)


def upload(server, number, *, first=b"", pause=None):
    """After `first` it sends a space every `pause` seconds, or nothing, until it is released."""

    def requests():
        yield ingest_pb2.AddDocumentRequest(header={"corpus": "default", "author": "a", "title": str(number)})
        yield ingest_pb2.AddDocumentRequest(content=first)
        while not server.released.wait(pause):
            yield ingest_pb2.AddDocumentRequest(content=b" ")
        yield ingest_pb2.AddDocumentRequest(content=passage(addresses("Grant")[number], 150).encode())

    return ingest_pb2_grpc.IngestServiceStub(server.channel).AddDocument.future(requests())


def ended(calls):
    return [call for call in calls if call.done()]


@pytest.mark.parametrize("pause", [0.02, None])
def test_slow_uploads_hold_up_nobody_and_are_still_stored(server, pause):
    uploads = [upload(server, number, pause=pause) for number in range(4)]
    assert [server.client.info().documents for _ in range(3)] == [0] * 3
    assert not ended(uploads)
    server.released.set()
    assert [call.result().result.document.title for call in uploads] == list("0123")


def test_the_oldest_of_too_many_idle_calls_are_cut_off_whatever_they_are(server, monkeypatch):
    def nothing():
        server.released.wait()
        yield from ()

    monkeypatch.setattr(callers, "MOST_IDLE", 2)
    methods = ["/quillprint.v1.IngestService/GetCorpus", "/grpc.health.v1.Health/Check"]
    calls = [server.channel.stream_unary(method).future(nothing()) for method in methods * 2]
    calls += [upload(server, number) for number in range(2)]
    until(lambda: len(ended(calls)) == 4)
    watch = health_pb2_grpc.HealthStub(server.channel).Watch(health_pb2.HealthCheckRequest())
    next(watch)
    until(lambda: len(ended(calls)) == 5)
    assert watch.is_active()
    assert {call.code() for call in ended(calls)} == {grpc.StatusCode.CANCELLED}
    assert server.client.info().documents == 0


def test_a_call_without_a_request_is_refused(server):
    for method in ("/quillprint.v1.IngestService/GetCorpus", "/grpc.health.v1.Health/Check"):
        assert server.channel.stream_unary(method).future(iter(())).code() is grpc.StatusCode.INVALID_ARGUMENT


def test_a_large_upload_that_trickles_gives_way_to_another(server, monkeypatch):
    monkeypatch.setattr(callers, "LARGE_UPLOAD", 100)
    monkeypatch.setattr(callers, "SECONDS_A_MIB", 0.3)
    uploads = [upload(server, number, first=b" " * 200, pause=0.02) for number in range(2)]
    (cut_off,) = until(lambda: ended(uploads))
    assert cut_off.code() is grpc.StatusCode.CANCELLED
    server.released.set()
    assert [call.code() for call in uploads if call is not cut_off] == [grpc.StatusCode.OK]


def test_work_ends_with_its_call(tmp_path, fails):
    done = []

    def step(number):
        done.append(number)
        call.end()

    with closing(EdgeQdrant(tmp_path)) as qdrant, answering(call := Call()):
        qdrant.create("c")
        with fails(Reason.DEADLINE_EXCEEDED):
            list(on_all_cores(step, range(10_000)))
        with fails(Reason.DEADLINE_EXCEEDED):
            qdrant.payloads("c", [1])
    assert 0 < len(done) < 10_000


def test_a_worker_drops_its_task_at_the_deadline_and_the_call_s_other_tasks_never_begin():
    with closing(Workers(1)) as workers:
        with answering(large := Call()):
            assert workers.submit(abs, -1, size=2**30).result() == 1
        large.end()
        with answering(Call(seconds=0.5)):
            tasks = [workers.submit(time.sleep, 100, size=1) for _ in range(20)]
        assert tasks[0].exception().reason is Reason.DEADLINE_EXCEEDED
        with answering(call := Call()):
            tasks = [workers.submit(time.sleep, 0.1, size=1) for _ in range(200)]
        call.end()
        assert tasks[-1].cancelled()
        assert workers.submit(abs, -2, size=1).result() == 2
