"""The spelling variants on which two sides most differ, and most notably agree."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from quillprint.answers.values import Spelling
from quillprint.arrays import Ints
from quillprint.classifier.side_by_side.usage import LONGEST_PHRASE, Sides, phrase_hashes
from quillprint.languages.spellings import listed_choices

_Choice = Mapping[str, Ints]
_OF_EACH_KIND = 2
_DIFFERENT = 0.4
"""The share of one side's uses that would have to change to match the other's."""
_UNUSUAL = 0.3
"""Agreeing is worth showing if at least this share of each side's uses are of one of the rarer variants."""
_ACCENT = re.compile("[\u0300-\u036f]")
_SHORTEST_ACCENTED = 5
"""An accent on a shorter word, or on an ending, mostly makes another word of it."""


def spellings(sides: Sides) -> tuple[Spelling, ...]:
    """Only choices that both sides had to make. Differences come first."""
    differing, agreeing = [], []
    for choice in (*_listed(sides.language), *_found(sides)):
        counts = np.array(
            [[side.counts(hashes).sum() for hashes in choice.values()] for side in (sides.questioned, sides.known)]
        )
        if not (fewest := int(counts.sum(axis=1).min())):
            continue
        shares, weight = counts / counts.sum(axis=1, keepdims=True), fewest / (fewest + 2)
        if (gap := np.abs(shares[0] - shares[1]).sum() / 2) >= _DIFFERENT:
            differing.append((gap * weight, choice))
        elif (rarer := float(shares.min(axis=0)[1:].sum())) > _UNUSUAL:  # the first variant is the commonest
            agreeing.append((rarer * weight, choice))
    chosen = (sorted(kind, key=lambda pair: -pair[0])[:_OF_EACH_KIND] for kind in (differing, agreeing))
    return tuple(
        Spelling(tuple(sides.usage(*variant) for variant in choice.items())) for kind in chosen for _, choice in kind
    )


@cache
def _listed(language: str) -> list[_Choice]:
    return [{name: phrase_hashes(forms) for name, forms in choice.items()} for choice in listed_choices(language)]


def _found(sides: Sides) -> Iterator[_Choice]:
    """In any language: a word that is written with and without its hyphens, or with and without its accents."""
    terms = {term for side in (sides.questioned, sides.known) for sample in side.samples for term in sample.terms}
    for term in sorted(term for term in terms if 0 < term.count("-") < LONGEST_PHRASE and term[0].isalpha()):
        choice = {form: phrase_hashes([form]) for form in (term, term.replace("-", ""), term.replace("-", " "))}
        if _used_by_the_sides(sides, choice).any(axis=0).sum() > 1:
            yield choice
    accented = defaultdict(list)
    for term in sorted(term for term in terms if len(term) >= _SHORTEST_ACCENTED and not term.isascii()):
        bare = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", term))).replace("ß", "ss")
        if bare != term and bare in terms and bare[-2:] == term[-2:].replace("ß", "ss")[-2:]:
            accented[bare].append(term)
    for bare, forms in accented.items():
        choice = {form: phrase_hashes([form]) for form in (*forms, bare)}
        if _used_by_the_sides(sides, choice).sum(axis=1).max() == 1:  # if anybody writes both, they are two words
            yield choice


def _used_by_the_sides(sides: Sides, choice: _Choice) -> Ints:
    hashes = np.concatenate(list(choice.values()))
    return np.sign([sides.questioned.counts(hashes), sides.known.counts(hashes)])
