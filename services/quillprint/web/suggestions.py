"""Whom a name that the corpus lacks may stand for."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import islice

from quillprint.corpus.roster import unaccented

_MOST_NAMES, _MOST_OFFERED = 50, 3
_LEAST_LIKENESS = 0.7


def did_you_mean(names: Iterable[str], authors: Collection[str], handed_in: Collection[str]) -> dict[str, list[str]]:
    """The authors who are spelled most like each name. Those who have handed in nothing come first.

    Only the first fifty names get any: with more, it is the corpus that is wrong.
    """
    by_spelling: dict[str, list[str]] = {}
    for author in authors:
        for spelling in _spellings(author):
            by_spelling.setdefault(spelling, []).append(author)
    found = {}
    for name in islice(dict.fromkeys(filter(None, names)), _MOST_NAMES):
        close = get_close_matches(_spellings(name)[0], by_spelling, 20, _LEAST_LIKENESS)
        alike = dict.fromkeys(author for spelling in close for author in by_spelling[spelling])
        found[name] = sorted(alike, key=lambda author: author in handed_in)[:_MOST_OFFERED]
    return found


def _spellings(name: str) -> list[str]:
    """The whole name, then the same with the surname first, without middle names, and by its first or last word."""
    words = unaccented(name).replace(",", " ").replace("_", " ").split() or [name]
    forms = words, [words[-1], *words[:-1]], [*words[:1], *words[1:][-1:]], words[:1], words[-1:]
    return list(dict.fromkeys(map(" ".join, forms)))
