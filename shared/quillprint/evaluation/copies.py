"""Grouping texts into works. A *work* is a text with its drafts, editions and excerpts: one would give another away."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from quillprint.arrays import Ints
from quillprint.text.chunking import even_bounds
from quillprint.text.sketches import SketchIndex, sketch_of

COPIED = 0.3
"""The share of a text's wording that makes it a copy. It is half of what ingest turns away, as an edited draft that
ingest lets through still gives its original away."""
_COPIED_FROM_ANOTHER = 0.7
"""Higher, since classmates repeat a prompt or a cover sheet."""
_PIECE = 6000  # characters; a sketch of a whole book would not show a short excerpt


def works_of(contents: Iterable[str], authors: Sequence[str]) -> Ints:
    """A number for each text, the same for any that a chain of copies joins."""
    sketches = [
        [sketch_of(content[start:end]) for start, end in pairwise(even_bounds(len(content), _PIECE).tolist())]
        for content in contents
    ]
    index = SketchIndex([(text, sketch) for text, pieces in enumerate(sketches) for sketch in pieces])
    links = [(text, text) for text in range(len(authors))]
    for text, pieces in enumerate(sketches):
        found: Counter[int] = Counter()
        for sketch in pieces:
            found.update(_shares(index, sketch, text, authors))
        links += [
            (text, other)
            for other, total in found.items()
            if total / len(pieces) >= (COPIED if authors[other] == authors[text] else _COPIED_FROM_ANOTHER)
        ]
    rows, columns = np.array(links).T
    return np.asarray(connected_components(coo_array((np.ones(len(links)), (rows, columns))), directed=False)[1])


def _shares(index: SketchIndex[int], sketch: str, text: int, authors: Sequence[str]) -> dict[int, float]:
    """How much of one piece each other text has. What another author has too, a fit leaves out, so it does not join
    an author's own texts."""
    shares: dict[int, float] = {}
    for other, share in index.overlaps(sketch):
        if other != text:
            shares[other] = min(shares.get(other, 0) + share, 1)
    common = max((share for other, share in shares.items() if authors[other] != authors[text]), default=0)
    return {
        other: max(share - common, 0) if authors[other] == authors[text] else share for other, share in shares.items()
    }
