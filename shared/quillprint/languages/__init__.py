"""Words, sentences and tags, by language."""

from functools import cache
from typing import Protocol

from quillprint.text.tokens import Tokens


class Language(Protocol):
    tags: tuple[str, ...]

    def tokenise(self, text: str) -> Tokens: ...


@cache
def language_of(code: str) -> Language:
    """English and Thai have tools of their own. Any other language is taken to be written with spaces."""
    from quillprint.languages.english import English
    from quillprint.languages.spaced import Spaced
    from quillprint.languages.thai import Thai

    return {"en": English, "th": Thai}.get(code, Spaced)()


def spaced_out(text: str, code: str) -> str:
    """The text with white space between its words. Its `split()` gives the runs in which places are counted."""
    if code != "th":
        return text
    from quillprint.languages import thai

    return thai.segmented(thai.normalised(text))
