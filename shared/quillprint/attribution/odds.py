"""Weighing every author's likelihood ratio against a stranger.

Before the text is read, a stranger is taken to be as likely as all the known authors together, and each of those as
likely as the next.
"""

import math
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Floats, Rows
from quillprint.attribution.likelihood import Laws
from quillprint.attribution.pknn import softmax

LEAST_PROBABILITY = 0.8
"""An author is named only if they have this probability among the known authors."""


@dataclass(frozen=True)
class Odds(Rows):
    log_odds: Floats
    """(texts, authors) the natural log of each author's odds against a stranger. The best author comes first."""
    best_log_ratios: Floats
    """The natural log of the best author's likelihood ratio."""
    other_kind: Bools
    """This has the same meaning as `Laws.other_kind`."""

    @property
    def probabilities(self) -> Floats:
        """(texts, authors) given that one of them wrote the text."""
        return softmax(self.log_odds)

    @property
    def leads(self) -> Floats:
        """A text's *lead* is its best author's log odds, or minus infinity if they do not stand clear of the rest."""
        return np.where(self.probabilities[:, 0] >= LEAST_PROBABILITY, self.log_odds[:, 0], -math.inf)


def odds_of(laws: Laws, gaps: Floats, priors: Floats) -> Odds:
    """`laws` are those of each text's best author, and `gaps` says how far each author's score lies below that one's.
    `priors` has the log odds of any one author before the text is read.
    """
    ratios = laws.log_ratios()
    return Odds((ratios + priors)[:, None] - laws.sharpness[:, None] * gaps, ratios, laws.other_kind)
