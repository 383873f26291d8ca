"""Questions whose answers are known, put to spaces that were fitted without them.

Stored vectors were seen by the fit and look far tighter than a new text will, so nothing is calibrated on them.
"""

import math
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, Rows, evenly
from quillprint.attribution.author_match import Matches

RIVALS = 8
_FOLDS = 6
_FEW_AUTHORS = 12
_ENOUGH_STRANGERS = 100
"""So many authors, each left out whole, show how often strangers are named. More folds would add little."""
_MOST_DOCUMENTS, _MOST_CHUNKS = 900, 18_000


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

    Each fold costs a fit, so a corpus of many authors has only as many as leave out enough of them. Of the documents
    that those leave out, an even sample is tried.
    """
    folds = plan_folds(authors)[: math.ceil(_FOLDS * _ENOUGH_STRANGERS / (authors.max() + 1))]
    documents, tried = np.flatnonzero(np.any(folds, axis=0) if folds else []), np.zeros(len(chunks), np.bool_)
    excess = max(len(documents) / _MOST_DOCUMENTS, chunks[documents].sum() / _MOST_CHUNKS, 1)
    tried[documents[evenly(len(documents), round(len(documents) / excess))]] = True
    return folds, tried
