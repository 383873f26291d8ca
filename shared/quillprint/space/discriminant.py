"""Linear discriminant analysis that discounts topic, and that is fair to authors of whom little is known."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quillprint.arrays import Floats, Ints, evenly, group_means, unit
from quillprint.space.triangles import Whitening, add_products

TOPIC_WEIGHT = 10.0
"""How much the differences between an author's own works count, against those between chunks of one work."""
MOST_DIMENSIONS = 384
FEWEST_DIMENSIONS = 32
CHUNK_NOISE = 10.0
"""The variance of a chunk about its work's mean, as a multiple of the variance between authors."""
TOPIC_NOISE = 0.5
"""The same for a work about its author's mean."""
_GROWTH = 0.75  # an author's offset grows as the length for rare words, and as its root for frequent ones
MOST_CHUNKS = 12_000
"""Of more, an even sample shows how text varies within a work. All count toward the works' means."""
_BLOCK = 2048  # chunks in one update of a scatter matrix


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


class Scatter:
    """The sums from which a projection is fitted. A fit can leave documents out at little cost.

    With far fewer chunks than features, all work is done in a basis of the chunks' span, which gives the same result.
    """

    def __init__(
        self,
        scaled: Callable[[int], Floats],
        sizes: list[Ints],
        authors: Ints,
        on_done: Callable[[int], None] = lambda done: None,
    ) -> None:
        """`scaled(i)` gives document i's scaled features, and `sizes[i]` its chunks' sizes."""
        self.authors, self._scaled = authors, scaled
        self.chunks = np.array([len(size) for size in sizes])
        counted = np.ones(self.chunks.sum(), np.bool_)
        if len(varying := np.flatnonzero(np.repeat(self.chunks > 1, self.chunks))) > MOST_CHUNKS:
            counted[np.delete(varying, evenly(len(varying), MOST_CHUNKS))] = False
        self._counted = np.split(counted & np.repeat(self.chunks > 1, self.chunks), np.cumsum(self.chunks[:-1]))
        self.features = scaled(0).shape[1]
        self.typical_size = np.array(np.concatenate(sizes).mean())
        self.basis: Floats | None = None
        if 2 * self.chunks.sum() < self.features:
            self.basis = np.linalg.qr(np.concatenate([scaled(i) for i in range(len(sizes))]).T)[0]
        width = self.features if self.basis is None else self.basis.shape[1]
        self.means = np.empty((len(sizes), self.features), np.float32)
        self._within = np.zeros((width, width), np.float32)

        def deviations(document: int) -> Floats:
            rows = scaled(document)
            self.means[document] = rows.mean(axis=0)
            on_done(document)
            return np.asarray(rows[self._counted[document]] - self.means[document])

        self._add(self._within, map(deviations, range(len(sizes))), 1)

    def _in_basis(self, rows: Floats) -> Floats:
        return rows if self.basis is None else rows @ self.basis

    def _add(self, total: Floats, parts: Iterable[Floats], weight: float) -> None:
        block: list[Floats] = []
        for rows in parts:
            block.append(rows)
            if sum(map(len, block)) >= _BLOCK:
                add_products(total, self._in_basis(np.concatenate(block)), weight)
                block = []
        if sum(map(len, block)):
            add_products(total, self._in_basis(np.concatenate(block)), weight)

    def fit(self, without: Mapping[int, slice] | None = None) -> Projection:
        """From every document, or from all but those in `without`. At least two authors must remain.

        `without` gives those of a document's chunks that will be tested. Its other chunks still tell how text varies
        within a work, which says nothing about the document's mean or about the tested chunks.
        """
        without = without or {}
        used = ~np.isin(np.arange(len(self.chunks)), list(without))
        chunks, means = self.chunks[used], self._in_basis(self.means[used])
        authors = np.unique(self.authors[used], return_inverse=True)[1]
        weights = document_weights(chunks)
        precisions = np.bincount(authors, weights).astype(np.float64)
        centres = group_means(means, weights, authors)
        # The origin holds a share of each mean's sampling error, and a new text seems to point away from an author in
        # proportion to it. With few authors that outweighs style, unless each counts by how reliable their mean is.
        middle = np.average(centres, axis=0, weights=reliability(precisions)).astype(np.float32)
        overall = np.average(means, axis=0, weights=chunks).astype(np.float32)

        whitening = Whitening.of(self._noise(without, means - centres[authors], len(chunks) - len(centres)))
        directions = whitening.directions(_axes(whitening.whitened((centres - middle).T)))
        origin = np.stack([overall, middle - overall]) @ directions
        if self.basis is not None:
            directions, centres = self.basis @ directions, centres @ self.basis.T
        padding = _padding(centres, FEWEST_DIMENSIONS - directions.shape[1])
        scale = np.sqrt(np.square(directions).sum(axis=0).mean()) if directions.size else 1
        return Projection(
            np.hstack([directions, padding * scale]).astype(np.float32),
            np.pad(origin, ((0, 0), (0, padding.shape[1]))).astype(np.float32),
            self.typical_size,
        )

    def _noise(self, without: Mapping[int, slice], works: Floats, work_freedom: int) -> Floats:
        """The covariance within authors, shrunk half way toward a scaled identity."""
        noise, tested = self._within.copy(), {at: self._counted[at][rows] for at, rows in without.items()}
        rows = (self._scaled(at)[without[at]][own] - self.means[at] for at, own in tested.items() if own.any())
        self._add(noise, rows, -1)
        freedoms = np.array([own.mean() for own in self._counted]) * (self.chunks - 1)
        freedom = freedoms.sum() - sum(min(own.sum(), freedoms[at]) for at, own in tested.items())
        noise *= np.float32(1 / freedom if freedom >= 1 else 0)
        add_products(noise, works, TOPIC_WEIGHT / max(work_freedom, 1))
        ridge = float(np.trace(noise)) / self.features
        noise[np.diag_indices_from(noise)] += ridge if ridge > 1e-4 else 1
        return noise


def _axes(centres: Floats) -> Floats:
    """From (width, authors) centres, the (width, count) orthonormal directions along which they differ most."""
    by_author = centres.shape[1] <= centres.shape[0]
    precise = centres.astype(np.float64)
    variances, vectors = np.linalg.eigh(precise.T @ precise if by_author else precise @ precise.T)
    count = min(MOST_DIMENSIONS, centres.shape[1] - 1, int((variances > 1e-6 * max(variances[-1], 1)).sum()))
    vectors = vectors[:, ::-1][:, :count]
    return unit((precise @ vectors if by_author else vectors).T).T.astype(np.float32)


def _padding(centres: Floats, count: int) -> Floats:
    """Directions along which no two authors differ. Without them, a unit vector among two authors is only +1 or -1."""
    features = centres.shape[1]
    count = max(0, min(count, features - len(centres)))
    if not count:
        return np.empty((features, 0), np.float32)
    random = np.random.default_rng(0).standard_normal((features, count))
    return np.asarray(np.linalg.qr(np.hstack([centres.T, random]))[0][:, len(centres) :], np.float32)
