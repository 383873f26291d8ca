from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quillprint.evaluation.splits import Pool, Split, among_fewer, author_folds, document_folds


def stored(authors, works=None):
    return Pool(np.array(authors), np.array(works or range(len(authors))), np.zeros(len(authors), bool))


pools = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 25)), min_size=2, max_size=30).map(
    lambda texts: stored(*zip(*texts, strict=True))
)


@given(pools, st.integers(2, 8), st.integers(0, 9))
def test_no_work_is_on_both_sides_and_no_outsider_is_known(pool, folds, seed):
    by_document = document_folds(pool, folds, seed)
    fewer = among_fewer(pool, by_document, 2, seed, outsiders=True)
    for split in by_document + author_folds(pool, folds, seed) + fewer:
        known = list(split.known)
        assert not set(pool.works[known]) & set(pool.works[list(split.insiders + split.outsiders)])
        assert not set(pool.authors[known]) & set(pool.authors[list(split.outsiders)])
    questioned = sorted(text for split in by_document for text in split.insiders)
    assert questioned == np.flatnonzero(pool.questionable()).tolist()


@given(st.lists(st.integers(0, 6), min_size=2, max_size=30), st.integers(2, 8))
def test_every_fold_knows_every_author_and_every_author_is_an_outsider_once(authors, folds):
    pool = stored(authors)
    for split in document_folds(pool, folds, 0):
        assert set(pool.authors[list(split.known)]) == set(authors)
    left_out = author_folds(pool, folds, 0)
    assert all(len(set(pool.authors[list(split.known)])) >= 2 for split in left_out)
    expected = list(range(len(authors))) if len(set(authors)) > 2 else []
    assert sorted(text for split in left_out for text in split.outsiders) == expected


def test_folds_are_even_and_follow_the_seed():
    pool = stored([0] * 10 + [1] * 5 + [2] * 2)
    folds = document_folds(pool, 5, 1)
    assert sorted(len(split.insiders) for split in folds) == [3, 3, 3, 4, 4]
    assert all(Counter(pool.authors[list(split.insiders)])[0] == 2 for split in folds)
    assert folds == document_folds(pool, 5, 1) != document_folds(pool, 5, 2)


def test_an_author_whose_texts_are_one_work_is_always_known():
    pool = stored([0, 0, 1, 1, 2], [0, 1, 2, 2, 3])
    assert pool.lone().tolist() == [False, False, True, True, True]
    assert {split.known for split in document_folds(pool, 5, 0)} == {(0, 2, 3, 4), (1, 2, 3, 4)}


def test_given_files_are_never_known():
    pool = Pool(np.array([0, 1, 0, 1, 2]), np.array([0, 1, 2, 1, 3]), np.arange(5) >= 2)
    assert document_folds(pool, 5, 0) == [Split((0, 1), (2,), (4,))]
    assert author_folds(pool, 5, 0) == []


def test_fewer_authors_are_drawn_until_each_was_tried():
    pool = stored(list(range(10)) * 2)
    splits = among_fewer(pool, document_folds(pool, 2, 0), 4, 0, outsiders=True)
    sets = {frozenset(pool.authors[list(split.known)]) for split in splits}
    assert ([len(one) for one in sets], frozenset.union(*sets)) == ([4, 4, 4], set(range(10)))
    assert [(len(split.insiders), len(split.outsiders)) for split in splits] == [(4, 4)] * 6
