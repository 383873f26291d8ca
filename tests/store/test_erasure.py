"""What a removal leaves in the store's files, searched as bytes and decoded."""

import base64
import json
import lzma
import re
import time
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
import zstandard

from quillprint.client import Client, DocumentHeader, Overrides
from quillprint.corpus.settings import DEFAULT_PROFILE
from quillprint.errors import Reason
from quillprint.serving import QdrantServer, ServerOptions, serving
from quillprint.store.catalog import Catalog
from quillprint.store.edge import EdgeQdrant
from quillprint.store.erasure import Edition
from quillprint.store.parts import pack_text, unpack_text
from quillprint.store.qdrant import Point, Where
from quillprint.store.records import MANIFESTS, manifest_id
from quillprint.store.writer import Writer
from tests.store.test_commits import Killed, Mortal
from tests.store.test_formats import FOLDER, load
from tests.texts import addresses, passage, write_folder

AUTHOR, TITLE, WORD = "Zebulon Quarrington", "Xylophone Confession", "zyzzogeton"
SECRETS = {AUTHOR, TITLE, WORD}


def traces(folder, secrets=SECRETS):
    """Those that a file holds plainly, in base64, or in base64 of a compressed text. Qdrant's log is not compressed."""
    found = set()
    for file in Path(folder).rglob("*"):
        content = written(file) if file.is_file() else b""
        layers = [content]
        for run in re.findall(rb"[A-Za-z0-9+/]{40,}", content):
            layers += [base64.b64decode(run[at:] + b"A" * (-len(run[at:]) % 4)) for at in range(4)]
        for layer in layers[1:]:
            with suppress(zstandard.ZstdError, ValueError):
                frame = layer[layer.index(zstandard.FRAME_HEADER) :]
                layers.append(zstandard.ZstdDecompressor().decompressobj().decompress(frame))
        found |= {secret for secret in secrets if any(secret.encode() in layer for layer in layers)}
    return found


def written(file):
    """Without its holes."""
    with file.open("rb") as stream:
        blocks = iter(lambda: stream.read(2**18), b"")
        return b"".join(block for block in blocks if block != bytes(len(block)))


def essays():
    """Only one author uses the word, and often enough for a fit to learn it."""
    for author, source in (("Grant", "Grant"), ("Reagan", "Reagan"), (AUTHOR, "Coolidge")):
        for number in range(3):
            text = passage(addresses(source)[number], 400)
            if author == AUTHOR:
                yield DocumentHeader(author=author, title=f"{TITLE} {number}"), text.replace(" the ", f" {WORD} ")
            else:
                yield DocumentHeader(author=author, title=str(number)), text


def test_the_command_leaves_nothing_in_the_folder(cli, tmp_path):
    cli("ingest", write_folder(tmp_path / "known", essays()))
    assert traces(next(tmp_path.glob("data/collections/*-documents"))) == SECRETS
    assert WORD in traces(next(tmp_path.glob("data/collections/*-g1")))
    cli("remove", "--author", AUTHOR)
    assert not traces(tmp_path / "data")
    assert len(cli("list", "--json").lines) == 6


def test_nor_does_a_server_keep_a_document_that_its_notes_named(stand_in_server):
    options = ServerOptions(qdrant=QdrantServer(stand_in_server.url), retention=1e-9)
    with serving(None, options) as address, Client(address) as client:
        client.create_corpus()
        list(client.add_many(essay for essay in essays() if essay[0].author != AUTHOR))
        client.add(f"{WORD} {passage(addresses('Grant')[4], 110)}", author="Grant", title=TITLE)
        assert TITLE in repr(client.refit(Overrides(profile="s3", chunk_words=200, fragment_chunks=1)).notes)
        client.remove(title=TITLE)
        assert traces(stand_in_server.folder) == {TITLE, WORD}
        assert client.publish().documents == 6
    assert not traces(stand_in_server.folder)


def test_a_text_that_came_after_the_fit_leaves_no_vectors_either(small):
    fitted = small.info().version.generation
    small.add(passage(addresses("Reagan")[6], 150), author="Reagan", title="late")
    assert small.publish().version.generation == fitted
    small.remove(title="late")
    assert small.publish().version.generation == fitted + 1
    assert not small.info().stale


def test_what_format_1_kept_in_its_manifest_is_erased_too(cli, tmp_path):
    dump = json.loads(lzma.decompress((FOLDER / "1.json.xz").read_bytes()))
    with closing(EdgeQdrant(tmp_path / "data")) as qdrant:
        load(qdrant, dump["collections"])
        manifest = Catalog(qdrant).find("Learned")
        noted = replace(manifest, generation=replace(manifest.generation, notes=(TITLE,)))
        qdrant.upsert(MANIFESTS, [Point(manifest_id("Learned"), noted.to_payload())])
        assert Catalog(qdrant).snapshot("Learned").generation.notes == (TITLE,)
        Writer(Catalog(qdrant), retention=0).sweep("Learned")
        assert Catalog(qdrant).snapshot("Learned").generation.notes == (TITLE,)
        assert not traces(tmp_path / "data/collections" / MANIFESTS)
    cli("remove", "--id", "late", "--corpus", "Learned")
    assert not traces(tmp_path / "data")


def add(writer, title, text="a text"):
    with writer.transaction("c") as transaction:
        transaction.add(pack_text(text), id=title, author="a", title=title, digest=title, words=2, metadata={})


def remove(writer, title):
    with writer.transaction("c") as transaction:
        transaction.remove(transaction.by_id[title])


def after_a_removal(qdrant, retention=0):
    writer = Writer(Catalog(qdrant), retention=retention)
    writer.create("c", DEFAULT_PROFILE, "en")
    add(writer, "kept")
    add(writer, TITLE, f"{WORD} and more words, so that this is a run of base64 worth decoding")
    remove(writer, TITLE)
    return writer


def contents(catalog, snapshot=None):
    snapshot = snapshot or catalog.snapshot("c")
    return {document.title: unpack_text(catalog.packed_text(snapshot, document)) for document in snapshot.documents}


def test_an_erasure_that_is_killed_at_any_rename_or_write_loses_nothing_and_is_finished(tmp_path, monkeypatch):
    def mortal_rename(path, target, rename=Path.replace):
        moved = rename(path, target)
        qdrant.upsert  # noqa: B018 (takes a life)
        return moved

    for lives in count():
        folder = tmp_path / str(lives)
        with closing(Mortal(folder)) as qdrant, monkeypatch.context() as patch:
            writer = after_a_removal(qdrant)
            qdrant.lives = lives
            patch.setattr(Path, "replace", mortal_rename)
            with suppress(Killed):
                writer.sweep("c")
        with closing(EdgeQdrant(folder)) as restarted:
            assert contents(Catalog(restarted)) == {"kept": "a text"}
            Writer(Catalog(restarted), retention=0).sweep("c")
            assert len(restarted.collections()) == 2
        assert not traces(folder)
        if qdrant.lives >= 0:
            break
    assert lives >= 10


@pytest.fixture
def qdrant(tmp_path):
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        yield qdrant


def test_reads_and_writes_go_on_through_an_erasure(qdrant, monkeypatch):
    writer, reader = after_a_removal(qdrant), Catalog(qdrant)
    add(writer, "leaving")
    old = reader.snapshot("c")

    def meanwhile(edition, records, catch_up=Edition.catch_up):
        catch_up(edition, records)
        monkeypatch.undo()
        add(writer, "during", "another")
        remove(writer, "leaving")
        writer.sweep("c")

    monkeypatch.setattr(Edition, "catch_up", meanwhile)
    writer.sweep("c")
    assert old.manifest.documents not in qdrant.collections()
    assert contents(reader, old) == {"kept": "a text", "leaving": "a text"}
    assert contents(reader) == contents(Catalog(qdrant)) == {"during": "another", "kept": "a text"}


def test_a_copy_that_lacks_a_text_never_takes_over(qdrant, fails):
    writer = after_a_removal(qdrant)
    snapshot = writer.catalog.snapshot("c")
    qdrant.delete(snapshot.manifest.documents, Where(among={"document": list(snapshot.records)}))
    with fails(Reason.VERSION_RETIRED):
        writer.sweep("c")
    assert qdrant.collections() == sorted([MANIFESTS, snapshot.manifest.documents])


def test_on_a_server_removals_share_a_copy_within_half_an_hour(qdrant, tmp_path, monkeypatch):
    writer = after_a_removal(qdrant)
    writer.sweep("c")
    writer, now = Writer(Catalog(qdrant), retention=600), time.time()
    add(writer, TITLE)
    remove(writer, TITLE)
    for minutes, expected in ((29, {TITLE}), (31, set())):
        monkeypatch.setattr(time, "time", lambda minutes=minutes: now + 60 * minutes)
        writer.sweep("c")
        assert traces(tmp_path) == expected


def test_a_deletion_that_was_killed_is_finished_by_the_same_command(cli, tmp_path):
    with closing(Mortal(tmp_path / "data")) as qdrant, pytest.raises(Killed):
        writer = after_a_removal(qdrant)
        qdrant.lives = 1
        writer.delete("c")
    cli("corpus", "delete", "c", "--yes")
    assert not traces(tmp_path / "data")
    assert "no corpus" in cli("corpus", "delete", "c", "--yes", status=1).err
