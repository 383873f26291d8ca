"""The labelled texts of an evaluation, and the passages that are cut from them."""

from dataclasses import dataclass, field

import numpy as np

from quillprint.arrays import offsets
from quillprint.languages import spaced_out, thai
from quillprint.store.parts import pack_text, unpack_text


@dataclass(frozen=True)
class Text:
    """Held compressed, since a whole corpus of them is in memory."""

    author: str
    title: str
    """For a questioned file, its path."""
    words: int
    packed: bytes = field(repr=False)

    @classmethod
    def of(cls, content: str, *, author: str, title: str, words: int) -> "Text":
        return cls(author, title, words, pack_text(content))

    @property
    def name(self) -> str:
        return f"{self.author}: {self.title}"

    def content(self) -> str:
        return unpack_text(self.packed)


def passages(content: str, language: str, *, words: int, most: int) -> list[tuple[int, str]]:
    """Up to `most` passages of this length, each with its first word's place. They are spread evenly, do not overlap,
    and keep the author's spacing. 0 words means the whole text."""
    if not words:
        return [(0, content)]
    content = thai.normalised(content) if language == "th" else content
    runs = spaced_out(content, language).split()
    # A Thai word may span one of the author's spaces, so words are placed by counting the other characters.
    solid = np.flatnonzero(~np.strings.isspace(np.frombuffer(content.encode("utf-32-le"), "<U1")))
    bounds = offsets(list(map(len, runs)))
    count = min(most, len(runs) // words)
    starts = (((2 * index + 1) * len(runs) // count - words) // 2 for index in range(count))
    return [(start, content[solid[bounds[start]] : solid[bounds[start + words] - 1] + 1]) for start in starts]
