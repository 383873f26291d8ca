"""A fit that was made in memory, in the form in which its scores can be split."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from quillprint.arrays import Bools
from quillprint.attribution.contributions import Contributions, Writer
from quillprint.fitting.cross_validation import Fold, Sample
from quillprint.fitting.learned_fit import LearnedFit
from quillprint.space.spaces import LearnedSpace
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens


@dataclass(frozen=True)
class FoldWriters:
    fit: LearnedFit
    left_out: Bools
    fold: Fold
    space: LearnedSpace
    _writers: dict[int, Writer] = field(default_factory=dict)

    @classmethod
    def without(cls, fit: LearnedFit, left_out: Bools) -> "FoldWriters":
        """Every author must keep a text."""
        validation = fit.validation
        fold = validation.fit_without(left_out)
        sequences = validation.sequences.space(fold.sequences)
        return cls(fit, left_out, fold, LearnedSpace(fit.vocabulary, validation.scaling, fold.projection, sequences))

    def contributions(
        self, tokens: Tokens, chunks: Chunks, sample: Sample, authors: Sequence[int], weight: float
    ) -> Contributions:
        """To the text's score for the first of the authors, against the others. `sample` is of the same text."""
        writers, read = list(map(self._writer, authors)), np.r_[sample.probe]
        baseline = np.mean([writer.scaled for writer in writers[1:]], axis=0)
        scaled = self.space.scaling.scaled(sample.own)
        coordinates = self.space.projection.coordinates(scaled, sample.own.sizes)
        return Contributions(
            self.space, tokens, chunks, sample.own, scaled, coordinates, read, writers, weight, baseline
        )

    def _writer(self, author: int) -> Writer:
        if author not in self._writers:
            validation = self.fit.validation
            texts = np.flatnonzero((validation.scatter.authors == author) & ~self.left_out)
            samples = [validation.samples[text] for text in texts.tolist()]
            values, sizes = np.array([one.own.mean_values() for one in samples]), [one.own.sizes for one in samples]
            prototype = self.fold.prototypes[[author]]
            writer = Writer.of(self.space, validation.scatter.means[texts], values, sizes, lambda centre: prototype)
            words = [int(one.words[: one.chunks].sum()) for one in samples]
            self._writers[author] = writer.with_phrasing(
                self.space, words, lambda at: [samples[i].sequences for i in at]
            )
        return self._writers[author]
