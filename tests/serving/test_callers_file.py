"""The file of callers, the command that adds to it, and files that change while a server runs."""

import shutil
import ssl
import tomllib
from contextlib import closing

import pytest

from quillprint.client import Client, Credentials
from quillprint.errors import Reason
from quillprint.rpc.named_callers import token_hash
from quillprint.runtime.logs import listening
from quillprint.runtime.rights import Right, Rights
from quillprint.serving import Access, QdrantServer, Role, ServerOptions, serving
from tests.callers import credentials_of, token_of, write_callers
from tests.stand_in import StandIn
from tests.texts import addresses, held_back, passage

HASH = f'token_sha256 = "{"a" * 64}"\n'


@pytest.mark.parametrize(
    ("corpus", "right"),
    [
        ("history-101", Right.WRITE),
        ("HISTORY - 101", Right.WRITE),
        ("history-archive", Right.READ),
        ("History-Archive ", Right.READ),
        ("ｈistory-archive", Right.READ),
        ("history-exam-1", Right.ASK),
        ("history", Right.NONE),
        ("my-history-101", Right.NONE),
        ("[a]?", Right.READ),
        ("ab", Right.NONE),
    ],
)
def test_the_name_that_spells_out_most_of_a_corpus_decides(corpus, right):
    given = {"history-*": Right.WRITE, "history-archive": Right.READ, "history-exam-*": Right.ASK, "[a]?": Right.READ}
    assert Rights(given).on(corpus) is Rights(dict(reversed(given.items()))).on(corpus) is right


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("[office", "not TOML"),
        (f"[office]\n{HASH}", "token_sha256 and corpora"),
        (f"[history.office]\n{HASH}corpora = {{}}", "quotation marks"),
        ('[office]\ntoken_sha256 = "pasted-token"\ncorpora = {}', "64 hexadecimal"),
        (f'[office]\ntoken_sha256 = "{token_hash("")}"\ncorpora = {{}}', "SHA-256 of their token"),
        (f'[office]\n{HASH}corpora = {{ a = "all" }}', "ask, read or write"),
        (f'[office]\n{HASH}corpora = ["a"]', "ask, read or write"),
        (f"[a]\n{HASH}corpora = {{}}\n[b]\n{HASH}corpora = {{}}", "the same token"),
        (f"[token]\n{HASH}corpora = {{}}", "are taken"),
        (None, "No such file"),
    ],
)
def test_a_server_does_not_start_on_a_broken_file(content, complaint, cli, tmp_path):
    if content:
        (tmp_path / "callers.toml").write_text(content)
    said = cli("serve", "--listen", "127.0.0.1:0", status=2, QUILLPRINT_CALLERS=str(tmp_path / "callers.toml")).err
    assert complaint in " ".join(said.split())
    assert "pasted-token" not in said


def test_a_token_is_made_used_and_withdrawn_without_a_restart(cli, tmp_path, fails):
    (file := tmp_path / "callers.toml").write_text("\ufeff# No line break follows.", encoding="utf-8")
    events, options = [], ServerOptions(listen="127.0.0.1:0", access=Access(callers=file))
    with listening(lambda *event: events.append(event)), serving(tmp_path / "served", options) as address:
        token = cli("token", "Zoë's office", "--write", "history-*", "--ask", "shared", "--callers", file).out.strip()
        assert token not in file.read_text()
        assert "already" in cli("token", "Zoë's office", "--callers", file, status=2).err
        with Client(address, "history-1", credentials=Credentials(token=token)) as office, Client(address) as nobody:
            office.create_corpus()
            for spoil in (lambda: file.write_text("[half"), file.unlink):
                spoil()
                assert office.info().name == "history-1"
                with fails(Reason.BAD_TOKEN):
                    nobody.info()
            file.write_text("")
            for client in office, nobody:
                with fails(Reason.BAD_TOKEN):
                    client.info()
    assert ["error" in fields for event, fields in events if event == "reload"] == [False, True, True, False]


def test_without_a_file_the_command_prints_the_table(cli):
    token, _, table = cli("token", "lms", "--ask", "*", "--read", 'a "b"').out.partition("\n")
    assert tomllib.loads(table) == {
        "lms": {"token_sha256": token_hash(token), "corpora": {"*": "ask", 'a "b"': "read"}}
    }


def test_servers_and_clients_take_up_renewed_certificates(tmp_path, certificates, fails):
    def issue(prefix, *names):
        for name in names:
            shutil.copy(certificates / f"{prefix}{name}", tmp_path / name)

    def credentials(folder, prefix=""):
        ca, certificate, key = (folder / f"{prefix}{name}" for name in ("ca.pem", "own.pem", "own.key"))
        return Credentials(ca=ca, certificate=certificate, key=key)

    def corpora(given):
        with Client(address, credentials=given, timeout=1.5) as client:
            return list(client.corpora())

    issue("", "ca.pem", "own.pem", "own.key")
    own = credentials(tmp_path)
    access = Access(certificate=own.certificate, key=own.key, client_ca=own.ca)
    with serving(tmp_path / "data", ServerOptions(listen="127.0.0.1:0", access=access)) as address:
        first, lasting = access.https.current(), Client(address, credentials=own)
        issue("other-", "own.pem")
        assert corpora(credentials(certificates)) == []  # its key is yet to follow
        issue("other-", "own.key", "ca.pem")
        assert corpora(credentials(certificates, "other-")) == []
        with lasting:
            assert list(lasting.corpora()) == []
        with fails(Reason.SERVICE_UNAVAILABLE):
            corpora(credentials(certificates))
    assert isinstance(first, ssl.SSLContext)
    assert access.https.current() is not first


def test_services_that_run_apart_share_the_file(tmp_path, fails):
    file = write_callers(tmp_path / "callers.toml", office={"*": "write"}, lms={"*": "ask"})
    with closing(StandIn(tmp_path / "qdrant")) as qdrant:

        def options(role, token="t" * 20, **more):
            access = Access(token=token, callers=file)
            return ServerOptions(
                role=role, listen="127.0.0.1:0", qdrant=QdrantServer(qdrant.url), access=access, **more
            )

        with fails(Reason.INVALID_REQUEST, "a token of its own"):
            options(Role.CLASSIFIER, token="", search="127.0.0.1:1")
        with (
            serving(None, options(Role.INGEST)) as ingest,
            serving(None, options(Role.SEARCH)) as search,
            serving(None, options(Role.CLASSIFIER, search=search)) as classifier,
            Client(classifier, ingest=ingest, search=search, credentials=credentials_of("office")) as office,
        ):
            office.create_corpus()
            for name in ("Grant", "Reagan"):
                office.add(passage(addresses(name)[0], 1500), author=name, title="address")
            office.publish()
            lms, text = office.acting_for("", token_of("lms")), passage(held_back("Reagan"), 800)
            assert lms.attribute(text).candidates[0].author == "Reagan"
            with fails(Reason.ASK_ONLY):
                lms.search(office.features(text).fragments())
