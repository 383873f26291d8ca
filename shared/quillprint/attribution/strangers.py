"""Is the best author good enough to be named, or might the writer be nobody in the corpus?"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from quillprint.answers.values import OUTSIDER_RATE, ErrorRates
from quillprint.arrays import Bools
from quillprint.attribution.calibration import Calibration, Length, Outcomes
from quillprint.attribution.likelihood import misleading_at
from quillprint.attribution.odds import Odds
from quillprint.attribution.rates import assured_share, measured, upper_quantile

_TRUSTED_STRANGERS = 10
"""With fewer authors left out in turn, a corpus's trials raise its threshold only part of the way."""
_LEAST_CHANCE = 0.01
"""The weights behind a chance were derived on too few writers to state a smaller one."""
_MISSED = 0.02
"""The share of known authors' texts that may be put down to an unknown author."""


@dataclass(frozen=True)
class StrangerTest:
    lead: float
    """The log odds of the first candidate against a stranger."""
    threshold: float
    """Strangers' texts seldom lead by more."""
    clear: bool
    """Whether the first candidate stands clear of all other authors, candidates or not."""
    ruled_out: bool
    """Whether even the best author's ratio is against them, and known authors' texts seldom come out so badly."""
    other_kind: bool
    """This has the same meaning as `Laws.other_kind`."""
    stranger_probability: float
    """The chance that none of the candidates wrote the text."""
    rates: ErrorRates


def stranger_test(
    calibration: Calibration, odds: Odds, candidates: Bools, *, words: int, authors: int, rate: float
) -> StrangerTest:
    """`odds` has one row, of which `candidates` marks those who may be named. The corpus has so many `authors`."""
    threshold, rates = _threshold(calibration, words, authors, rate)
    # Where the corpus's own strangers come closer than the odds allow for, a stranger is that much likelier.
    closer = _threshold(calibration, words, authors, OUTSIDER_RATE)[0] - misleading_at(OUTSIDER_RATE)
    # Rivals' odds only place them behind the best. So that a flat field is no evidence, none counts for more than even.
    weighed = np.minimum(odds.log_odds[0], odds.log_odds[0, 0] - odds.best_log_ratios[0])
    weighed[0], lead = odds.log_odds[0, 0], float(odds.log_odds[0, candidates].max())
    known = np.logaddexp.reduce(weighed[candidates]) - np.logaddexp.reduce(np.append(weighed[~candidates], closer))
    return StrangerTest(
        lead=lead,
        threshold=threshold,
        clear=bool(candidates[0] and odds.leads[0] > -math.inf),
        ruled_out=float(odds.best_log_ratios[0]) < 0
        and float(np.logaddexp.reduce(odds.log_odds[0])) < -misleading_at(_MISSED),
        other_kind=bool(odds.other_kind[0]),
        stranger_probability=min(max(math.exp(-np.logaddexp(0, known)), _LEAST_CHANCE), 1 - _LEAST_CHANCE),
        rates=rates,
    )


def _threshold(calibration: Calibration, words: int, authors: int, rate: float) -> tuple[float, ErrorRates]:
    """The general threshold, raised wherever the corpus's own trials call for that, and what it gives on those."""
    if not (lengths := calibration.nearest(words)):
        return misleading_at(rate), ErrorRates(words=0, outsider_rate=rate, assured=False)
    return _tried_threshold(tuple(lengths[:2]), authors, rate)


@lru_cache(64)
def _tried_threshold(lengths: tuple[Length, ...], authors: int, rate: float) -> tuple[float, ErrorRates]:
    """Returns the threshold and its error rates, from the trials of the two nearest lengths. Most questions to a corpus
    share those, and the rate."""
    threshold = misleading_at(rate)
    length = lengths[0]
    inside, outside = length.outcomes[length.outcomes.insider], length.outcomes[~length.outcomes.insider]
    tried = Outcomes.joined([near.outcomes[~near.outcomes.insider] for near in lengths])  # one may have few
    strangers, fewer, assured = len(np.unique(tried.authors)), min(length.rivals / authors, 1), False

    def own(share: float) -> float:
        """A stranger finds a close author more often among all of them than among those of a trial."""
        return upper_quantile(tried.leads, tried.authors, share * fewer) + math.log(fewer)

    if strangers:
        shown, trust = assured_share(rate, strangers), min(strangers / _TRUSTED_STRANGERS, 1)
        threshold = (1 - trust) * threshold + trust * max(own(max(shown, rate / 2)), threshold)
        assured = shown > 0 and own(shown) <= threshold
    named = inside.leads > threshold
    return threshold, ErrorRates(
        words=round(length.words),
        outsider_rate=rate,
        assured=assured,
        outsiders_named=measured(outside.leads > threshold, outside.authors),
        insiders_named=measured(named & inside.right, inside.authors),
        insiders_misnamed=measured(named & ~inside.right, inside.authors),
        closed_set_right=measured(inside.right, inside.authors),
    )
