"""The features that the adaptive profile learns from a corpus: common terms, and common runs of words, tags,
shapes and sentence lengths."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, distinct, found_in, spread
from quillprint.features.patterns import Patterns, Symbols
from quillprint.features.shapes import MOST_MARKS, shape_names, token_shapes
from quillprint.features.tallies import Tallies, count_by_chunk
from quillprint.runtime.cores import in_batches
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Shape, Tokens, as_keys, term_key

TERMS = 3000
COMMONEST_TERMS = 150
MASKED_TERMS = 960
"""In a pair of words, a content word beyond the commonest terms is replaced by its tag, as is any word beyond these."""
_NOUNS = ("NN", "NOUN", "PROPN", "name", "medium", "long", "han", "katakana", "other_script")
_CONTENT = (*_NOUNS, "VB", "JJ", "CD", "VERB", "ADJ", "NUM", "number")
"""How the names of such tags start, in each language's set."""
_PATTERNS = (
    ("word", 2, 2000),
    ("shape", 2, 200),
    ("shape", 3, 500),
    ("tags", 2, 300),
    ("opening", 1, 100),
    ("opening_tags", 1, 100),
    ("sentences", 1, 20),
    ("sentences", 2, 80),
)
"""An alphabet, a length of run, and how many such runs are kept."""
_SHOWN_TOKENS = {"opening_tags": 2, "sentences": 0}
_SENTENCE_LENGTHS = np.array([3, 5, 7, 11, 15, 22, 31, 45, 63, 90])
_SAMPLED_TEXTS, _SAMPLED_TOKENS = 400, 6000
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
    def of(cls, counts: Ints, measures: Floats, sizes: Ints) -> "Counts":
        large = np.flatnonzero(counts.max(axis=0, initial=0) > 255)
        return cls(counts.astype(np.uint8), large, counts[:, large], measures, sizes)

    @property
    def counts(self) -> Ints:
        """(chunks, terms + 1 + patterns + tags)"""
        counts = self.low_bytes.astype(np.min_scalar_type(self.large_counts.max(initial=0)))
        counts[:, self.large_columns] = self.large_counts
        return counts

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: slice) -> "Counts":
        return Counts(
            self.low_bytes[rows], self.large_columns, self.large_counts[rows], self.measures[rows], self.sizes[rows]
        )

    def without_uses(self) -> "Counts":
        """The same chunks, had they none of the features that are counted."""
        return replace(self, low_bytes=np.zeros_like(self.low_bytes), large_counts=np.zeros_like(self.large_counts))

    def mean_values(self) -> Floats:
        """`values` for all the chunks as one."""
        return np.append(1000.0 * self.counts.sum(axis=0) / self.sizes.sum(), self.measures.mean(axis=0))

    def values(self) -> Floats:
        """The counts as rates per 1,000 tokens, then the measures."""
        return np.hstack([1000.0 * self.counts / self.sizes[:, None], self.measures])


@dataclass(frozen=True)
class Uses:
    """Where the features of one family, such as the terms or the pairs of tags, stand in a text."""

    features: Ints
    """(uses,) each use's place in `Vocabulary.names`."""
    starts: Ints
    """(uses,) each use's first token, ascending."""
    length: int
    """How many tokens show one use. 0 where a use is a whole sentence or more."""


@dataclass(frozen=True)
class Vocabulary:
    terms: tuple[str, ...]
    """The most frequent first."""
    tag_names: tuple[str, ...]
    patterns: tuple[Patterns, ...] = ()

    @classmethod
    def learn(cls, texts: Sequence[Tokens]) -> "Vocabulary":
        return cls(common_terms(texts)[:TERMS], texts[0].tag_names).with_patterns(texts)

    def with_patterns(self, texts: Sequence[Tokens]) -> Self:
        """The same terms, and the runs that are most widespread in a sample of these texts."""

        def opening(tokens: Tokens) -> dict[str, Symbols]:
            first = slice(_SAMPLED_TOKENS)
            parts = {name: getattr(tokens, name)[first] for name in ("forms", "tags", "steps")}
            return self._written(replace(tokens, **parts))

        written, names = list(in_batches(opening, spread(texts, _SAMPLED_TEXTS))), self._alphabets
        patterns = (
            Patterns.learn([text[alphabet] for text in written], alphabet, len(names[alphabet]), length, most)
            for alphabet, length, most in _PATTERNS
            if alphabet in written[0]
        )
        return replace(self, patterns=tuple(patterns))

    @cached_property
    def names(self) -> list[str]:
        """Returns the names of the features: first the counts, and then the measures."""
        return [*self.terms, "<other>", *self._pattern_names(), *(f"<{name}>" for name in (*self.tag_names, *MEASURES))]

    @cached_property
    def literal(self) -> Bools:
        """(features,) true for those that are one or two tokens as they are written, with no tag in a token's place."""
        return np.array(["<" not in name for name in self.names])

    def count(self, tokens: Tokens, chunks: Chunks) -> Counts:
        tallies = Tallies(tokens, chunks)
        counts = self._counted(tokens, chunks)
        measures = [tallies.word_length, tallies.word_length_deviation, tallies.words / tallies.sentences]
        measures += [tallies.characters(shape) / tallies.characters(Shape.LENGTH) for shape in _CLASSES]
        return Counts.of(counts, np.column_stack(measures), chunks.sizes)

    def uses(self, tokens: Tokens) -> list[Uses]:
        """Every use that `count` counts. The terms come first, and then the pairs of words."""
        unused, every, found = self._counted_features, np.arange(len(tokens)), []
        for features, starts, length in self._families(tokens):
            counted = features < unused
            found.append(
                Uses(features[counted].astype(np.int32), (every if starts is None else starts)[counted], length)
            )
        return found

    def sequence_terms(self, tokens: Tokens, span: slice) -> list[str]:
        """What `sequence_keys` sees of these tokens, as a feature's name has it."""
        terms = tokens.terms()
        return [terms[form] for form in tokens.forms[span].tolist()]

    def sequence_keys(self, tokens: Tokens) -> Ints:
        """(tokens,) what `count_sequences` sees of each."""
        return tokens.keys.take(tokens.forms)

    def tells_subject(self, tokens: Tokens) -> Bools:
        """(tokens,) true for the nouns and names that are not among the commonest terms."""
        nouns = np.array([tag.startswith(_NOUNS) for tag in self.tag_names])
        return np.asarray(nouns.take(tokens.tags) & (self._ranks(tokens) >= COMMONEST_TERMS).take(tokens.forms))

    @cached_property
    def kind_features(self) -> Ints:
        """The counts that tell one kind of text from another: the commonest terms and, where counted, the tags."""
        tags = np.arange(self._counted_features - self._counted_tags, self._counted_features)
        return np.append(np.arange(min(COMMONEST_TERMS, len(self.terms))), tags)

    @cached_property
    def _counted_features(self) -> int:
        return len(self.terms) + 1 + sum(len(patterns.codes) for patterns in self.patterns) + self._counted_tags

    @property
    def _counted_tags(self) -> int:
        return len(self.tag_names)

    def _families(self, tokens: Tokens) -> Iterator[tuple[Ints, Ints | None, int]]:
        """Yields, for each family, the feature that starts at each symbol, or `_counted_features` where none does.
        With it come the symbols' `starts`, and the family's `Uses.length`."""
        written = self._written(tokens)
        yield written["term"].values, None, 1
        for patterns, table in zip(self.patterns, self._tables, strict=True):
            symbols = written[patterns.alphabet]
            features, codes = (
                np.full(len(symbols.values), self._counted_features, np.uint16),
                patterns.codes_in(symbols),
            )
            table.take(codes, out=features[: len(codes)], mode="clip")
            yield features, symbols.starts, _SHOWN_TOKENS.get(patterns.alphabet, patterns.length)
        if self._counted_tags:
            yield tokens.tags + np.uint16(self._counted_features - self._counted_tags), None, 1

    @cached_property
    def _tables(self) -> list[Ints]:
        """For each of `patterns`, the feature of every possible run, by the run's code."""
        tables, first = [], len(self.terms) + 1
        for patterns in self.patterns:
            tables.append(np.full(patterns.size**patterns.length, self._counted_features, np.uint16))
            tables[-1][patterns.codes] = first + np.arange(len(patterns.codes))
            first += len(patterns.codes)
        return list(tables)

    def _counted(self, tokens: Tokens, chunks: Chunks) -> Ints:
        """Returns (chunks, counted features), from one pass. A run counts in the chunk where it starts."""
        families, kinds = list(self._families(tokens)), self._counted_features
        counts = count_by_chunk(np.array([own for own, starts, _ in families if starts is None]), chunks, kinds)
        if by_sentence := [(own, starts) for own, starts, _ in families if starts is not None]:
            sentences = Chunks(*by_sentence[0][1].searchsorted([chunks.starts, chunks.ends]))
            counts += count_by_chunk(np.array([own for own, _ in by_sentence]), sentences, kinds)
        return counts

    def _written(self, tokens: Tokens) -> dict[str, Symbols]:
        """The text in each alphabet."""
        by_form = self._ranks(tokens)
        ranks, tags = by_form.take(tokens.forms), len(self.tag_names)
        # A token stays itself if its rank is below the limit for its tag. Otherwise its tag takes its place.
        kept = ranks < self._limits.take(tokens.tags)
        masked = tokens.tags + kept * (ranks + tags - tokens.tags)
        starts = np.append(0, tokens.sentence_ends[tokens.sentence_ends < len(tokens) - 1] + 1)[: len(tokens)]
        second_tags = tokens.tags.take(starts + 1, mode="clip")
        return {
            "term": Symbols(ranks),
            "word": Symbols(masked),
            "shape": Symbols(token_shapes(tokens, self._marks, self._marks_of_ranks.take(by_form))),
            "tags": Symbols(tokens.tags),
            "opening": Symbols(masked.take(starts), starts),
            "opening_tags": Symbols(tokens.tags.take(starts).astype(np.int32) * tags + second_tags, starts),
            "sentences": Symbols(_SENTENCE_LENGTHS.searchsorted(np.diff(starts, append=len(tokens))), starts),
        }

    @cached_property
    def _limits(self) -> Ints:
        limits = [COMMONEST_TERMS if tag.startswith(_CONTENT) else MASKED_TERMS for tag in self.tag_names]
        return np.asarray(np.minimum(limits, len(self.terms)), np.uint16)

    @cached_property
    def _alphabets(self) -> dict[str, list[str]]:
        """The names of each alphabet's symbols."""
        words = [*(f"<{tag}>" for tag in self.tag_names), *self.terms[:MASKED_TERMS]]
        lengths = [0, *_SENTENCE_LENGTHS.tolist()]
        return {
            "word": words,
            "shape": shape_names(self._marks),
            "tags": list(self.tag_names),
            "opening": words,
            "opening_tags": [f"{first} {second}" for first in self.tag_names for second in self.tag_names],
            "sentences": [*(f"{low + 1}-{high}" for low, high in pairwise(lengths)), f"{lengths[-1] + 1}+"],
        }

    def _pattern_names(self) -> Iterator[str]:
        """A pair of words reads `the <NN>`. Any other run has its alphabet in front: `<shape _a , _a>`."""
        for patterns in self.patterns:
            symbols = self._alphabets[patterns.alphabet]
            for run in (" ".join(symbols[symbol] for symbol in run) for run in patterns.runs()):
                yield run if patterns.alphabet == "word" else f"<{patterns.alphabet} {run}>"

    @cached_property
    def _marks(self) -> list[str]:
        """The commonest terms that are no words."""
        return [term for term in self.terms if not term[0].isalnum()][:MOST_MARKS]

    @cached_property
    def _marks_of_ranks(self) -> Ints:
        places = {mark: place for place, mark in enumerate(self._marks)}
        return np.array([places.get(term, MOST_MARKS) for term in (*self.terms, "")])

    @cached_property
    def _keys(self) -> tuple[Ints, Ints]:
        """The terms' keys in ascending order, and the rank of each."""
        keys = as_keys(b"".join(map(term_key, self.terms)))
        return np.sort(keys), np.argsort(keys)

    def _ranks(self, tokens: Tokens) -> Ints:
        """(forms,) each one's rank in `terms`; one past the last for any other."""
        keys, ranks = self._keys
        by_form, (forms, found) = np.full(len(tokens.keys), len(self.terms), np.uint16), found_in(keys, tokens.keys)
        by_form[forms] = ranks[found]
        return by_form


def common_terms(texts: Sequence[Tokens]) -> tuple[str, ...]:
    """The terms that occur in enough of the texts, or else those that come closest. The most frequent come first."""
    uses = list(in_batches(lambda text: np.bincount(text.forms, minlength=len(text.keys)).astype(np.int32), texts))
    pooled = np.concatenate([distinct(tokens.keys[own > 0]) for tokens, own in zip(texts, uses, strict=True)])
    keys, reach = np.unique(pooled, return_counts=True)
    keys = keys[reach >= min(math.ceil(DOCUMENT_SHARE * len(texts)), reach.max())]
    totals = np.zeros(len(keys))
    terms: dict[int, str] = {}
    for tokens, own, (forms, found) in zip(
        texts, uses, in_batches(lambda text: found_in(keys, text.keys), texts), strict=True
    ):
        if (new := totals[found] == 0).any():
            terms.update(zip(found[new].tolist(), map(tokens.terms().__getitem__, forms[new].tolist()), strict=True))
        totals += np.bincount(found, own[forms], len(keys))
    return tuple(term for _, term in sorted((-totals[index], term) for index, term in terms.items()))
