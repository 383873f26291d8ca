"""How a text stands to an author, in the same units for corpora of any size.

A *score* says how alike the two are. A *match* sets that score against the text's scores for the author's peers.
Cross-validation and every kind of question make their matches by the one function here.
"""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, Rows
from quillprint.attribution.reference import Kind
from quillprint.space.discriminant import CHUNK_NOISE, TOPIC_NOISE, document_weights, reliability

USUAL_WEIGHT = 0.35
"""The share of the view of sequences in a score, where cross-validation says nothing else."""
_DAMPED = 4
_FEWEST_RUNNING, MOST_RUNNING = 6, 150
_BEHIND = 3.0
"""An author whose dense score lies further behind the best is out of the running."""
_PRIOR_PEERS = 8


@dataclass(frozen=True)
class Texts(Rows):
    """What a match needs to know of each questioned text or passage."""

    words: Ints
    chunks: Ints
    habits: Floats
    """The scaled features that are frequent enough for one chunk to show a rate."""
    kinds: Kind


@dataclass(frozen=True)
class Authors(Rows):
    """What a match needs to know of each author. The functions below, and `Neighbourhood`, explain the fields."""

    habits: Floats
    kinds: Kind
    precision: Floats
    distinctness: Floats
    isolation: Floats
    spacing: Floats


@dataclass(frozen=True)
class Matches(Rows):
    """Each row holds one text and one author, with everything that their likelihood ratio depends on."""

    words: Floats
    authors: Floats
    """How many authors the corpus has."""
    score: Floats
    """How far the text's score for the author stands above the reference, in the reference's deviations."""
    slope: Floats
    """How far that moves for each point of the plain score. Only the splitting of a score needs it."""
    subject: Floats
    """As `score`, for how close the text's subject is to those of the author's known texts, against the peers."""
    classmates: Floats
    """How many classmates' submissions set the zero of the score. With none, the author's peers did."""
    distinctness: Floats
    feature_distance: Floats
    isolation: Floats
    strangeness: Floats
    """The log of how far the text's kind lies from the nearest of the author and their peers, over how far those lie
    from one another. It is seldom above 0 for a text of their kind."""


def match(
    texts: Texts, authors: Authors, scores: Floats, peer_scores: Floats, peers: Bools, peer_kinds: Kind, count: int
) -> Matches:
    """Pairs each text with the author in the same row. `count` is the number of authors in the corpus.

    `scores` is (2, texts): each pair's score, and then the sequences' score for the text's nouns and names alone.
    `peer_scores` is (2, texts, other authors) the same for some authors, whose kinds are `peer_kinds`. `peers` is
    (texts, other authors), and says which of them are peers of each row's author.
    """
    mean, spread = peer_moments(peer_scores[0], peers, chance_variance(count))
    subject_mean, subject_spread = peer_moments(damped(peer_scores[1]), peers, 1)
    nearest = np.where(peers, texts.kinds.table(peer_kinds), np.inf).min(axis=1, initial=np.inf)
    nearest = np.minimum(nearest, authors.kinds.distances(texts.kinds))
    return Matches(
        words=texts.words.astype(np.float64),
        authors=np.full(len(texts), float(count)),
        score=(scores[0] - mean) / spread,
        slope=1 / spread,
        subject=(damped(scores[1]) - subject_mean) / subject_spread,
        classmates=np.zeros(len(texts)),
        distinctness=authors.distinctness,
        feature_distance=feature_distance(texts.habits, authors.habits, texts.chunks, authors.precision),
        isolation=authors.isolation,
        strangeness=np.log((nearest + 0.01) / texts.kinds.usual_distance(authors.spacing)),
    )


def chance_variance(authors: int) -> float:
    """The usual variance of a text's scores for other people. A space that was fitted on few authors has few
    directions in which writers differ, and a stranger's text lies far along them too."""
    return 1.2 + 30 / max(authors - 1, 1)


def peer_moments(scores: Floats, peers: Bools, usual: float) -> tuple[Floats, Floats]:
    """The mean and the deviation of the peers' scores, along the last axis. A few peers say little about the variance,
    so then it stays near the `usual` one."""
    count = peers.sum(axis=-1)
    mean = np.where(peers, scores, 0).sum(axis=-1) / np.maximum(count, 1)
    squares = np.square(np.where(peers, scores - mean[..., None], 0)).sum(axis=-1)
    return mean, shrunk_deviation(squares, count, usual)


def shrunk_deviation(squares: Floats, count: Floats, usual: float) -> Floats:
    """From the sum of so many squared distances from their mean, and the `usual` variance."""
    return np.asarray(np.sqrt((squares + _PRIOR_PEERS * usual) / (np.maximum(count - 1, 0) + _PRIOR_PEERS)))


def in_the_running(scores: Floats) -> int:
    """How many of these descending dense scores are worth a second view."""
    return int(np.clip((scores >= scores[:1] - _BEHIND).sum(), _FEWEST_RUNNING, MOST_RUNNING))


def joined_scores(dense: Floats, sequences: Floats, weight: float) -> Floats:
    """The weighted mean of the two views, of which the sequences get `weight`."""
    return (1 - weight) * dense + weight * damped(sequences)


def damped(sequence_scores: Floats) -> Floats:
    """A shared subject can raise the sequences' score without bound, so beyond a few deviations it counts for less."""
    return np.asarray(_DAMPED * np.arcsinh(sequence_scores / _DAMPED))


def scores_from_cosines(cosines: Floats, dimensions: int) -> Floats:
    """Among many authors, a stranger's text then gets about 0, give or take 1."""
    return np.asarray(cosines * np.sqrt(dimensions))


def precisions(chunks: Ints, authors: Ints) -> Floats:
    """(authors,) from each document's number of chunks and its author. An author's *precision* says how exactly their
    documents fix their mean: it is one over the variance of that mean."""
    return np.bincount(authors, document_weights(chunks)).astype(np.float64)


def distinctness(means: Floats, precision: Floats, prototypes: Floats, noise: float) -> Floats:
    """(authors,) how far each author's mean lies from the middle of the space, less the part that is chance, in units
    of the noise along one direction. The further it lies, the higher a new text of theirs should score."""
    return np.asarray(reliability(precision) * (means * prototypes).sum(axis=1) / noise)


def feature_distance(text: Floats, author: Floats, chunks: Ints | int, precision: Floats | float) -> Floats:
    """The log of the squared distance between a text's and an author's scaled features, over what their sizes lead one
    to expect. Among few authors the space puts every text near somebody, but the features themselves do not."""
    expected = 1 / chunks + (TOPIC_NOISE + 1 / precision) / CHUNK_NOISE
    return np.asarray(np.log(np.square(text - author).mean(axis=-1) / expected + 1e-9))
