"""Telling from their sketches whether two texts are one essay."""

from quillprint.text.sketches import SketchIndex

NEAR_COPY = 0.6
"""The share of a text's wording that a draft or another edition of it has too."""


def share_of(sketch: str, other: str) -> float:
    """How much of one text's wording the other has too."""
    return max((share for _, share in SketchIndex([(None, other)]).overlaps(sketch)), default=0)


def are_drafts(first: str, second: str) -> bool:
    """A draft may have been cut or extended, so it is enough that either has most of the other's wording."""
    return max(share_of(first, second), share_of(second, first)) >= NEAR_COPY
