"""The likelihood ratio behind every verdict.

A stranger's *standard score* is normal, with mean 0 and deviation 1. The author's own text gets that same noise plus a
positive *level*, which says how strongly that text shows their style. The ratio is that of the two densities. It rises
with the score, and it is 1 whatever the score if the level is 0.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, Rows

LEVELS = np.geomspace(0.02, 30, 56)
"""A law of levels is held as the log of a probability for each of these."""
_TASK_DEVIATION = 0.25
"""That of the log of the median level, from one task or corpus to another."""
_VARIATIONS, _VARIATION_PRIOR = np.array([0.2, 0.6]), np.array([0.75, 0.25])
"""Within one task, the log of the level varies from text to text by one of these deviations."""
_SHIFTS = np.linspace(-3, 3, 13)
_GENUINE_SHARES, _GENUINE_PRIOR = np.array([1, 0.9, 0.5, 0]), np.array([0.5, 0.35, 0.12, 0.03])


@dataclass(frozen=True)
class Laws(Rows):
    """Each row holds one text's standard score for one author, and the law of that author's own texts."""

    scores: Floats
    slopes: Floats
    """How far the standard score moves for each point of the plain score."""
    log_levels: Floats
    """The log of the median level that the regression expects."""
    levels: Floats
    """(rows, LEVELS)"""
    sharpness: Floats
    """How much a rival's log ratio falls for each point by which their plain score is lower than this author's."""
    other_kind: Bools
    """Whether the text's distance from the known kind costs two fifths of the level. It only explains a verdict."""

    def log_ratios(self, scores: Floats | None = None) -> Floats:
        """The natural log of each row's likelihood ratio or, given (rows, columns) standard scores, of those."""
        if scores is None:
            return _log_ratios(self.scores, self.levels)
        return _log_ratios(scores, self.levels[:, None])

    def levels_in_class(self, authors: Ints, counted: Bools) -> Floats:
        """For submissions on one task, by these claimed authors: each one's law, given the other authors' scores that
        are `counted`.

        The task may bring out style more or less than expected, and more or less evenly. Any share of the class may
        have cheated. All three are weighed together, so if most scores are a stranger's, the laws stay as they were.
        """
        shifted = self.log_levels + _TASK_DEVIATION * _SHIFTS[:, None, None]
        options = _log_normal(shifted, _VARIATIONS[:, None])  # (shifts, variations, texts, LEVELS)
        shares = _GENUINE_SHARES[:, None, None, None]
        logs = np.log(shares * np.exp(np.clip(_log_ratios(self.scores, options), -600, 600)) + (1 - shares))
        others = counted[:, None] * (authors[:, None] != authors) / np.bincount(authors)[authors, None]
        prior = np.log(_GENUINE_PRIOR)[:, None, None] - _SHIFTS[:, None] ** 2 / 2 + np.log(_VARIATION_PRIOR)
        posterior = _log_sum(logs @ others + prior[..., None], 0)
        return _normalised(_log_sum(posterior[..., None] + options, (0, 1)))


def prior_levels(log_levels: Floats) -> Floats:
    """(rows, LEVELS) the laws with these logs of their medians, where nothing is known about the task."""
    options = _log_normal(log_levels, np.hypot(_VARIATIONS, _TASK_DEVIATION)[:, None])
    return _log_sum(np.log(_VARIATION_PRIOR)[:, None, None] + options, 0)


def misleading_at(rate: float) -> float:
    """The natural log of the ratio that points the wrong way at no more than this rate: 15 to 1 for 1%.

    Between two normal laws of equal deviation, this bound holds however far apart they are.
    """
    return NormalDist().inv_cdf(rate) ** 2 / 2


def _log_ratios(scores: Floats, levels: Floats) -> Floats:
    return _log_sum(levels + LEVELS * scores[..., None] - LEVELS**2 / 2, -1)


def _log_normal(log_medians: Floats, deviations: Floats) -> Floats:
    return _normalised(-0.5 * np.square((np.log(LEVELS) - log_medians[..., None]) / deviations[..., None]))


def _normalised(logs: Floats) -> Floats:
    return logs - _log_sum(logs, -1)[..., None]


def _log_sum(logs: Floats, axis: int | tuple[int, ...]) -> Floats:
    """SciPy has this, but importing it would take longer than answering a question."""
    top = logs.max(axis=axis, keepdims=True)
    return np.asarray(np.log(np.exp(logs - top).sum(axis=axis)) + top.squeeze(axis))
