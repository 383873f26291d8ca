"""The names that users give to corpora, authors and documents."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from quillprint.errors import require

_DIRECTIONS = "\u202a-\u202e\u2066-\u2069"
"""Embeddings, overrides and isolates, which reorder whatever is shown after them."""
_DIRECTION = re.compile(f"[{_DIRECTIONS}]")
_CONTROL = re.compile(f"[\x00-\x1f\x7f-\x9f\u2028\u2029{_DIRECTIONS}]")
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f"
    "\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
"""Unicode's default-ignorable code points."""
_LETTERS = re.compile(r"[^\W\d_]+")
_MARKS = str.maketrans(
    dict.fromkeys("`\xb4\u02b9\u02bb\u02bc\u02bd\u2018\u2019\u201b\u2032\ua78c\uff40", "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212\ufe58", "-")
    | dict.fromkeys("\u201c\u201d", '"')
)


def printable(text: str, *, but: str = "") -> str:
    """With each character that could rewrite a terminal spelled out, as in `\\x1b`, but for those given."""
    return _CONTROL.sub(lambda match: match[0] if match[0] in but else ascii(match[0])[1:-1], text)


def tidy(name: str) -> str:
    """The name in NFC with single spaces."""
    return " ".join(unicodedata.normalize("NFC", name).split())


@lru_cache(4096)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, or in what a reader cannot see.

    That is runs of space, Unicode form, kinds of apostrophe and hyphen, invisible characters, and look-alike letters
    from another script. Word boundaries count: Ann Ali is not Anna Li. The key is never stored.
    """
    if not name.isascii() or "`" in name:
        name = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name).translate(_MARKS))
        name = _LETTERS.sub(lambda word: _in_one_script(word[0]), name)
    return " ".join(name.casefold().split())


def _in_one_script(word: str) -> str:
    """A word that mixes alphabets is read in the commonest of them in which all its letters have look-alikes."""
    from quillprint.names.twins import Script, script_of, twin

    scripts = list(filter(None, map(script_of, word)))
    if len(set(scripts)) < 2:
        return word
    present = sorted((script for script in Script if script in scripts), key=scripts.count, reverse=True)
    readings = ([twin(letter, script) for letter in word] for script in present)
    return next(("".join(letters) for letters in readings if all(letters)), word)


@lru_cache(4096)
def storage_key(name: str) -> str:
    """Equal for names that differ only by case, spacing or Unicode form. Stored ids are made of it, so it must never
    change."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def inner_capitals(name: str) -> set[int]:
    """The places of the capitals that start a word within a word, as in `JaneAusten`."""
    return {at for at in range(1, len(name)) if name[at].isupper() and name[at - 1].islower()}


def same_name(first: str, second: str) -> bool:
    """Whether two names are one person's. In a name without spaces, capitals may be all that shows the words: `AnnAli`
    is not `AnnaLi`, though McKay is Mckay."""
    if first == second or name_key(first) != name_key(second):
        return first == second
    ours, theirs = (inner_capitals(tidy(_INVISIBLE.sub("", name))) for name in (first, second))
    return " " in name_key(first) or ours <= theirs or theirs <= ours


def spelled_as(name: str, stored: Iterable[str]) -> list[str]:
    """Returns the stored names that are spellings of this name.

    A corpus may hold two spellings of one name as two authors, if an earlier release wrote it. Then the closer counts.
    """
    same = [other for other in stored if same_name(name, other)]
    exact = [other for other in same if other == tidy(name)]
    return exact or [other for other in same if storage_key(other) == storage_key(name)] or same


def checked_name(name: str, what: str, *, longest: int = 300) -> str:
    """The tidy name. It must be fit to print: a control character could rewrite a terminal or a log."""
    name = tidy(name)
    require(name_key(name), f"The {what} is empty. Give one.")
    require(len(name) <= longest, f"The {what} has {len(name):,} characters, and the limit is {longest}.")
    require(
        all(unicodedata.category(character) not in ("Cc", "Cs") for character in name) and not _DIRECTION.search(name),
        f"The {what} {name!r} holds a control character, a direction override or bytes that are not text. Rename it.",
    )
    return name
