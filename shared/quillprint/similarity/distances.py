"""Directed Hausdorff distances, from a query fragment to stored ones.

SHD, MHD and PHD are one function: rank each query point's distance to its nearest stored point, and average those in
a range of percentiles. It never falls when one of those distances rises, so lower bounds on them bound it too.
"""

import math
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Floats, Ints

Percentiles = tuple[float, float]


@dataclass(frozen=True)
class Nearest:
    """Fragments and their distances, nearest first; equal distances in the order of the fragments' indices."""

    fragments: Ints
    distances: Floats
    candidates: int
    exact_distances: int
    range_hits: int = 0


def ranks(points: int, percentiles: Percentiles) -> slice:
    """Which of `points` ascending values lie above the low percentile and up to the high one. At least one does."""
    start = min(math.floor(points * percentiles[0] / 100), points - 1)
    return slice(start, max(math.ceil(points * percentiles[1] / 100), start + 1))


def set_distance(nearest: Floats, percentiles: Percentiles) -> Floats:
    """From (..., query points) distances to the nearest stored point, the (...) set distances."""
    chosen = ranks(nearest.shape[-1], percentiles)
    if chosen != slice(0, nearest.shape[-1]):
        nearest = np.sort(nearest, axis=-1)[..., chosen]
    return np.asarray(nearest.mean(axis=-1))


def exact_distance(query: Floats, fragment: Floats, percentiles: Percentiles) -> float:
    """In double precision, and the same to the last bit for equal fragments, so that ties are ties."""
    query, fragment = np.ascontiguousarray(query, np.float64), np.ascontiguousarray(fragment, np.float64)
    closest = (query @ fragment.T - 0.5 * np.einsum("ij,ij->i", fragment, fragment)).argmax(axis=1)
    gaps = query - fragment[closest]
    return float(set_distance(np.sqrt(np.einsum("ij,ij->i", gaps, gaps)), percentiles))


def first_k(fragments: Ints, distances: Floats, k: int) -> tuple[Ints, Floats]:
    """The k nearest, and any that tie with the last of them: dropping one of those would be a silent choice."""
    order = np.lexsort((fragments, distances))
    if len(order) > k:
        order = order[distances[order] <= distances[order[k - 1]]]
    return fragments[order], distances[order]
