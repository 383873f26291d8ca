"""A refit is loaded before it is switched to, and one that kills the service is given up."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from quillprint.client import Client, Credentials, Overrides
from quillprint.errors import Reason
from quillprint.ingest import publishing
from quillprint.model import preloading
from quillprint.runtime.logs import listening
from quillprint.serving import Access, QdrantServer, Role, ServerOptions, serving
from quillprint.store.generations import GenerationStore
from tests.texts import addresses, held_back, known, passage
from tests.waiting import until

TOKEN = "t" * 20
QUESTION = passage(held_back("Reagan"), 600)
DIES_IN_A_FIT = """
import os, sys, time
from quillprint.ingest import publishing
from quillprint.serving import ServerOptions, serving
publishing.fit = lambda *_: os._exit(9)
with serving(sys.argv[1], ServerOptions(publish_after=0.05)):
    time.sleep(100)
"""


def fill(client):
    client.create_corpus()
    list(client.add_many((header, passage(text, 700)) for header, text in known("Jefferson", "Reagan", count=3)))


@pytest.fixture
def events():
    seen = []
    with listening(lambda event, fields: seen.append({"event": event, **fields})):
        yield seen


@pytest.fixture
def loads(monkeypatch):
    """The generation of each read of a model or of summaries for search, which the classifier reads one at a time."""
    seen, model, summaries = [], GenerationStore.model, GenerationStore.summaries
    monkeypatch.setattr(GenerationStore, "model", lambda store: seen.append(store.number) or model(store))

    def watched(store, documents):
        seen.extend([store.number] * (len(documents) > 1))
        return summaries(store, documents)

    monkeypatch.setattr(GenerationStore, "summaries", watched)
    return seen


def test_one_process_loads_a_refit_before_it_switches_and_sees_the_writes_in_between(tmp_path, loads, monkeypatch):
    switch, during = publishing.Publisher._switch, []

    def late_switch(*arguments):
        during.append(client.attribute(QUESTION).version.generation)
        client.add(passage(addresses("Coolidge")[0], 700), author="Coolidge", title="late")
        client.remove(author="Jefferson", title="address 0")
        loads.clear()
        switch(*arguments)

    with serving(tmp_path) as address, Client(address) as client:
        fill(client)
        client.publish()
        client.attribute(QUESTION)
        monkeypatch.setattr(publishing.Publisher, "_switch", late_switch)
        client.refit()
        answer = client.attribute(QUESTION)
        assert (during, answer.version.generation, loads) == ([1], 2, [])
    with serving(tmp_path) as address, Client(address) as client:
        fresh = client.attribute(QUESTION).candidates
    assert [one.author for one in answer.candidates] == [one.author for one in fresh]
    assert [one.probability for one in answer.candidates] == pytest.approx([one.probability for one in fresh], abs=1e-5)


def test_what_was_loaded_for_a_switch_that_failed_is_not_taken_for_the_next_fit(tmp_path, monkeypatch, fails):
    with serving(tmp_path) as address, Client(address) as client:
        fill(client)
        client.publish()
        client.attribute(QUESTION)
        with monkeypatch.context() as patch, fails(Reason.INTERNAL):
            patch.setattr(publishing.Publisher, "_switch", None)
            client.refit()
        client.refit(Overrides(chunk_words=100))
        answer = client.attribute(QUESTION)
    assert (answer.version.generation, answer.candidates[0].author) == (3, "Reagan")


def test_separate_services_load_a_refit_before_ingest_switches(stand_in_server, loads, events, monkeypatch):
    def let_load(readers, seconds, meanwhile):
        until(lambda: sum(one["event"] == "preloaded" for one in events) == 2)
        assert client.attribute(QUESTION).version.generation == 1
        loads.clear()

    monkeypatch.setattr(preloading, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(preloading, "LOADING_SHARE", 100)
    monkeypatch.setattr(preloading.Readers, "let_load", let_load)
    with ExitStack() as stack:

        def start(role, **more):
            qdrant, access = QdrantServer(stand_in_server.url), Access(token=TOKEN)
            options = ServerOptions(role=role, listen="127.0.0.1:0", qdrant=qdrant, access=access, **more)
            return stack.enter_context(serving(None, options))

        ingest, search = start(Role.INGEST), start(Role.SEARCH)
        classifier = start(Role.CLASSIFIER, search=search)
        client = stack.enter_context(Client(classifier, ingest=ingest, credentials=Credentials(token=TOKEN)))
        fill(client)
        client.publish()
        client.attribute(QUESTION)
        client.refit()
        assert (client.attribute(QUESTION).version.generation, loads) == (2, [])


def test_only_a_long_fit_waits_for_other_processes():
    assert [preloading.Readers(elsewhere=True).may_want("c", seconds) for seconds in (1, 80)] == [False, True]
    assert not preloading.Readers().may_want("c", 80)


def test_a_refit_that_kills_the_service_is_tried_twice_and_then_left_to_the_operator(tmp_path, events, fails):
    with serving(tmp_path) as address, Client(address) as client:
        fill(client)
        client.publish()
        client.add(passage(addresses("Coolidge")[0], 700), author="Coolidge", title="new")
    for _ in range(2):
        command = [sys.executable, "-c", DIES_IN_A_FIT, tmp_path]
        assert subprocess.run(command, cwd=Path(__file__).parent, check=False).returncode == 9
    with serving(tmp_path, ServerOptions(publish_after=0.05)) as address, Client(address) as client:
        until(lambda: any(one["event"] == "refit_suspended" for one in events))
        assert client.attribute(QUESTION).version.generation == 1
        assert "lack of memory" in client.info().notes[0]
        with fails(Reason.NOT_PUBLISHED, "more memory"):
            client.publish()
        corpus = client.refit()
        assert (corpus.stale, corpus.notes) == (False, ())


def test_only_refits_that_run_out_of_memory_count(tmp_path, monkeypatch, fails):
    def failing(*arguments):
        raise errors.pop(0)

    errors = [ValueError(), ValueError(), MemoryError(), MemoryError()]
    monkeypatch.setattr(publishing, "fit", failing)
    with serving(tmp_path, ServerOptions(listen="127.0.0.1:0")) as address, Client(address) as client:
        fill(client)
        for said in ["ValueError"] * 2 + ["ran out of memory"] * 2:
            with fails(Reason.INTERNAL, said):
                client.publish()
        with fails(Reason.NOT_PUBLISHED, "last 2 refits"):
            client.publish()
