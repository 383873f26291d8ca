"""What calls hold together is bounded, and those that wait for room hold up no small one."""

import threading
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from quillprint.client import Client, Credentials
from quillprint.rpc import callers
from quillprint.rpc.uploads import Upload
from quillprint.serving import ServerOptions, serving
from quillprint.transport.own_servers import channel_to_services
from quillprint.v1 import classifier_pb2, classifier_pb2_grpc
from tests.documents import zipped
from tests.texts import addresses, held_back, known, passage
from tests.waiting import until

TEXT = passage(held_back("Reagan"), 1000).encode()[:5000]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """It has two places for large calls."""
    with ExitStack() as stack:
        address = stack.enter_context(serving(tmp_path_factory.mktemp("data"), ServerOptions(calls=4)))
        client = stack.enter_context(Client(address, timeout=60))
        client.create_corpus()
        list(client.add_many(known("Jefferson", "Reagan", count=2)))
        client.publish()
        channel = stack.enter_context(closing(channel_to_services(address, Credentials())))
        yield SimpleNamespace(client=client, stub=classifier_pb2_grpc.ClassifierServiceStub(channel))


@pytest.fixture
def open_calls(monkeypatch):
    """The server's side of each call that has had to do with a place. Two texts are large, and five are huge."""
    seen, wait_for_room = set(), callers.Caller.wait_for_room

    def watched(caller):
        seen.update([caller] if caller._held > callers.LARGE_UPLOAD else [])
        wait_for_room(caller)

    monkeypatch.setattr(callers, "LARGE_UPLOAD", 8000)
    monkeypatch.setattr(callers, "HUGE_UPLOAD", 23_000)
    monkeypatch.setattr(callers.Caller, "wait_for_room", watched)
    return seen


def screening(site, files, released):
    def requests():
        for _ in range(files):
            yield classifier_pb2.ScreenRequest(header={"corpus": "default", "author": "Reagan"})
            yield classifier_pb2.ScreenRequest(content=TEXT)
        released.wait(60)

    return site.stub.Screen(requests())


def test_huge_calls_take_turns_and_small_ones_pass_them(site, open_calls):
    released = threading.Event()
    calls = [screening(site, 8, released) for _ in range(5)]
    try:
        until(lambda: sorted(caller._received // 5000 for caller in open_calls if caller._in_line) == [2, 2, 5, 5])
        until(lambda: max(caller._received for caller in open_calls) == 8 * 5000)
        assert site.client.attribute(TEXT).candidates[0].author == "Reagan"
        assert site.client.add(passage(addresses("Reagan")[6], 200), author="Reagan", title="late").document
        calls.pop().cancel()
    finally:
        released.set()
    assert [len(list(call)) for call in calls] == [9] * 4


def test_checking_stored_texts_needs_a_place_too(site, open_calls):
    site.client.screen_stored()
    assert len(open_calls) == 1


def test_a_packed_file_weighs_what_it_unpacks_to():
    def weight(content):
        (upload := Upload(None)).append(content)
        return upload.weight

    packed = zipped({"word/document.xml": "word " * 200_000, "word/styles.xml": " " * 500_000})
    assert len(packed) < 10_000
    assert (weight(packed), weight(packed[:100]), weight(TEXT)) == (1_000_000, 100, 5000)
