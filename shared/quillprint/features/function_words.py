"""Learned features that are blind to the subject: function words and punctuation, alone, in pairs, and as
shapes."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quillprint.arrays import Bools, Ints, distinct
from quillprint.features.patterns import Symbols
from quillprint.features.shapes import token_shapes
from quillprint.features.vocabulary import MASKED_TERMS, TERMS, Counts, Vocabulary, common_terms
from quillprint.languages.closed_classes import listed_function_words
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens

STAND_INS = 50
"""How many words stand in for the list that a language lacks. Beyond these, words of the subject soon abound."""
_STRETCH = 200  # tokens
_SIGNS = frozenset("%‰#@§")  # punctuation to Unicode, but they follow the subject
_FILLERS = ("content_word", "other_function_word")


@dataclass(frozen=True)
class FunctionWords(Vocabulary):
    """Every other word is the same blank. Its tag, length and capitals would tell one from another, and so would the
    sentence ends that are found by them, so none of those is counted."""

    @classmethod
    def of_language(cls, language: str, texts: Sequence[Tokens]) -> "FunctionWords":
        words = listed_function_words(language) or stand_ins(texts)
        terms = tuple(term for term in common_terms(texts) if term in words or _is_punctuation(term))
        return cls(terms or (".",), _FILLERS).with_patterns(texts)

    @cached_property
    def names(self) -> list[str]:
        return [*self.terms, f"<{_FILLERS[0]}>", *self._pattern_names()]

    def count(self, tokens: Tokens, chunks: Chunks) -> Counts:
        return Counts.of(self._counted(tokens, chunks), np.empty((len(chunks), 0)), chunks.sizes)

    def sequence_keys(self, tokens: Tokens) -> Ints:
        return self._ranks(tokens).take(tokens.forms)

    def sequence_terms(self, tokens: Tokens, span: slice) -> list[str]:
        return [self.names[rank] for rank in self._ranks(tokens).take(tokens.forms[span]).tolist()]

    def tells_subject(self, tokens: Tokens) -> Bools:
        return np.zeros(len(tokens), np.bool_)

    @property
    def _counted_tags(self) -> int:
        return 0

    def _written(self, tokens: Tokens) -> dict[str, Symbols]:
        ranks = self._ranks(tokens)
        blank = ranks == len(self.terms)
        words = np.where(ranks < min(MASKED_TERMS, len(self.terms)), ranks + len(_FILLERS), ~blank)
        return {
            "term": Symbols(ranks.take(tokens.forms)),
            "word": Symbols(words.take(tokens.forms)),
            "shape": Symbols(token_shapes(tokens, self._marks, self._marks_of_ranks.take(ranks), blank)),
        }


def stand_ins(texts: Sequence[Tokens]) -> frozenset[str]:
    """The words that the median text uses in the most of its stretches.

    A word of the subject comes in bursts, and only in some texts. One that fills most texts from end to end gets in.
    """
    candidates = [term for term in common_terms(texts)[:TERMS] if term[0].isalpha()]
    columns = {term: column for column, term in enumerate(candidates)}
    shares = np.zeros((len(texts), len(candidates) + 1))
    for row, tokens in zip(shares, texts, strict=True):
        found = np.array([columns.get(term, len(candidates)) for term in tokens.terms()]).take(tokens.forms)
        stretches = np.arange(len(found)) // _STRETCH
        row += np.bincount(distinct(stretches * len(row) + found) % len(row), minlength=len(row)) / (stretches[-1] + 1)
    usual = np.median(shares[:, :-1], axis=0)
    return frozenset(
        candidates[column] for column in np.argsort(-usual, kind="stable")[:STAND_INS] if usual[column] > 0
    )


def _is_punctuation(term: str) -> bool:
    return unicodedata.category(term[0])[0] == "P" and term not in _SIGNS
