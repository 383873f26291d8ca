"""Collision counting LSH: picks the fragments worth a range query, from one byte for each point and table."""

import math
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.runtime.cores import on_all_cores
from quillprint.similarity.blocks import Block, with_fragments
from quillprint.similarity.distances import Percentiles, ranks, set_distance
from quillprint.similarity.lsh_parameters import LshParameters

CANDIDATES_PER_NEIGHBOUR = 3
PROBES = 40
"""A longer query fragment is represented by this many of its points."""
_RADIUS_QUANTILE = 0.02
_RADIUS_SAMPLE = 2000


def fit_radius(points: Floats, documents: Ints) -> float:
    """The distance within which a typical point finds a fiftieth of the points of other documents."""
    sample = np.linspace(0, len(points) - 1, min(len(points), _RADIUS_SAMPLE)).astype(np.int64)
    points, documents = points[sample].astype(np.float64), documents[sample]
    squares = np.einsum("ij,ij->i", points, points)
    gaps = np.sqrt(np.maximum(squares[:, None] + squares - 2 * points @ points.T, 0))[documents[:, None] != documents]
    return max(float(np.quantile(gaps, _RADIUS_QUANTILE)), 1e-3) if gaps.size else 1.0


@dataclass(frozen=True)
class Hasher:
    """The p-stable compound hashes of equation 1."""

    parameters: LshParameters
    directions: Floats
    """(dimensions, projections * tables), in bucket widths."""
    shifts: Floats
    mixers: Ints
    """(projections, tables) odd factors that fold a table's bucket numbers into one byte."""

    @classmethod
    def seeded(cls, parameters: LshParameters, dimensions: int, seed: int = 0) -> "Hasher":
        random, shape = np.random.default_rng(seed), (parameters.projections, parameters.tables)
        directions = random.standard_normal((dimensions, math.prod(shape))) / parameters.width
        # Neighbouring buckets are the likely ones, so each projection gets its own digit of the byte.
        base = int(256 ** (1 / parameters.projections)) | 1
        mixers = np.broadcast_to(base ** np.arange(parameters.projections)[:, None], shape).astype(np.uint8)
        return cls(parameters, directions.astype(np.float32), random.random(math.prod(shape), np.float32), mixers)

    def codes(self, points: Floats) -> Ints:
        """(points, tables) as bytes."""
        buckets = np.floor(points @ self.directions + self.shifts).astype(np.int32).astype(np.uint8)
        return np.asarray((buckets.reshape(len(points), *self.mixers.shape) * self.mixers).sum(axis=1, dtype=np.uint8))


@dataclass(frozen=True)
class CollisionIndex:
    """Fragments are numbered in the order of their adding. Never changed, so one may be searched while it grows."""

    hasher: Hasher
    blocks: tuple[Block, ...] = ()

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def extended(self, codes: Ints, sizes: Ints) -> "CollisionIndex":
        return CollisionIndex(self.hasher, with_fragments(self.blocks, codes, sizes))

    def collision_counts(self, query: Floats) -> Ints:
        """(fragments, query points): the most tables in which one point of the fragment shares the point's bucket."""
        codes = self.hasher.codes(query).T
        return np.concatenate(list(on_all_cores(lambda block: _best_counts(block, codes), self.blocks)))

    def candidates(self, query: Floats, allowed: Bools, *, k: int, percentiles: Percentiles) -> Ints:
        """The most promising allowed fragments, ascending: never fewer than k, if there are so many.

        Nearly every fragment has some point that collides with the query, so that test alone would keep them all.
        They are ranked by the set distance itself, with missed collisions in place of distances, and all are kept
        that chance could have put behind the k-th. So the filter drops most where neighbours stand out clearly.
        """
        admitted, fewest = np.flatnonzero(allowed), CANDIDATES_PER_NEIGHBOUR * k
        if len(admitted) <= fewest:
            return admitted
        probes = np.linspace(0, len(query) - 1, min(len(query), PROBES)).round().astype(np.int64)
        counts = self.collision_counts(query[probes])[admitted]
        tables, averaged = self.hasher.parameters.tables, ranks(len(probes), percentiles)
        misses = set_distance(tables - counts.astype(np.float32), percentiles)
        ordered = np.sort(misses)
        # A count varies by about its root. Averaging over query points removes only part of that, as they share hashes.
        chance = math.sqrt(tables - ordered[k - 1] + 1) * (
            0.33 + 1 / (averaged.stop - averaged.start) + 1 / len(probes)
        )
        colliding = counts.max(axis=1) >= self.hasher.parameters.threshold
        return admitted.compress((misses <= ordered[fewest - 1]) | (colliding & (misses <= ordered[k - 1] + chance)))


def _best_counts(block: Block, codes: Ints) -> Ints:
    """`codes` is (tables, query points). Counting in bytes is quickest, so tables are taken 255 at a time."""
    stored = block.rows.T
    shape = codes.shape[1], stored.shape[1]
    totals, equal = np.zeros(shape, np.uint16), np.empty(shape, np.bool_)
    ones = equal.view(np.uint8)
    for start in range(0, len(codes), 255):
        counts = np.zeros(shape, np.uint8)
        for row, wanted in zip(stored[start : start + 255], codes[start : start + 255, :, None], strict=True):
            np.equal(row, wanted, out=equal)
            counts += ones
        totals += counts
    return np.maximum.reduceat(totals, block.bounds[:-1], axis=1).T
