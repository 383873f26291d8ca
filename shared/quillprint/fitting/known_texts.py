"""Known texts as a fit sees them: pooled, and less the passages that several authors have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from quillprint.arrays import Ints
from quillprint.corpus.settings import Profile
from quillprint.fitting.pooling import pooled
from quillprint.model.cutting import cutting_of
from quillprint.store.records import Document
from quillprint.text.chunking import Chunks
from quillprint.text.shingles import Shingles, without_shared
from quillprint.text.tokens import Tokens

Pool = tuple[Document, ...]
"""The documents of one known text, with its lead first."""
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class KnownText:
    tokens: Tokens
    chunks: Chunks
    """None if the text is too short for the profile."""
    mostly_shared: bool


def own_text(tokens: Tokens, shingles: Shingles, shared: Ints, profile: Profile) -> KnownText:
    """The text less the passages that several authors have. If next to nothing would be left, it stays whole: its
    author must remain a candidate, so that a text like it is a tie and does not go to the other."""
    rest = without_shared(tokens, shingles, shared)
    mostly_shared = rest is not tokens and len(rest.word_indices()) < profile.fewest_words
    own = tokens if mostly_shared else rest
    return KnownText(own, cutting_of(profile).chunks(own), mostly_shared)


def pools_of(documents: Sequence[Document], profile: Profile) -> list[Pool]:
    """Of one author's documents, taken in the order of their titles, with numbers in order of size."""
    if not profile.learned:
        return [(document,) for document in documents]
    return pooled(sorted(documents, key=lambda known: _DIGITS.sub(lambda digits: digits[0].zfill(12), known.title)))
