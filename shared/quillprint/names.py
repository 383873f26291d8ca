"""The names that users give to corpora, authors and documents."""

import unicodedata

from quillprint.errors import require


def tidy(name: str) -> str:
    """The name in NFC with single spaces."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def name_key(name: str) -> str:
    """Equal for names that differ only by case, spacing or Unicode form."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def checked_name(name: str, what: str, *, longest: int = 300) -> str:
    """The tidy name. It must be fit to print: a control character could rewrite a terminal or a log."""
    name = tidy(name)
    require(name, f"The {what} is empty. Give one.")
    require(len(name) <= longest, f"The {what} has {len(name):,} characters, and the limit is {longest}.")
    require(
        all(unicodedata.category(character) not in ("Cc", "Cs") for character in name),
        f"The {what} {name!r} holds a control character or bytes that are not text. Rename it.",
    )
    return name
