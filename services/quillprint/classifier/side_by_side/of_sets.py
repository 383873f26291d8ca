"""The evidence for texts that are given together: those of a comparison, and those of a portfolio."""

from collections.abc import Callable, Sequence

from quillprint.answers import SideBySide
from quillprint.arrays import spread
from quillprint.calls import current_call
from quillprint.classifier.side_by_side.comparing import OtherWriter, side_by_side
from quillprint.classifier.side_by_side.samples import KNOWN, MOST_WORDS, REFERENCE, Sample, sample_of
from quillprint.model.workers import Workers
from quillprint.text.shingles import shared_hashes, shingles_of

Text = Sequence[bytes]
"""The packed documents that it pools."""


def of_comparison(
    questioned: Text, known: Sequence[Text], reference: Sequence[Sequence[Text]], workers: Workers, language: str
) -> SideBySide | None:
    """Passages that two sides share are left out, unless nothing else would be left."""
    chosen = [([questioned], MOST_WORDS), KNOWN.among(known), *map(REFERENCE.among, reference)]
    writers = [_samples(texts, words, workers, language) for texts, words in chosen if texts]
    shared = shared_hashes([[shingles_of(sample.tokens) for sample in own] for own in writers])
    (ours,), own, *others = ([sample.without(shared) for sample in own] for own in writers)
    other_writers = list(map(OtherWriter.of, others))
    return side_by_side(ours, own, other_writers) or side_by_side(writers[0][0], writers[1], other_writers)


def of_portfolio(
    writers: Sequence[Sequence[Text]], workers: Workers, language: str
) -> Callable[[int, Sequence[int]], SideBySide | None]:
    """The function returned takes a text's place among all the texts, and the places of the writers of its reference.
    It sets the text beside its writer's others and theirs."""
    whole = [_samples(texts, MOST_WORDS // 2, workers, language) for texts in writers]
    shared = shared_hashes([[shingles_of(sample.tokens)] for own in whole for sample in own])
    samples = [[sample.without(shared) for sample in own] for own in whole]
    others = [OtherWriter.of(spread(own, KNOWN.texts)) for own in samples]
    places = [(own, place) for own in samples for place in range(len(own))]

    def beside(text: int, reference: Sequence[int]) -> SideBySide | None:
        current_call().check_wanted()
        own, place = places[text]
        known = spread(own[:place] + own[place + 1 :], KNOWN.texts)
        return side_by_side(own[place], known, [others[writer] for writer in reference])

    return beside


def _samples(texts: Sequence[Text], words: int, workers: Workers, language: str) -> list[Sample]:
    return list(workers.map(sample_of, ((min(sum(map(len, text)), words), (text, language, words)) for text in texts)))
