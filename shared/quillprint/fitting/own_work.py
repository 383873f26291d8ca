"""Checking each known text against its author's others.

Each fit leaves out one text of every author, on one subject as far as they share subjects. Those texts are then a class
that hands in together, and are one another's reference.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Floats, Ints, unit
from quillprint.attribution.author_match import Matches
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.classmates import SEQUENCE_WEIGHT, among_classmates
from quillprint.attribution.verification import Check, checks
from quillprint.fitting.fold_writers import FoldWriters
from quillprint.fitting.learned_fit import LearnedFit
from quillprint.fitting.scored_passages import Scored

_MOST_FOLDS = 8
_ROUNDS = 3


@dataclass(frozen=True)
class OwnWork:
    text: int
    check: Check
    reference: list[int]
    """The authors whom the text was measured against."""
    in_class: bool
    """Whether their left-out texts were enough to be the reference. If not, the text's scores for them were."""
    fold: FoldWriters
    """The fit that left the text out."""


def check_own_work(fit: LearnedFit, rate: float) -> Iterator[OwnWork]:
    """Checks each text against its author's other texts, if there are any. The fit must be calibrated."""
    validation, calibration = fit.validation, fit.calibration
    around, folds = (
        calibration.pool.neighbourhoods,
        folds_by_subject(validation.scatter.means, validation.scatter.authors),
    )
    for number in np.unique(folds[folds >= 0]):
        texts = np.flatnonzero(folds == number).tolist()
        writers = FoldWriters.without(fit, folds == number)
        scored = validation.score_known(writers.fold, texts).whole()
        authors, matches = scored.passages.authors, class_matches(calibration, scored)
        found = checks(calibration, matches, [rate] * len(texts), authors)
        for text, author, check, classmates in zip(texts, authors.tolist(), found, matches.classmates, strict=True):
            reference = np.intersect1d(around[author].peers, authors) if classmates else around[author].sample(author)
            yield OwnWork(text, check, reference.tolist(), bool(classmates), writers)


def class_matches(calibration: Calibration, scored: Scored) -> Matches:
    """For texts that are handed in together, each for the author that it has. The fit must have every author."""
    everybody, claimed = np.arange(calibration.authors), scored.passages.authors
    peers = np.array([np.isin(everybody, own.peers) for own in calibration.pool.neighbourhoods])
    alone = scored.matches(scored.scores(calibration.sequence_weight), claimed)
    return among_classmates(alone, scored.scores(SEQUENCE_WEIGHT), claimed, peers)


def folds_by_subject(means: Floats, authors: Ints) -> Ints:
    """Each text's fold, or -1 for an author's only text. An author's texts go to different folds as far as they can."""
    from scipy.optimize import linear_sum_assignment

    works, rows = np.bincount(authors), unit(means)
    count = min(int(works.max()), _MOST_FOLDS)
    centres, folds = rows[authors == works.argmax()][:count], np.full(len(authors), -1)
    for _ in range(_ROUNDS):
        for own in (np.flatnonzero(authors == author) for author in np.flatnonzero(works > 1)):
            seats = np.tile(rows[own] @ centres.T, -(-len(own) // count))
            folds[own] = linear_sum_assignment(seats, maximize=True)[1] % count
        centres = unit(np.array([rows[folds == fold].sum(axis=0) for fold in range(count)]))
    return folds
