"""The raw counts of each chunk, from which the papers' measures are worked out."""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Floats, Ints, offsets
from quillprint.runtime.lazy import lazy
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Shape, Tokens


def count_by_chunk(values: Ints, chunks: Chunks, kinds: int) -> Ints:
    """Returns (chunks, kinds): how often each value below `kinds` occurs in a chunk. `values` has a column for each
    token, and may have several rows."""
    counts = np.empty((len(chunks), kinds), np.int32)
    for row, start, end in zip(counts, chunks.starts.tolist(), chunks.ends.tolist(), strict=True):
        row[:] = np.bincount(values[..., start:end].ravel(), minlength=kinds)[:kinds]
    return counts


@dataclass(frozen=True)
class Tallies:
    """Every property has one value, or one row, for each chunk, and is counted when first asked for."""

    tokens: Tokens
    chunks: Chunks

    @lazy
    def _sums(self) -> Floats:
        """Sums of the shapes, then of 1, the length and the squared length over words."""
        from scipy.sparse import csr_array

        words = self.tokens.word_forms()
        lengths = self.tokens.shapes[:, Shape.LENGTH].astype(np.int32) * words
        table = np.column_stack([self.tokens.shapes, words, lengths, lengths**2]).astype(np.float64)
        forms, bounds = self.chunks.gathered(self.tokens.forms), offsets(self.chunks.sizes)
        uses = csr_array((np.ones(len(forms)), forms, bounds.astype(np.int32)), shape=(len(self.chunks), len(table)))
        return np.asarray(uses @ table)

    def characters(self, shape: Shape) -> Floats:
        """Characters of one class. `Shape.LENGTH` gives all but white space."""
        return self._sums[:, shape]

    @property
    def words(self) -> Floats:
        """Returns each row's number of words, raised to at least 1 since most measures divide by it."""
        return np.maximum(self._sums[:, -3], 1)

    @property
    def word_length(self) -> Floats:
        return self._sums[:, -2] / self.words

    @property
    def word_length_deviation(self) -> Floats:
        return np.sqrt(np.maximum(self._sums[:, -1] / self.words - self.word_length**2, 0))

    @lazy
    def spaces(self) -> Floats:
        """A run of white space counts once, so that wrapping and indenting change nothing."""
        return np.diff(self.chunks.places(self.tokens))[:, 0] - 1.0

    @lazy
    def tag_counts(self) -> Ints:
        return count_by_chunk(self.tokens.tags, self.chunks, len(self.tokens.tag_names))

    def tagged(self, tags: str) -> Floats:
        """Tokens that have one of these tags, given with spaces between them."""
        columns = [self.tokens.tag_names.index(tag) for tag in tags.split()]
        return np.asarray(self.tag_counts[:, columns].sum(axis=1), np.float64)

    @lazy
    def sentences(self) -> Floats:
        """Sentences that end in the chunk; at least 1."""
        ends = self.tokens.sentence_ends
        counts = np.searchsorted(ends, self.chunks.ends) - np.searchsorted(ends, self.chunks.starts)
        return np.asarray(np.maximum(counts, 1), np.float64)

    @lazy
    def _spectrum(self) -> tuple[Ints, Ints]:
        """For each distinct word of each chunk: the chunk, and how often the word occurs in it."""
        numbers, terms = np.unique(self.tokens.keys, return_inverse=True)
        forms = self.chunks.gathered(self.tokens.forms)
        rows = np.repeat(np.arange(len(self.chunks)), self.chunks.sizes)
        words = self.tokens.word_forms().take(forms)
        keys, counts = np.unique(rows[words] * len(numbers) + terms.take(forms[words]), return_counts=True)
        return keys // len(numbers), counts

    def _over_distinct_words(self, values: Floats | Ints) -> Floats:
        return np.asarray(np.bincount(self._spectrum[0], values, len(self.chunks)), np.float64)

    @lazy
    def distinct(self) -> Floats:
        """Distinct words, whatever their case; at least 1."""
        return np.maximum(self._over_distinct_words(np.ones(len(self._spectrum[1]))), 1)

    def distinct_used(self, times: int) -> Floats:
        return self._over_distinct_words((self._spectrum[1] == times).astype(np.int8))

    @property
    def squared_counts(self) -> Floats:
        return self._over_distinct_words(self._spectrum[1] ** 2)

    @property
    def entropy(self) -> Floats:
        """Returns the entropy of the words' frequencies, in bits."""
        shares = self._spectrum[1] / self.words[self._spectrum[0]]
        return self._over_distinct_words(-shares * np.log2(shares))
