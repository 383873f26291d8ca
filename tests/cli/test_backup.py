"""`backup` and `restore`, and the export of one revision that they rest on."""

import errno
from dataclasses import replace
from pathlib import Path

import pytest
from filelock import FileLock

from quillprint.cli.backups import whole_backups
from quillprint.client import Client, Overrides, QuillprintError, Reason, revisions
from quillprint.client.ingest import IngestClient
from quillprint.serving import ServerOptions, serving
from tests.texts import addresses, passage

ODD_NAME = "../ประวัติ: 9/b"


def essay(number, author="Coolidge"):
    return passage(addresses(author)[0], 500, start=500 * number)


@pytest.fixture
def server(tmp_path):
    """A client of a server of the test's own, whose corpus `default` has three texts."""
    with serving(tmp_path / "served", ServerOptions(workers=1)) as address, Client(address) as client:
        client.create_corpus()
        for number in range(3):
            client.add(essay(number), author="Ann", title=f"Essay {number}", id=f"e{number}", metadata={"term": "1"})
        yield client


@pytest.fixture
def backups(tmp_path):
    return tmp_path / "backups"


@pytest.fixture
def run(cli, server, backups):
    return lambda command, *more, **options: cli(command, backups, *more, "--server", server.address, **options)


def contents(client):
    return {document.id: (document, client.text(document.id)) for document in client.documents()}


def files(folder):
    return {path: path.read_bytes() for backup in whole_backups(folder) for path in backup.rglob("*") if path.is_file()}


def after_reading(monkeypatch, document_id, write):
    """Has `write` happen once, just after that text has been read."""
    text, writes = IngestClient.text, [write]

    def read(client, wanted):
        found = text(client, wanted)
        if wanted == document_id and writes:
            writes.pop()()
        return found

    monkeypatch.setattr(IngestClient, "text", read)


def test_every_corpus_comes_back_with_its_settings_on_another_store(server, run, cli, backups):
    odd = server.using(ODD_NAME)
    odd.create_corpus(Overrides(profile="s3", k=7, chunk_words=200, lsh_preset=True), language="en")
    odd.add(essay(0, "Reagan"), author="=Bob", title="One")
    server.using("empty").create_corpus()
    brief = server.using("too brief to fit")
    brief.create_corpus(language="en")
    for author in ("Coolidge", "Reagan"):
        brief.add(passage(addresses(author)[0], 60), author=author, title="Note")
    assert "Saved 4 corpora with 6 documents" in run("backup").out

    assert "restored: 4 of 4" in cli("restore", backups).out
    with serving(backups.parent / "data") as address, Client(address) as restored:
        for corpus in server.corpora():
            there = restored.using(corpus.name)
            assert replace(there.info(), version=corpus.version) == corpus
            assert contents(there) == contents(server.using(corpus.name))


@pytest.mark.parametrize("change", ["add", "replace", "remove"])
def test_a_backup_holds_one_revision_while_writes_go_on(change, server, run, monkeypatch):
    def write():
        if change == "add":
            server.add(essay(5), author="Bob", title="Late")
        for number in (0, 2):  # one that has been read, and one that has not
            if change == "replace":
                server.add(essay(number + 5), author="Ann", title=f"Essay {number}", id=f"e{number}")
            elif change == "remove":
                server.remove(ids=[f"e{number}"])

    before = contents(server)
    after_reading(monkeypatch, "e0", write)
    run("backup")
    after = contents(server)
    server.delete_corpus()
    run("restore")
    assert before != after
    assert contents(server) == (before if change == "add" else after)


def test_a_write_during_the_listing_is_noticed_and_endless_writes_end_in_an_error(server, monkeypatch, fails):
    titles, listed = ["Renamed"], server.documents

    def documents():
        yield from listed()
        if titles:
            server.relabel("e0", title=titles.pop())

    monkeypatch.setattr(server, "documents", documents)
    revision = revisions.read_revision(server, print, print)
    assert (revision.corpus, revision.documents) == (server.info(), list(server.documents()))

    monkeypatch.setattr(revisions, "PATIENCE", 0)
    with fails(Reason.VERSION_RETIRED, "without a pause"):
        titles += ["Again", "And again"]
        revisions.read_revision(server, print, print)


def test_only_a_good_backup_pushes_old_ones_out(server, run, backups, monkeypatch):
    made = [Path(run("backup", "--keep", 2, "--json").lines[0]["folder"]) for _ in range(3)]
    assert whole_backups(backups) == made[1:]
    good = files(backups)
    server.using("other").create_corpus()

    def lose_qdrant():
        raise QuillprintError(Reason.STORE_UNAVAILABLE, "Qdrant is down.")

    def fill_the_disk():
        raise OSError(errno.ENOSPC, "No space left on device")

    for failure, message in ((fill_the_disk, "No space left"), (lose_qdrant, "1 of 2 corpora could not be saved")):
        after_reading(monkeypatch, "e1", failure)
        assert message in run("backup", "--keep", 1, status=1).err
    assert [path.parent.name for path in backups.glob("incomplete/*/corpus.json")] == ["2"]
    with FileLock(backups / ".lock"):
        assert "under way" in run("backup", "--keep", 1, status=1).err
    for name in ("default", "other"):
        server.using(name).delete_corpus()
    assert "There are no corpora, though" in run("backup", "--keep", 1, status=1).err
    assert files(backups) == good
    assert str(made[-1]) in run("restore").err


def test_a_folder_of_the_user_s_own_is_never_cleared_away(run, backups):
    (backups / "incomplete").mkdir(parents=True)
    (backups / "incomplete/thesis.txt").write_text("Mine")
    assert "is in the way" in run("backup", status=2).err
    assert (backups / "incomplete/thesis.txt").exists()


def test_a_restore_changes_no_corpus_that_exists_and_tells_of_damage(server, run, backups):
    backups.mkdir()
    assert "holds no whole backup" in run("restore", status=2).err
    server.using("other").create_corpus()
    run("backup")
    server.remove(ids=["e0"])
    server.using("other").delete_corpus()
    assert "has no corpus 'third'" in run("restore", "--only", "third", status=2).err
    assert "default was not restored: It exists" in run("restore", status=1).err
    assert {corpus.name: corpus.documents for corpus in server.corpora()} == {"default": 2, "other": 0}

    server.delete_corpus()
    next(backups.rglob("Essay 1.txt")).unlink()
    assert "2 of its 3 documents" in run("restore", "--only", "Default", status=1).err
    next(backups.rglob("corpus.json")).write_text("{")
    assert "is damaged" in run("restore", status=1).err
