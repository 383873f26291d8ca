"""Cross-validation: passages of known texts, scored in spaces that were fitted without those texts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, group_means, unit
from quillprint.attribution.author_match import distinctness, precisions, scores_from_cosines
from quillprint.attribution.trials import plan_trials
from quillprint.cores import on_all_cores, on_another_core
from quillprint.features.sequences import SequenceCounts, count_each, count_sequences
from quillprint.features.vocabulary import Counts, Vocabulary
from quillprint.fitting.scored_passages import FoldAuthors, ScoredPassages, joined_by_author
from quillprint.fitting.sequence_fit import FittedSequences, KnownSequences
from quillprint.progress import Progress, tracked
from quillprint.similarity.author_means import Crowding, author_means, chance_deviation, fit_crowding, scale_sample
from quillprint.space.discriminant import Projection, Scatter, document_weights
from quillprint.space.scaling import Scaling
from quillprint.space.sequences import QUESTION_CHUNKS
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens

_SHORT_WORDS = (100, 300, 700)


@dataclass(frozen=True)
class Sample:
    """A known text's features, with those of the short passages that will be tried."""

    counts: Counts
    """Its chunks, then the short passages."""
    words: Ints
    """Of each row of `counts`."""
    chunks: int
    probe: slice
    """The chunks from which all passages but the whole text are taken."""
    sequences: SequenceCounts
    """Of the whole text."""
    tried_keys: list[Ints]
    """The tokens of the probe's chunks, then of the short passages, for counting their sequences."""

    @classmethod
    def of(cls, tokens: Tokens, chunks: Chunks, vocabulary: Vocabulary) -> "Sample":
        first = max((len(chunks) - QUESTION_CHUNKS) // 2, 0)
        probe = slice(first, min(first + QUESTION_CHUNKS, len(chunks)))
        indices = tokens.word_indices()
        starts, ends = (np.searchsorted(indices, bounds) for bounds in (chunks.starts, chunks.ends))
        low, high = starts[probe][0], ends[probe][-1]
        fitting = [words for words in _SHORT_WORDS if 1.4 * words <= (ends - starts).min()]
        lengths = np.repeat(fitting, 2).astype(np.int64)
        short = low + (high - low - lengths) * np.resize([1, 9], len(lengths)) // 10
        rows = Chunks(np.append(chunks.starts, indices[short]), np.append(chunks.ends, indices[short + lengths]))
        keys = vocabulary.sequence_keys(tokens)
        tried = [keys[rows.starts[row] : rows.ends[row]].copy() for row in np.r_[probe, len(chunks) : len(rows)]]
        words = np.append(ends - starts, lengths)
        return cls(vocabulary.count(tokens, rows), words, len(chunks), probe, count_sequences(keys), tried)

    @property
    def own(self) -> Counts:
        return self.counts[: self.chunks]

    def passages(self) -> Bools:
        """(passages, rows of `counts`) the rows that make up each passage to try."""
        start, size = self.probe.start, self.probe.stop - self.probe.start
        runs = {(row, row + 1) for row in range(self.chunks, len(self.words))} | {(0, self.chunks)}
        for length, step in (1, 2), (3, 3), (size, size):
            runs |= {(start + at, start + at + length) for at in range(0, size - length + 1, step)}
        rows = np.arange(len(self.words))
        return np.array([(start <= rows) & (rows < end) for start, end in sorted(runs)])


@dataclass(frozen=True)
class Fold:
    projection: Projection
    sequences: FittedSequences
    prototypes: Floats
    """(authors, dimensions)"""
    authors: FoldAuthors
    crowding: Crowding


@dataclass(frozen=True)
class CrossValidation:
    samples: Sequence[Sample]
    scaling: Scaling
    scatter: Scatter
    sequences: KnownSequences

    def run(self, vouched: Bools, progress: Progress, *, enrolling: bool) -> tuple[list[ScoredPassages], float]:
        """Also a newcomer's handicap, which is left at 1 unless `enrolling`. `vouched` marks documents that repeat
        another by their author, and so prove nothing as insiders."""
        authors = self.scatter.authors
        folds, tried = plan_trials(authors, self.scatter.chunks)
        scored: list[ScoredPassages] = []
        handicaps = []
        for left_out in tracked(folds, "Calibrating", len(folds), progress):
            fold = self.fit_without(left_out, left_out & tried)
            outsiders = ~np.isin(authors, fold.authors.numbers)
            documents = np.flatnonzero(left_out & tried & (outsiders | ~vouched)).tolist()
            found = list(on_all_cores(partial(self.score_known, fold), documents))
            scored += [*found, *joined_by_author(found)]
            if enrolling and len(set(authors[documents].tolist())) > 1 and outsiders.any():
                handicaps.append(self._handicap(fold, np.array(documents), np.flatnonzero(outsiders)))
            del fold
        return scored, geometric_mean(handicaps or [1])

    def _handicap(self, fold: Fold, questioned: Ints, enrolled: Ints) -> float:
        """How much more the questioned documents' chance scores vary for the fold's authors than for newcomers to it,
        who are known by the enrolled documents."""
        vectors = self._some_vectors(fold.projection, questioned)
        chunks = np.concatenate(vectors), np.repeat(self.scatter.authors[questioned], list(map(len, vectors)))
        newcomers, means = self._means(fold.projection, enrolled)
        fitted = chance_deviation(*chunks, fold.prototypes, fold.authors.numbers)
        return (fitted + 1e-9) / (chance_deviation(*chunks, fold.crowding.prototypes(means), newcomers) + 1e-9)

    def _means(self, projection: Projection, documents: Ints) -> tuple[Ints, Floats]:
        """These documents' authors, ascending, and their means."""
        numbers, groups = np.unique(self.scatter.authors[documents], return_inverse=True)
        sizes = np.array([self.samples[index].own.sizes.mean() for index in documents.tolist()])
        coordinates = projection.coordinates(self.scatter.means[documents], sizes)
        return numbers, author_means(coordinates, self.scatter.chunks[documents], groups)

    def _some_vectors(self, projection: Projection, documents: Ints) -> list[Floats]:
        def projected(batch: Ints) -> list[Floats]:
            parts = [self.samples[index].own[scale_sample(self.samples[index].chunks)] for index in batch]
            scaled = np.concatenate(list(map(self.scaling.scaled, parts)))
            vectors = unit(projection.coordinates(scaled, np.concatenate([part.sizes for part in parts])))
            return np.split(vectors, np.cumsum(list(map(len, parts)))[:-1])

        batches = on_all_cores(projected, np.array_split(documents, -(-len(documents) // 64)))
        return [rows for batch in batches for rows in batch]

    def views(self, without: Mapping[int, slice]) -> tuple[Projection, FittedSequences]:
        """Both views, fitted without these documents. Each comes with the chunks of it that will be tried."""
        used = ~np.isin(np.arange(len(self.samples)), list(without))
        sequences = on_another_core(self.sequences.fit, used)
        return self.scatter.fit(without), sequences.result()

    def fit_without(self, left_out: Bools, tried: Bools) -> Fold:
        samples, scaling, scatter = self.samples, self.scaling, self.scatter
        projection, sequences = self.views(
            {index: samples[index].probe if tried[index] else slice(0) for index in np.flatnonzero(left_out).tolist()}
        )
        used = np.flatnonzero(~left_out)
        numbers, means = self._means(projection, used)
        chunks, groups = scatter.chunks[used], numbers.searchsorted(scatter.authors[used])
        crowding, scales = fit_crowding(means, self._some_vectors(projection, used), groups)
        precision, prototypes = precisions(chunks, groups), unit(means) * scales[:, None]
        habits = group_means(scatter.means[np.ix_(used, scaling.habits)], document_weights(chunks), groups)
        authors = FoldAuthors(numbers, precision, distinctness(means, precision, prototypes, projection.noise), habits)
        return Fold(projection, sequences, prototypes, authors, crowding)

    def score_known(self, fold: Fold, document: int) -> ScoredPassages:
        return self.score(fold, self.samples[document], document, int(self.scatter.authors[document]))

    def score(self, fold: Fold, sample: Sample, document: int, author: int) -> ScoredPassages:
        members, rows = sample.passages(), self.scaling.scaled(sample.counts)
        vectors = unit(fold.projection.coordinates(rows, sample.counts.sizes))
        shares, tried = _shares(members), _shares(members[:, np.r_[sample.probe, sample.chunks : len(rows)]])
        sequences = tried @ self.sequences.scores(fold.sequences, count_each(sample.tried_keys))
        return ScoredPassages(
            document=document,
            author=author,
            fold=fold.authors,
            words=members @ sample.words,
            chunks=members.sum(axis=1),
            habits=(shares @ rows[:, self.scaling.habits]).astype(np.float16),
            dense=scores_from_cosines(shares @ vectors @ fold.prototypes.T, vectors.shape[1]).astype(np.float16),
            sequences=sequences.astype(np.float16),
        )


def _shares(members: Bools) -> Floats:
    return np.asarray(members / members.sum(axis=1, keepdims=True), np.float32)
