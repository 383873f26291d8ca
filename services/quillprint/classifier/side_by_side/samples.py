"""The part of a text that is measured and quoted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from quillprint.answers.values import Example
from quillprint.arrays import Bools, Ints, distinct, spread
from quillprint.languages import BY_CHARACTER, language_of, located_runs
from quillprint.model.extraction import opening_of
from quillprint.runtime.lazy import lazy
from quillprint.text.shingles import shingles_of, without_shared, without_words
from quillprint.text.tokens import Shape, Tokens

Text = TypeVar("Text")
MOST_WORDS = 5000
_CHARACTERS_A_WORD = {"th": 2, **dict.fromkeys(BY_CHARACTER, 1)}
"""Thai words are longer than that, but slow to find."""
_ABBREVIATIONS = frozenset(["etc", "vs", "eg", "ie", "cf", "pp", "al", "ca", "approx", "bzw", "usw", "ex"])
GAP = 3
"""Tokens that lie more places apart had words between them that were set aside."""
_CONTEXT, _LONGEST_QUOTATION = 3, 40


@dataclass(frozen=True)
class Allowance:
    """How much of one writer's work is read."""

    texts: int
    words: int

    def among(self, texts: Sequence[Text]) -> tuple[list[Text], int]:
        """The texts to read, and how many words of each."""
        chosen = spread(texts, self.texts)
        return chosen, min(self.words // max(len(chosen), 1), MOST_WORDS)


KNOWN = Allowance(texts=6, words=12_000)


@dataclass(frozen=True)
class Sample:
    text: str
    tokens: Tokens
    """The writer's own words: nothing else is measured or quoted. Their places count in the text."""
    language: str

    @classmethod
    def of_opening(cls, opening: str, tokens: Tokens, language: str) -> "Sample":
        """The tokens are those of a text that starts with `opening`, and may go on beyond it."""
        whole = cls(opening, tokens, language)
        runs, places = len(whole.located[1]), tokens.places()[tokens.word_indices()]
        beyond = places >= (runs if tokens.runs <= runs else runs - 1)  # the last run may have been cut
        beyond[MOST_WORDS:] = True
        return cls(opening, without_words(tokens, beyond), language) if beyond.any() else whole

    def without(self, shared: Ints) -> "Sample":
        """Returns the sample without the passages that have these shingles."""
        own = without_shared(self.tokens, shingles_of(self.tokens), shared)
        return self if own is self.tokens else Sample(self.text, own, self.language)

    @lazy
    def located(self) -> tuple[str, Ints, Ints]:
        return located_runs(self.text, self.language)

    @lazy
    def places(self) -> Ints:
        return np.minimum(self.tokens.places(), len(self.located[1]) - 1)

    @lazy
    def terms(self) -> list[str]:
        """Returns the term of each form. English "I" keeps its capital, since "i" is another way to write it."""
        terms = self.tokens.terms()
        if self.language != "en":
            return terms
        capitals = self.tokens.shapes[:, Shape.UPPER].tolist()
        return ["I" if term == "i" and capital else term for term, capital in zip(terms, capitals, strict=True)]

    @lazy
    def is_word(self) -> Bools:
        """(tokens,)"""
        return self.tokens.word_forms().take(self.tokens.forms)

    @lazy
    def is_spelled(self) -> Bools:
        """(tokens,) the words whose spelling is the writer's choice. Initials such as those of "U.S." and "i.e.", the
        parts of an address, the "(i)" of a list and English names such as "Labor Day" are not."""
        tokens, words = self.tokens, self.is_word

        def having(test: Callable[[str], bool]) -> Bools:
            return np.array(list(map(test, self.terms)), np.bool_).take(tokens.forms)

        fixed, attached = np.zeros(len(tokens), np.bool_), tokens.steps == 0
        links = having(lambda term: term in "./@_")[1:-1] & attached[1:-1] & attached[2:] & words[:-2] & words[2:]
        fixed[:-2] |= links
        fixed[2:] |= links
        if self.language == "en":
            capitals, lengths = (tokens.shapes[:, column].take(tokens.forms) for column in (Shape.UPPER, Shape.LENGTH))
            letter = (lengths == 1) & having(lambda term: term not in "Ia")
            fixed |= letter & (capitals > 0)
            fixed[:-1] |= letter[:-1] & having(lambda term: term in ".)")[1:]
            capitalised = (capitals == 1) & (lengths > 1) & having(lambda term: "'" not in term)
            fixed[1:] |= capitalised[1:] & words[:-1] & (np.diff(self.sentences) == 0)
        return words & ~fixed

    @property
    def words(self) -> int:
        return int(self.is_word.sum())

    @property
    def runs(self) -> int:
        """Returns the number of the sample's words, as every answer counts them."""
        return len(distinct(self.places))

    @lazy
    def resumes(self) -> Bools:
        """(tokens,) those that follow a passage that was set aside, perhaps in the middle of a sentence."""
        return np.asarray(self.tokens.steps > GAP)

    @lazy
    def sentences(self) -> Ints:
        """(tokens,) the number of each token's sentence, as a reader would count them. Unlike the features' sentences,
        one also ends with its paragraph or message, and before one that starts in lower case."""
        tokens, (text, starts, ends) = self.tokens, self.located
        last = np.zeros(len(tokens), np.bool_)
        last[tokens.sentence_ends] = True
        stops = np.array([term in ".!?" for term in self.terms], np.bool_).take(tokens.forms)
        closing = np.array([len(term) > 1 and term not in _ABBREVIATIONS for term in self.terms], np.bool_)
        last[1:-1] |= stops[1:-1] & closing.take(tokens.forms[:-2]) & self.is_word[2:] & (tokens.steps[2:] > 0)
        wide = np.flatnonzero(starts[1:] - ends[:-1] > 1)
        breaks = [run for run in wide.tolist() if text.count("\n", ends[run], starts[run + 1]) > 1]
        paragraphs = np.searchsorted(breaks, self.places)
        last[:-1] |= (np.diff(paragraphs) > 0) | self.resumes[1:]
        return np.cumsum(last) - last

    def example(self, first: int, last: int) -> Example:
        """These tokens, with a little of their sentence on each side."""
        start, end = self._sentence(self.sentences[first])
        context = _CONTEXT * (2 if self.language in BY_CHARACTER else 1)
        low, high = int(self.places[first]), int(self.places[last])
        return self._quoted(start, max(start, low - context), low, high, min(end, high + context), end)

    def sentence(self, number: int) -> Example:
        start, end = self._sentence(number)
        stop = min(end, start + _LONGEST_QUOTATION)
        quoted = self._quoted(start, start, start, stop, stop, end)
        return Example(quoted.found + quoted.after, "", "")

    def _sentence(self, number: int) -> tuple[int, int]:
        """The places of its first word and its last token."""
        within = self.sentences == number
        words = self.places[within & self.is_word]
        return int((words if len(words) else self.places[within])[0]), int(self.places[within][-1])

    def _quoted(self, start: int, left: int, low: int, high: int, right: int, end: int) -> Example:
        text, starts, ends = self.located
        begin, finish = starts[min(left, low)], ends[max(right, high)]
        parts = text[begin : starts[low]], text[starts[low] : ends[high]], text[ends[high] : finish]
        before, found, after = (" ".join(f"|{part}|".split())[1:-1] for part in parts)
        return Example("…\u00a0" * (left > start) + before[-100:], found[:400], after[:100] + "\u00a0…" * (right < end))


def sample_of(packed: Sequence[bytes], language: str, words: int) -> Sample:
    """About this many words from the start of the documents."""
    text = opening_of(packed, words * _CHARACTERS_A_WORD.get(language, 6))
    return Sample(text, language_of(language).tokenise(text), language)
