"""Comparing a text with each author's mean, which tells short texts apart better than nearest fragments do."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from quillprint.arrays import Floats, Ints, group_means, unit
from quillprint.space.discriminant import document_weights

_AUTHORS_FOR_HALF_TRUST = 30
_RIDGE = 5
"""A direction counts half in a newcomer's prototype if chunks' variance along it is this many times the mean."""


def author_means(means: Floats, chunks: Ints, authors: Ints) -> Floats:
    """(authors, dimensions), from each document's mean, number of chunks and author."""
    return group_means(means, document_weights(chunks), authors)


@dataclass(frozen=True)
class Crowding:
    """Gives each author's scores a factor: less for one whom other authors' chunks often resemble by chance.

    An author's *prototype* is the vector that a text's chunks are multiplied with. That factor is its length.
    """

    moments: Floats
    """(dimensions, dimensions) the mean products of known chunks' vectors."""
    usual: float
    """The deviation of chance scores that gets a factor of 1."""
    trust: float
    """A few other authors say little, so then the factors stay near 1."""

    @cached_property
    def _damping(self) -> Floats:
        ridge = _RIDGE * np.trace(self.moments) / len(self.moments) + 1e-9
        return np.asarray(np.linalg.inv(self.moments / ridge + np.eye(len(self.moments))), np.float32)

    def prototypes(self, means: Floats) -> Floats:
        """Returns prototypes for authors whom the fit did not see. The space has no direction of their own, so their
        means lie mostly along those in which everybody varies, which are therefore damped."""
        directions = unit(means @ self._damping)
        spreads = np.sqrt(np.maximum(((directions @ self.moments) * directions).sum(axis=1), 1e-6))
        return directions * self.for_spreads(spreads)[:, None]

    def corrected(self, handicap: float) -> "Crowding":
        """The fit's own chunks understate a fitted author's chance scores, against a newcomer's, by this factor."""
        return replace(self, usual=self.usual * handicap)

    def for_spreads(self, spreads: Floats) -> Floats:
        return np.asarray((self.usual / spreads) ** self.trust, np.float32)


def fit_crowding(means: Floats, vectors: list[Floats], authors: Ints) -> tuple[Crowding, Floats]:
    """Also the factors of these authors, whose own chunks do not count. `vectors` holds some of each document."""
    means, pooled = unit(means), np.concatenate(vectors)
    moments, own, sizes = pooled.T @ pooled, np.zeros(len(means)), np.zeros(len(means))
    for rows, author in zip(vectors, authors.tolist(), strict=True):
        own[author] += np.square(rows @ means[author]).sum()
        sizes[author] += len(rows)
    spreads = np.sqrt(np.maximum(((means @ moments) * means).sum(axis=1) - own, 1e-2) / (sizes.sum() - sizes))
    trust = len(means) / (len(means) + _AUTHORS_FOR_HALF_TRUST)
    crowding = Crowding(moments / np.float32(len(pooled)), float(np.median(spreads)), trust)
    return crowding, crowding.for_spreads(spreads)


def chance_deviation(vectors: Floats, writers: Ints, prototypes: Floats, authors: Ints) -> float:
    """Of the scores that these writers' chunks get for the prototypes of other authors."""
    return float(np.sqrt(np.square(vectors @ prototypes.T)[writers[:, None] != authors].mean()))


def scale_sample(chunks: int) -> slice:
    """The few chunks of a document that are enough for `fit_crowding`."""
    step = max(chunks // 4, 1)
    return slice(step // 2, None, step)
