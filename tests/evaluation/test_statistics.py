from functools import partial

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import f1_score

from quillprint.evaluation.statistics import calibration_error, macro_f1, resampled, share


@pytest.mark.parametrize(("count", "trials"), [(0, 1), (0, 12), (5, 12), (69, 70), (70, 70)])
def test_independent_trials_get_the_exact_binomial_interval(count, trials):
    found = share(np.arange(trials) < count, np.arange(trials))
    assert (found.value, found.count, found.trials) == (count / trials, count, trials)
    assert (found.low, found.high) == pytest.approx(tuple(binomtest(count, trials).proportion_ci()))


def test_more_passages_of_the_same_documents_do_not_narrow_an_interval():
    events, groups = np.arange(20) < 15, np.arange(20)
    once, tenfold = share(events, groups), share(np.repeat(events, 10), np.repeat(groups, 10))
    assert (tenfold.low, tenfold.high) == pytest.approx((once.low, once.high))
    assert (tenfold.trials, tenfold.groups) == (200, 20)


def test_intervals_cover_the_truth_when_unequal_documents_fare_very_differently():
    generator, covered = np.random.default_rng(0), 0
    for _ in range(400):
        groups = np.repeat(np.arange(25), generator.geometric(0.15, 25))
        found = share(generator.random(len(groups)) < generator.beta(0.4, 0.1, 25)[groups], groups)
        covered += found.low <= 0.8 <= found.high
    assert covered >= 0.95 * 400


def test_there_is_no_share_of_nothing():
    assert share(np.array([]), np.array([])) is None


@pytest.mark.parametrize("seed", range(5))
def test_macro_f1_is_scikit_learns(seed):
    generator = np.random.default_rng(seed)
    true, weights = generator.integers(0, 12, 40), generator.integers(0, 3, 40).astype(float)
    first = np.where(generator.random(40) < 0.6, true, generator.integers(-1, 15, 40))
    expected = f1_score(true, first, labels=np.unique(true[weights > 0]), average="macro", sample_weight=weights)
    assert macro_f1(true, first, weights) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_calibration_error_follows_from_scikit_learns_curve(seed):
    generator = np.random.default_rng(seed)
    stated = np.append(generator.random(300), 1)
    right = generator.random(301) < stated**2
    observed, promised = calibration_curve(right, stated, n_bins=10)
    expected = np.average(np.abs(observed - promised), weights=np.histogram(stated, 10, (0, 1))[0])
    assert calibration_error(stated, right, np.ones(301)) == pytest.approx(expected)


def test_resampling_draws_whole_groups():
    true, first = np.arange(30) % 3, np.where(np.arange(30) < 22, np.arange(30) % 3, -1)
    once = resampled(partial(macro_f1, true, first), true == first, np.arange(30), 0)
    true, first, groups = (np.repeat(one, 8) for one in (true, first, np.arange(30)))
    assert resampled(partial(macro_f1, true, first), true == first, groups, 0) == once
    assert once.low < once.value < once.high


def test_resampling_claims_no_certainty_from_trials_without_an_error():
    true = np.arange(6) % 2
    found = resampled(partial(macro_f1, true, true), true == true, np.arange(6), 0)
    assert (found.value, found.low, found.high) == (1, None, None)
