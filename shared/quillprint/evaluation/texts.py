"""The labelled texts of an evaluation, and the passages that are cut from them."""

from dataclasses import dataclass, field

from quillprint.languages import located_runs
from quillprint.store.parts import pack_text, unpack_text


@dataclass(frozen=True)
class Text:
    """Held compressed, since a whole corpus of them is in memory."""

    author: str
    title: str
    """For a questioned file, the title is its path."""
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
    content, firsts, ends = located_runs(content, language)
    count = min(most, len(firsts) // words)
    starts = (((2 * index + 1) * len(firsts) // count - words) // 2 for index in range(count))
    return [(start, content[firsts[start] : ends[start + words - 1]]) for start in starts]
