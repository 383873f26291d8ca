"""The shape of a text: its capitals, numbers and marks, and the spaces around them, without its words."""

from collections.abc import Sequence

import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.text.tokens import Shape, Tokens

_WORDS = ("a", "Aa", "A", "AA", "0", "a'a", "Aa'a", "A'a", "AA'A", "0.0")
"""An apostrophe stands for a hyphen too, and a point for a comma."""
MOST_MARKS = 21
SHAPES = 2 * (len(_WORDS) + MOST_MARKS + 1)
_SET_BY_TYPESETTERS = ('"', "—", "/")
"""A line may break beside these, and some kinds of quote and dash bring spaces with them."""


def token_shapes(tokens: Tokens, marks: Sequence[str], marks_of_forms: Ints, blank: Bools | None = None) -> Ints:
    """Each token's symbol, below `SHAPES`. It is odd if white space comes before the token.

    `marks_of_forms` has each form's index into `marks`, or `MOST_MARKS` for any other form. The forms in `blank`
    all get the shape of a word in lower case.
    """
    alpha, upper, lower, inner = (
        tokens.shapes[:, column] for column in (Shape.ALPHA, Shape.UPPER, Shape.LOWER, Shape.PUNCTUATION)
    )
    capitals = np.where(lower > 0, upper > 0, np.minimum(upper, 2) + (upper > 0))
    words = np.where(alpha == 0, 4, capitals) + 5 * (inner > 0)
    by_form = np.where(tokens.word_forms(), words, len(_WORDS) + marks_of_forms)
    if blank is not None:
        by_form[blank] = 0
    free = np.array([*(mark in _SET_BY_TYPESETTERS for mark in marks), False]).take(marks_of_forms, mode="clip")
    shapes = (2 * by_form + free).astype(np.uint8).take(tokens.forms)
    shapes[1:] |= shapes[:-1] & 1
    return np.asarray(shapes | (tokens.steps > 0))


def shape_names(marks: Sequence[str]) -> list[str]:
    """One for each symbol. An underscore stands for the white space before a token."""
    names = [*_WORDS, *marks, *[""] * (MOST_MARKS - len(marks)), "mark"]
    return [space + name for name in names for space in ("", "_")]
