"""A text as arrays: what a language produces and what features are counted from."""

import hashlib
import unicodedata
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from quillprint.arrays import Bools, Ints

PUNCTUATION = frozenset(".,;:!?'\"()[]-—…、。「」『』《》〈〉【】・")
LONGEST_FORM = 60
"""Longer runs of letters are cut to this, so that every count in a shape fits one byte."""


class Shape(IntEnum):
    """The columns of `Tokens.shapes`: how many characters of each class a form has."""

    LENGTH = 0
    ALPHA = 1
    UPPER = 2
    LOWER = 3
    DIGIT = 4
    PUNCTUATION = 5
    SPECIAL = 6


def shape_of(form: str) -> tuple[int, ...]:
    """One row of `Tokens.shapes`. Combining marks count as letters."""
    length = len(form)
    if form.isascii() and (letters := form.replace("-", "").replace("'", "")).isalpha():
        alpha, upper = len(letters), int(form[0].isupper()) if form[1:].islower() else sum(map(str.isupper, form))
        return length, alpha, upper, alpha - upper, 0, length - alpha, 0
    alpha = sum(unicodedata.category(character)[0] in "LM" for character in form)
    digits = sum(map(str.isnumeric, form)) if alpha < length else 0
    punctuation = sum(character in PUNCTUATION for character in form)
    upper, lower = sum(map(str.isupper, form)), sum(map(str.islower, form))
    return length, alpha, upper, lower, digits, punctuation, max(length - alpha - digits - punctuation, 0)


def term_key(term: str) -> bytes:
    """Eight bytes that stand for a term in every process, so that comparing terms needs no strings."""
    return hashlib.blake2b(term.encode(), digest_size=8).digest()


def as_keys(packed: bytes) -> Ints:
    return np.frombuffer(packed, "<i8")


def word_forms(shapes: Ints) -> Bools:
    """(forms,) true for words and numbers, false for marks."""
    return np.asarray((shapes[:, Shape.ALPHA] > 0) | (shapes[:, Shape.DIGIT] > 0))


@dataclass(frozen=True)
class Tokens:
    """The words and punctuation marks of one text, in order.

    A *form* is a distinct token as written, and its *term* is the form in lower case. A *place* is a position in the
    text, counted in the runs of characters between white space. A fit holds a whole corpus in this shape.
    """

    joined_terms: str
    """The term of each form, one a line."""
    keys: Ints
    """(forms,) the `term_key` of each form's term."""
    shapes: Ints
    """(forms, len(Shape))"""
    forms: Ints
    """(tokens,) each token's form."""
    tags: Ints
    """(tokens,) each token's part of speech, as an index into `tag_names`."""
    tag_names: tuple[str, ...]
    steps: Ints
    """(tokens,) how far each token's place lies beyond the place of the one before."""
    sentence_ends: Ints
    """The index of each sentence's last token, ascending."""

    @classmethod
    def packed(
        cls,
        *,
        joined_spellings: str,
        keys: Ints,
        shapes: Ints,
        forms: Ints,
        tags: Ints,
        tag_names: tuple[str, ...],
        places: Ints,
        sentence_ends: Ints,
    ) -> "Tokens":
        """Tokens held in the narrowest types that fit."""
        steps = np.diff(places, prepend=0)
        return cls(
            joined_terms=joined_spellings.lower(),
            keys=keys,
            shapes=np.ascontiguousarray(shapes, np.uint8),
            forms=forms.astype(np.min_scalar_type(len(keys))),
            tags=tags.astype(np.uint8),
            tag_names=tag_names,
            steps=steps.astype(np.min_scalar_type(steps.max(initial=0))),
            sentence_ends=sentence_ends.astype(np.int32),
        )

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def runs(self) -> int:
        """The place after the last token's."""
        return int(self.steps.sum(dtype=np.int64)) + 1 if len(self) else 0

    def terms(self) -> list[str]:
        return self.joined_terms.split("\n") if self.joined_terms else []

    def places(self) -> Ints:
        return np.cumsum(self.steps, dtype=np.int64)

    def word_forms(self) -> Bools:
        return word_forms(self.shapes)

    def word_indices(self) -> Ints:
        """The indices of the tokens that are words."""
        return np.flatnonzero(self.word_forms().take(self.forms))

    def phrase_keys(self) -> Ints:
        """(words,) what is compared at each word to find passages that two texts share."""
        return self.keys.take(self.forms.take(self.word_indices()))
