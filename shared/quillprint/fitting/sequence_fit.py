"""Fitting the view of sequences, to all known texts or without some, and scoring many passages against all authors."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, offsets
from quillprint.features.sequences import COLUMNS, SequenceCounts, SequenceRows
from quillprint.space.sequences import SequenceSpace, profile_documents, profile_factors, weighted

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Sparse: TypeAlias = "csr_array[np.float32]"
_BANDS_PER_DOUBLING = 4
_COMMON = 0.05
"""Beyond about this rate in a document, a sequence's weight starts to fall. The dense view has the common ones."""
_TOPIC_COLUMNS, _TOPICS, _TOPIC_DOCUMENTS = 16_384, 64, 1000
_TOPIC_RIDGE = 0.3
_STEP = 2**17  # values that are copied at once


@dataclass(frozen=True)
class FittedSequences:
    """This is a fit of the view of sequences, whose columns are numbered as in `KnownSequences`."""

    bands: Ints
    band_sizes: Floats
    band_weights: Floats
    topic_columns: Ints
    topic_places: Ints
    """Each column's among those, or their number."""
    topics: Floats
    scale: float
    common: Floats
    """(topic_columns, authors) the profiles there, with the topics taken out."""
    rare: Sparse
    """(columns, authors) the rest of the profiles."""
    band_means: Floats
    """(bands, authors)"""


class KnownSequences:
    """Only the columns that some known text has are held, numbered from 1, the widespread first, which keeps most
    lookups in the processor's cache. Column 0 stands for all others."""

    def __init__(self, documents: Sequence[SequenceCounts], authors: Ints, words: Ints) -> None:
        spread = np.zeros(COLUMNS, np.int32)
        for document in documents:
            np.add.at(spread, document.columns, np.int32(1))
        seen = np.flatnonzero(spread).astype(np.int32)
        self._columns = seen.take(np.argsort(~spread.take(seen).clip(0, 2**16 - 1).astype(np.uint16), kind="stable"))
        self._numbers = np.zeros(COLUMNS, np.int32)
        self._numbers[self._columns] = np.arange(1, len(self._columns) + 1)
        self._documents, self._authors = list(map(self._numbered, documents)), authors
        self._words = words
        self._totals = self._tally(np.arange(len(documents)))

    def _numbered(self, text: SequenceCounts) -> SequenceCounts:
        return SequenceCounts(self._numbers.take(text.columns), text.counts)

    def _tally(self, documents: Ints) -> tuple[Floats, Floats]:
        """For each column, how many of these documents have it, and their values' sum."""
        spread, mass = np.zeros((2, len(self._columns) + 1), np.float32)
        for document in (self._documents[index] for index in documents):
            columns = document.columns.astype(np.int64)
            np.add.at(spread, columns, np.float32(1))
            np.add.at(mass, columns, 1 + np.log(document.counts, dtype=np.float32))
        return spread, mass

    def fit(self, used: Bools) -> FittedSequences:
        """The authors are those of the documents used, ascending."""
        from scipy.sparse import csr_array

        spread, mass = (
            total - part for total, part in zip(self._totals, self._tally(np.flatnonzero(~used)), strict=True)
        )
        bands, sizes, weights = _bands(spread, mass, int(used.sum()))
        groups = self._profile_documents(used)
        documents = [self._documents[index] for group in groups for index in group]
        owners = np.repeat(np.arange(len(groups), dtype=np.int32), list(map(len, groups)))

        least = np.partition(spread, -_TOPIC_COLUMNS)[-_TOPIC_COLUMNS] if len(spread) > _TOPIC_COLUMNS else 1
        top = np.flatnonzero(spread > max(least, 1))
        places = np.full(len(spread), len(top), np.uint16)
        places[top] = np.arange(len(top))
        common, band_sums = np.zeros((len(groups), len(top)), np.float32), np.zeros((len(groups), len(sizes)))
        sampled = np.flatnonzero(np.bincount(owners)[owners] > 1)[:_TOPIC_DOCUMENTS]
        differences, slots = np.zeros((len(sampled), len(top)), np.float32), dict(zip(sampled.tolist(), count()))
        rare = []
        for number, (document, owner) in enumerate(zip(documents, owners.tolist(), strict=True)):
            columns, share = document.columns.astype(np.int64), 1 / len(groups[owner])
            own_bands, at = bands.take(columns).astype(np.int64), places.take(columns)
            row = weighted(document.counts, weights.take(own_bands))
            inside, outside = np.flatnonzero(at < len(top)), np.flatnonzero(at == len(top))
            at, values = at.take(inside).astype(np.int64), row.take(inside)
            common[owner][at] += share * values
            band_sums[owner] += share * np.bincount(own_bands, row, len(sizes))
            rare.append((document.columns.take(outside), share * row.take(outside)))
            if number in slots:
                differences[slots[number]][at] = values
        bounds = offsets([len(columns) for columns, _ in rare])[offsets(list(map(len, groups)))].astype(np.int32)
        parts = np.concatenate([row for _, row in rare]), np.concatenate([columns for columns, _ in rare]), bounds
        del rare
        by_column = csr_array(parts, shape=(len(groups), len(spread))).T.tocsr()
        del parts
        by_column.sum_duplicates()

        for row, owner in zip(differences, owners[sampled].tolist(), strict=True):
            row -= common[owner]
        topics = _topics(differences, bands[top], sizes)
        del differences
        along, centred = common @ topics, band_sums / np.sqrt(sizes)
        squares = np.einsum("ij,ij->i", common, common).astype(np.float64)
        steps = [slice(start, start + _STEP) for start in range(0, by_column.nnz, _STEP)]
        for part in steps:
            squares += np.bincount(by_column.indices[part], by_column.data[part] ** 2, len(groups))
        corrected = np.square(along).sum(axis=1) + np.square(centred).sum(axis=1)
        scale = _scale(documents, bands, sizes, weights)
        factors = profile_factors(squares, corrected, scale)
        for part in steps:
            by_column.data[part] *= factors.take(by_column.indices[part])
        profiles = topics @ -along.T
        profiles += common.T
        profiles *= factors
        band_means = ((band_sums / sizes).T * factors).astype(np.float32)
        return FittedSequences(bands, sizes, weights, top, places, topics, scale, profiles, by_column, band_means)

    def _profile_documents(self, used: Bools) -> list[Ints]:
        documents = np.flatnonzero(used)
        documents = documents[np.argsort(self._authors[documents], kind="stable")]
        groups = np.split(documents, np.flatnonzero(np.diff(self._authors[documents])) + 1)
        return [group[profile_documents(self._words[group].tolist())] for group in groups]

    def scores(self, fitted: FittedSequences, texts: SequenceRows) -> Floats:
        """(texts, authors) as `corrected_scores` would give them."""
        from scipy.sparse import csr_array

        columns, bounds = self._numbers.take(texts.columns), texts.bounds
        bands = fitted.bands.take(columns)
        values = weighted(texts.counts, fitted.band_weights.take(bands), bounds)
        rare = fitted.rare[columns]  # summing these rows takes half as long as a sparse product
        parts = rare.data * np.repeat(values, np.diff(rare.indptr)), rare.indices, rare.indptr[bounds]
        scores = np.asarray(csr_array(parts, shape=(len(texts), rare.shape[1])).toarray(), np.float32)
        banded = csr_array((values, bands, bounds), shape=(len(texts), len(fitted.band_sizes)))
        scores -= np.asarray(banded.toarray() @ fitted.band_means)
        places = fitted.topic_places.take(columns)
        if len(hits := np.flatnonzero(places < len(fitted.common))):
            common = values.take(hits), places.take(hits), hits.searchsorted(bounds)
            scores += np.asarray(csr_array(common, shape=(len(texts), len(fitted.common))) @ fitted.common)
        return scores

    def space(self, fitted: FittedSequences) -> SequenceSpace:
        topic_columns = self._columns[fitted.topic_columns - 1]
        return SequenceSpace(
            SequenceSpace.pack_bands(self._columns, fitted.bands[1:]),
            fitted.band_sizes,
            fitted.band_weights,
            np.sort(topic_columns),
            fitted.topics[np.argsort(topic_columns)],
            fitted.scale,
        )


def _bands(spread: Floats, mass: Floats, documents: int) -> tuple[Ints, Floats, Floats]:
    """Each column's band, and each band's size and weight. Those in most documents are told apart by their counts."""
    uses = np.where(2 * spread > max(documents, 2), mass, spread)
    bands = np.rint(_BANDS_PER_DOUBLING * np.log2(np.maximum(uses, 1))).astype(np.uint8) + (spread > 0)
    total = max(int(bands.max()) + 1, 2)
    rates = 2 ** (np.maximum(np.arange(total) - 1, 0) / _BANDS_PER_DOUBLING) / documents
    sizes = np.maximum(np.bincount(bands, minlength=total), 1).astype(np.float64)
    return bands, sizes, ((1 + rates / _COMMON) ** -0.25).astype(np.float32)


def _topics(rows: Floats, bands: Ints, sizes: Floats) -> Floats:
    """(columns, topics) from documents less their authors' means. A weak direction is only partly taken out."""
    if not rows.size:
        return np.zeros((len(bands), 0), np.float32)
    band_means = rows @ np.eye(len(sizes), dtype=np.float32)[bands] / sizes.astype(np.float32)
    for row, means in zip(rows, band_means, strict=True):
        row -= means.take(bands)
    products = rows @ rows.T
    variances, axes = (part[..., -_TOPICS:] for part in np.linalg.eigh(products))
    ridge = _TOPIC_RIDGE * np.trace(products) / len(rows) + 1e-9
    return np.asarray(rows.T @ (axes / np.sqrt(np.maximum(variances, 0) + ridge)), np.float32)


def _scale(documents: Sequence[SequenceCounts], bands: Ints, sizes: Floats, weights: Floats) -> float:
    """One over the deviation of two documents' cosine, if sequences fell at random within their bands."""
    energy, sample = np.zeros(len(sizes)), documents[:: len(documents) // 32 + 1]
    for document in sample:
        own = bands[document.columns]
        values = weighted(document.counts, weights[own])
        centred = np.bincount(own, values**2, len(sizes)) - np.bincount(own, values, len(sizes)) ** 2 / sizes
        energy += centred / max(centred.sum(), 1e-9)
    return float(1 / np.sqrt(max((np.square(energy / len(sample)) / sizes).sum(), 1e-9)))
