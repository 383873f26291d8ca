"""Rates measured on trials. Passages by one author succeed or fail together, so they are not counted as independent."""

import numpy as np

from quillprint.answers import Rate
from quillprint.arrays import Bools, Floats, Ints

FEWEST_TO_ASSURE = 20
"""Authors. The differences among fewer say too little about the next one."""
_Z_95 = 1.96
_Z_BOUND = 1.28  # one-sided, 90%


def _wilson(rate: float, size: float, z: float) -> tuple[float, float]:
    centre, half = rate + z * z / (2 * size), z * np.sqrt(rate * (1 - rate) / size + z * z / (4 * size**2))
    return max(float((centre - half) / (1 + z * z / size)), 0), min(float((centre + half) / (1 + z * z / size)), 1)


def measured(events: Bools, authors: Ints, z: float = _Z_95) -> Rate | None:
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
    return Rate(int(events.sum()), len(events), len(rates), rate, *_wilson(rate, size, z))


def upper_quantile(values: Floats, authors: Ints, rate: float) -> float:
    """The least of the values that at most this share exceed."""
    order = np.argsort(-values)
    weights = 1 / np.bincount(authors)[authors][order]
    return float(values[order[min(int(np.searchsorted(np.cumsum(weights), rate * weights.sum())), len(order) - 1)]])


def assured_threshold(values: Floats, authors: Ints, rate: float) -> float | None:
    """A threshold that, with 90% confidence, at most this share of new authors' values exceed. None if too few
    authors were tried for any threshold to show that."""
    if len(np.unique(authors)) < FEWEST_TO_ASSURE:
        return None
    for share in np.linspace(rate, 0, 21):
        threshold = upper_quantile(values, authors, share)
        if (bound := measured(values > threshold, authors, _Z_BOUND)) and bound.high <= rate:
            return threshold
    return None
