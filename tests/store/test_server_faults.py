"""A Qdrant server that is full, has a peer down, or keeps files, as the stand-in acts them."""

import shutil
from contextlib import closing, contextmanager

import grpc
import pytest

from quillprint.client import Client
from quillprint.errors import Reason
from quillprint.serving import QdrantServer, ServerOptions, serving
from quillprint.store.catalog import Catalog
from quillprint.store.lease import LEASES
from quillprint.store.qdrant import Where
from quillprint.store.records import MANIFESTS
from quillprint.store.remote import RemoteQdrant
from quillprint.store.writer import Writer
from tests.stand_in import FULL_DISK, OVER_QUOTA, RefusalError
from tests.store.test_erasure import AUTHOR, SECRETS, essays, traces

CORPUS = "Inquiry into Wilhelmina"


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("quillprint.store.writer._FREEING_PAUSES", (0.01, 0.1, 0.5, 0.5))


@contextmanager
def connected(server, **settings):
    options = ServerOptions(qdrant=QdrantServer(server.url, **settings), retention=1e-9)
    with serving(None, options) as address, Client(address, CORPUS) as client:
        yield client


def fill(client):
    client.create_corpus()
    list(client.add_many(essays()))


def names(client):
    return [corpus.name for corpus in client.corpora()]


@pytest.mark.parametrize("full", [FULL_DISK, OVER_QUOTA], ids=["disk", "quota"])
def test_deleting_a_corpus_frees_a_full_server(stand_in_server, full, fails):
    with connected(stand_in_server) as client:
        fill(client)
        kept = client.using("kept")
        kept.create_corpus()
        stand_in_server.points.full, stand_in_server.points.room = full, 3
        with fails(Reason.STORE_UNAVAILABLE, "is full. Delete a corpus"):
            fill(kept)
        client.delete_corpus()
        assert not traces(stand_in_server.folder)
        fill(kept)
        assert names(client) == ["kept"]


def test_so_does_a_command_that_cannot_take_the_lease_and_it_says_if_that_was_too_little(stand_in_server, cli):
    def run(*arguments, status=0):
        return cli("corpus", *arguments, status=status, QUILLPRINT_QDRANT_URL=stand_in_server.url)

    with connected(stand_in_server) as client:
        for corpus in (CORPUS, "second", "kept"):
            fill(client.using(corpus))
    stand_in_server.points.full, stand_in_server.points.room = FULL_DISK, 3
    assert "still too full" in run("delete", CORPUS, "--yes", status=1).err
    assert [line["name"] for line in run("list", "--json").lines] == ["kept", "second"]
    run("delete", "second", "--yes")
    assert "partly deleted" in run("delete", CORPUS, status=2).err
    run("delete", CORPUS, "--yes")
    assert [line["documents"] for line in run("list", "--json").lines] == [9]
    assert len(list(stand_in_server.store.scroll(MANIFESTS, Where()))) == 1


def test_refits_and_erasures_go_on_with_a_peer_down(stand_in_server):
    with connected(stand_in_server, timeout=5) as client:
        fill(client)
        stand_in_server.collections.peer_down = True
        client.remove(author=AUTHOR)
        assert client.publish().version.generation
        assert client.erasure().complete
    assert not traces(stand_in_server.folder)


def test_a_collection_s_snapshots_go_with_it_and_the_server_s_are_reported(stand_in_server, cli):
    with connected(stand_in_server) as client:
        fill(client)
        client.publish()
        for collection in stand_in_server.store.collections():
            stand_in_server.snapshots.take(collection)
        assert traces(stand_in_server.snapshots.folder) == SECRETS
        client.remove(author=AUTHOR)
        client.publish()
        assert (client.erasure().complete, client.erasure().server_snapshots) == (True, 0)
    assert not traces(stand_in_server.folder)
    stand_in_server.snapshots.take_full()
    told = cli("erasure", "--corpus", CORPUS, QUILLPRINT_QDRANT_URL=stand_in_server.url).err
    assert "1 snapshot of the whole server" in told


def test_a_deleted_corpus_leaves_no_name_and_a_killed_qdrant_only_what_the_manual_says(stand_in_server):
    with connected(stand_in_server) as client:
        fill(client)
        client.remove(author="Grant")
        client.publish()  # the name moves with the documents
    with connected(stand_in_server) as client:
        assert (names(client), client.using(CORPUS.upper()).info().name) == ([CORPUS], CORPUS)
        stand_in_server.snapshots.take(MANIFESTS)
        stand_in_server.collections.killed_while_deleting = True
        client.delete_corpus()
    assert CORPUS in traces(stand_in_server.folder / ".deleted", {CORPUS})
    shutil.rmtree(stand_in_server.folder / ".deleted")
    assert not traces(stand_in_server.folder, {CORPUS, *SECRETS})


def test_a_deletion_that_failed_half_way_is_pending_until_a_sweep_finishes_it(stand_in_server, fails):
    def keep_documents(method, request, context):
        if method == "Delete" and request.collection_name.endswith("documents"):
            raise RefusalError(grpc.StatusCode.DEADLINE_EXCEEDED, "Timeout error")

    with connected(stand_in_server) as client:
        fill(client)
        stand_in_server.intercept = keep_documents
        with fails(Reason.STORE_UNAVAILABLE):
            client.delete_corpus()
        assert not client.erasure().complete
    stand_in_server.intercept = lambda *_: None
    with closing(RemoteQdrant(QdrantServer(stand_in_server.url))) as remote:
        Writer(Catalog(remote), retention=0).sweep_all()
    assert stand_in_server.store.collections() == [MANIFESTS, LEASES]
    assert not traces(stand_in_server.folder, {CORPUS, *SECRETS})
