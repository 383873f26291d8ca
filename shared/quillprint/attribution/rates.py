"""Rates measured on trials. Passages by one author succeed or fail together, so they are not counted as independent."""

import numpy as np

from quillprint.answers.values import Rate
from quillprint.arrays import Bools, Floats, Ints

_Z_95 = 1.96
_Z_BOUND = 1.28  # one-sided, 90%


def _wilson(rate: float, size: float, z: float) -> tuple[float, float]:
    centre, half = rate + z * z / (2 * size), z * np.sqrt(rate * (1 - rate) / size + z * z / (4 * size**2))
    return max(float((centre - half) / (1 + z * z / size)), 0), min(float((centre + half) / (1 + z * z / size)), 1)


def measured(events: Bools, authors: Ints) -> Rate | None:
    """Wilson's interval, for the sample size that resampling authors implies: from the authors up to the trials."""
    if not len(events):
        return None
    trials = np.bincount(authors)
    rates = np.bincount(authors, events)[trials > 0] / trials[trials > 0]
    rate, spread = float(rates.mean()), float(rates.var())
    # A handful of authors with events cannot show how these cluster, so it takes many to earn the whole gain.
    gain = min(rate * (1 - rate) / spread, len(rates)) if spread else 1
    events_seen = int((rates > 0).sum())
    size = min((len(rates) - 1) * (1 + (gain - 1) * events_seen / (events_seen + 5)) + 1, len(events))
    return Rate(int(events.sum()), len(events), len(rates), rate, *_wilson(rate, size, _Z_95))


def upper_quantile(values: Floats, authors: Ints, rate: float) -> float:
    """The least of the values that at most this share exceed."""
    order = np.argsort(-values)
    weights = 1 / np.bincount(authors)[authors][order]
    return float(values[order[min(int(np.searchsorted(np.cumsum(weights), rate * weights.sum())), len(order) - 1)]])


def assured_share(rate: float, authors: int) -> float:
    """If at most this share of so many authors do something, then with 90% confidence new ones do it at no more than
    the rate. It is 0 where they are too few to show that."""
    return max(rate - _Z_BOUND * float(np.sqrt(rate * (1 - rate) / authors)), 0)
