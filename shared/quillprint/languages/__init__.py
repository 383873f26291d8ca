"""Words, sentences and tags, by language."""

import threading
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from cachetools import cached

from quillprint.arrays import Ints, offsets
from quillprint.text.tokens import Tokens

BY_CHARACTER = frozenset(["zh", "ja"])
"""The languages in which each character is a word."""
SEGMENTED = BY_CHARACTER | {"th"}
"""The languages whose words are not found at spaces."""


class Language(Protocol):
    tags: tuple[str, ...]

    def tokenise(self, text: str) -> Tokens: ...


@cached({}, condition=threading.Condition())  # threads that come together wait for one of them to load it
def language_of(code: str) -> Language:
    """English, Thai, Chinese and Japanese have tools of their own. Any other is taken to be written with spaces."""
    from quillprint.languages.characters import Characters
    from quillprint.languages.english import English
    from quillprint.languages.spaced import Spaced
    from quillprint.languages.thai import Thai

    return {"en": English, "th": Thai, **dict.fromkeys(BY_CHARACTER, Characters)}.get(code, Spaced)()


def spaced_out(text: str, code: str) -> str:
    """The text with white space between its words. Its `split()` gives the runs in which places are counted."""
    if code not in SEGMENTED:
        return text
    from quillprint.languages import characters, thai

    return thai.segmented(thai.normalised(text)) if code == "th" else characters.segmented(text)


def located_runs(text: str, code: str) -> tuple[str, Ints, Ints]:
    """The text with its author's spacing, and where in it each run of `spaced_out` starts and ends."""
    if code == "th":
        from quillprint.languages import thai

        text = thai.normalised(text)
    # A Thai word may span one of the author's spaces, so runs are placed by counting the other characters.
    solid = np.flatnonzero(~np.strings.isspace(np.frombuffer(text.encode("utf-32-le", "replace"), "<U1")))
    bounds = offsets(list(map(len, spaced_out(text, code).split())))
    return text, solid[bounds[:-1]], solid[bounds[1:] - 1] + 1


def joined(runs: Sequence[str], code: str) -> str:
    """Consecutive runs of `spaced_out`, as a line to quote."""
    from quillprint.languages.characters import closed_up

    return closed_up(" ".join(runs)) if code in BY_CHARACTER else " ".join(runs)
