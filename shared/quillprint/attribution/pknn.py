"""Probabilistic k nearest neighbours and entropy ranking: section IV-D of the 2018 paper. A PMF is over authors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Floats, Ints

WEIGHT_POWER = 64


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def frequency_pmf(authors: Ints, count: int, weights: Floats | None = None) -> Floats:
    """Equation 8: each of `count` authors' share of the neighbours, each of which may have a weight."""
    return np.bincount(authors, weights, count) / len(authors)


def neighbour_weights(distances: Floats) -> Floats:
    """The paper's alpha, which it leaves open: 1 for the nearest, falling with distance, whatever the space's scale."""
    return np.asarray(((distances.min() + 1e-9) / (distances + 1e-9)) ** WEIGHT_POWER)


def pknn_pmf(authors: Ints, distances: Floats, count: int, *, beta: float) -> Floats:
    """Equation 9, over the authors who are among the neighbours. Any other gets 0."""
    votes = frequency_pmf(authors, count, neighbour_weights(distances))
    return softmax(np.where(frequency_pmf(authors, count) > 0, beta * votes, -np.inf))


def entropy(pmfs: Floats) -> Floats:
    """Returns the entropy in bits of each distribution along the last axis."""
    return np.asarray(np.abs((pmfs * np.log2(np.where(pmfs > 0, pmfs, 1))).sum(axis=-1)))


def most_certain(entropies: Floats, kappa: float) -> Bools:
    """The `kappa` per cent with the least entropy: at least one, and any that tie with the last."""
    count = max(1, math.ceil(len(entropies) * kappa / 100 - 1e-9))
    return np.asarray(entropies <= np.sort(entropies)[count - 1] + 1e-12)


@dataclass(frozen=True)
class Vote:
    fragment_pmfs: Floats
    """(fragments, authors)"""
    entropies: Floats
    used: Bools
    pmf: Floats
    """The document's: the mean of the PMFs used."""


def vote(neighbours: Sequence[tuple[Ints, Floats]], count: int, *, beta: float, kappa: float) -> Vote:
    """From the authors and distances of each query fragment's neighbours."""
    pmfs = np.array([pknn_pmf(authors, distances, count, beta=beta) for authors, distances in neighbours])
    return aggregate(pmfs, kappa)


def aggregate(pmfs: Floats, kappa: float) -> Vote:
    entropies = entropy(pmfs)
    used = most_certain(entropies, kappa)
    return Vote(pmfs, entropies, used, pmfs[used].mean(axis=0))
