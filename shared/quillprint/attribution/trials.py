"""Questions whose answers are known, put to spaces that were fitted without them.

Stored vectors were seen by the fit and look far tighter than a new text will, so nothing is calibrated on them.
"""

import math
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, Rows
from quillprint.attribution.author_match import Matches

RIVALS = 8
_FOLDS = 6
_FEW_AUTHORS, _MANY_AUTHORS = 12, 300
_MOST_DOCUMENTS, _MOST_CHUNKS = 1200, 24_000


@dataclass(frozen=True)
class Trials(Rows):
    """One row for each passage tried. An *insider's* author was in the fit through other works; an *outsider's* not."""

    documents: Ints
    authors: Ints
    insider: Bools
    right: Bools
    """Whether the true author scored highest."""
    gaps: Floats
    """(trials, RIVALS) how far the highest scores lie below the best one, padded with infinity."""
    best_match: Matches
    own_match: Matches
    """With the true author or, for an outsider, with one of that author's peers."""
    stranger_variance: Floats
    """The mean square of an outsider's match scores for several of their peers."""

    @property
    def words(self) -> Floats:
        return self.best_match.words

    def weights(self) -> Floats:
        """They sum to 1, and give each author the same say however much they wrote."""
        weights = 1 / np.bincount(self.authors)[self.authors]
        return np.asarray(weights / weights.sum())


def plan_folds(authors: Ints) -> list[Bools]:
    """Which documents each fit leaves out: every document once beside others by its author, and every author whole.

    With many authors, one fit does both. With few, an author less is another problem, so the two are kept apart.
    """
    count, works = int(authors.max()) + 1, np.bincount(authors)
    order = np.argsort(authors, kind="stable")
    nth = np.empty_like(order)
    nth[order] = np.arange(len(order)) - np.searchsorted(authors[order], authors[order])
    spare = works[authors] > 1
    if count >= _FEW_AUTHORS:
        turn = authors + 1 + (nth + authors // _FOLDS) % (_FOLDS - 1)
        return [(authors % _FOLDS == fold) | (spare & (turn % _FOLDS == fold)) for fold in range(_FOLDS)]
    folds = [spare & ((nth + authors) % _FOLDS == fold) for fold in range(_FOLDS)]
    folds += [authors % _FOLDS == fold for fold in range(_FOLDS if count > 2 else 0)]
    return [fold for fold in folds if fold.any()]


def plan_trials(authors: Ints, chunks: Ints) -> tuple[list[Bools], Bools]:
    """The folds, and which documents are tried when they are left out, from each one's author and number of chunks.

    A large corpus needs only a sample of its trials. Where that misses many authors anyway, half the folds give it at
    half the cost.
    """
    folds, step = plan_folds(authors), math.ceil(max(len(chunks) / _MOST_DOCUMENTS, chunks.sum() / _MOST_CHUNKS))
    tried, documents = np.zeros(len(chunks), np.bool_), np.arange(len(chunks))
    if step > 2 and authors.max() + 1 >= _MANY_AUTHORS:
        folds, step = folds[::2], math.ceil(step / 2)
        documents = np.flatnonzero(np.any(folds, axis=0))
    tried[documents[::step]] = True
    return folds, tried
