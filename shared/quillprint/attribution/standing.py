"""The three numbers that say how a text stands to an author, in the same units for corpora of any size."""

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.space.discriminant import CHUNK_NOISE, TOPIC_NOISE, document_weights, reliability


def standard_scores(cosines: Floats, dimensions: int) -> Floats:
    """A *score*: a chunk by a stranger gets about 0, give or take 1."""
    return np.asarray(cosines * np.sqrt(dimensions))


def precisions(chunks: Ints, authors: Ints) -> Floats:
    """How much is known of each author, from each document's chunks and author."""
    return np.bincount(authors, document_weights(chunks)).astype(np.float64)


def strengths(means: Floats, known: Floats, scales: Floats, noise: float) -> Floats:
    """An author's *strength* is proportional to the score that a new text of theirs should get. It is the length of
    their mean, less the part that is chance, in units of the noise along one direction of the space."""
    return np.asarray(reliability(known) * np.linalg.norm(means, axis=1) * scales / noise)


def oddness(text: Floats, author: Floats, chunks: Ints | int, known: Floats | float) -> Floats:
    """*Oddness* is the log of the distance between a text's and an author's habits, over what their sizes lead one to
    expect. It uses the features themselves: among few authors, the space puts every text near somebody."""
    expected = 1 / chunks + (TOPIC_NOISE + 1 / known) / CHUNK_NOISE
    return np.asarray(np.log(np.square(text - author).mean(axis=-1) / expected + 1e-9))
