"""The numbers that say how a text stands to an author, in the same units for corpora of any size."""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Floats, Ints, Rows
from quillprint.space.discriminant import CHUNK_NOISE, TOPIC_NOISE, document_weights, reliability

USUAL_WEIGHT = 0.35
"""The second view's share in a score, where cross-validation says nothing else."""
_DAMPED = 4
_FEWEST_RUNNING, MOST_RUNNING = 6, 150
_BEHIND = 3.0
"""An author whose dense score lies further behind the best is out of the running."""


@dataclass(frozen=True)
class Matches(Rows):
    """Each row holds one text and one author."""

    words: Floats
    authors: Floats
    """How many the fit has."""
    score: Floats
    sequence_score: Floats
    """The second view's part in it."""
    rival_score: Floats
    """The best of any other author."""
    peer_mean: Floats
    peer_spread: Floats
    """Of the text's scores for the author's peers."""
    distinctness: Floats
    precision: Floats
    feature_distance: Floats

    @property
    def above_peers(self) -> Floats:
        """How far the score stands above the peers', in their deviations."""
        return (self.score - self.peer_mean) / self.peer_spread


def in_the_running(scores: Floats) -> int:
    """How many of these descending dense scores are worth a second view."""
    return int(np.clip((scores >= scores[:1] - _BEHIND).sum(), _FEWEST_RUNNING, MOST_RUNNING))


def joined_scores(dense: Floats, sequences: Floats, weight: float) -> Floats:
    """A shared subject can raise the sequences' score without bound, so beyond a few deviations it counts for less."""
    return (1 - weight) * dense + weight * damped(sequences)


def damped(sequence_scores: Floats) -> Floats:
    return np.asarray(_DAMPED * np.arcsinh(sequence_scores / _DAMPED))


def scores_from_cosines(cosines: Floats, dimensions: int) -> Floats:
    """A *score* says how alike a text and an author are. A chunk by a stranger gets about 0, give or take 1."""
    return np.asarray(cosines * np.sqrt(dimensions))


def precisions(chunks: Ints, authors: Ints) -> Floats:
    """(authors,) from each document's number of chunks and its author. An author's *precision* says how exactly their
    documents fix their mean: it is one over the variance of that mean."""
    return np.bincount(authors, document_weights(chunks)).astype(np.float64)


def distinctness(means: Floats, precision: Floats, prototypes: Floats, noise: float) -> Floats:
    """(authors,) how far each author's mean lies from the middle of the space, less the part that is chance, in units
    of the noise along one direction. A new text of theirs should score in proportion to it."""
    return np.asarray(reliability(precision) * (means * prototypes).sum(axis=1) / noise)


def feature_distance(text: Floats, author: Floats, chunks: Ints | int, precision: Floats | float) -> Floats:
    """The log of the squared distance between a text's and an author's scaled features, over what their sizes lead one
    to expect. Among few authors the space puts every text near somebody, but the features themselves do not."""
    expected = 1 / chunks + (TOPIC_NOISE + 1 / precision) / CHUNK_NOISE
    return np.asarray(np.log(np.square(text - author).mean(axis=-1) / expected + 1e-9))
