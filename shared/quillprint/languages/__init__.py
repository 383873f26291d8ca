"""Words, sentences and tags, by language."""

from functools import cache
from typing import Protocol

from quillprint.text.tokens import Tokens


class Language(Protocol):
    tags: tuple[str, ...]

    def tokenise(self, text: str) -> Tokens: ...


@cache
def language_of(code: str) -> Language:
    """English has a tagger. Any other language is taken to be written with spaces."""
    from quillprint.languages.english import English
    from quillprint.languages.spaced import Spaced

    return English() if code == "en" else Spaced()
