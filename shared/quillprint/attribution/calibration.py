"""What a corpus's own cross-validation says about texts of each length.

A *trial* is a passage of a known text, scored by a fit that left that text out. Trials supply some inputs of the
likelihood ratio, and are then judged by that ratio as a question would be, which gives the corpus's error rates.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, Rows
from quillprint.attribution.author_match import Matches
from quillprint.attribution.general import General, Usual, fewness, length_terms
from quillprint.attribution.likelihood import Laws
from quillprint.attribution.odds import Odds, odds_of
from quillprint.attribution.reference import ReferencePool
from quillprint.attribution.trials import Trials

_LENGTHS = np.array([100, 300, 700, 1500, 4500, 13_500, 60_000])
_DOCUMENTS_FOR_HALF_TRUST = 6
_UNTRIED = np.array([1.0, 0, 0, 0])


@dataclass(frozen=True)
class Outcomes(Rows):
    """How each of several trials came out."""

    authors: Ints
    insider: Bools
    right: Bools
    leads: Floats
    """See `Odds.leads`."""
    log10_ratios: Floats
    """For an insider's true author, and for one of an outsider's peers."""


_NO_OUTCOMES = Outcomes(np.zeros(0, np.int64), np.zeros(0, np.bool_), np.zeros(0, np.bool_), np.zeros(0), np.zeros(0))


@dataclass(frozen=True, eq=False)
class Length:
    """The trials of about one length."""

    words: float
    rivals: float
    """How many authors their fits had."""
    inputs: Floats
    """The strangers' variance, the level, the subject, and the feature distance less the general one. See `Usual`."""
    outcomes: Outcomes = _NO_OUTCOMES


@dataclass(frozen=True)
class Calibration:
    general: General
    pool: ReferencePool
    chunk_words: int
    """Longer chunks score higher than any that were tried, so a question is cut no coarser than this."""
    sequence_weight: float
    """The share of the view of sequences in a score."""
    documents: int = 0
    """How many were tried beside another by their author."""
    lengths: tuple[Length, ...] = ()
    """The lengths are in ascending order."""

    @property
    def authors(self) -> int:
        return len(self.pool.spacings)

    @property
    def sample_size(self) -> int:
        return max(self.documents, self.authors)

    @property
    def largest_ratio(self) -> float:
        """No sample shows a rate below one in its size, so no ratio is stated beyond this log10, either way."""
        return math.log10(self.sample_size + 1)

    def with_inputs(self, trials: Trials) -> "Calibration":
        """With the inputs that these trials supply, but not yet their outcomes."""
        documents = len(np.unique(trials.documents[trials.insider]))
        return replace(self, documents=documents, lengths=tuple(map(self._length, _by_length(trials))))

    def with_trials(self, trials: Trials) -> "Calibration":
        draft = self.with_inputs(trials)
        pairs = zip(draft.lengths, _by_length(trials), strict=True)
        return replace(draft, lengths=tuple(replace(length, outcomes=draft._outcomes(own)) for length, own in pairs))

    def usual(self, words: Floats) -> Usual:
        """Interpolated between the lengths that were tried."""
        tried = np.log([length.words for length in self.lengths] or [1])
        inputs = np.array([length.inputs for length in self.lengths] or [_UNTRIED])
        variance, level, subject, distance = (
            np.interp(np.log(np.maximum(words, 1)), tried, column) for column in inputs.T
        )
        trust = np.full(len(words), self.documents / (self.documents + _DOCUMENTS_FOR_HALF_TRUST))
        general = length_terms(words) @ self.general.feature_distance
        level, subject = trust * np.log1p(np.maximum([level, subject], 0))
        return Usual(
            trust, np.log(variance) / 2, level, subject, general + distance * self.documents / (self.documents + 1)
        )

    def laws(self, matches: Matches) -> Laws:
        """The one way from matches to likelihood ratios."""
        return self.general.laws(matches, self.usual(matches.words))

    def stated(self, log_ratios: Floats) -> Floats:
        """Converts natural log ratios to log10, and keeps them within `largest_ratio`. The limit is approached
        smoothly, so that rankings survive it."""
        raw = log_ratios / math.log(10)
        return np.asarray(raw / (1 + (raw / self.largest_ratio) ** 4) ** 0.25)

    def odds(self, best: Matches, gaps: Floats) -> Odds:
        """For texts with these matches with their best authors, and (texts, authors) scores that far below those."""
        return odds_of(self.laws(best), gaps, self.general.short_tail * fewness(best.authors) - np.log(best.authors))

    def _outcomes(self, trials: Trials) -> Outcomes:
        leads, ratios = self.odds(trials.best_match, trials.gaps).leads, self.laws(trials.own_match).log_ratios()
        return Outcomes(
            trials.authors, trials.insider, trials.right, *np.array([leads, self.stated(ratios)], np.float32)
        )

    def nearest(self, words: float) -> list[Length]:
        """The lengths tried, from the nearest to this one on."""
        return sorted(self.lengths, key=lambda length: abs(math.log(length.words / words)))

    def _length(self, trials: Trials) -> Length:
        inputs, inside, outside = _UNTRIED.copy(), trials[trials.insider], trials[~trials.insider]
        if len(outside):
            authors = len(np.unique(outside.authors))
            inputs[0] += (outside.weights() @ outside.stranger_variance - 1) * authors / (authors + 2)
        if len(inside):
            own, weights = inside.own_match, inside.weights()
            # A text counts for less the closer its subject is to its author's others, since a question's may not be.
            inputs[1] = np.average(own.score, weights=weights * np.exp(-own.subject.clip(0, 30)))
            inputs[2] = weights @ own.subject
            inputs[3] = weights @ (own.feature_distance - length_terms(own.words) @ self.general.feature_distance)
        return Length(_mean_words(trials), float(trials.best_match.authors.mean()), inputs)


def _by_length(trials: Trials) -> list[Trials]:
    """Passages that lie between two lengths count for both, or a class's essays could fall half to each. A length that
    few authors reach says little about the rest, so it is left out."""
    gaps = np.abs(np.log(np.maximum(trials.words, 1)[:, None] / _LENGTHS))
    members = gaps <= gaps.min(axis=1, keepdims=True) + 0.3
    groups = sorted((trials[column] for column in members.T if column.any()), key=_mean_words)
    reach = [len(np.unique(group.authors)) for group in groups]
    return [group for group, authors in zip(groups, reach, strict=True) if 2 * authors >= max(reach)]


def _mean_words(trials: Trials) -> float:
    return math.exp(trials.weights() @ np.log(np.maximum(trials.words, 1)))
