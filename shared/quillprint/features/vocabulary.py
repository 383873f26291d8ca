"""The features that the adaptive profile learns from a corpus: common terms, and common pairs of neighbours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.features.tallies import Tallies, count_by_chunk
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Shape, Tokens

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
    """The features of some chunks."""

    counts: Ints
    """(chunks, terms + 1 + pairs + tags)"""
    measures: Floats
    """(chunks, len(MEASURES)) the papers' measures that do not depend on length."""
    sizes: Ints
    """(chunks,) in tokens."""

    def __len__(self) -> int:
        return len(self.sizes)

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
        fewest = math.ceil(DOCUMENT_SHARE * len(texts))
        draft = cls(_common_terms(texts, fewest), np.empty(0, np.int64), texts[0].tag_names)
        weights, spread = np.zeros((2, draft._symbols**2))
        for tokens in texts:
            counts = np.bincount(draft._pair_codes(tokens, draft._ranks(tokens)), minlength=len(weights))
            weights += np.sqrt(counts)  # widespread before frequent: no one text decides
            spread += counts > 0
        pairs = np.argsort(-weights * (spread >= fewest), kind="stable")[:PAIRS]
        return cls(draft.terms, pairs[spread[pairs] >= fewest], draft.tag_names)

    @cached_property
    def names(self) -> list[str]:
        """Of the counts, then of the measures."""
        symbols = [*self.terms[:PAIRED_TERMS], *repeat("", PAIRED_TERMS - len(self.terms))]
        symbols += [f"<{tag}>" for tag in self.tag_names]
        pairs = (divmod(pair, self._symbols) for pair in self.pairs.tolist())
        return [
            *self.terms,
            "<other>",
            *(f"{symbols[first]} {symbols[second]}" for first, second in pairs),
            *symbols[PAIRED_TERMS:],
            *(f"<{measure}>" for measure in MEASURES),
        ]

    def count(self, tokens: Tokens, chunks: Chunks) -> Counts:
        tallies, ranks = Tallies(tokens, chunks), self._ranks(tokens)
        inner = Chunks(chunks.starts, chunks.ends - 1)
        counts = np.hstack(
            [
                count_by_chunk(ranks, chunks, len(self.terms) + 1),
                count_by_chunk(self._pair_columns.take(self._pair_codes(tokens, ranks)), inner, len(self.pairs)),
                tallies.tag_counts,
            ]
        )
        measures = [tallies.word_length, tallies.word_length_deviation, tallies.words / tallies.sentences]
        measures += [tallies.characters(shape) / tallies.characters(Shape.LENGTH) for shape in _CLASSES]
        return Counts(counts.astype(np.min_scalar_type(counts.max())), np.column_stack(measures), chunks.sizes)

    @property
    def _symbols(self) -> int:
        return PAIRED_TERMS + len(self.tag_names)

    @cached_property
    def _rank_of(self) -> dict[str, int]:
        return {term: rank for rank, term in enumerate(self.terms)}

    @cached_property
    def _pair_columns(self) -> Ints:
        columns = np.full(self._symbols**2, len(self.pairs))
        columns[self.pairs] = np.arange(len(self.pairs))
        return columns

    def _ranks(self, tokens: Tokens) -> Ints:
        """Each token's rank in `terms`; one past the last for any other."""
        ranks = np.fromiter(map(self._rank_of.get, tokens.terms(), repeat(len(self.terms))), np.int32)
        return ranks.take(tokens.forms)

    def _pair_codes(self, tokens: Tokens, ranks: Ints) -> Ints:
        tags = np.add(tokens.tags, PAIRED_TERMS, dtype=np.int32)
        symbols = tags + (ranks < min(PAIRED_TERMS, len(self.terms))) * (ranks - tags)
        return np.asarray(symbols[:-1] * self._symbols + symbols[1:])


class _Numbering(dict[str, int]):
    def __missing__(self, term: str) -> int:
        self[term] = len(self)
        return self[term]


def _common_terms(texts: Sequence[Tokens], fewest_documents: int) -> tuple[str, ...]:
    numbering = _Numbering()
    numbers = [np.fromiter(map(numbering.__getitem__, tokens.terms()), np.int32) for tokens in texts]
    totals, spread = np.zeros((2, len(numbering)), np.int64)
    for tokens, number in zip(texts, numbers, strict=True):
        np.add.at(totals, number, np.bincount(tokens.forms))
        spread[number] += 1  # once for each term, however many forms it has
    terms = list(numbering)
    common = sorted((-totals[number], terms[number]) for number in np.flatnonzero(spread >= fewest_documents))
    return tuple(term for _, term in common[:TERMS])
