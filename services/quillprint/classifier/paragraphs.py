"""The questioned text in paragraphs, each with what it adds to the score."""

from itertools import pairwise

import numpy as np

from quillprint.answers.values import Part
from quillprint.arrays import Floats, Ints
from quillprint.classifier.side_by_side.samples import GAP, Sample
from quillprint.text.chunking import even_bounds
from quillprint.text.tokens import Tokens

_FEWEST_WORDS, _MOST_WORDS = 30, 200
"""A shorter paragraph joins the next, and one that is a quarter longer is cut."""
_MOST_PARTS, _MOST_STRETCHES = 150, 50
"""Of the text that can be shown, and of what follows it."""
_SET_ASIDE = "[…]"


def parts_of(opening: Sample, tokens: Tokens, contributions: Floats, words: int) -> tuple[Part, ...]:
    """`tokens` are those that were weighed, each with its contribution, in a text of so many `words`. `opening` has the
    start of that text or all of it."""
    (text, starts, ends), places = opening.located, tokens.places()
    shown = words if len(starts) >= words else len(starts) - 1  # the last run may have been cut
    wide = np.flatnonzero(starts[1:shown] - ends[: shown - 1] > 1).tolist()
    breaks = [run + 1 for run in wide if text.count("\n", ends[run], starts[run + 1]) > 1]
    bounds = _paragraphs(breaks, places[tokens.sentence_ends] + 1, shown)
    if beyond := words - shown:
        bounds += (shown + even_bounds(beyond, max(beyond // _MOST_STRETCHES, _MOST_WORDS))[1:]).tolist()
    sums = np.bincount(np.searchsorted(bounds[1:-1], places, side="right"), contributions, len(bounds) - 1)
    edges = np.concatenate([[-1], places, [words]])
    kept = np.ones(words, np.bool_)
    for gap in np.flatnonzero(np.diff(edges) > GAP).tolist():
        kept[edges[gap] + 1 : edges[gap + 1]] = False

    def written(start: int, end: int) -> str:
        turns = [start, *(start + 1 + np.flatnonzero(np.diff(kept[start:end]))).tolist(), end]
        pieces = (text[starts[low] : ends[high - 1]] if kept[low] else _SET_ASIDE for low, high in pairwise(turns))
        paragraphs = (" ".join(paragraph.split()) for paragraph in " ".join(pieces).split("\n\n"))
        return "\n".join(filter(None, paragraphs))

    return tuple(
        Part(start, end, share, written(start, end) if end <= shown else "")
        for (start, end), share in zip(pairwise(bounds), sums.tolist(), strict=True)
    )


def _paragraphs(breaks: list[int], sentences: Ints, words: int) -> list[int]:
    """The bounds of the parts, from the places at which paragraphs and sentences start."""
    fewest, bounds = max(_FEWEST_WORDS, words // _MOST_PARTS), [0]
    for end in (*(place for place in breaks if words - place >= fewest), words):
        if (length := end - bounds[-1]) >= fewest or end == words:
            for cut in (bounds[-1] + even_bounds(length, max(_MOST_WORDS, fewest))[1:-1]).tolist():
                near = sentences[np.abs(sentences - cut) < _FEWEST_WORDS]
                bounds.append(int(near[np.abs(near - cut).argmin()]) if len(near) else cut)
            bounds.append(end)
    return bounds
