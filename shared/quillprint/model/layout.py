"""A questioned text with its paragraphs and sentences, so that it can be cut between them and quoted anywhere."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from quillprint.arrays import Bools, Ints, offsets
from quillprint.languages import BY_CHARACTER, located_runs
from quillprint.model.extraction import TokenisedFile, tokenised_file
from quillprint.text.chunking import Chunks, even_bounds
from quillprint.text.tokens import Tokens

_PARAGRAPH_BREAK = re.compile(r'\n[^\S\n]*\n|(?<=[.!?"。」])\n')
_STOPS = frozenset(".!?…")
_FEWEST_TOKENS, _MOST_TOKENS = 20, 150
_QUOTED_WORDS, _QUOTED_CHARACTERS, _LONGEST_QUOTE = 8, 20, 120


@dataclass(frozen=True)
class Layout:
    """The text in *sentences*. Short ones are joined here, and text that runs on without a stop is cut up."""

    tokens: Tokens
    token_places: Ints
    sentences: Chunks
    words: Ints
    """How many each sentence has."""
    places: Ints
    """Where each sentence starts, and then the place after the text."""
    opens_paragraph: Bools
    first_words: tuple[str, ...]
    """What the text reads from the start of each sentence."""

    @classmethod
    def of(cls, text: str, tokens: Tokens, language: str) -> "Layout":
        text, run_starts, run_ends = located_runs(text, language)
        places = tokens.places()
        paragraphs = places.searchsorted(run_starts.searchsorted([at.end() for at in _PARAGRAPH_BREAK.finditer(text)]))
        bounds = _sentence_bounds(tokens, paragraphs)
        starts = bounds[:-1]
        firsts = places[starts] * (starts > 0)
        lasts = firsts + (_QUOTED_CHARACTERS if language in BY_CHARACTER else _QUOTED_WORDS) - 1
        spans = zip(run_starts.take(firsts, mode="clip"), run_ends.take(lasts, mode="clip"), strict=True)
        return cls(
            tokens=tokens,
            token_places=places,
            sentences=Chunks(starts, bounds[1:]),
            words=np.diff(tokens.word_indices().searchsorted(bounds)),
            places=np.append(firsts, tokens.runs),
            opens_paragraph=np.isin(starts, paragraphs),
            first_words=tuple(" ".join(text[start:end][:_LONGEST_QUOTE].split()) for start, end in spans),
        )

    def tokens_of(self, chosen: Ints) -> Tokens:
        """Returns the tokens of the sentences with these ascending numbers. The cost depends on their length, and not
        on the text's."""
        tokens, own = self.tokens, Chunks(self.sentences.starts[chosen], self.sentences.ends[chosen])
        steps, firsts = np.diff(own.gathered(self.token_places), prepend=0), offsets(own.sizes)[:-1]
        lows, highs = (tokens.sentence_ends.searchsorted(bounds.astype(np.int32)) for bounds in (own.starts, own.ends))
        ends = Chunks(lows, highs).gathered(tokens.sentence_ends) - np.repeat(own.starts - firsts, highs - lows)
        return replace(
            tokens, forms=own.gathered(tokens.forms), tags=own.gathered(tokens.tags), steps=steps, sentence_ends=ends
        )


@dataclass(frozen=True, kw_only=True)
class LaidOutFile(TokenisedFile):
    layout: Layout


def laid_out_file(content: bytes, file_name: str, language: str) -> LaidOutFile:
    file = tokenised_file(content, file_name, language, quoted=None)
    layout = Layout.of(file.opening, file.tokens, language)
    return LaidOutFile(**vars(replace(file, opening="")), layout=layout)


def _sentence_bounds(tokens: Tokens, paragraphs: Ints) -> Ints:
    """The first token of each sentence, and then the number of tokens. `paragraphs` has the first token of each."""
    places, starts = tokens.places(), np.unique([0, len(tokens)])

    def after(ends: Ints) -> Ints:
        return places.searchsorted(places[ends], "right")

    def in_long_sentences(cuts: Ints) -> Ints:
        return cuts[np.diff(starts).take(starts.searchsorted(cuts) - 1, mode="clip") > _MOST_TOKENS]

    if not len(tokens):
        return starts
    starts = _with_cuts(_with_cuts(starts, paragraphs), after(tokens.sentence_ends))
    # No sentence is taken to end before a lower-case word, but some people write no capitals.
    stops = np.flatnonzero(np.array([term in _STOPS for term in tokens.terms()]).take(tokens.forms))
    starts = _with_cuts(starts, in_long_sentences(after(stops)))
    return _with_cuts(starts, in_long_sentences(after(even_bounds(len(tokens), 2 * _FEWEST_TOKENS)[:-1])))


def _with_cuts(bounds: Ints, cuts: Ints) -> Ints:
    """The bounds, and those of the ascending cuts that leave enough tokens on either side."""
    kept = []
    for (start, end), own in zip(
        pairwise(bounds.tolist()), np.split(cuts, cuts.searchsorted(bounds[1:-1])), strict=True
    ):
        kept.append(start)
        for cut in own.tolist():
            if min(cut - kept[-1], end - cut) >= _FEWEST_TOKENS:
                kept.append(cut)
    return np.append(kept, bounds[-1])
