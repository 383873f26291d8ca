"""An index that has followed the writes, against one made afresh."""

import random
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from quillprint.corpus.settings import DEFAULT_PROFILE, Strategy
from quillprint.corpus.values import Filter
from quillprint.search.author_table import AuthorTable
from quillprint.search.index import GenerationIndex
from quillprint.store.edge import EdgeQdrant
from quillprint.store.generations import GenerationStore
from tests.store.test_commits import Process


def test_the_best_authors_are_those_of_a_full_sort():
    chance = np.random.default_rng(0)
    table, plain = AuthorTable.of(np.empty(0, np.int64), np.empty((0, 4), np.float32)), {}
    for _ in range(60):
        dropped = chance.choice(np.arange(1, 900), 40, replace=False)
        means = chance.integers(-2, 3, (30, 4)).astype(np.float32)  # many tie
        table = table.changed(dropped, dropped[:30], means)
        plain = {key: mean for key, mean in plain.items() if key not in dropped}
        plain |= dict(zip(dropped[:30].tolist(), means, strict=True))
        query = chance.integers(-2, 3, 4).astype(np.float32)
        expected = sorted(plain, key=lambda key: (-plain[key] @ query, key))
        assert next(table.best(query[None], 50))[0].tolist() == expected[:50]
        assert next(table.without(np.array(expected[:3])).best(query[None], 5))[0].tolist() == expected[3:8]
        assert next(table.only(np.array(expected[5::7])).best(query[None], 1000))[0].tolist() == expected[5::7]


def answers(index, snapshot, query, which):
    (scores,) = index.score_authors(snapshot, [query], which, 100)
    found = dict(zip(scores.authors, scores.scores, strict=True))
    for strategy in (Strategy.SCAN, Strategy.RANGE):
        (nearest,) = index.search(snapshot, [query], replace(DEFAULT_PROFILE, strategy=strategy, k=50), which).results
        found |= {(strategy, near.document.author, near.document.id): near.distance for near in nearest.neighbours}
    return found


def test_an_index_that_follows_writes_answers_as_a_new_one(tmp_path):
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        process, chance = Process(qdrant, "c", retention=600).seed(), random.Random(0)
        past = [process.catalog.snapshot("c")]
        store = GenerationStore(qdrant, past[0].manifest, 1)
        model = partial(process.editor.models.of, store)
        following = GenerationIndex(store, model)
        query = np.random.default_rng(0).normal(size=(2, model().space.dimensions)).astype(np.float32)
        for step in range(24):
            some = chance.choice(past[-1].documents)
            if step % 4 < 2:
                process.add(chance.choice(["Grant", "Wilson", "Obama", "Truman"]), str(step), step // 4)
            elif step % 4 == 2:
                process.editor.rename("c", some.author, chance.choice(["Reagan", f"Other {step}"]), merge=True)
            else:
                process.editor.remove("c", ids=[some.id], author="", title="")
            past.append(process.catalog.snapshot("c"))
            for snapshot in past[-1], process.catalog.snapshot("c", (1, chance.choice(past).revision)):
                one, other = chance.sample(snapshot.documents, 2)
                for which in (
                    Filter(),
                    Filter(excluded_document_ids=(one.id,), excluded_authors=(other.author,)),
                    Filter(document_ids=(one.id, other.id), authors=(one.author,)),
                ):
                    found = answers(following, snapshot, query, which)
                    expected = answers(GenerationIndex(store, model), snapshot, query, which)
                    assert found == pytest.approx(expected, abs=1e-5)
                everybody = answers(following, snapshot, query, Filter())
                assert {key for key in everybody if isinstance(key, str)} == set(snapshot.authors.values())
