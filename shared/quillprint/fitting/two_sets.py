"""Weighing whether a questioned text is by the writer of some known ones, against a reference of other writers.

The known writer is an author of a fit on all of them. If the reference shares the questioned text's subject and the
known texts do not, any text on that subject scores low for the writer. Calibration has left each of the reference's
writers out in turn, so their texts show how low.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quillprint.arrays import Floats, unit
from quillprint.attribution.author_match import Matches
from quillprint.attribution.classmates import SEQUENCE_WEIGHT
from quillprint.fitting.cross_validation import Fold, Sample
from quillprint.fitting.learned_fit import LearnedFit
from quillprint.fitting.scored_passages import Scored

_NEAR_SHARE, _FEWEST_NEAR = 0.3, 10


def match_sets(fit: LearnedFit, questions: Sequence[tuple[int, Sample]], fold: Fold | None = None) -> Matches:
    """A row for each pair of a known writer and a questioned text. The fit must be calibrated. `fold` is its
    fit on all the texts, where the caller has made that already."""
    validation = fit.validation
    fold = fold or validation.fit_without(np.zeros(len(validation.samples), np.bool_))
    scored = validation.score(fold, [(sample, at, writer) for at, (writer, sample) in enumerate(questions)]).whole()
    matches = scored.matches(scored.scores(SEQUENCE_WEIGHT), scored.passages.authors)
    zeros = [_zero(fit, *question, words) for question, words in zip(questions, matches.words.tolist(), strict=True)]
    return replace(matches, score=matches.score - zeros)


def _zero(fit: LearnedFit, writer: int, questioned: Sample, words: float) -> float:
    """What the strangers' texts that are nearest in subject score for the writer, if that is below 0. Where it is
    above, they are more often the writer's contemporaries than on one subject, and the peers have allowed for that."""

    def scores(scored: Scored) -> Floats:
        places = np.full(len(scored.passages), scored.numbers.searchsorted(writer))
        return scored.matches(scored.scores(SEQUENCE_WEIGHT), places).score

    folds = [fold[~fold.insider].nearest_in_length(words) for fold in fit.folds if writer in fold.numbers]
    documents = np.concatenate([fold.passages.documents for fold in folds])
    order = np.argsort(-_likeness_of_subject(fit, questioned)[documents], kind="stable")
    near = np.concatenate(list(map(scores, folds)))[order[: max(round(_NEAR_SHARE * len(order)), _FEWEST_NEAR)]]
    return min(float(near.mean()), 0)


def _likeness_of_subject(fit: LearnedFit, questioned: Sample) -> Floats:
    """To each known text, by the features that are too rare to be habits."""
    scaling = fit.validation.scaling
    rows = np.vstack([fit.validation.scatter.means, scaling.scaled(questioned.own).mean(axis=0)])
    rows[:, scaling.habits] = 0
    rows = unit(rows)
    return np.asarray(rows[:-1] @ rows[-1])
