"""Is a text by the author that it claims? The verdict is a function of the stated ratio and the flag rate alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from quillprint.answers.reasons import ReasonCode, VerdictReason, because
from quillprint.answers.values import Consistency, FlagRates, Standing
from quillprint.arrays import Bools, Floats, Ints
from quillprint.attribution.author_match import Matches
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.likelihood import Laws, misleading_at
from quillprint.attribution.rates import measured

CONFIRMED_STRANGERS = 0.03
"""The most of other people's texts that may be called consistent."""
_MOST_RAISED_RATE = 0.02
_SCORES = np.linspace(-6, 18, 241)


def verdict_of(log10_ratio: float, flag_rate: float) -> Consistency:
    if log10_ratio < -_log10_at(flag_rate):
        return Consistency.INCONSISTENT
    return Consistency.CONSISTENT if log10_ratio > _log10_at(CONFIRMED_STRANGERS) else Consistency.INCONCLUSIVE


def _log10_at(rate: float) -> float:
    return misleading_at(rate) / math.log(10)


@dataclass(frozen=True)
class Check:
    laws: Laws
    """One row."""
    log10_ratio: float
    threshold: float
    """The standard score below which a text is flagged."""
    rates: FlagRates

    @property
    def verdict(self) -> Consistency:
        return verdict_of(self.log10_ratio, self.rates.flag_rate)

    def reason(self, author: str, population: str) -> VerdictReason:
        code = {
            Consistency.CONSISTENT: ReasonCode.LIKE_CLAIMED_AUTHOR,
            Consistency.INCONSISTENT: ReasonCode.UNLIKE_CLAIMED_AUTHOR,
            Consistency.INCONCLUSIVE: ReasonCode.OTHER_KIND if self.laws.other_kind[0] else ReasonCode.NEITHER_WAY,
        }[self.verdict]
        numbers = {"ratio": 10**self.log10_ratio, "standard_score": self.laws.scores[0], "threshold": self.threshold}
        return because(code, author=author, population=population, flag_rate=self.rates.flag_rate, **numbers)

    def standing(self) -> Standing:
        score, genuine = float(self.laws.scores[0]), self._densities(_SCORES)[0]
        highest = max(float(_SCORES[genuine > 0.03 * genuine.max()][-1]), score + 1)
        scores = np.linspace(min(-3.5, score - 1), highest, 81)
        curves = scores, *self._densities(scores)
        return Standing(score, self.threshold, *(tuple(curve.round(4).tolist()) for curve in curves))

    def _densities(self, scores: Floats) -> tuple[Floats, Floats]:
        """Those of the author's own texts, and those of other people's."""
        others = -np.square(scores) / 2 - math.log(2 * math.pi) / 2
        return np.exp(others + self.laws.log_ratios(scores[None])[0]), np.exp(others)


def checks(
    calibration: Calibration,
    matches: Matches,
    rates: Sequence[float],
    class_authors: Ints | None = None,
    counted: Bools | None = None,
) -> list[Check]:
    """One for each flag rate, from the match in the same place.

    `class_authors` says that the texts were handed in for one task, and numbers their claimed authors. What the task
    does to a score is then learned from the `counted` matches, which by default are all.
    """
    laws = calibration.laws(matches)
    if class_authors is not None and (together := matches.classmates > 0).any():
        counted = together if counted is None else counted
        laws.levels[together] = laws[together].levels_in_class(class_authors[together], counted[together])
    return [_check(calibration, laws.row(row), float(matches.words[row]), rate) for row, rate in enumerate(rates)]


def _check(calibration: Calibration, laws: Laws, words: float, rate: float) -> Check:
    rate = max(rate, min(1 / (calibration.sample_size + 1), _MOST_RAISED_RATE))
    least, length = -_log10_at(rate), next(iter(calibration.nearest(words)), None)
    confirming, ratios = _log10_at(CONFIRMED_STRANGERS), calibration.stated(laws.log_ratios(_SCORES[None])[0])
    threshold, confirmed_above = np.interp([least, confirming], ratios, _SCORES).tolist()
    tried = length.outcomes[length.outcomes.insider] if length else None
    strangers = length.outcomes[~length.outcomes.insider] if length else None
    rates = FlagRates(
        words=round(length.words) if length else 0,
        flag_rate=rate,
        false_flags=measured(tried.log10_ratios < least, tried.authors) if tried else None,
        miss_rate=1 - NormalDist().cdf(threshold),
        confirmation_rate=1 - NormalDist().cdf(confirmed_above),
        false_confirmations=measured(strangers.log10_ratios > confirming, strangers.authors) if strangers else None,
        largest_ratio=calibration.largest_ratio,
    )
    return Check(laws, float(calibration.stated(laws.log_ratios())[0]), threshold, rates)
