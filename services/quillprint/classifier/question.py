"""A questioned text, and what a search found for it. Both are plain data."""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.attribution.pknn import Vote
from quillprint.attribution.reference import Kind
from quillprint.features.vocabulary import Counts
from quillprint.results import Filter, FragmentSearch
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
    sequences: SparseVector
    kind: Kind


@dataclass(frozen=True)
class Ranking:
    """How a question stands to the stored documents that `filter` admits."""

    question: Question
    filter: Filter
    nearest: FragmentSearch
    scores: dict[str, float]
    """Of the best authors, descending. Those who are no candidates are included: they serve as strangers."""
    in_full: dict[str, tuple[float, float]]
    """Of those whose second view has been scored, in the running or not: the score with it, and its part."""
    authors: list[str]
    """The candidates."""
    probabilities: Floats
    """(authors,) given that one of them wrote the text."""
    vote: Vote
    """Of the nearest fragments alone, over the same authors."""

    @property
    def likeliest(self) -> str:
        return self.authors[int(self.probabilities.argmax())]
