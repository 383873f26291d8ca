"""A corpus that was written when `O'Brien` with either apostrophe was two names, and spaces did not count."""

import json
import lzma
from contextlib import closing

import pytest

from quillprint.client import Client, Outcome, Reason
from quillprint.serving import serving
from quillprint.store.edge import EdgeQdrant
from tests.store.formats.make_names import AUTHORS, CHAT
from tests.store.test_formats import FOLDER, load
from tests.texts import addresses, passage

STRAIGHT, CURLY, PLAIN, JOINED = AUTHORS


@pytest.fixture
def old(tmp_path):
    dump = json.loads(lzma.decompress((FOLDER / "names.json.xz").read_bytes()))
    with closing(EdgeQdrant(tmp_path / "data")) as qdrant:
        load(qdrant, dump["collections"])
    with serving(tmp_path / "data") as address, Client(address, "my class") as client:
        assert [[one.id, one.author, one.title] for one in client.documents()] == dump["expected"]
        yield client


def sizes(client):
    return {author.name: author.documents for author in client.authors()}


def test_each_author_is_kept_and_reached(old, fails):
    before = sizes(old)
    assert before == {STRAIGHT: 3, CURLY: 3, PLAIN: 4, JOINED: 2}
    for name, president in AUTHORS.items():
        assert {document.author for document in old.documents(author=name.upper())} == {name}
        assert old.verify(addresses(president)[3], author=name).author == name
        assert old.add(passage(addresses(president)[4], 200), author=name, title="New").document.author == name
    with fails(Reason.AUTHOR_NOT_FOUND, "could be"):
        old.remove(author="O\u02bcBrien")
    old.refit()
    assert sizes(old.using("MyClass")) == {name: size + 1 for name, size in before.items()}


def test_its_table_adds_nothing_again(old, tmp_path):
    (tmp_path / "chat.csv").write_text(CHAT, encoding="utf-8")
    old.remove(author=JOINED)  # or the row by JaneAusten would fit two
    assert [file.outcome for file in old.ingest(tmp_path / "chat.csv").files] == [Outcome.UNCHANGED] * 4


def test_one_of_two_spellings_is_removed_or_merged(old, fails):
    assert old.remove(author=CURLY) == 3
    with fails(Reason.AUTHOR_EXISTS):
        old.rename(JOINED, PLAIN)
    assert old.rename(JOINED, PLAIN, merge=True) == 2
    assert old.publish().authors == 2
    assert sizes(old) == {STRAIGHT: 3, PLAIN: 6}


@pytest.mark.parametrize(("gone", "kept"), [(STRAIGHT, CURLY), (CURLY, STRAIGHT)])
@pytest.mark.parametrize("way", ["remove", "remove by id", "rename"])
def test_repeating_a_removal_does_not_reach_the_other_spelling(old, fails, gone, kept, way):
    if way == "rename":
        old.rename(gone, "Somebody")
    else:
        old.remove(author=gone) if way == "remove" else old.remove(ids=[one.id for one in old.documents(author=gone)])
    for again in (lambda: old.remove(author=gone), lambda: old.rename(gone, PLAIN, merge=True)):
        with fails(Reason.AUTHOR_NOT_FOUND):
            again()
    assert old.remove(author=kept.upper()) == 3


def test_merged_spellings_are_one_name(old):
    old.rename(CURLY, STRAIGHT, merge=True)
    assert old.remove(author=CURLY) == 6


def test_its_export_is_read_back_whole(old, cli, tmp_path):
    cli("export", tmp_path / "backup", QUILLPRINT_SERVER=old.address, QUILLPRINT_CORPUS=old.corpus)
    copy = old.using("copy")
    for outcome in Outcome.ADDED, Outcome.UNCHANGED:
        assert {file.outcome for file in copy.ingest(tmp_path / "backup").files} == {outcome}
        assert list(copy.documents()) == list(old.documents())
