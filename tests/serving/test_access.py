"""Tokens, TLS and addresses, on real sockets."""

import ssl
import urllib.error
import urllib.request
from contextlib import contextmanager

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from quillprint.client import Client, Credentials
from quillprint.errors import Reason
from quillprint.runtime.logs import listening
from quillprint.serving import Access, ServerOptions, serving
from quillprint.transport.channels import channel_to
from quillprint.v1 import classifier_pb2, ingest_pb2, search_pb2
from tests.texts import held_back, known
from tests.waiting import until

WRITE, READ = "w" * 20, "r" * 20
WRITES = {"CreateCorpus", "DeleteCorpus", "AddDocument", "AddDocuments", "RemoveDocuments", "RenameAuthor"}
WRITES |= {"RelabelDocument", "Publish", "Refit", "StoreCasework", "AddNote", "RemoveCasework", "SetRetention"}
WRITES |= {"AcceptSubmissions", "UndoAcceptance", "RelabelSubmission"}
METHODS = [
    f"/{service.full_name}/{method.name}"
    for module in (ingest_pb2, search_pb2, classifier_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
]


@contextmanager
def served(folder, **access):
    """Yields the addresses for calls, health and metrics."""
    anywhere, events = "127.0.0.1:0", {}
    options = ServerOptions(listen=anywhere, health_listen=anywhere, metrics_listen=anywhere, access=Access(**access))
    with listening(events.__setitem__), serving(folder, options):
        yield events["listening"]


def ready(address, credentials=None):
    with channel_to(address, credentials or Credentials()) as channel:
        return health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status == 1


def scrape(url, token="", context=None):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context))
    with opener.open(urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"})) as response:
        return response.read().decode()


@pytest.mark.parametrize("setting", ["listen", "metrics_listen"])
@pytest.mark.parametrize("address", ["0.0.0.0:1", "[::]:1", "192.0.2.1:1", "example.invalid:1"])
def test_any_address_but_loopback_needs_a_token_or_client_certificates(setting, address, certificates, fails):
    tls = {"certificate": certificates / "own.pem", "key": certificates / "own.key"}
    for access in (Access(), Access(**tls)):
        with fails(Reason.INVALID_REQUEST, "only on loopback"):
            ServerOptions(**{setting: address}, access=access)
    for access in (Access(read_token=READ), Access(**tls, client_ca=certificates / "ca.pem")):
        assert READ not in repr(ServerOptions(**{setting: address}, access=access))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--token", "short"], "at least 16"),
        (["--token", WRITE, "--read-token", WRITE], "must differ"),
        (["--tls-client-ca", "ca.pem"], "need TLS"),
        (["--tls-cert", "own.pem"], "go together"),
        (["--tls-cert", "own.pem", "--tls-key", "other-own.key"], "as the PEM key of"),
        (["--tls-cert", "missing.pem", "--tls-key", "own.key"], "No such file"),
        (["search"], "--qdrant-url"),
        (["classifier", "--qdrant-url", "http://127.0.0.1:1"], "--search"),
    ],
)
def test_unsafe_or_broken_settings_are_refused(arguments, message, cli, certificates, monkeypatch):
    monkeypatch.chdir(certificates)
    assert message in cli("serve", "--listen", "127.0.0.1:0", *arguments, status=2).err


def test_every_call_needs_a_token_and_every_write_the_stronger(tmp_path):
    def refused(token, code):
        found = set()
        for method in METHODS:
            try:
                list(channel.stream_stream(method)(iter([b""]), metadata=Credentials(token=token).metadata))
            except grpc.RpcError as error:
                if error.code() is code:
                    found.add(method.rpartition("/")[2])
        return found

    with served(tmp_path, token=WRITE, read_token=READ) as at, channel_to(at["address"], Credentials()) as channel:
        for token in ("", WRITE[:-1], WRITE + "w"):
            assert len(refused(token, grpc.StatusCode.UNAUTHENTICATED)) == len(METHODS)
        assert refused(READ, grpc.StatusCode.PERMISSION_DENIED) == WRITES
        assert not refused(WRITE, grpc.StatusCode.PERMISSION_DENIED) | refused(READ, grpc.StatusCode.UNAUTHENTICATED)
        assert until(lambda: ready(at["address"]))
        refusals = 'quillprint_calls_total{method="/quillprint.v1.IngestService/Refit",status="BAD_TOKEN"} 3.0'
        assert until(lambda: refusals in scrape(f"http://{at['metrics']}/metrics"))


def test_client_certificates(tmp_path, certificates, cli, fails):
    ca, own = certificates / "ca.pem", {"certificate": certificates / "own.pem", "key": certificates / "own.key"}
    other = {"certificate": certificates / "other-own.pem", "key": certificates / "other-own.key"}
    with served(tmp_path / "served", **own, client_ca=ca) as at:
        assert until(lambda: ready(at["health"]))
        assert cli("health", at["health"]).out.endswith("is ready.\n")
        cli(
            "corpus",
            "list",
            "--server",
            at["address"],
            "--tls-ca",
            ca,
            "--tls-cert",
            own["certificate"],
            "--tls-key",
            own["key"],
        )
        for wrong in ({}, {"ca": ca}, {"ca": ca, **other}, {"ca": certificates / "other-ca.pem", **own}):
            with Client(at["address"], credentials=Credentials(**wrong)) as client, fails(Reason.SERVICE_UNAVAILABLE):
                client.create_corpus()
        with Client(at["health"]) as client, fails(Reason.SETTINGS_CONFLICT, "does not offer"):
            client.info()
        context = ssl.create_default_context(cafile=ca)
        assert "quillprint_ready 1.0" in scrape(f"https://{at['metrics']}/metrics", context=context)
    cli("health", at["health"], status=1)


def test_no_corpus_sees_anothers_documents_whatever_its_name(tmp_path, fails):
    with serving(tmp_path / "a" / "data") as address, Client(address, "../../x") as one:
        two = one.using("../../x/..")
        for client, names in (one, ("Jefferson", "Reagan")), (two, ("Jefferson", "Coolidge")):
            client.create_corpus()
            list(client.add_many(known(*names, count=2)))
            client.publish()
        assert "Reagan" not in repr(two.attribute(known("Reagan")[0][1], detailed=True))
        with fails(Reason.DOCUMENT_NOT_FOUND):
            two.text(next(one.documents(author="Reagan")).id)
        one.delete_corpus()
        assert two.attribute(held_back("Coolidge")).candidates[0].author == "Coolidge"
    assert [path.name for path in tmp_path.iterdir()] == ["a"]
    assert [path.name for path in (tmp_path / "a").iterdir()] == ["data"]
