import threading
from contextlib import closing

import pytest

from quillprint.corpus.settings import DEFAULT_PROFILE
from quillprint.errors import QuillprintError, Reason
from quillprint.store import census
from quillprint.store.catalog import Catalog
from quillprint.store.census import Census
from quillprint.store.edge import EdgeQdrant
from quillprint.store.parts import pack_text
from quillprint.store.writer import Writer


class Watched(Catalog):
    def __init__(self, qdrant):
        super().__init__(qdrant)
        self.opened = []

    def snapshot(self, corpus):
        self.opened.append(corpus)
        return super().snapshot(corpus)


@pytest.fixture
def qdrant(tmp_path, monkeypatch):
    monkeypatch.setattr(census, "_PATIENCE", 60)
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        yield qdrant


def fill(writer, corpus, *authors):
    writer.create(corpus, DEFAULT_PROFILE, "en")
    with writer.transaction(corpus) as transaction:
        return [
            transaction.add(pack_text(name), id=name, author=name, title=name, digest=name, words=1, metadata={})
            for name in authors
        ]


def test_a_count_opens_few_corpora_and_none_twice_without_a_write(qdrant, monkeypatch):
    monkeypatch.setattr(census, "MOST_OPENED", 2)
    writer, catalog = Writer(Catalog(qdrant), retention=0), Watched(qdrant)
    fill(writer, "empty")
    for name in "abc":
        fill(writer, name, "Ann", "Bob")
    with closing(Census(catalog)) as counting:
        first, second, third = (counting.count() for _ in range(3))
        assert [(one.corpora, one.unexamined, one.refits.corpora) for one in (first, second)] == [(4, 1, 2), (4, 0, 3)]
        assert sorted(catalog.opened) == ["a", "b", "c"]

        fill(writer, "a", "Cy")
        writer.delete("b")
        last = counting.count()
        assert (last.corpora, last.refits.corpora, catalog.opened[3:]) == (3, 2, ["a"])
        assert last.refits.longest_seconds > third.refits.longest_seconds > 0


def test_an_erasure_is_pending_from_the_removal_until_the_copy_even_across_a_restart(qdrant):
    writer = Writer(Catalog(qdrant), retention=600)
    (document,) = fill(writer, "a", "Ann")
    with writer.transaction("a") as transaction:
        transaction.remove(document)
    writer.sweep("a")
    with closing(Census(writer.catalog)) as counting:
        assert counting.count().erasures.corpora == 1
        Writer(writer.catalog, retention=0).sweep("a")
        assert counting.count().erasures == census.Arrears(0, 0)


def test_the_last_count_is_given_while_qdrant_hangs_or_fails(qdrant, monkeypatch):
    catalog, released = Catalog(qdrant), threading.Event()
    fill(Writer(catalog, retention=0), "a")

    def hang():
        released.wait(60)
        raise QuillprintError(Reason.STORE_UNAVAILABLE, "Qdrant is down.")

    with closing(Census(catalog)) as counting:
        last = counting.count()
        monkeypatch.setattr(census, "_PATIENCE", 0.05)
        monkeypatch.setattr(catalog, "manifest_payloads", hang)
        assert counting.count() is last
        released.set()
        assert counting.count() is last
