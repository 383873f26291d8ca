"""Fitting both views of a learned space, and calibrating them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.attribution.author_match import USUAL_WEIGHT
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.general import general_for
from quillprint.attribution.reference import Kind
from quillprint.attribution.trials import Trials, plan_trials
from quillprint.corpus.settings import Features, Profile
from quillprint.features.function_words import FunctionWords
from quillprint.features.vocabulary import Counts, Vocabulary
from quillprint.fitting.cross_validation import CrossValidation, Sample
from quillprint.fitting.scored_passages import Scored, sequence_weight
from quillprint.fitting.sequence_fit import KnownSequences
from quillprint.runtime.cores import on_all_cores
from quillprint.runtime.memory import drained, return_freed_memory
from quillprint.runtime.progress import Progress, each, unreported
from quillprint.space.discriminant import Scatter
from quillprint.space.scaling import Scaling
from quillprint.space.spaces import LearnedSpace
from quillprint.text.chunking import Chunks, even_chunks
from quillprint.text.tokens import Tokens


@dataclass(frozen=True)
class LearnedFit:
    vocabulary: Vocabulary
    validation: CrossValidation
    calibration: Calibration
    folds: Sequence[Scored] = ()
    """The passages that calibration scored, and the trials that they gave."""
    trials: Trials | None = None
    handicap: float = 1
    """Of an author whom the fit did not see: see `Crowding.corrected`."""

    def space(self) -> LearnedSpace:
        """Returns the space that is fitted on all the texts."""
        validation = self.validation
        projection, sequences = validation.views(np.ones(len(validation.samples), np.bool_))
        return LearnedSpace(self.vocabulary, validation.scaling, projection, validation.sequences.space(sequences))

    def calibrated(self, vouched: Bools, progress: Progress = unreported, *, enrolling: bool = False) -> "LearnedFit":
        """`vouched` marks the texts that repeat another by their author. `enrolling` says that authors may be added
        later, and so has their handicap measured."""
        scored, handicap = self.validation.run(vouched, progress, enrolling=enrolling)
        if not scored:
            return self
        weight = sequence_weight(scored)
        trials = Trials.joined(list(on_all_cores(lambda fold: fold.trials(weight), scored)))
        calibration = replace(self.calibration, sequence_weight=weight).with_trials(trials)
        return replace(self, calibration=calibration, folds=scored, trials=trials, handicap=handicap)

    def question(self, tokens: Tokens) -> Sample:
        return Sample.of(tokens, even_chunks(tokens, self.calibration.chunk_words), self.vocabulary)

    def kind_of(self, samples: Sequence[Sample]) -> Kind:
        return kind_of([sample.own for sample in samples], self.vocabulary)


def kind_of(texts: Sequence[Counts], vocabulary: Vocabulary) -> Kind:
    counts = np.sum([text.counts[:, vocabulary.kind_features].sum(axis=0) for text in texts], axis=0)
    return Kind.of(counts[None], np.array([sum(text.sizes.sum() for text in texts)]))


def fit_learned(
    texts: Iterable[tuple[Tokens, Chunks]],
    authors: Ints,
    profile: Profile,
    language: str,
    progress: Progress = unreported,
    *,
    only_trials: bool = False,
) -> LearnedFit:
    """Fits learned features to the texts, and returns a fit whose calibration has no trials yet. Each text is let go
    once it has been counted. With `only_trials`, no text can be scored but those that calibration will try."""
    progress("Choosing words", 0, 1)
    texts = list(texts)
    tokens, blind = [text for text, _ in texts], profile.features is Features.FUNCTION_WORDS
    vocabulary = FunctionWords.of_language(language, tokens) if blind else Vocabulary.learn(tokens)
    words = np.array([text.runs for text in drained(tokens)])
    tried = plan_trials(authors, np.array([len(chunks) for _, chunks in texts]))[1] | (not only_trials)

    def counted(text: tuple[tuple[Tokens, Chunks], bool]) -> Sample:
        return Sample.of(*text[0], vocabulary, tried=text[1])

    samples = each(counted, zip(drained(texts), tried.tolist(), strict=True), "Counting", progress, len(words))
    return_freed_memory()
    scaling = Scaling.fit([sample.own for sample in samples])
    scatter = Scatter(
        lambda document: scaling.scaled(samples[document].own),
        [sample.own.sizes for sample in samples],
        authors,
        lambda done: progress("Fitting the space", done, len(samples)),
    )
    sequences = KnownSequences([sample.sequences for sample in samples], authors, words)
    usual = np.quantile([sample.words[: sample.chunks].mean() for sample in samples], 0.75)
    validation = CrossValidation(samples, scaling, scatter, sequences, vocabulary.kind_features)
    chunk_words = int(np.clip(1.2 * usual, 100, profile.chunk_words))
    calibration = Calibration(general_for(profile.features), validation.pool, chunk_words, USUAL_WEIGHT)
    return LearnedFit(vocabulary, validation, calibration)
