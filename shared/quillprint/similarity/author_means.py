"""Comparing a text with each author's mean, which tells short texts apart better than nearest fragments do."""

import numpy as np

from quillprint.arrays import Floats, Ints, unit
from quillprint.space.discriminant import document_weights

_AUTHORS_FOR_HALF_TRUST = 30


def author_means(means: Floats, chunks: Ints, authors: Ints, count: int) -> Floats:
    """(count, dimensions) unit vectors, from each document's mean, number of chunks and author."""
    sums = np.zeros((count, means.shape[1]))
    np.add.at(sums, authors, means * document_weights(chunks)[:, None])
    return unit(sums).astype(np.float32)


def author_scales(means: Floats, vectors: list[Floats], authors: Ints) -> Floats:
    """A factor for each author's scores: less for one whom other authors' chunks often resemble by chance.

    `vectors` holds each document's chunks. A few other authors say little, so then the factors stay near 1.
    """
    moments, own, sizes = np.zeros((means.shape[1],) * 2), np.zeros(len(means)), np.zeros(len(means))
    for rows, author in zip(vectors, authors.tolist(), strict=True):
        moments += rows.T @ rows
        own[author] += np.square(rows @ means[author]).sum()
        sizes[author] += len(rows)
    spreads = np.sqrt(np.maximum(((means @ moments) * means).sum(axis=1) - own, 1e-6) / (sizes.sum() - sizes))
    trust = len(means) / (len(means) + _AUTHORS_FOR_HALF_TRUST)
    return np.asarray((np.median(spreads) / spreads) ** trust, np.float32)
