"""A questioned text, and what a search found for it. Both are plain data."""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.attribution.author_match import Matches, Texts
from quillprint.attribution.odds import Odds
from quillprint.attribution.pknn import Vote
from quillprint.corpus.values import Filter, FragmentSearch
from quillprint.features.vocabulary import Counts
from quillprint.space.sequences import SparseVector
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens


@dataclass(frozen=True)
class Question:
    """A text, cut and placed in one generation's space."""

    tokens: Tokens
    words: int
    chunks: Chunks
    places: Ints
    """(chunks, 2) where each chunk starts and ends in the text."""
    fragment_bounds: Ints
    vectors: Floats
    """(chunks, dimensions)"""

    @property
    def fragments(self) -> list[Floats]:
        return np.split(self.vectors, self.fragment_bounds[1:-1])


@dataclass(frozen=True)
class LearnedQuestion(Question):
    counts: Counts
    scaled: Floats
    """(chunks, features) the counts on the corpus's scale."""
    coordinates: Floats
    """(chunks, dimensions) the `vectors` before each was given length 1."""
    sequences: SparseVector
    subject: SparseVector | None
    """The sequences of its rarer nouns and names alone. None if it has none."""
    outline: Texts
    """One row."""


@dataclass(frozen=True)
class Ranking:
    """How a question stands to the stored documents that `filter` admits."""

    question: Question
    filter: Filter
    nearest: FragmentSearch
    authors: list[str]
    """The candidates."""
    probabilities: Floats
    """(authors,) given that one of them wrote the text."""
    vote: Vote
    """This is the vote of the nearest fragments alone, over the same authors."""

    @property
    def likeliest(self) -> str:
        return self.authors[int(self.probabilities.argmax())]


@dataclass(frozen=True)
class LearnedRanking(Ranking):
    scores: dict[str, float]
    """These are the scores of the best authors, in descending order. Those who are no candidates are included: they
    serve as strangers."""
    in_full: dict[str, float]
    """The scores of those whose sequences have been compared too, whether or not they are in the running."""
    best: Matches
    """One row, for the first of `scores`."""
    odds: Odds
    """One row, with a column for each of `scores`."""
