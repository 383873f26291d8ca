"""The second view of a text: a sparse vector of all its sequences.

Two corrections make the dot product of such vectors a measure of style. Sequences are put in *bands* by how many
documents have them, and each is compared with the others of its band, so that neither a text's length nor an ordinary
vocabulary counts as likeness. And the directions in which authors' own texts differ most, their *topics*, are taken
out. Both are subtracted from the plain product as a few dense terms, so that the vectors stay sparse.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import zstandard

from quillprint.arrays import Floats, Ints, found_in, unit
from quillprint.features.sequences import COLUMNS, MOST_TOKENS, SequenceCounts, SequenceRows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

QUESTION_CHUNKS = 9
"""A question's vector is the mean over at most this many of its chunks."""
_PROFILE_WORDS = 400_000
"""An author's profile takes their documents, the longest first, until it has counted about this many."""
_LEAST_COUNTED = 1000  # a short document may lead a pool


@dataclass(frozen=True)
class SparseVector:
    columns: Ints
    """The columns are in ascending order."""
    values: Floats

    def at(self, columns: Ints) -> Floats:
        """Returns the vector's values in these columns, with 0 where it has none."""
        values, (found, places) = np.zeros(len(columns), np.float32), found_in(self.columns, columns)
        values[found] = self.values[places]
        return values


def _sorted(columns: Ints, values: Floats) -> tuple[Ints, Floats]:
    pairs = np.empty((len(columns), 2), "<i4")  # sorted as one number, which is quicker
    pairs[:, 0], pairs[:, 1] = values.astype("<f4").view("<i4"), columns
    pairs.view("<i8").sort(axis=0)
    return pairs[:, 1].copy(), pairs[:, 0].view("<f4").copy()


def _merged(columns: Ints, values: Floats) -> SparseVector:
    """The values of each column, summed."""
    (columns, values), first = _sorted(columns, values), np.ones(len(columns), np.bool_)
    first[1:] = columns[1:] != columns[:-1]
    return SparseVector(columns.compress(first), np.bincount(np.cumsum(first) - 1, values).astype(np.float32))


def summed_counts(documents: Sequence[SequenceCounts]) -> SparseVector:
    """How often each sequence occurs in all the documents."""
    rows = SequenceRows.of(documents)
    return _merged(rows.columns, rows.counts.astype(np.float32))


def profile_documents(sizes: Sequence[int]) -> list[int]:
    """Which of an author's documents make up their profile, from the length of each in words."""
    order = np.argsort(-np.array(sizes), kind="stable")
    ordered = np.clip(sizes, _LEAST_COUNTED, MOST_TOKENS)[order]
    return sorted(order[np.cumsum(ordered) - ordered < _PROFILE_WORDS].tolist())


@dataclass(frozen=True)
class SequenceProfile:
    """One author's sequences, scaled so that a stranger's chunk scores about 0, give or take 1."""

    row: "csr_array[Any]"
    """(1, COLUMNS) by `SequenceSpace.ranked`."""
    corrections: Floats

    def product(self, query: Floats) -> float:
        """`query` has a value for every rank."""
        return float((self.row @ query)[0])

    @property
    def size(self) -> int:
        """Returns the size of the arrays in bytes."""
        return self.row.indices.nbytes + self.row.data.nbytes + self.corrections.nbytes


def corrected_scores(
    profiles: Sequence[SequenceProfile], products: Sequence[float], corrections: Floats
) -> list[float]:
    """Returns a question's score for each profile, from their plain products and the question's corrections. A matrix
    product would make the last bits depend on a profile's position, and equal authors must tie."""
    lessened = np.einsum("ij,j->i", np.array([profile.corrections for profile in profiles]), corrections)
    return [product - less for product, less in zip(products, lessened.tolist(), strict=True)]


@dataclass(frozen=True)
class SequenceSpace:
    packed_bands: Ints
    """Compressed: each column's band. Band 0 holds what no fitted document has."""
    band_sizes: Floats
    band_weights: Floats
    topic_columns: Ints
    """The topic's columns are in ascending order."""
    topics: Floats
    """(topic_columns, topics)"""
    scale: float

    @cached_property
    def _bands(self) -> Ints:
        return np.frombuffer(zstandard.decompress(self.packed_bands.tobytes()), np.uint8)

    @cached_property
    def _ranks(self) -> Ints:
        unranked = self._bands == 0
        unranked[self.topic_columns] = False
        ranks, urgency = np.cumsum(unranked, dtype=np.int32), np.uint8(255) - self._bands
        urgency[self.topic_columns] = 0
        seen = np.flatnonzero(~unranked)  # most columns are in no fitted document, and need no sorting
        ranks += len(seen) - 1
        ranks[seen[np.argsort(urgency[seen], kind="stable")]] = np.arange(len(seen), dtype=np.int32)
        return ranks

    def ranked(self, vector: SparseVector) -> SparseVector:
        """With its columns numbered anew: the topics' first, and then from common to rare. What most texts have then
        lies close together in memory, which makes a product four times as quick."""
        return SparseVector(*_sorted(self._ranks.take(vector.columns), vector.values))

    @staticmethod
    def pack_bands(columns: Ints, bands: Ints) -> Ints:
        table = np.zeros(COLUMNS, np.uint8)
        table[columns] = bands
        return np.frombuffer(zstandard.compress(table.tobytes(), 1), np.uint8)

    def vector(self, texts: SequenceRows) -> SparseVector:
        """The mean of the texts' vectors, each of length 1."""
        values = weighted(texts.counts, self.band_weights.take(self._bands.take(texts.columns)), texts.bounds)
        return _merged(texts.columns, values / len(texts)) if len(texts) > 1 else SparseVector(texts.columns, values)

    def corrections(self, vector: SparseVector) -> Floats:
        """(bands + topics,) for a question's vector."""
        return self._corrections(vector, self._bands.take(vector.columns))

    def each(self, texts: SequenceRows) -> tuple["csr_array[Any]", Floats]:
        """Every text's own vector, by rank, and its corrections: a row of each for each text."""
        from scipy.sparse import csr_array

        bands, bounds = self._bands.take(texts.columns), texts.bounds.astype(np.int32)
        values = weighted(texts.counts, self.band_weights.take(bands), bounds)
        rows: Any = csr_array((values, self._ranks.take(texts.columns), bounds), shape=(len(texts), COLUMNS))
        sums = csr_array((values, bands, bounds), shape=(len(texts), len(self.band_sizes))).toarray()
        return rows, np.hstack([sums / np.sqrt(self.band_sizes), rows[:, : len(self.topics)] @ self.topics])

    def profile(self, documents: Sequence[SequenceCounts]) -> SequenceProfile:
        from scipy.sparse import csr_array

        mean = self.vector(SequenceRows.of(documents))
        # A sequence that only a later document has is as rare as one that a single fitted document has.
        corrections, ranked = self._corrections(mean, np.maximum(self._bands.take(mean.columns), 1)), self.ranked(mean)
        factor = profile_factors(mean.values @ mean.values, corrections @ corrections, self.scale)
        parts = ranked.values * factor, ranked.columns, np.array([0, len(mean.columns)], np.int32)
        return SequenceProfile(csr_array(parts, shape=(1, COLUMNS)), corrections * factor)

    def weights(self, profiles: Sequence[SequenceProfile], columns: Ints) -> Floats:
        """(profiles, columns) what a value of 1 in each column of a question's vector adds to each profile's score."""
        ranks, bands = self._ranks.take(columns), self._bands.take(columns)
        weights = np.array([SparseVector(own.row.indices, own.row.data).at(ranks) for own in profiles])
        by_band, by_topic = np.split(np.array([own.corrections for own in profiles]), [len(self.band_sizes)], axis=1)
        weights -= (by_band / np.sqrt(self.band_sizes, dtype=np.float32))[:, bands]
        hits = np.flatnonzero(ranks < len(self.topics))
        weights[:, hits] -= by_topic @ self.topics.take(ranks.take(hits), axis=0).T
        return weights

    def _corrections(self, vector: SparseVector, bands: Ints) -> Floats:
        sums = np.bincount(bands, vector.values, len(self.band_sizes)) / np.sqrt(self.band_sizes)
        ranks = self._ranks.take(vector.columns)
        hits = np.flatnonzero(ranks < len(self.topics))
        along = vector.values.take(hits) @ self.topics.take(ranks.take(hits), axis=0)
        return np.append(sums, along).astype(np.float32)


def weighted(counts: Ints, weights: Floats, bounds: Ints | None = None) -> Floats:
    """The values of one text's vector, or of several within these bounds, from counts and their bands' weights."""
    values: Floats = (1 + np.log(counts, dtype=np.float32)) * weights
    if bounds is None:
        return unit(values)
    sizes = np.diff(bounds)
    lengths = np.sqrt(np.add.reduceat(np.square(values), bounds[:-1][sizes > 0]))
    return np.asarray(values / np.repeat(lengths, sizes[sizes > 0]))


def profile_factors(squares: Floats, corrected: Floats, scale: float) -> Floats:
    """What gives a profile its length, from the squared lengths of its vector and of its corrections."""
    return np.asarray(scale / np.sqrt(np.maximum(squares - corrected, 1e-3 * squares + 1e-12)), np.float32)
