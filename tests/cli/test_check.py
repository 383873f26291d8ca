"""`quillprint check` on deployments that are broken. tests/deploy runs it on whole ones."""

import threading
from contextlib import ExitStack

import pytest

from quillprint.client import Client
from quillprint.client.ingest import IngestClient
from quillprint.serving import Access, QdrantServer, Role, ServerOptions, serving

TOKEN, READ_TOKEN = "w" * 20, "r" * 20


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield lambda folder, **options: stack.enter_context(serving(folder, ServerOptions(workers=1, **options)))


def outcomes(finished):
    return [(line["step"], line["ok"]) for line in finished.lines]


def test_a_classifier_that_cannot_reach_search_fails_at_the_question(start, stand_in_server, cli, tmp_path):
    qdrant = QdrantServer(f"http://127.0.0.1:{stand_in_server.port}")
    ingest = start(None, role=Role.INGEST, qdrant=qdrant)
    nowhere = f"unix:{tmp_path}/nobody"
    classifier = start(None, role=Role.CLASSIFIER, qdrant=qdrant, search=nowhere)
    finished = cli("check", "--server", classifier, "--ingest-server", ingest, "--json", status=1)
    assert outcomes(finished)[-3:] == [("fit", True), ("ask", False), ("delete", True)]
    assert "search" in finished.lines[-2]["error"].lower()
    with Client(ingest) as client:
        assert list(client.corpora()) == []


def test_a_token_that_cannot_write_and_a_server_that_is_not_there(start, cli, tmp_path):
    address = start(tmp_path / "served", access=Access(token=TOKEN, read_token=READ_TOKEN))
    finished = cli("check", "--server", address, status=1, QUILLPRINT_TOKEN=READ_TOKEN)
    assert "FAILED  create" in finished.out
    assert finished.out.endswith("The check failed at the step 'create'.\n")
    assert "scratch corpus is left" not in finished.err

    finished = cli("check", "--server", f"unix:{tmp_path}/nobody", "--json", status=1)
    assert outcomes(finished) == [("reach ingest", False)]


def test_a_removal_that_only_seems_to_work_is_caught_and_no_other_corpus_is_touched(client, cli, monkeypatch):
    client.create_corpus()
    before = list(client.corpora())
    monkeypatch.setattr(IngestClient, "remove", lambda _, author: 4)
    finished = cli("check", "--server", client.address, "--corpus", client.corpus, status=1)
    assert "FAILED  remove (ingest, classifier, search, Qdrant): A removed author is still listed." in finished.out
    assert list(client.corpora()) == before


def test_a_step_that_hangs_is_given_up(start, cli, tmp_path, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(IngestClient, "info", lambda client: released.wait(60))
    finished = cli("check", "--server", start(tmp_path / "served"), "--timeout", 1, status=1)
    released.set()
    assert "FAILED  reach ingest (ingest, Qdrant): It did not end within 1 s" in finished.out
