"""Writes that are cut short at every step, over real embedded Qdrant."""

from contextlib import closing, suppress
from dataclasses import replace
from itertools import count

import pytest

from quillprint.corpus.settings import DEFAULT_PROFILE, NO_OVERRIDES
from quillprint.corpus.values import DocumentHeader
from quillprint.errors import Reason
from quillprint.ingest.documents import Editor
from quillprint.ingest.publishing import Publisher
from quillprint.model.cache import Models
from quillprint.model.extraction import storable_text
from quillprint.model.workers import Workers
from quillprint.store.catalog import Catalog
from quillprint.store.edge import EdgeQdrant
from quillprint.store.generations import GenerationStore
from quillprint.store.parts import unpack_text
from quillprint.store.qdrant import Point, Where
from quillprint.store.records import FORMAT_VERSION, MANIFESTS, manifest_id
from quillprint.store.writer import Writer
from quillprint.text.normalising import content_digest
from tests.texts import addresses, passage


class Killed(BaseException):
    pass


class Mortal(EdgeQdrant):
    """Refuses every change once it has made `lives` of them."""

    lives = float("inf")

    def __getattribute__(self, name):
        if name in ("upsert", "delete", "create", "drop"):
            self.lives -= 1
            if self.lives < 0:
                raise Killed
        return super().__getattribute__(name)


class Process:
    def __init__(self, qdrant, corpus, retention=0):
        self.qdrant, self.corpus, self.catalog = qdrant, corpus, Catalog(qdrant)
        self.writer = Writer(self.catalog, retention=retention)
        self.editor, self.publisher = Editor(self.writer, Workers(), Models()), Publisher(self.writer, Workers())

    def add(self, author, title, number, words=150, **options):
        text = storable_text(passage(addresses(author)[number], words).encode(), "", DEFAULT_PROFILE)
        self.editor.add(self.corpus, [(DocumentHeader(author=author, title=title, **options), text)])

    def refit(self, progress=lambda *_: None):
        self.publisher.refit(self.corpus, NO_OVERRIDES, progress)

    def seed(self):
        self.writer.create(self.corpus, DEFAULT_PROFILE, "en")
        self.add("Grant", "a", 0)
        self.add("Grant", "b", 1)
        self.add("Reagan", "a", 0)
        self.refit()
        return self

    def contents(self):
        """What a new reader sees, after checking that each document is whole."""
        catalog = Catalog(self.qdrant)
        snapshot = catalog.snapshot(self.corpus)
        store = GenerationStore(self.qdrant, snapshot.manifest, snapshot.generation.number)
        assert store.model()
        for document in snapshot.documents:
            assert content_digest(unpack_text(catalog.packed_text(snapshot, document))) == document.digest
            assert len(store.summaries([document.number])[0].places) == 1
            points = self.qdrant.scroll(store.collection, Where(among={"document": [document.number]}))
            assert sum("fragment" in payload for _, payload in points) == 1
        return [(document.author, document.title, document.digest) for document in snapshot.documents]


@pytest.fixture
def qdrant(tmp_path):
    with closing(Mortal(tmp_path)) as qdrant:
        yield qdrant


WRITES = {
    "add": lambda process: process.add("Reagan", "b", 1),
    "replace": lambda process: process.add("Grant", "a", 0, 160, replace=True),
    "remove": lambda process: process.editor.remove(process.corpus, ids=[], author="Grant", title=""),
    "rename": lambda process: process.editor.rename(process.corpus, "Grant", "Hiram", merge=False),
    "refit": Process.refit,
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_write_cut_short_is_whole_or_absent(qdrant, write):
    model = Process(qdrant, "model").seed()
    before = model.contents()
    write(model)
    after = model.contents()
    for lives in count():
        process = Process(qdrant, f"corpus {lives}").seed()
        qdrant.lives = lives
        with suppress(Killed):
            write(process)
            process.writer.sweep(process.corpus)
        finished, qdrant.lives = qdrant.lives >= 0, float("inf")
        seen = process.contents()
        assert seen in (before, after)
        restarted = Process(qdrant, process.corpus)
        restarted.add("Truman", "later", 0)  # its commit must not adopt what was left over
        assert [one for one in restarted.contents() if one[0] != "Truman"] == seen
        if seen == before:
            write(restarted)
        restarted.writer.sweep(process.corpus)
        assert [one for one in restarted.contents() if one[0] != "Truman"] == after
        restarted.writer.delete(process.corpus)
        if finished:
            break
    assert lives >= 3
    assert len(qdrant.collections()) == 3


def test_writes_made_during_a_refit_are_replayed(qdrant):
    process = Process(qdrant, "c").seed()

    def meanwhile(stage, done, total):
        if (stage, done) == ("Counting", 0):
            process.add("Reagan", "during", 1)
            process.editor.remove("c", ids=[], author="Grant", title="b")
            process.writer.sweep("c")

    process.refit(meanwhile)
    assert [one[:2] for one in process.contents()] == [("Grant", "a"), ("Reagan", "a"), ("Reagan", "during")]
    assert process.catalog.snapshot("c").generation.number == 2


def test_old_versions_last_until_they_are_swept(qdrant, fails):
    process, replica = Process(qdrant, "c", retention=600).seed(), Catalog(qdrant)
    old = replica.snapshot("c")
    process.editor.remove("c", ids=[], author="Grant", title="b")
    process.refit()
    assert replica.snapshot("c", (1, old.revision)).documents == old.documents
    idle = Catalog(qdrant)
    idle.snapshot("c")
    process.editor.rename("c", "Grant", "Hiram", merge=False)
    Process(qdrant, "c").writer.sweep("c")
    with fails(Reason.VERSION_RETIRED):
        replica.snapshot("c", (1, old.revision))
    with fails(Reason.VERSION_RETIRED):
        replica.packed_text(old, old.documents[1])
    assert [one.author for one in idle.snapshot("c").documents] == ["Hiram", "Reagan"]
    assert len(process.contents()) == 2


def test_a_newer_format_is_refused_untouched(qdrant, fails):
    process = Process(qdrant, "c").seed()
    payload = process.catalog.find("c").to_payload() | {"format_version": FORMAT_VERSION + 1, "novelty": True}
    qdrant.upsert(MANIFESTS, [Point(manifest_id("c"), payload)])
    qdrant.lives = 0
    process.writer.sweep_all()
    for attempt in (process.seed, process.refit, lambda: process.writer.delete("c"), process.contents):
        with fails(Reason.NEWER_FORMAT, "Upgrade"):
            attempt()


def test_other_features_mean_a_refit_and_no_loss(qdrant, fails):
    process = Process(qdrant, "c").seed()
    manifest = process.catalog.find("c")
    older = replace(manifest, generation=replace(manifest.generation, feature_version=0))
    qdrant.upsert(MANIFESTS, [Point(manifest_id("c"), older.to_payload())])
    with fails(Reason.SERVICE_UNAVAILABLE, "yet to refit it"):
        process.catalog.snapshot("c").ready_generation()
    process.add("Reagan", "b", 1)
    process.publisher.publish("c", lambda *_: None)
    assert len(process.contents()) == 4
