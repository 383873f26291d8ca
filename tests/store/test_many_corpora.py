"""Corpora cost nothing while nobody uses them."""

from contextlib import closing
from pathlib import Path

import pytest

from quillprint.corpus.settings import DEFAULT_PROFILE
from quillprint.ingest.sweeps import Sweeps
from quillprint.ingest.upkeep import Upkeep
from quillprint.store import catalog, edge
from quillprint.store.catalog import Catalog
from quillprint.store.edge import EdgeQdrant
from quillprint.store.logbook import LOGBOOK, Logbook, Topic
from quillprint.store.parts import pack_text, unpack_text
from quillprint.store.qdrant import Point
from quillprint.store.records import MANIFESTS
from quillprint.store.writer import Writer
from tests.waiting import until


def never():
    return False


def add(writer, corpus, *authors):
    writer.create(corpus, DEFAULT_PROFILE, "en")
    with writer.transaction(corpus) as transaction:
        for name in authors:
            transaction.add(pack_text(name), id=name, author=name, title="t", digest=name, words=1, metadata={})


def opened(qdrant):
    return set(qdrant._shards) - {MANIFESTS, LOGBOOK}


@pytest.fixture
def writer(tmp_path):
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        yield Writer(Catalog(qdrant), retention=0)


def test_few_shards_are_open_and_idle_ones_close_with_nothing_lost(tmp_path, monkeypatch):
    monkeypatch.setattr(edge, "MOST_OPEN", 2)
    monkeypatch.setattr(edge, "IDLE_SECONDS", 0.3)
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        for name in "abcd":
            qdrant.create(name)
            qdrant.upsert(name, [Point(1, {"name": name})])
            assert len(opened(qdrant)) <= 2
        until(lambda: not opened(qdrant))
        if (maps := Path("/proc/self/maps")).exists():
            until(lambda: str(tmp_path) not in maps.read_text())
        assert [qdrant.payloads(name, [1])[1]["name"] for name in "abcd"] == list("abcd")


def test_a_catalog_forgets_the_corpora_used_longest_ago_and_reads_them_again(writer, monkeypatch):
    monkeypatch.setattr(catalog, "KEPT_RECORDS", 8)
    for name in "abcdef":
        add(writer, name, name.upper())
    reader = Catalog(writer.catalog.qdrant)
    snapshots = {name: reader.snapshot(name) for name in "abcdef"}
    assert [reader.snapshot(name) is snapshots[name] for name in "fedca"] == [True] * 4 + [False]
    assert unpack_text(reader.packed_text(snapshots["b"], reader.snapshot("b").document("B"))) == "B"


def test_after_a_restart_only_corpora_with_work_to_do_are_opened(tmp_path):
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        writer = Writer(Catalog(qdrant), retention=600)
        for name in "quiet", "unfitted", "removal", "written", "killed", "deleted":
            add(writer, name, "A", *["B"] * (name == "unfitted"))
        with writer.transaction("removal") as transaction:
            transaction.remove(transaction.snapshot.document("A"))
        Sweeps(writer).sweep(never)
        add(writer, "written", "B")
        writer.delete("deleted")
        manifests = {name: writer.catalog.find(name) for name in writer.catalog.names()}
        qdrant.create(stray := manifests["killed"].collection(1))
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        sweeps = Sweeps(writer := Writer(Catalog(qdrant), retention=0))
        assert {manifest.name for manifest in sweeps.unfitted(never)} == {"unfitted", "written"}
        sweeps.sweep(never)
        touched = {name for name, one in manifests.items() if any(one.uid in shard for shard in opened(qdrant))}
        assert touched == {"removal", "written", "killed"}
        assert not {stray, manifests["removal"].documents} & {*qdrant.collections()}
        assert Logbook(qdrant).entries(Topic.SWEEP).keys() == {manifest.uid for manifest in manifests.values()}
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        sweeps = Sweeps(Writer(Catalog(qdrant), retention=0))
        sweeps.sweep(never)
        assert (len(list(sweeps.unfitted(never))), opened(qdrant)) == (2, set())
        sweeps.suspect("quiet")
        sweeps.sweep(never)
        assert opened(qdrant) == {manifests["quiet"].documents}


def test_upkeep_leaves_room_for_callers_jobs(writer):
    for name in "abc":
        add(writer, name, "A", "B")
    published, room, asked = [], [2], []

    def busy():
        asked.append(len(published))
        return len(published) >= room[0]

    upkeep = Upkeep(writer, published.append, pause=0.05, sweeps=False, busy=busy)
    until(lambda: asked.count(2) > 3)
    assert len(published) == 2
    room[0] = 3
    until(lambda: sorted(published) == list("abc"))
    upkeep.stop()
