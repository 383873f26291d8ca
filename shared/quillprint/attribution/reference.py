"""Whom an author is compared with: the others who wrote the same kind of text.

Among novelists, any two students' essays look like one writer's. Kinds are told apart by the rates of the commonest
tokens and the tags. They need not be sharp: each author has their own *peers*, the authors within some distance.
"""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, evenly

FEWEST_PEERS = 3
MOST_PEERS = 40
_TOPIC_DISTANCE = 0.015
"""About how far one writer's texts lie from each other. It keeps very close authors from setting a tiny scale."""
_REACH = 2.0
_PRIOR_PEERS = 8
_SHARED_VARIANCE = 0.3


@dataclass(frozen=True)
class Kind:
    """Where a text or an author lies among kinds of text. With a first axis more, it holds several."""

    roots: Floats
    """(features,) the square roots of the rates."""
    noise: Floats
    """() how much chance adds to a squared distance from it."""

    @classmethod
    def of(cls, rates: Floats, tokens: Floats | Ints | float) -> "Kind":
        """`rates` are per 1,000 tokens."""
        sizes = np.asarray(tokens, np.float32)
        return cls(np.sqrt(rates / 1000 + 0.375 / sizes[..., None]).astype(np.float32), 0.25 * rates.shape[-1] / sizes)

    def __getitem__(self, index: int | Ints) -> "Kind":
        return Kind(self.roots[index], np.asarray(self.noise[index]))

    def distances(self, other: "Kind") -> Floats:
        """From each of several to one other: squared, and less what chance adds."""
        return np.asarray(np.square(self.roots - other.roots).sum(axis=1) - self.noise - other.noise).clip(0)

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
    """Their places in the pool, ascending."""
    isolation: float
    """How far off the nearest few authors are, over how far off their own nearest are. About 1 within one kind."""

    def sample(self, seed: int) -> Ints:
        """At most `MOST_PEERS`, evenly spread."""
        return np.roll(self.peers, seed)[evenly(len(self.peers), MOST_PEERS)]


@dataclass(frozen=True)
class ReferencePool:
    """The fitted authors."""

    kinds: Kind
    spacings: Floats
    """How far each lies from their nearest few."""

    @classmethod
    def fit(cls, kinds: Kind) -> "ReferencePool":
        rank = _rank(len(kinds.noise))
        rows = (kinds.distances(kinds[author]) for author in range(len(kinds.noise)))
        return cls(kinds, np.array([np.partition(row, rank)[rank] for row in rows], np.float32))

    def around(self, author: Kind, place: int | None) -> Neighbourhood:
        """`place` is the author's own in the pool, if they have one."""
        distances, rank = self.kinds.distances(author), _rank(len(self.spacings))
        if place is not None:
            distances[place] = np.inf
        order = np.argsort(distances, kind="stable")[: len(distances) - rank]
        nearest = float(distances[order[rank - 1]])
        usual = self._usual(order[rank - 1 : 3 * rank], author)
        reach = _REACH * max(nearest + _TOPIC_DISTANCE, usual)
        return Neighbourhood(np.flatnonzero(distances <= reach), nearest / usual)

    def strangeness(self, text: Kind, among: Ints | None = None) -> float:
        """As `isolation`, for a text and the one author nearest to it, among these or all."""
        places = np.arange(len(self.spacings)) if among is None else among
        distances = self.kinds[places].distances(text)
        order = np.argsort(distances, kind="stable")[: 3 * _rank(len(self.spacings))]
        return float(distances[order[0]]) / self._usual(places[order], text)

    def _usual(self, neighbours: Ints, centre: Kind) -> float:
        return float(np.median(self.spacings[neighbours])) + _TOPIC_DISTANCE + 0.15 * float(centre.noise)


def _rank(authors: int) -> int:
    """Which neighbour's distance counts."""
    return min(max((authors - 1) // 2, 1), FEWEST_PEERS)


def peer_moments(scores: Floats, peers: Bools) -> tuple[Floats, Floats]:
    """The mean and the deviation of the peers' scores, along the last axis. A few peers say little about the
    deviation, so then it stays near 1."""
    count = peers.sum(axis=-1)
    mean = np.where(peers, scores, 0).sum(axis=-1) / np.maximum(count, 1)
    squares = np.square(np.where(peers, scores - mean[..., None], 0)).sum(axis=-1)
    return mean, np.sqrt((squares + _PRIOR_PEERS) / (np.maximum(count - 1, 0) + _PRIOR_PEERS))
