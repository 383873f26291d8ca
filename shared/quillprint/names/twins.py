"""Which letters look alike, by Unicode's confusables data (Technical Standard 39)."""

import unicodedata
from enum import Enum
from functools import cache

import regex


class Script(Enum):
    """Each value holds the letters that a look-alike may be turned into."""

    LATIN = "[A-Za-z]"
    CYRILLIC = "[\u0400-\u045f]"
    GREEK = "[Α-Ωα-ω]"
    OTHER = "(?!)"


_SCRIPT = regex.compile(r"(?P<LATIN>\p{Latin})|(?P<CYRILLIC>\p{Cyrillic})|(?P<GREEK>\p{Greek})|[\p{Common}\p{M}]")
_CORRECTIONS = {"ӏ": ["l"]}  # the data has the small palochka as an "i", which no font draws


@cache
def script_of(letter: str) -> Script | None:
    """None for an accent, and for a letter that belongs to no script, such as the micro sign."""
    found = _SCRIPT.match(letter)
    return Script.OTHER if not found else Script[found.lastgroup] if found.lastgroup else None


def look_alikes(character: str) -> list[str]:
    from confusable_homoglyphs.confusables import confusables_data

    def linked(one: str) -> list[str]:
        return [entry["c"] for entry in confusables_data.get(one, ())]

    # The data links each character to one prototype, and the prototype to them all.
    alike = {other for near in linked(character) for other in (near, *linked(near)) if len(other) == 1}
    return _CORRECTIONS.get(character) or sorted(alike - {character})


@cache
def twin(letter: str, script: Script, *, by_capital: bool = False) -> str:
    """The letter as it would be written in this script, or "" if the script has none like it.

    With `by_capital`, it is enough that the capitals look alike, as with Cyrillic "к" and Latin "k".
    """
    if script_of(letter) in (script, None):
        return letter
    parts = unicodedata.normalize("NFD", letter)
    base, accents = parts[0], parts[1:]
    alike = [other for other in look_alikes(base) if regex.match(script.value, other)]
    same_case = [other for other in alike if other.isupper() != base.islower()]
    if found := same_case or (alike if script is Script.LATIN else []):
        accented = unicodedata.normalize("NFC", found[0] + accents)
        return accented if len(accented) == 1 and script_of(accented) is script else ""
    if by_capital and Script.GREEK not in (script, script_of(letter)) and len(letter.upper()) == 1:
        return twin(letter.upper(), script).lower()
    return ""
