"""How a profile cuts a text into chunks and fragments, and how long a text must be for that."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from quillprint.arrays import Ints
from quillprint.corpus.settings import Profile
from quillprint.errors import too_short
from quillprint.text.chunking import Chunks, even_chunks, fixed_chunks, fragment_bounds
from quillprint.text.tokens import Tokens


@dataclass(frozen=True)
class Cutting(ABC):
    profile: Profile

    @abstractmethod
    def chunks(self, tokens: Tokens) -> Chunks: ...

    @abstractmethod
    def fragment_bounds(self, chunks: int) -> Ints: ...

    @abstractmethod
    def _length(self, runs: int, words: int) -> int: ...

    def check_length(self, runs: int, words: int) -> None:
        """Refuses a text with too few words, or too few runs between white space."""
        if (length := self._length(runs, words)) < self.profile.fewest_words:
            raise too_short(length, self.profile.fewest_words)

    def check_known_length(self, runs: int, words: int) -> None:
        self.check_length(runs, words)


class _Even(Cutting):
    """Learned features are rates, so chunks may have any length, and no text is dropped."""

    def chunks(self, tokens: Tokens) -> Chunks:
        return even_chunks(tokens, self.profile.chunk_words)

    def fragment_bounds(self, chunks: int) -> Ints:
        return fragment_bounds(chunks, self.profile.fragment_chunks, even=True)

    def _length(self, runs: int, words: int) -> int:
        return words

    def check_known_length(self, runs: int, words: int) -> None:
        """Short documents are pooled, so one word will do."""
        if not words:
            raise too_short(0, 1)


class _Fixed(Cutting):
    """The papers' counts need chunks of one length. A shorter text has no chunk at all."""

    def chunks(self, tokens: Tokens) -> Chunks:
        return fixed_chunks(tokens, self.profile.chunk_words)

    def fragment_bounds(self, chunks: int) -> Ints:
        return fragment_bounds(chunks, self.profile.fragment_chunks, even=False)

    def _length(self, runs: int, words: int) -> int:
        return min(runs, 2 * words)


def cutting_of(profile: Profile) -> Cutting:
    return _Even(profile) if profile.learned else _Fixed(profile)
