"""Rates, scores and their 95% intervals. Trials come in groups, such as the passages of one work, that are not
independent, so every interval counts groups and not trials."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from quillprint.arrays import Bools, Floats, Ints

BINS = 10
_TAIL = 0.025
_RESAMPLES = 1000


@dataclass(frozen=True)
class Share:
    value: float
    low: float
    high: float
    count: int
    trials: int
    groups: int


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None


def share(events: Bools, groups: Ints) -> Share | None:
    """Clopper and Pearson's interval, as if each group's trials all had one outcome. The sample size is Kish's: the
    number of groups if they are equal, and less if a few hold most of the trials. None without trials."""
    if not len(events):
        return None
    sizes = np.unique(groups, return_counts=True)[1]
    value, size = float(events.mean()), float(sizes.sum() ** 2 / (sizes**2).sum())
    hits, misses = value * size, (1 - value) * size
    low = float(betaincinv(hits, misses + 1, _TAIL)) if events.any() else 0.0
    high = 1.0 if events.all() else float(betaincinv(hits + 1, misses, 1 - _TAIL))
    return Share(value, low, high, int(events.sum()), len(events), len(sizes))


def f1_scores(true: Ints, first: Ints, weights: Floats) -> Floats:
    """For each author up to the highest in `true`; NaN for one without trials. A `first` of -1 is nobody."""
    count = int(true.max()) + 1
    hits, written = np.bincount(true, weights * (true == first), count), np.bincount(true, weights, count)
    claimed = np.bincount(first + 1, weights, count + 1)[1 : count + 1]
    return np.asarray(np.divide(2 * hits, written + claimed, out=np.full(count, np.nan), where=written > 0))


def macro_f1(true: Ints, first: Ints, weights: Floats) -> float:
    return float(np.nanmean(f1_scores(true, first, weights)))


def bins_of(probabilities: Floats) -> Ints:
    """Returns the bin of each probability, among bins of equal width. Each holds its upper edge."""
    return np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], probabilities)


def calibration_error(probabilities: Floats, right: Bools, weights: Floats) -> float:
    """The mean gap between the probability stated and the share that was right, over the bins."""
    return float(np.abs(np.bincount(bins_of(probabilities), weights * (probabilities - right))).sum() / weights.sum())


def resampled(statistic: Callable[[Floats], float], right: Bools, groups: Ints, seed: int) -> Estimate:
    """A statistic of the trials' weights, with a percentile interval from drawing whole groups again.

    Drawing again cannot produce an outcome that was never seen, and would claim certainty. So there is no interval if
    the trials were all right or all wrong.
    """
    value, groups = statistic(np.ones(len(groups))), np.unique(groups, return_inverse=True)[1]
    count = int(groups.max()) + 1
    if right.all() or not right.any() or count < 2:
        return Estimate(value)
    draws = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), _RESAMPLES).astype(float)
    low, high = np.nanquantile([statistic(draw[groups]) for draw in draws], [_TAIL, 1 - _TAIL]).tolist()
    return Estimate(value, min(low, value), max(high, value))
