"""From samples to the evidence."""

from collections.abc import Sequence

from quillprint.answers.values import SideBySide
from quillprint.classifier.side_by_side.measures import measures
from quillprint.classifier.side_by_side.phrases import phrases
from quillprint.classifier.side_by_side.samples import Sample
from quillprint.classifier.side_by_side.spellings import spellings
from quillprint.classifier.side_by_side.usage import Concordance, Sides

FEWEST_WORDS = 20


def side_by_side(questioned: Sample, known: Sequence[Sample], *, weighed: bool = False) -> SideBySide | None:
    """None if either side has next to no words. A text that was `weighed` has the habits behind its score to show, so
    it gets only the spellings."""
    if not (known := _usable(known)) or not _usable([questioned]):
        return None
    sides = Sides(Concordance([questioned]), Concordance(known), questioned.language)
    return SideBySide(
        questioned_words=questioned.runs,
        known_words=sum(sample.runs for sample in known),
        known_texts=len(known),
        measures=() if weighed else measures(questioned, known),
        spellings=spellings(sides),
        phrases=() if weighed else phrases(sides),
    )


def _usable(samples: Sequence[Sample]) -> list[Sample]:
    return [sample for sample in samples if sample.words >= FEWEST_WORDS]
