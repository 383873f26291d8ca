"""The evidence for texts that are given together: those of a comparison, and those of a portfolio."""

from collections.abc import Iterator, Sequence

from quillprint.answers import SideBySide
from quillprint.arrays import spread
from quillprint.calls import current_call
from quillprint.classifier.side_by_side.comparing import OtherWriter, side_by_side
from quillprint.classifier.side_by_side.samples import KNOWN, MOST_WORDS, MOST_WRITERS, REFERENCE, Sample, sample_of
from quillprint.model.workers import Workers
from quillprint.text.shingles import shared_hashes, shingles_of

Text = Sequence[bytes]
"""The packed documents that it pools."""


def of_comparison(
    questioned: Text, known: Sequence[Text], reference: Sequence[Sequence[Text]], workers: Workers, language: str
) -> SideBySide | None:
    """Passages that two sides share are left out, unless nothing else would be left."""
    chosen = [
        ([questioned], MOST_WORDS),
        KNOWN.among(known),
        *map(REFERENCE.among, spread(reference, 2 * MOST_WRITERS)),
    ]
    writers = [_samples(texts, words, workers, language) for texts, words in chosen if texts]
    shared = shared_hashes([[shingles_of(sample.tokens) for sample in own] for own in writers])
    (ours,), own, *others = ([sample.without(shared) for sample in own] for own in writers)
    other_writers = list(map(OtherWriter.of, others))
    return side_by_side(ours, own, other_writers) or side_by_side(writers[0][0], writers[1], other_writers)


def of_portfolio(writers: Sequence[Sequence[Text]], workers: Workers, language: str) -> Iterator[SideBySide | None]:
    """For each text in turn, beside its writer's others and the other writers'."""
    whole = [_samples(texts, MOST_WORDS // 2, workers, language) for texts in writers]
    shared = shared_hashes([[shingles_of(sample.tokens)] for own in whole for sample in own])
    samples = [[sample.without(shared) for sample in own] for own in whole]
    others = [OtherWriter.of(spread(own, KNOWN.texts)) for own in samples]
    for author, own in enumerate(samples):
        reference = spread(others[:author] + others[author + 1 :], MOST_WRITERS)
        for place, sample in enumerate(own):
            current_call().check_wanted()
            yield side_by_side(sample, spread(own[:place] + own[place + 1 :], KNOWN.texts), reference)


def _samples(texts: Sequence[Text], words: int, workers: Workers, language: str) -> list[Sample]:
    return list(workers.map(sample_of, ((min(sum(map(len, text)), words), (text, language, words)) for text in texts)))
