"""Thai, by PyThaiNLP: `newmm` for words, `crfcut` for sentences, and the `tud` perceptron for Universal tags.

Thai puts spaces between phrases, not words, and a line may be wrapped anywhere. So words are found with the white
space between Thai letters taken out, and places count those words.
"""

import os
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.errors import QuillprintError, Reason
from quillprint.languages.spaced import Spaced
from quillprint.text.tokens import Tokens

TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
_PHRASES = re.compile(r"[ก-ฺเ-๎]+(?: [ก-ฺเ-๎]+)*")
_INSIDE_SYLLABLE = re.compile(r"(?<=[ก-๎]) (?=[ะ-ฺ็-๎])|(?<=[เ-ไ]) (?=[ก-๎])")
_DRAWN_OUT = re.compile(r"([ก-๎])\1{9,}+")
_BLOCK = 2000  # characters or words at a time: the library's time and memory grow faster than its input
_MODELS = threading.Lock()  # they load on first use, and the sentence model keeps state


@cache
def _library() -> Any:
    # Otherwise it makes a folder in the home folder, and may download models.
    os.environ.pop("PYTHAINLP_READ_MODE", None)
    os.environ.update(PYTHAINLP_READ_ONLY="1", PYTHAINLP_OFFLINE="1")
    try:
        import pycrfsuite  # noqa: F401
        import pythainlp
        import pythainlp.util
    except ImportError:
        raise QuillprintError(
            Reason.MISSING_EXTRA,
            "Thai needs the `thai` extra. In a clone of Quillprint, run: pip install '.[thai]'.",
        ) from None
    return pythainlp


def normalised(text: str) -> str:
    """With single spaces, and with vowels and tone marks in their standard order and not doubled."""
    text = _INSIDE_SYLLABLE.sub("", " ".join(text.split()))
    return str(_library().util.normalize(_DRAWN_OUT.sub(r"\1" * 9, text)))


def segmented(text: str) -> str:
    """A `normalised` text with a space before each Thai word, and no other change but in white space."""

    def spaced(phrases: re.Match[str]) -> str:
        joined = text[phrases.end() : phrases.end() + 1].isalnum()
        return " " + " ".join(_words(phrases[0].replace(" ", ""))) + " " * joined

    with _MODELS:
        return _PHRASES.sub(spaced, text)


def _words(letters: str) -> Iterator[str]:
    start = 0
    while start < len(letters):
        words = _library().word_tokenize(letters[start : start + _BLOCK], engine="newmm")
        if start + _BLOCK < len(letters):
            words = words[:-5] or words  # the block's end may have cut a word, so its last few are done again
        yield from words
        start += sum(map(len, words)) or _BLOCK


@dataclass(frozen=True)
class ThaiTokens(Tokens):
    spaced_places: Bools
    """For each place, whether the author put white space before it. It still holds when tokens are set aside."""

    def after_space(self) -> Bools:
        """(tokens,)"""
        return np.asarray(self.spaced_places[self.places()] & (self.steps > 0))


class Thai(Spaced):
    tags = TAGS

    def tokenise(self, text: str) -> ThaiTokens:
        text = normalised(text)
        runs = segmented(text).split()
        tokens = super().tokenise(" ".join(runs))
        # Offsets that leave out white space are the same in the text, its runs and its sentences.
        ends, places = _ends(runs), tokens.places()
        spaced = np.append(False, np.isin(ends, _ends(text.split())))
        terms = tokens.terms()
        with _MODELS:
            tags = _tags([terms[form] for form in tokens.forms.tolist()])
            sentences = _ends(list(_sentences(runs, spaced)))
        last_tokens = np.searchsorted(places, np.searchsorted(ends, sentences), side="right") - 1
        parts = {field.name: getattr(tokens, field.name) for field in fields(tokens)}
        parts |= {"tags": tags, "sentence_ends": np.unique(last_tokens[last_tokens >= 0]).astype(np.int32)}
        return ThaiTokens(**parts, spaced_places=spaced)


def _ends(pieces: list[str]) -> Ints:
    return np.cumsum([len(piece) - piece.count(" ") for piece in pieces], dtype=np.int64)


def _tags(words: list[str]) -> Ints:
    numbers = {tag: number for number, tag in enumerate(TAGS)}
    blocks = (words[start : start + _BLOCK] for start in range(0, len(words), _BLOCK))
    tagged = (pair for block in blocks for pair in _library().pos_tag(block, engine="perceptron", corpus="tud"))
    return np.array([numbers.get(tag, numbers["X"]) for _, tag in tagged], np.uint8)


def _sentences(runs: list[str], spaced: Bools) -> Iterator[str]:
    """The model reads the author's spaces. A block's last sentence is read again with the next block."""
    rest = ""
    for start in range(0, len(runs), _BLOCK):
        block = zip(runs[start : start + _BLOCK], spaced[start : start + _BLOCK].tolist(), strict=False)
        text = rest + "".join(" " * space + run for run, space in block)
        sentences = _library().sent_tokenize(text, engine="crfcut")
        rest = sentences.pop() if start + _BLOCK < len(runs) and len(sentences) > 1 else ""
        yield from sentences
