"""Comparing a text with each author's mean, which tells short texts apart better than nearest fragments do."""

import numpy as np

from quillprint.arrays import Floats, Ints, group_means, unit
from quillprint.space.discriminant import document_weights

_AUTHORS_FOR_HALF_TRUST = 30


def author_means(means: Floats, chunks: Ints, authors: Ints) -> Floats:
    """(authors, dimensions), from each document's mean, number of chunks and author."""
    return group_means(means, document_weights(chunks), authors)


def author_scales(means: Floats, vectors: list[Floats], authors: Ints) -> Floats:
    """A factor for each author's scores: less for one whom other authors' chunks often resemble by chance.

    `vectors` holds some chunks of each document. A few other authors say little, so then the factors stay near 1.
    """
    means, pooled = unit(means), np.concatenate(vectors)
    moments, own, sizes = pooled.T @ pooled, np.zeros(len(means)), np.zeros(len(means))
    for rows, author in zip(vectors, authors.tolist(), strict=True):
        own[author] += np.square(rows @ means[author]).sum()
        sizes[author] += len(rows)
    spreads = np.sqrt(np.maximum(((means @ moments) * means).sum(axis=1) - own, 1e-2) / (sizes.sum() - sizes))
    trust = len(means) / (len(means) + _AUTHORS_FOR_HALF_TRUST)
    return np.asarray((np.median(spreads) / spreads) ** trust, np.float32)


def scale_sample(chunks: int) -> slice:
    """The few chunks of a document that are enough for `author_scales`."""
    step = max(chunks // 4, 1)
    return slice(step // 2, None, step)
