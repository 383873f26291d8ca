"""Splitting a score into what each feature, each sequence and each token of the text adds to it.

Both views are linear but for a few factors: the lengths that make vectors unit vectors, and the damping of the
sequences' score. With those held at the values that they have for this text, the shares sum to the score exactly.
Taking a habit out moves those factors too, so a score near its ceiling falls by less than the habit's share.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.arrays import Floats, Ints, evenly, found_in, unit
from quillprint.attribution.author_match import damped, joined_scores, scores_from_cosines
from quillprint.features.sequences import MOST_TOKENS, SequenceCounts, count_each, sequence_columns
from quillprint.features.vocabulary import Counts, Uses
from quillprint.runtime.lazy import lazy
from quillprint.space.discriminant import document_weights
from quillprint.space.sequences import SequenceProfile, SparseVector, profile_documents, summed_counts
from quillprint.space.spaces import LearnedSpace
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens

_RESAMPLED = 12


@dataclass(frozen=True)
class Phrasing:
    """A writer as the view of sequences knows them."""

    profile: SequenceProfile
    rates: SparseVector
    """These are the rates of the writer's sequences, per 1,000 tokens."""


@dataclass(frozen=True)
class Writer:
    """A writer as the dense view knows them, and perhaps as the sequences do."""

    scaled: Floats
    """(features,) their mean on the corpus's scale."""
    values: Floats
    """(features,) their plain rates and measures."""
    prototype: Floats
    by_text: Floats
    """(texts, features) the scaled features of up to `_RESAMPLED` of their known texts."""
    tokens: Ints
    """(texts,)"""
    phrasing: Phrasing | None = None

    @classmethod
    def of(
        cls,
        space: LearnedSpace,
        scaled: Floats,
        values: Floats,
        sizes: Sequence[Ints],
        prototype_of: Callable[[Floats], Floats],
    ) -> "Writer":
        """`scaled` and `values` are (texts, features), and `sizes` has each text's chunks' sizes. `prototype_of` takes
        the writer's mean, and like it has one row."""
        weights, lengths = document_weights(np.array(list(map(len, sizes)))), np.array([own.mean() for own in sizes])
        mean, centre = space.projection.centre(scaled, lengths, weights)
        (prototype,) = prototype_of(centre)
        by_text = scaled[evenly(len(scaled), _RESAMPLED)].astype(np.float16)
        tokens = np.array([own.sum() for own in sizes])
        rates = np.average(values, axis=0, weights=tokens).astype(np.float32)
        return cls(mean, rates, prototype, by_text, tokens)

    def with_phrasing(
        self, space: LearnedSpace, words: Sequence[int], read: Callable[[list[int]], Sequence[SequenceCounts]]
    ) -> "Writer":
        """`words` has the length of each known text, and `read` gives the sequences of those at some places."""
        texts = read(places := profile_documents(words))
        counts, tokens = summed_counts(texts), int(np.minimum(self.tokens[places], MOST_TOKENS).sum())
        rates = SparseVector(counts.columns, counts.values * 1000 / tokens)
        return replace(self, phrasing=Phrasing(space.sequences.profile(texts), rates))


@dataclass(frozen=True)
class Contributions:
    """What makes up the lead of the first writer: their score for a text, less the mean of the other writers' scores.

    It is the sum of `by_feature`, `by_sequence` and `constant`, and also that of `by_token`.
    """

    space: LearnedSpace
    tokens: Tokens
    chunks: Chunks
    counts: Counts
    scaled: Floats
    """(chunks, features) the counts on the corpus's scale."""
    coordinates: Floats
    """(chunks, dimensions)"""
    read: Ints
    """The chunks whose sequences are scored."""
    writers: Sequence[Writer]
    sequence_weight: float
    baseline: Floats
    """(features,) the scaled value at which a feature adds nothing."""

    @lazy
    def scores(self) -> Floats:
        """(writers,)"""
        dense = scores_from_cosines(self._prototypes @ unit(self._mean_vector), self.space.dimensions)
        return joined_scores(dense, self._sequence_scores, self.sequence_weight)

    @property
    def lead(self) -> float:
        return float(self._signs @ self.scores)

    @lazy
    def by_feature(self) -> Floats:
        """(features,)"""
        return np.asarray(self._gains @ (self.scaled - self.baseline) * self._feature_weights, np.float64)

    @lazy
    def by_sequence(self) -> Floats:
        """Returns the weighted value of each column of `sequences`."""
        return np.asarray(self.sequences.values * self._sequence_weights, np.float64)

    @property
    def constant(self) -> float:
        """The dense view's lead for a text that has the baseline's features."""
        at_baseline = self.space.projection.coordinates(self.baseline[None], self.counts.sizes)
        return float(self._gains @ at_baseline @ self._direction)

    @lazy
    def by_token(self) -> Floats:
        """(tokens,) A use of a feature or a sequence counts at its first token. What has no place, such as a word that
        is missing, is spread evenly over its chunk."""
        counts, sizes, unused = self.counts.counts, self.chunks.sizes, self.counts.without_uses()
        lifts = (self.scaled - self.space.scaling.scaled(unused)) * self._feature_weights
        each_use = lifts[:, : counts.shape[1]] * self._gains[:, None] / np.maximum(counts, 1)
        chunk_of, shares = np.repeat(np.arange(len(sizes)), sizes), np.zeros(len(self.tokens))
        for family in self.uses:
            shares[family.starts] += each_use[chunk_of[family.starts], family.features]
        unplaced = self._gains * (self.coordinates @ self._direction) - np.bincount(chunk_of, shares)
        shares += (unplaced / sizes)[chunk_of]
        if len(self.read) < len(sizes):  # the chunks that were read are a sample, which stands for all of them
            return np.asarray(shares + self.by_sequence.sum() / len(shares))
        for start, keys in zip(self.chunks.starts.tolist(), self._keys, strict=True):
            counted = count_each([keys])
            own = self.space.sequences.vector(counted)
            weights = self._sequence_weights[self.sequences.columns.searchsorted(own.columns)]
            by_use = SparseVector(own.columns, own.values * weights / counted.counts / len(self.read))
            for columns in sequence_columns(keys):
                shares[start : start + len(columns)] += by_use.at(columns)
        return shares

    def by_known_text(self) -> list[Floats]:
        """For each writer, how alike the text and each of their known texts are, on a scale of its own.

        The fit has learned to ignore whatever its known texts by one writer differ in, so their scores would hardly
        differ. A new text's would. Plain products of the scaled features show by how much.
        """
        own = self.scaled.mean(axis=0) - self.baseline
        return [writer.by_text.astype(np.float32) @ own for writer in self.writers]

    @lazy
    def uses(self) -> list[Uses]:
        return self.space.vocabulary.uses(self.tokens)

    @lazy
    def sequences(self) -> SparseVector:
        """The text's vector in that view. It is empty unless the writers have their phrasing."""
        if not self.writers[0].phrasing:
            return SparseVector(np.empty(0, np.int32), np.empty(0, np.float32))
        return self.space.sequences.vector(count_each(self._keys))

    @lazy
    def first_uses(self) -> tuple[Ints, Ints]:
        """For each column of `sequences`: the token at which one use of it starts, and its length."""
        starts, lengths = np.zeros((2, len(self.sequences.columns)), np.int64)
        for first, keys in zip(self.chunks.starts[self.read].tolist(), self._keys, strict=True):
            for length, columns in reversed(list(enumerate(sequence_columns(keys), 1))):
                places, found = found_in(self.sequences.columns, columns)
                starts[found], lengths[found] = first + places, length
        return starts, lengths

    @lazy
    def _keys(self) -> list[Ints]:
        keys = self.space.vocabulary.sequence_keys(self.tokens)
        return [keys[self.chunks.starts[at] : self.chunks.ends[at]] for at in self.read.tolist()]

    @property
    def _signs(self) -> Floats:
        return np.append(1, np.full(len(self.writers) - 1, -1 / (len(self.writers) - 1))).astype(np.float32)

    @lazy
    def _mean_vector(self) -> Floats:
        return np.asarray(unit(self.coordinates).mean(axis=0))

    @lazy
    def _gains(self) -> Floats:
        """(chunks,) what turns the product of a chunk's coordinates and a prototype into that chunk's share."""
        lengths = np.linalg.norm(self.coordinates, axis=1) * np.linalg.norm(self._mean_vector) * len(self.chunks)
        gains = (1 - self.sequence_weight) * scores_from_cosines(1 / np.maximum(lengths, 1e-12), self.space.dimensions)
        return gains.astype(np.float32)

    @lazy
    def _prototypes(self) -> Floats:
        return np.array([writer.prototype for writer in self.writers], np.float32)

    @lazy
    def _direction(self) -> Floats:
        return self._signs @ self._prototypes

    @lazy
    def _feature_weights(self) -> Floats:
        return self.space.projection.directions @ self._direction

    @lazy
    def _columns_weights(self) -> Floats:
        """(writers, columns of `sequences`)"""
        profiles = [writer.phrasing.profile for writer in self.writers if writer.phrasing]
        if not profiles:
            return np.empty((len(self.writers), 0))
        return self.space.sequences.weights(profiles, self.sequences.columns)

    @lazy
    def _sequence_scores(self) -> Floats:
        return self._columns_weights @ self.sequences.values

    @lazy
    def _damping(self) -> Floats:
        scores = self._sequence_scores
        return np.asarray(np.divide(damped(scores), scores, out=np.ones_like(scores), where=scores != 0))

    @lazy
    def _sequence_weights(self) -> Floats:
        return np.asarray(self.sequence_weight * self._signs * self._damping @ self._columns_weights)
