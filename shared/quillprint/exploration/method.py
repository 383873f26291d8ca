"""How texts are compared. Light enough for the command line to import at once."""

from dataclasses import dataclass
from enum import StrEnum

from quillprint.errors import require

FEWEST_WORDS = 100
"""A text needs at least this many words, and so does a segment."""


class Delta(StrEnum):
    """The last two have stylo's names."""

    ROOT = "root"
    """Cosine Delta on the square roots of the rates of words and marks, weighted as `deltas.profiles` says. In
    Chinese and Japanese it also counts runs of two and three characters."""
    WURZBURG = "wurzburg"
    """Cosine Delta."""
    DELTA = "delta"
    """Burrows's Delta."""


USUAL_MFW = {Delta.ROOT: 5000, Delta.WURZBURG: 3000, Delta.DELTA: 1000}


@dataclass(frozen=True, kw_only=True)
class Method:
    distance: Delta = Delta.ROOT
    mfw: int | None = None
    """How many of the most frequent words count. None takes the distance's usual number."""
    culling: float = 0
    """The percentage of the texts in which a word must occur."""
    groups: int | None = None
    """None gives those that the tree supports, which may leave out some texts or all."""

    def __post_init__(self) -> None:
        require(self.mfw is None or 10 <= self.mfw <= 20_000, f"Count 10 to 20,000 frequent words, not {self.mfw}.")
        require(0 <= self.culling <= 100, f"Culling is a percentage from 0 to 100, not {self.culling:g}.")
        require(self.groups is None or self.groups >= 1, f"There is at least 1 group, not {self.groups}.")
