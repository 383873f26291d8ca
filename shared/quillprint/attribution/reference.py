"""Whom an author is compared with: the others who wrote the same kind of text.

Among novelists, any two students' essays look like one writer's. Kinds are told apart by the rates of the commonest
tokens and the tags. They need not be sharp: each author has their own *peers*, the authors within some distance.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quillprint.arrays import Floats, Ints, Rows, evenly

FEWEST_PEERS = 3
MOST_PEERS = 40
_TOPIC_DISTANCE = 0.015
"""About how far one writer's texts lie from each other. It keeps very close authors from setting a tiny scale."""
_REACH = 2.0
_SHARED_VARIANCE = 0.3


@dataclass(frozen=True)
class Kind(Rows):
    """Where each of several texts or authors lies among kinds of text."""

    roots: Floats
    """(rows, features) the square roots of the rates."""
    noise: Floats
    """How much chance adds to a squared distance from each."""

    @classmethod
    def of(cls, counts: Floats | Ints, tokens: Floats | Ints) -> "Kind":
        """Makes the kinds from counts of shape (rows, features), and each row's number of tokens."""
        return cls(np.sqrt((counts + 0.375) / tokens[:, None]).astype(np.float32), 0.25 * counts.shape[1] / tokens)

    def distances(self, other: "Kind") -> Floats:
        """Row by row, or from each row to the other's only one. They are squared, and less what chance adds."""
        return np.asarray(np.square(self.roots - other.roots).sum(axis=1) - self.noise - other.noise).clip(0)

    def table(self, other: "Kind") -> Floats:
        """(rows, the other's rows) the same distances, from each to each."""
        own, theirs = (np.square(kind.roots).sum(axis=1) - kind.noise for kind in (self, other))
        return np.asarray(own[:, None] + theirs - 2 * self.roots @ other.roots.T).clip(0)

    def usual_distance(self, spacing: Floats | float) -> Floats:
        """How far each should lie from its neighbours, if those lie `spacing` apart."""
        return np.asarray(spacing + _TOPIC_DISTANCE + 0.15 * self.noise)

    def with_first(self, other: "Kind") -> "Kind":
        """These several, with the other in the first one's place."""
        return Kind(np.vstack([other.roots, self.roots[1:]]), np.append(other.noise, self.noise[1:]))

    def remoteness(self) -> Floats:
        """How far each of several lies from the middle of the others, over what is usual, with each rate on the scale
        of their own differences. Where the others vary much, this shows another kind when isolation does not."""
        roots, count = self.roots.astype(np.float64), len(self.noise)
        offsets = (roots - roots.mean(axis=0)) * count / (count - 1)
        variances = (count * roots.var(axis=0) - np.square(offsets) * (count - 1) / count) / (count - 1)
        scales = variances + _SHARED_VARIANCE * variances.mean(axis=1, keepdims=True) + 1e-12
        extra_noise = (self.noise - np.median(self.noise))[:, None] / roots.shape[1]
        distances = ((np.square(offsets) - extra_noise) / scales).mean(axis=1)
        return np.asarray(distances / np.median(distances))


@dataclass(frozen=True)
class Neighbourhood:
    peers: Ints
    """These are the peers' places in the pool, in ascending order."""
    isolation: float
    """How far off the nearest few authors are, over how far off their own nearest are. About 1 within one kind."""
    spacing: float
    """How far the peers usually lie from their own nearest."""

    def sample(self, seed: int) -> Ints:
        """Returns at most `MOST_PEERS` of the peers, evenly spread among them."""
        return np.roll(self.peers, seed)[evenly(len(self.peers), MOST_PEERS)]


@dataclass(frozen=True)
class ReferencePool:
    """The fitted authors."""

    kinds: Kind
    spacings: Floats
    """How far each lies from their nearest few."""

    @classmethod
    def fit(cls, kinds: Kind) -> "ReferencePool":
        rank = _rank(len(kinds))
        rows = (kinds.distances(kinds.row(author)) for author in range(len(kinds)))
        return cls(kinds, np.array([np.partition(row, rank)[rank] for row in rows], np.float32))

    def around(self, author: Kind, place: int | None) -> Neighbourhood:
        """`place` is the author's own in the pool, if they have one."""
        distances, rank = self.kinds.distances(author), _rank(len(self.spacings))
        if place is not None:
            distances[place] = np.inf
        order = np.argsort(distances, kind="stable")[: len(distances) - rank]
        nearest = float(distances[order[rank - 1]])
        usual = float(author.usual_distance(float(np.median(self.spacings[order[rank - 1 : 3 * rank]])))[0])
        peers = np.flatnonzero(distances <= _REACH * max(nearest + _TOPIC_DISTANCE, usual))
        return Neighbourhood(peers, nearest / usual, float(np.median(self.spacings[peers])))

    @cached_property
    def neighbourhoods(self) -> list[Neighbourhood]:
        """Returns the neighbourhood of each fitted author."""
        return [self.around(self.kinds.row(author), author) for author in range(len(self.spacings))]


def _rank(authors: int) -> int:
    """Which neighbour's distance counts."""
    return min(max((authors - 1) // 2, 1), FEWEST_PEERS)
