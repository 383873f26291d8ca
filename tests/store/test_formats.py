"""Stores that earlier releases wrote must open, whole. Never change a dump: add one."""

import base64
import json
import lzma
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from google.protobuf.json_format import MessageToDict

from quillprint.client import Client, Overrides, Strategy
from quillprint.serving import QdrantServer, ServerOptions, serving
from quillprint.store.edge import EdgeQdrant
from quillprint.store.qdrant import Point
from quillprint.store.records import FORMAT_VERSION
from quillprint.store.remote import RemoteQdrant
from tests.texts import addresses, passage

FOLDER = Path(__file__).with_name("formats")


def load(qdrant, collections):
    for name, collection in collections.items():
        points = [
            Point(number, payload, np.frombuffer(base64.b64decode(vector), "<f4") if vector else None)
            for number, payload, vector in collection["points"]
        ]
        dimensions = max((len(one.vector) for one in points if one.vector is not None), default=1)
        qdrant.create(name, dimensions=dimensions, indexed=collection["indexed"])
        qdrant.upsert(name, points)
        qdrant.flush(name)


def contents(client):
    return [[one.id, one.author, one.title, one.metadata, client.text(one.id)] for one in client.documents()]


def casework(client):
    return [MessageToDict(item) for item in client.export_casework()]


@pytest.mark.parametrize("embedded", [True, False])
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_corpus_opens_answers_and_takes_writes(version, embedded, tmp_path, stand_in_server, monkeypatch):
    # NumPy does not promise to keep its random streams.
    monkeypatch.setattr(np.random, "default_rng", lambda seed=0: np.random.Generator(np.random.Philox(seed)))
    dump = json.loads(lzma.decompress((FOLDER / f"{version}.json.xz").read_bytes()))
    server = None if embedded else QdrantServer(stand_in_server.url)
    with closing(RemoteQdrant(server) if server else EdgeQdrant(tmp_path)) as qdrant:
        load(qdrant, dump["collections"])
    with serving(tmp_path, ServerOptions(qdrant=server)) as address, Client(address) as any_corpus:
        for name, expected in dump["expected"].items():
            client = any_corpus.using(name)
            assert contents(client) == expected["documents"]
            assert casework(client) == expected.get("casework", [])
            answer = client.attribute(expected["question"], settings=Overrides(strategy=Strategy.RANGE))
            assert answer.candidates[0].author == next(iter(expected["candidates"]))
            assert version > 2 or "refitted by itself" in client.info().notes[0]  # it had other features
            added = client.add(passage(addresses("Coolidge")[5], 300), author="Coolidge", title="new").document
            client.refit()
            assert [one for one in contents(client) if one[0] != added.id] == expected["documents"]
            assert {one.author for one in client.attribute(expected["question"]).candidates} == {
                *expected["candidates"]
            }


def old_folder(folder):
    dump = json.loads(lzma.decompress((FOLDER / "1.json.xz").read_bytes()))
    with closing(EdgeQdrant(folder)) as qdrant:
        load(qdrant, dump["collections"])
    return dump["expected"]


def test_a_command_says_that_it_refits_an_old_folder_and_does_so_once(tmp_path, cli):
    (tmp_path / "question.txt").write_text(old_folder(tmp_path / "data")["Learned"]["question"], encoding="utf-8")
    first, second = (cli("attribute", tmp_path / "question.txt", "--corpus", "Learned", "--json") for _ in range(2))
    assert ("being refitted" in first.err, "being refitted" in second.err) == (True, False)
    assert first.lines[0]["candidates"] == second.lines[0]["candidates"]


def test_a_server_refits_old_corpora_unasked(tmp_path):
    expected = old_folder(tmp_path)
    with serving(tmp_path, ServerOptions(listen="127.0.0.1:0")) as address, Client(address) as client:
        for _ in range(600):
            time.sleep(0.1 * any(corpus.stale for corpus in client.corpora()))
        assert {corpus.name: corpus.stale for corpus in client.corpora()} == dict.fromkeys(expected, False)
