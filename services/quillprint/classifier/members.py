"""One text of a class, whether it has just been sent or is stored as a submission."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from quillprint.model.extraction import TokenisedFile
from quillprint.text.facts import FileFacts
from quillprint.text.shingles import Shingles, shingles_of


@dataclass(frozen=True)
class Wording:
    """As much of a text as the search for common passages needs. A whole class's is held at once."""

    shingles: Shingles
    words: int

    @classmethod
    def of(cls, file: TokenisedFile) -> "Wording":
        return cls(shingles_of(file.tokens), len(file.tokens.word_indices()))


@dataclass(frozen=True)
class Request:
    flag_rate: float
    detailed: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Member:
    position: int
    author: str
    """As the corpus spells the name, if it has it."""
    digest: str
    """This is the digest of the member's text."""
    key: Hashable | None = None
    """Stands for a stored text, under which what is worked out about it may be remembered."""
    wording: Wording
    facts: FileFacts
    file: Callable[[], TokenisedFile]
    request: Request | None
    """None for a text that only serves as the others' reference."""
    accepted: bool = False
    """Whether it is among its author's known texts, and so cannot be judged."""

    @classmethod
    def of(cls, position: int, author: str, file: TokenisedFile, request: Request) -> "Member":
        """Makes a member from a text that is not stored."""
        return cls(
            position=position,
            author=author,
            digest=file.digest,
            wording=Wording.of(file),
            facts=file.facts,
            file=lambda: file,
            request=request,
        )
