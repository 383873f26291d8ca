"""A server that is given no token is open to its own user alone."""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import grpc
import httpx
import pytest

from quillprint.client import Client, Credentials, QuillprintError, Reason
from quillprint.runtime.logs import listening
from quillprint.serving import Access, QdrantServer, Role, ServerOptions, serving
from quillprint.transport.own_token import token_file
from tests.systems import posix
from tests.texts import held_back, known
from tests.waiting import until

ANY_PORT = "127.0.0.1:0"


@contextmanager
def somebody_elses_server(address):
    """Yields the headers of the calls that it gets."""
    seen = []

    class Recorder(grpc.GenericRpcHandler):
        def service(self, details):
            seen.append(dict(details.invocation_metadata))

    server = grpc.server(ThreadPoolExecutor(1), handlers=[Recorder()])
    server.add_insecure_port(address)
    server.start()
    try:
        yield seen
    finally:
        server.stop(0).wait()


def test_only_its_user_finds_the_token(tmp_path, monkeypatch, cli, fails):
    logged = {}
    options = ServerOptions(listen="localhost:0", metrics_listen=ANY_PORT)
    with listening(lambda event, fields: logged.update(fields)), serving(tmp_path / "served", options) as address:
        token = Path(logged["token_file"])
        assert sys.platform == "win32" or not any(
            path.stat().st_mode & 0o077 for path in (token.parent, *token.parent.iterdir())
        )
        for spelling in address, address.replace("127.0.0.1", "localhost"):
            cli("corpus", "list", "--server", spelling)
        for variable in "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA":
            monkeypatch.setenv(variable, str(tmp_path / "another user's"))
        with Client(address) as client, fails(Reason.BAD_TOKEN, "token_file"):
            list(client.corpora())
        with Client(address, credentials=Credentials(token=token.read_text())) as client:
            assert list(client.corpora()) == []
        cli("health", address)
        assert httpx.get(f"http://{logged['metrics']}/metrics", trust_env=False).status_code == 200


def test_it_is_not_shown_to_whoever_takes_a_killed_servers_port(executable, tmp_path):
    command = [executable, "serve", "--listen", ANY_PORT, "--json", "--data", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            started = json.loads(server.stdout.readline())
            client = Client(started["address"])
            assert list(client.corpora()) == []
        finally:
            server.kill()

    def answer():
        try:
            return [list(client.corpora())]
        except QuillprintError:
            return None

    with client:
        with somebody_elses_server(started["address"]) as seen:
            until(lambda: answer() or seen)
        assert seen
        assert not any("authorization" in headers for headers in seen)
        with serving(tmp_path, ServerOptions(listen=started["address"])):
            assert until(answer) == [[]]
    assert started["token_file"] == str(token_file())


def test_services_that_run_apart_find_each_other_and_outlive_a_replica(stand_in_server):
    def serve(role, **options):
        return serving(
            None, ServerOptions(role=role, listen=ANY_PORT, qdrant=QdrantServer(stand_in_server.url), **options)
        )

    with serve(Role.INGEST) as ingest, serve(Role.SEARCH) as search, ExitStack() as second:
        spare = second.enter_context(serve(Role.SEARCH))
        with serve(Role.CLASSIFIER, search=f"{search},{spare}") as address, Client(address, ingest=ingest) as client:
            client.create_corpus()
            list(client.add_many(known("Jefferson", "Reagan", count=2)))
            client.publish()
            assert client.attribute(held_back("Reagan")).candidates[0].author == "Reagan"
            second.close()
            with somebody_elses_server(spare) as seen:
                for _ in range(3):
                    assert client.attribute(held_back("Reagan")).candidates[0].author == "Reagan"
            assert seen == []


def test_it_goes_with_tls(tmp_path, certificates):
    access = Access(certificate=certificates / "own.pem", key=certificates / "own.key")
    with serving(tmp_path, ServerOptions(listen=ANY_PORT, access=access)) as address:
        named = address.replace("127.0.0.1", "localhost")
        with Client(named, credentials=Credentials(ca=certificates / "ca.pem")) as client:
            assert list(client.corpora()) == []


@pytest.fixture
def no_home(tmp_path, monkeypatch):
    (tmp_path / "home").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@posix
def test_a_home_that_cannot_be_written_is_done_without(no_home, tmp_path, fails):
    with serving(tmp_path / "data", ServerOptions(listen=ANY_PORT)) as address, Client(address) as client:
        assert list(client.corpora()) == []
    token_file().parent.chmod(0o777)
    with fails(Reason.INVALID_REQUEST, "no token"), serving(tmp_path / "data", ServerOptions(listen=ANY_PORT)):
        pass
