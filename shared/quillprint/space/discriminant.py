"""Linear discriminant analysis that discounts topic, and that is fair to authors of whom little is known."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, evenly, group_means, offsets
from quillprint.runtime.cores import in_batches

TOPIC_WEIGHT = 10.0
"""How much the differences between an author's own works count, against those between chunks of one work."""
MOST_DIMENSIONS = 384
FEWEST_DIMENSIONS = 32
CHUNK_NOISE = 10.0
"""The variance of a chunk about its work's mean, as a multiple of the variance between authors."""
TOPIC_NOISE = 0.5
"""The same for a work about its author's mean."""
_GROWTH = 0.75  # an author's offset grows as the length for rare words, and as its root for frequent ones
MOST_CHUNKS = 2000
"""Of more, an even sample shows how text varies within a work. All count toward the works' means."""
_PRIOR_DOCUMENTS = 32


def document_weights(chunks: Ints) -> Floats:
    """The precision of a work's mean. It levels off, since more chunks of one work share that work's topic."""
    return 1 / (TOPIC_NOISE + CHUNK_NOISE / chunks)


def reliability(precisions: Floats) -> Floats:
    """From the summed weights of an author's works: the share of their mean that is style and not chance."""
    return precisions / (1 + precisions)


@dataclass(frozen=True)
class Projection:
    """Maps scaled features to coordinates whose origin lies between the authors."""

    directions: Floats
    """(features, dimensions)"""
    origin: Floats
    """(2, dimensions) a part that is the same for any chunk, and a part that grows with its length as style does."""
    typical_size: Floats
    """() tokens in a chunk of the corpus."""

    @cached_property
    def noise(self) -> float:
        """The typical length of a direction, to which a chunk's noise along it is proportional."""
        return float(np.sqrt(np.square(self.directions).sum(axis=0).mean()))

    def coordinates(self, scaled: Floats, sizes: Ints | Floats) -> Floats:
        growth = np.asarray((sizes / self.typical_size) ** _GROWTH, np.float32)[:, None]
        return np.asarray(scaled @ self.directions - self.origin[0] - growth * self.origin[1])

    def centre(self, scaled: Floats, sizes: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Returns the weighted mean of the rows, and of their coordinates as one row. Only the mean is projected."""
        shares = (weights / weights.sum()).astype(np.float32)
        mean, size = shares @ scaled, (shares @ sizes**_GROWTH) ** (1 / _GROWTH)
        return mean, self.coordinates(mean[None], np.array([size]))


class Scatter:
    """Each document's mean, and a sample of how chunks vary about those. A fit can leave documents out."""

    def __init__(
        self,
        scaled: Callable[[int], Floats],
        sizes: list[Ints],
        authors: Ints,
        on_done: Callable[[int], None] = lambda done: None,
    ) -> None:
        """`scaled(i)` gives document i's scaled features, and `sizes[i]` its chunks' sizes."""
        self.authors, self.chunks = authors, np.array([len(size) for size in sizes])
        self.typical_size = np.array(np.concatenate(sizes).mean())
        owners, starts = np.repeat(np.arange(len(sizes)), self.chunks), offsets(self.chunks)
        varying = np.flatnonzero(self.chunks[owners] > 1)
        sampled = varying[evenly(len(varying), MOST_CHUNKS)]
        self._owners = owners[sampled]
        self.means = np.empty((len(sizes), scaled(0).shape[1]), np.float32)
        self._deviations = np.empty((len(sampled), self.means.shape[1]), np.float32)

        def add(document: int) -> None:
            rows, own = scaled(document), self._owners == document
            self.means[document] = rows.mean(axis=0)
            unbiased = math.sqrt(len(rows) / max(len(rows) - 1, 1))
            self._deviations[own] = unbiased * (rows[sampled[own] - starts[document]] - self.means[document])

        for document, _ in enumerate(in_batches(add, range(len(sizes)))):
            on_done(document)

    def fit(self, used: Bools) -> Projection:
        """From these documents, among which there must be two authors."""
        documents, within = np.flatnonzero(used), np.flatnonzero(used[self._owners])
        chunks, authors = self.chunks[used], np.unique(self.authors[used], return_inverse=True)[1]
        weights = document_weights(chunks)
        centres = group_means([self.means[at] for at in documents], weights, authors)
        # The origin holds a share of each mean's sampling error, and a new text seems to point away from an author in
        # proportion to it. With few authors that outweighs style, unless each counts by how reliable their mean is.
        middle = _average(centres, reliability(np.bincount(authors, weights).astype(np.float64)))
        overall = _average(self.means, self.chunks * used)

        # The rows are written into one array, since copies of them would be most of a large fit's memory.
        noise = np.empty((len(documents) - len(centres) + len(within), centres.shape[1]), np.float32)
        works, inside = np.split(noise, [len(noise) - len(within)])
        _write_contrasts(self.means, documents, authors, works)
        self._deviations.take(within, axis=0, out=inside, mode="clip")
        squares = np.einsum("i,ij,ij->j", (used / len(documents)).astype(np.float32), self.means, self.means)
        telling = _variance_ratios(squares - np.square(_average(self.means, used)), works, len(centres))
        works *= np.float32(math.sqrt(TOPIC_WEIGHT / max(len(works), 1)))
        inside /= np.float32(math.sqrt(max(len(inside), 1)))
        noise *= telling
        directions = telling[:, None] * _discriminants((centres - middle) * telling, noise)
        origin = np.stack([overall, middle - overall]) @ directions
        padding = _padding(centres, FEWEST_DIMENSIONS - directions.shape[1])
        scale = np.sqrt(np.square(directions).sum(axis=0).mean()) if directions.size else 1
        return Projection(
            np.hstack([directions, padding * scale]).astype(np.float32),
            np.pad(origin, ((0, 0), (0, padding.shape[1]))).astype(np.float32),
            self.typical_size,
        )


def _average(rows: Floats, weights: Floats | Ints | Bools) -> Floats:
    return np.asarray((weights / weights.sum()).astype(np.float32) @ rows)


def _write_contrasts(means: Floats, documents: Ints, authors: Ints, contrasts: Floats) -> None:
    """Fills (documents - authors, features) with independent differences between each author's own documents."""
    from scipy.linalg import helmert

    sizes = np.bincount(authors)
    groups = np.split(documents[np.argsort(authors, kind="stable")], np.cumsum(sizes)[:-1])
    for own, start in zip(groups, offsets(sizes - 1).tolist(), strict=False):
        contrasts[start : start + len(own) - 1] = helmert(len(own)).astype(np.float32) @ means[own]


def _variance_ratios(variances: Floats, contrasts: Floats, authors: int) -> Floats:
    """Each feature's variance between authors over that within them, as in an analysis of variance. Both are shrunk
    toward the total variance, so with few documents every ratio is near 1. The ratios' mean is 1."""
    total, within = np.maximum(variances, 0) + 1e-9, np.einsum("ij,ij->j", contrasts, contrasts)
    between = np.maximum((len(contrasts) + authors) * total - within, 0)
    ratios = (between + _PRIOR_DOCUMENTS * total) / (authors - 1 + _PRIOR_DOCUMENTS)
    ratios /= (within + _PRIOR_DOCUMENTS * total) / (len(contrasts) + _PRIOR_DOCUMENTS)
    return np.asarray(ratios / ratios.mean(), np.float32)


def _discriminants(centres: Floats, noise: Floats) -> Floats:
    """(features, count) the directions along which these centres differ most against the noise, the best first.

    The noise's covariance is `noise.T @ noise`, shrunk half way toward a scaled identity. By Woodbury's identity, its
    inverse takes a system with one equation for each row of `noise`, however many features there are.
    """
    from scipy.linalg import cho_factor, cho_solve

    products = noise @ noise.T
    ridge = float(np.trace(products)) / noise.shape[1]
    ridge = ridge if ridge > 1e-4 else 1
    products[np.diag_indices_from(products)] += ridge
    along = noise @ centres.T
    solved = cho_solve(cho_factor(products.T, overwrite_a=True, check_finite=False), along, check_finite=False)
    variances, axes = np.linalg.eigh((centres @ centres.T - along.T @ solved).astype(np.float64) / ridge)
    count = min(MOST_DIMENSIONS, len(centres) - 1, int((variances > 1e-5 * max(variances[-1], 1)).sum()))
    axes = (axes[:, ::-1][:, :count] / np.sqrt(variances[::-1][:count]) / ridge).astype(np.float32)
    return np.asarray(centres.T @ axes - noise.T @ (solved @ axes))


def _padding(centres: Floats, count: int) -> Floats:
    """Directions along which no two authors differ. Without them, a unit vector among two authors is only +1 or -1."""
    features = centres.shape[1]
    count = max(0, min(count, features - len(centres)))
    if not count:
        return np.empty((features, 0), np.float32)
    random = np.random.default_rng(0).standard_normal((features, count))
    return np.asarray(np.linalg.qr(np.hstack([centres.T, random]))[0][:, len(centres) :], np.float32)
