"""The features that the adaptive profile learns from a corpus: common terms, and common pairs of neighbours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from quillprint.arrays import Floats, Ints, distinct, found_in
from quillprint.cores import in_batches
from quillprint.features.tallies import Tallies, count_by_chunk
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Shape, Tokens, as_keys, term_key

TERMS = 3000
PAIRS = 2000
PAIRED_TERMS = 150
"""In a pair, any rarer term is replaced by its tag."""
DOCUMENT_SHARE = 0.1
"""A term must occur in this share of the documents, which keeps most names out."""
_CLASSES = [shape for shape in Shape if shape is not Shape.LENGTH]
MEASURES = (
    *("word_length", "word_length_deviation", "sentence_length"),
    *(f"{shape.name.lower()}_ratio" for shape in _CLASSES),
)


@dataclass(frozen=True)
class Counts:
    """The features of some chunks. A fit holds a whole corpus in this shape, so most counts take one byte."""

    low_bytes: Ints
    large_columns: Ints
    large_counts: Ints
    measures: Floats
    """(chunks, len(MEASURES)) the papers' measures that do not depend on length."""
    sizes: Ints
    """(chunks,) in tokens."""

    @classmethod
    def of(cls, parts: Sequence[Ints], measures: Floats, sizes: Ints) -> "Counts":
        """The parts of the counts stand side by side."""
        counts = np.hstack(parts, dtype=np.int32, casting="same_kind")
        large = np.flatnonzero(counts.max(axis=0, initial=0) > 255)
        return cls(counts.astype(np.uint8), large, counts[:, large], measures, sizes)

    @property
    def counts(self) -> Ints:
        """(chunks, terms + 1 + pairs + tags)"""
        counts = self.low_bytes.astype(np.min_scalar_type(self.large_counts.max(initial=0)))
        counts[:, self.large_columns] = self.large_counts
        return counts

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: slice) -> "Counts":
        return Counts(
            self.low_bytes[rows], self.large_columns, self.large_counts[rows], self.measures[rows], self.sizes[rows]
        )

    def mean_values(self) -> Floats:
        """`values` for all the chunks as one."""
        return np.append(1000.0 * self.counts.sum(axis=0) / self.sizes.sum(), self.measures.mean(axis=0))

    def values(self) -> Floats:
        """The counts as rates per 1,000 tokens, then the measures."""
        return np.hstack([1000.0 * self.counts / self.sizes[:, None], self.measures])


@dataclass(frozen=True)
class Vocabulary:
    terms: tuple[str, ...]
    """The most frequent first."""
    pairs: Ints
    """Each is `first * symbols + second`, where a symbol is a paired term's rank, or PAIRED_TERMS plus a tag."""
    tag_names: tuple[str, ...]

    @classmethod
    def learn(cls, texts: Sequence[Tokens]) -> "Vocabulary":
        return cls(common_terms(texts)[:TERMS], np.empty(0, np.int64), texts[0].tag_names).with_pairs(texts)

    def with_pairs(self, texts: Sequence[Tokens]) -> Self:
        """The same terms, and the pairs that are most widespread in these texts."""
        fewest = _fewest(texts)
        weights, spread = np.zeros((2, self._symbols**2))

        def count(tokens: Tokens) -> Ints:
            return np.bincount(self._pair_codes(tokens, self._ranks(tokens)), minlength=len(weights))

        for counts in in_batches(count, texts):
            weights += np.sqrt(counts)  # widespread before frequent: no one text decides
            spread += counts > 0
        pairs = np.argsort(-weights * (spread >= fewest), kind="stable")[:PAIRS]
        return replace(self, pairs=pairs[spread[pairs] >= fewest])

    @cached_property
    def names(self) -> list[str]:
        """Of the counts, then of the measures."""
        return [*self.terms, "<other>", *self._pair_names(), *(f"<{name}>" for name in (*self.tag_names, *MEASURES))]

    def count(self, tokens: Tokens, chunks: Chunks) -> Counts:
        tallies = Tallies(tokens, chunks)
        counts = *self._terms_and_pairs(tokens, chunks), tallies.tag_counts
        measures = [tallies.word_length, tallies.word_length_deviation, tallies.words / tallies.sentences]
        measures += [tallies.characters(shape) / tallies.characters(Shape.LENGTH) for shape in _CLASSES]
        return Counts.of(counts, np.column_stack(measures), chunks.sizes)

    def sequence_keys(self, tokens: Tokens) -> Ints:
        """(tokens,) what `count_sequences` sees of each."""
        return tokens.keys.take(tokens.forms)

    @cached_property
    def kind_features(self) -> Ints:
        """The counts that tell one kind of text from another: the commonest terms and, where counted, the tags."""
        tags = np.arange(len(self.terms) + 1 + len(self.pairs), len(self.names) - len(MEASURES))
        return np.append(np.arange(min(PAIRED_TERMS, len(self.terms))), tags)

    def _terms_and_pairs(self, tokens: Tokens, chunks: Chunks) -> tuple[Ints, Ints]:
        ranks = self._ranks(tokens)
        pairs = np.append(self._pair_columns.take(self._pair_codes(tokens, ranks)), len(self.pairs))
        counted, last = count_by_chunk(pairs, chunks, len(self.pairs) + 1), np.flatnonzero(chunks.sizes)
        counted[last, pairs[chunks.ends[last] - 1]] -= 1  # a chunk's last token pairs with none of its own
        return count_by_chunk(ranks, chunks, len(self.terms) + 1), counted[:, :-1]

    def _pair_names(self) -> list[str]:
        symbols = [*self.terms[:PAIRED_TERMS], *repeat("", PAIRED_TERMS - len(self.terms))]
        symbols += [f"<{tag}>" for tag in self.tag_names]
        pairs = (divmod(pair, self._symbols) for pair in self.pairs.tolist())
        return [f"{symbols[first]} {symbols[second]}" for first, second in pairs]

    @property
    def _symbols(self) -> int:
        return PAIRED_TERMS + len(self.tag_names)

    @cached_property
    def _keys(self) -> tuple[Ints, Ints]:
        """The terms' keys in ascending order, and the rank of each."""
        keys = as_keys(b"".join(map(term_key, self.terms)))
        return np.sort(keys), np.argsort(keys).astype(np.int32)

    @cached_property
    def _pair_columns(self) -> Ints:
        columns = np.full(self._symbols**2, len(self.pairs))
        columns[self.pairs] = np.arange(len(self.pairs))
        return columns

    def _ranks(self, tokens: Tokens) -> Ints:
        """Each token's rank in `terms`; one past the last for any other."""
        keys, ranks = self._keys
        by_form, (forms, found) = np.full(len(tokens.keys), len(self.terms), np.int32), found_in(keys, tokens.keys)
        by_form[forms] = ranks[found]
        return by_form.take(tokens.forms)

    def _tags(self, tokens: Tokens, ranks: Ints) -> Ints:
        """Each token's index into `tag_names`."""
        return tokens.tags

    def _pair_codes(self, tokens: Tokens, ranks: Ints) -> Ints:
        tags = np.add(self._tags(tokens, ranks), PAIRED_TERMS, dtype=np.int32)
        symbols = tags + (ranks < min(PAIRED_TERMS, len(self.terms))) * (ranks - tags)
        return np.asarray(symbols[:-1] * self._symbols + symbols[1:])


def _fewest(texts: Sequence[Tokens]) -> int:
    return math.ceil(DOCUMENT_SHARE * len(texts))


def common_terms(texts: Sequence[Tokens]) -> tuple[str, ...]:
    """The terms that occur in enough of the texts, or else those that come closest. The most frequent come first."""
    uses = list(in_batches(lambda text: np.bincount(text.forms, minlength=len(text.keys)).astype(np.int32), texts))
    pooled = np.concatenate([distinct(tokens.keys[own > 0]) for tokens, own in zip(texts, uses, strict=True)])
    keys, spread = np.unique(pooled, return_counts=True)
    keys = keys[spread >= min(_fewest(texts), spread.max())]
    totals = np.zeros(len(keys))
    terms: dict[int, str] = {}
    for tokens, own, (forms, found) in zip(
        texts, uses, in_batches(lambda text: found_in(keys, text.keys), texts), strict=True
    ):
        if (new := totals[found] == 0).any():
            terms.update(zip(found[new].tolist(), map(tokens.terms().__getitem__, forms[new].tolist()), strict=True))
        totals += np.bincount(found, own[forms], len(keys))
    return tuple(term for _, term in sorted((-totals[index], term) for index, term in terms.items()))
