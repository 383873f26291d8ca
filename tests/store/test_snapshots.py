"""Snapshots that follow commits one by one, against ones read afresh and against a plain list."""

import random
from collections import Counter
from contextlib import closing, suppress

import pytest

from quillprint.corpus.settings import DEFAULT_PROFILE
from quillprint.names.rules import name_key
from quillprint.store.catalog import Catalog
from quillprint.store.edge import EdgeQdrant
from quillprint.store.generations import GenerationStore
from quillprint.store.records import Generation
from quillprint.store.writer import Writer

NAMES = "Ann", "ann", "Bob", "Cy", "Dee"


@pytest.fixture
def writer(tmp_path):
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        writer = Writer(Catalog(qdrant), retention=600)
        writer.create("c", DEFAULT_PROFILE, "en")
        yield writer


def add(transaction, chance, author=None):
    name = str(chance.random())
    labels = {"author": author or chance.choice(NAMES), "title": chance.choice("abc"), "metadata": {"k": name}}
    return transaction.add(b"", id=name, digest=name, words=chance.randrange(1, 500), **labels)


def refit(transaction, qdrant):
    manifest, before = transaction.manifest, transaction.snapshot
    GenerationStore(qdrant, manifest, manifest.next_generation).create(1)
    sizes = {"authors": len(before.authors), "documents": len(before.records), "words": before.words}
    numbers = {"number": manifest.next_generation, "next_number": manifest.next_number}
    transaction.switch(Generation(profile=DEFAULT_PROFILE, dimensions=1, **sizes, **numbers))


def change(transaction, chance):
    before = transaction.snapshot
    if before.authors and chance.random() < 0.25:
        old, name = chance.choice(before.documents), chance.choice(NAMES)
        new = before.find_author(name) or old.author_id
        for document in before.documents_by(old.author):
            transaction.relabel(document, author_id=new, author=name if new == old.author_id else before.authors[new])
        return
    for _ in range(chance.randrange(1, 5)):
        if transaction.by_id and chance.random() < 0.45:
            transaction.remove(transaction.by_id[chance.choice(sorted(transaction.by_id))])
        else:
            add(transaction, chance)


def check(snapshot, documents):
    documents = sorted(documents, key=lambda document: (document.author, document.title, document.id))
    authors = {document.author_id: document.author for document in documents}
    first_new = snapshot.generation.next_number if snapshot.generation else 0
    fitted = Counter(document.author_id for document in documents if document.number < first_new)
    assert snapshot.documents == documents
    assert {number: record.document for number, record in snapshot.records.items()} == {d.number: d for d in documents}
    assert dict(snapshot.by_id) == {document.id: document for document in documents}
    assert dict(snapshot.authors) == authors
    assert dict(snapshot.contents.author_ids) == {name_key(name): (author_id,) for author_id, name in authors.items()}
    assert snapshot.words == sum(document.words for document in documents)
    assert snapshot.unpublished_authors == {author_id for author_id in authors if author_id >= first_new}
    assert snapshot.fitted_documents.total() == fitted.total()
    for author_id, name in authors.items():
        assert snapshot.documents_by(name) == [document for document in documents if document.author_id == author_id]
        assert snapshot.fitted_documents[author_id] == fitted[author_id]


@pytest.mark.parametrize("seed", range(3))
def test_incremental_snapshots_equal_those_read_afresh(writer, seed):
    chance, qdrant, past = random.Random(seed), writer.catalog.qdrant, []
    lagging = Catalog(qdrant)
    for step in range(45):
        if step % 9 == 4:
            with suppress(InterruptedError), writer.transaction("c") as abandoned:
                change(abandoned, chance)
                abandoned.send()
                raise InterruptedError
        with writer.transaction("c") as transaction:
            refit(transaction, qdrant) if step % 15 == 3 else change(transaction, chance)
        past.append((writer.catalog.snapshot("c"), list(transaction.by_id.values())))
        for catalog in (writer.catalog, Catalog(qdrant), *[lagging] * (step % 4 == 0)):
            check(catalog.snapshot("c"), past[-1][1])
            old, documents = chance.choice(past)
            if old.generation:
                version, left = (old.generation.number, old.revision), past[-1][0].records
                check(catalog.snapshot("c", version), documents)
                check(catalog.snapshot("c", version, keep_removed=False), [d for d in documents if d.number in left])
    for snapshot, documents in past:
        check(snapshot, documents)


def test_a_commit_shares_what_it_left_alone(writer):
    chance = random.Random(0)
    with writer.transaction("c") as transaction:
        for _ in range(1500):  # more than one batch
            add(transaction, chance)
    before = writer.catalog.snapshot("c")
    with writer.transaction("c") as transaction:
        new = add(transaction, chance, "Eve")
    after = writer.catalog.snapshot("c")
    assert (len(before.records), len(after.records)) == (1500, 1501)
    assert after.lineage.differences(before.lineage) == before.lineage.differences(after.lineage) == {new.number}
    assert all(after.contents.by_author[author_id] is own for author_id, own in before.contents.by_author.items())
    assert after.lineage.differences(Catalog(writer.catalog.qdrant).snapshot("c").lineage) is None
