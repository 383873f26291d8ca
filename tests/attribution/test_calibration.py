import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quillprint.attribution.rates import assured_share, measured, upper_quantile
from quillprint.attribution.trials import plan_folds, plan_trials


@given(st.lists(st.integers(1, 8), min_size=2, max_size=30))
def test_folds_try_every_document_and_every_author(works):
    authors = np.repeat(np.arange(len(works)), works)
    as_insider, as_outsider = np.zeros((2, len(authors)), int)
    for left_out in plan_folds(authors):
        assert len(set(authors[~left_out])) >= 2
        as_insider += left_out & np.isin(authors, authors[~left_out])
        as_outsider += ~np.isin(authors, authors[~left_out])
    assert as_insider.tolist() == (np.array(works)[authors] > 1).tolist()
    assert (as_outsider == (len(works) > 2)).all()


def test_more_passages_by_the_same_authors_do_not_narrow_an_interval():
    events, authors = np.arange(40) < 4, np.arange(40)
    once, often = measured(events, authors), measured(np.repeat(events, 50), np.repeat(authors, 50))
    assert (once.rate, once.low, once.high) == pytest.approx((0.1, 0.0396, 0.2305), abs=1e-3)
    assert (often.count, often.trials, often.low, often.high) == pytest.approx((200, 2000, once.low, once.high))


def test_an_assured_threshold_holds_for_new_authors():
    random, authors = np.random.default_rng(0), np.repeat(np.arange(80), 6)
    share = assured_share(0.05, 80)
    thresholds = [
        upper_quantile(0.8 * random.normal(size=80)[authors] + 0.6 * random.normal(size=480), authors, share)
        for _ in range(100)
    ]
    assert np.mean(np.array(thresholds) >= 1.645) >= 0.85
    assert np.median(thresholds) < 2.2
    assert assured_share(0.05, 25) == 0


@pytest.mark.parametrize(
    ("count", "works", "chunks", "fits"),
    [(40, 3, 1, 6), (100, 3, 20, 6), (200, 3, 1, 3), (400, 3, 40, 2), (2000, 3, 1, 1), (4000, 1, 1, 1)],
)
def test_a_corpus_has_as_many_fits_as_leave_out_a_hundred_authors(count, works, chunks, fits):
    authors = np.repeat(np.arange(count), works)
    folds, tried = plan_trials(authors, np.full(len(authors), chunks))
    outsiders = np.any([fold & ~np.isin(authors, authors[~fold]) for fold in folds], axis=0) & tried
    assert len(folds) == fits
    assert tried.sum() <= 900
    assert len(set(authors[outsiders])) >= min(count, 100)
