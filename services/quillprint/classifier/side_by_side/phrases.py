"""Favourite phrases: those of both sides, and those of each that the other lacks."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from quillprint.answers.values import Usage
from quillprint.arrays import Floats, Ints, distinct
from quillprint.classifier.side_by_side.usage import Concordance, Sides, phrase_hashes
from quillprint.languages import SEGMENTED
from quillprint.languages.closed_classes import listed_function_words

_OF_EACH_KIND = 2
_COMMON_WORDS = 80
_MOST_TRIED = 300
_SHORTEST = 3
"""A pair such as "of the" is everybody's."""


def phrases(sides: Sides) -> tuple[Usage, ...]:
    """A phrase counts for more the longer it is and the oftener it is used. Those that tell the subject are passed
    over."""
    questioned, known = sides.questioned, sides.known
    hashes = distinct(np.concatenate([side.hashes[side.lengths >= _SHORTEST] for side in (questioned, known)]))
    ours, theirs = questioned.counts(hashes), known.counts(hashes)
    hashes, ours, theirs = (column[ours + theirs > 2] for column in (hashes, ours, theirs))
    common, taken = _common_words(sides), set[tuple[str, str]]()

    def best(weights: Floats, side: Concordance, other: Concordance) -> Iterator[Usage]:
        merits = weights * np.sqrt(side.lengths.take(np.searchsorted(side.hashes, hashes), mode="clip"))
        order = np.argsort(-merits, kind="stable")[:_MOST_TRIED]
        for phrase in hashes[order[merits[order] > 0]].tolist():
            terms = side.terms(phrase)
            rare = [term for term in terms if term.lower() not in common]
            topical = len(rare) > 1 or not other.counts(phrase_hashes(rare)).all()
            habitual = side.texts_with(phrase) >= min(2, len(side.samples))
            if habitual and not topical and taken.isdisjoint(pairwise(terms)):
                taken.update(pairwise(terms))
                form = ("" if sides.language in SEGMENTED else " ").join(terms)
                yield sides.usage(re.sub(r"\bi'", "I'", form) if sides.language == "en" else form, np.array([phrase]))

    kinds = (
        best(np.sqrt(ours * theirs) * (theirs > 1), known, questioned),
        best(theirs * (ours == 0.0), known, questioned),
        best(ours * (theirs == 0.0), questioned, known),
    )
    return tuple(usage for kind in kinds for usage in islice(kind, _OF_EACH_KIND))


def _common_words(sides: Sides) -> frozenset[str]:
    """The language's function words or, without a list, the words that both sides use most."""
    if listed := listed_function_words(sides.language):
        return listed
    words: Ints = distinct(sides.known.hashes[sides.known.lengths == 1])
    rates = np.minimum(*(side.counts(words) / side.words for side in (sides.questioned, sides.known)))
    order = np.argsort(-rates, kind="stable")[:_COMMON_WORDS]
    return frozenset(sides.known.terms(word)[0] for word in words[order[rates[order] > 0]].tolist())
