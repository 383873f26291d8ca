"""Counting short runs of symbols, such as two tags in a row, or the shapes of three tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Ints

_FEWEST_TEXTS = 0.03
"""A run must occur in this share of the texts, and in two."""


@dataclass(frozen=True)
class Symbols:
    """A text written in a small alphabet, with one symbol for each token or for each sentence."""

    values: Ints
    starts: Ints | None = None
    """The token at which each symbol's sentence starts. None where there is a symbol for each token."""


@dataclass(frozen=True)
class Patterns:
    """The runs of one length, in one alphabet, that are counted as features."""

    alphabet: str
    size: int
    """How many symbols the alphabet has."""
    length: int
    codes: Ints
    """Each run as a number, whose digits in base `size` are its symbols."""

    @classmethod
    def learn(cls, texts: Sequence[Symbols], alphabet: str, size: int, length: int, most: int) -> "Patterns":
        """Keeps the most widespread runs. Each text adds the root of its count, so that no one text decides."""
        found = [np.unique(_codes(text.values, size, length), return_counts=True) for text in texts]
        codes, places = np.unique(np.concatenate([own for own, _ in found]), return_inverse=True)
        weights = np.bincount(places, np.sqrt(np.concatenate([counts for _, counts in found])), len(codes))
        weights[np.bincount(places, minlength=len(codes)) < max(_FEWEST_TEXTS * len(texts), min(len(texts), 2))] = 0
        best = np.argsort(-weights, kind="stable")[:most]
        return cls(alphabet, size, length, codes[best[weights[best] > 0]])

    def codes_in(self, symbols: Symbols) -> Ints:
        """Returns the code of the run that starts at each symbol, but for the last few, where no whole run does."""
        return _codes(symbols.values, self.size, self.length)

    def runs(self) -> list[tuple[int, ...]]:
        """The symbols of each run."""
        digits = np.unravel_index(self.codes, (self.size,) * self.length)
        return list(zip(*(column.tolist() for column in digits), strict=True))


def _codes(symbols: Ints, size: int, length: int) -> Ints:
    codes = symbols.astype(np.int32)
    for later in range(1, length):
        codes = codes[:-1]
        codes *= size
        codes += symbols[later:]
    return codes
