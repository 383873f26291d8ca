"""Cross-validation: passages of known texts, scored in spaces that were fitted without those texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from statistics import geometric_mean

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, group_means, unit
from quillprint.attribution.author_match import Authors, Texts, distinctness, precisions, scores_from_cosines
from quillprint.attribution.reference import Kind, ReferencePool
from quillprint.attribution.trials import plan_trials
from quillprint.features.sequences import SequenceCounts, count_each, count_sequences
from quillprint.features.vocabulary import Counts, Vocabulary
from quillprint.fitting.scored_passages import Passages, Scored
from quillprint.fitting.sequence_fit import FittedSequences, KnownSequences
from quillprint.runtime.cores import on_all_cores, on_another_core
from quillprint.runtime.progress import Progress, tracked
from quillprint.similarity.author_means import Crowding, author_means, chance_deviation, fit_crowding, scale_sample
from quillprint.space.discriminant import Projection, Scatter, document_weights
from quillprint.space.scaling import Scaling
from quillprint.space.sequences import QUESTION_CHUNKS
from quillprint.space.spaces import batches_of, embed_scaled
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens

_SHORT_WORDS = (100, 300, 700)


@dataclass(frozen=True)
class Sample:
    """A known text's features, with those of the short passages that will be tried."""

    counts: Counts
    """There is a row for each of the text's chunks, and then one for each short passage."""
    words: Ints
    """This is the number of words in each row of `counts`."""
    chunks: int
    probe: slice
    """The chunks from which all passages but the whole text are taken."""
    sequences: SequenceCounts
    """The sequences are counted over the whole text."""
    tried_keys: list[Ints]
    """The tokens of the probe's chunks, then of the short passages, for counting their sequences."""
    subject_keys: list[Ints]
    """Those among them that tell the subject."""

    @classmethod
    def of(cls, tokens: Tokens, chunks: Chunks, vocabulary: Vocabulary, *, tried: bool = True) -> "Sample":
        """A text that will not be `tried` gets no passages, and cannot be scored."""
        if not tried:
            words = np.diff(np.searchsorted(tokens.word_indices(), np.append(chunks.starts, chunks.ends[-1])))
            sequences = count_sequences(vocabulary.sequence_keys(tokens))
            return cls(vocabulary.count(tokens, chunks), words, len(chunks), slice(0), sequences, [], [])
        first = max((len(chunks) - QUESTION_CHUNKS) // 2, 0)
        probe = slice(first, min(first + QUESTION_CHUNKS, len(chunks)))
        indices = tokens.word_indices()
        starts, ends = (np.searchsorted(indices, bounds) for bounds in (chunks.starts, chunks.ends))
        low, high = starts[probe][0], ends[probe][-1]
        fitting = [words for words in _SHORT_WORDS if 1.4 * words <= (ends - starts).min()]
        lengths = np.repeat(fitting, 2).astype(np.int64)
        short = low + (high - low - lengths) * np.resize([1, 9], len(lengths)) // 10
        rows = Chunks(np.append(chunks.starts, indices[short]), np.append(chunks.ends, indices[short + lengths]))
        keys, telling = vocabulary.sequence_keys(tokens), vocabulary.tells_subject(tokens)
        spans = [slice(rows.starts[row], rows.ends[row]) for row in np.r_[probe, len(chunks) : len(rows)]]
        passages, subjects = [keys[span].copy() for span in spans], [keys[span][telling[span]] for span in spans]
        words = np.append(ends - starts, lengths)
        return cls(vocabulary.count(tokens, rows), words, len(chunks), probe, count_sequences(keys), passages, subjects)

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
    numbers: Ints
    """The authors of this fit, ascending."""
    authors: Authors
    crowding: Crowding


@dataclass(frozen=True)
class CrossValidation:
    samples: Sequence[Sample]
    scaling: Scaling
    scatter: Scatter
    sequences: KnownSequences
    kind_features: Ints

    @cached_property
    def pool(self) -> ReferencePool:
        return ReferencePool.fit(self._kinds(np.arange(len(self.samples))))

    def _kinds(self, documents: Ints) -> Kind:
        """Returns the kind of each author of these documents, in the order of the authors' numbers."""
        groups = np.unique(self.scatter.authors[documents], return_inverse=True)[1]
        totals = np.zeros((groups.max() + 1, self._kind_counts.shape[1]))
        np.add.at(totals, groups, self._kind_counts[documents])
        return Kind.of(totals[:, :-1], totals[:, -1])

    @cached_property
    def _kind_counts(self) -> Ints:
        """For each document, the counts that tell its kind, and last its number of tokens."""
        own = (sample.own for sample in self.samples)
        return np.array([np.append(text.counts[:, self.kind_features].sum(axis=0), text.sizes.sum()) for text in own])

    @cached_property
    def _peers(self) -> Bools:
        peers = np.zeros((len(self.pool.kinds),) * 2, np.bool_)
        for author, around in enumerate(self.pool.neighbourhoods):
            peers[author, around.sample(author)] = True
        return peers

    def run(self, vouched: Bools, progress: Progress, *, enrolling: bool) -> tuple[list[Scored], float]:
        """Also a newcomer's handicap, which is left at 1 unless `enrolling`. `vouched` marks documents that repeat
        another by their author, and so prove nothing as insiders."""
        authors = self.scatter.authors
        folds, tried = plan_trials(authors, self.scatter.chunks)
        scored: list[Scored] = []
        handicaps = []
        for left_out in tracked(folds, "Calibrating", len(folds), progress):
            fold = self.fit_without(left_out)
            outsiders = ~np.isin(authors, fold.numbers)
            documents = np.flatnonzero(left_out & tried & (outsiders | ~vouched)).tolist()
            scored += [self.score_known(fold, documents)] if documents else []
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
        fitted = chance_deviation(*chunks, fold.prototypes, fold.numbers)
        return (fitted + 1e-9) / (chance_deviation(*chunks, fold.crowding.prototypes(means), newcomers) + 1e-9)

    def _means(self, projection: Projection, documents: Ints) -> tuple[Ints, Floats]:
        """These documents' authors, ascending, and their means."""
        numbers, groups = np.unique(self.scatter.authors[documents], return_inverse=True)
        sizes = np.array([self.samples[index].own.sizes.mean() for index in documents.tolist()])
        coordinates = projection.coordinates(self.scatter.means[documents], sizes)
        return numbers, author_means(coordinates, self.scatter.chunks[documents], groups)

    def _some_vectors(self, projection: Projection, documents: Ints) -> list[Floats]:
        parts = [self.samples[index].own[scale_sample(self.samples[index].chunks)] for index in documents.tolist()]

        def projected(batch: list[int]) -> list[Floats]:
            return [vectors for _, vectors in self._projected(projection, [parts[at] for at in batch])]

        return list(chain.from_iterable(on_all_cores(projected, batches_of(list(map(len, parts))))))

    def _projected(self, projection: Projection, texts: Sequence[Counts]) -> list[tuple[Floats, Floats]]:
        """Each text's scaled features and vectors."""
        scaled = list(map(self.scaling.scaled, texts))
        embedded = embed_scaled(projection, scaled, [text.sizes for text in texts])
        return [(rows, own.vectors) for rows, own in zip(scaled, embedded, strict=True)]

    def views(self, used: Bools) -> tuple[Projection, FittedSequences]:
        """Fits the dense projection and the view of sequences on the documents that `used` marks."""
        sequences = on_another_core(self.sequences.fit, used)
        return self.scatter.fit(used), sequences.result()

    def fit_without(self, left_out: Bools) -> Fold:
        (projection, sequences), scatter, used = self.views(~left_out), self.scatter, np.flatnonzero(~left_out)
        numbers, means = self._means(projection, used)
        chunks, groups = scatter.chunks[used], numbers.searchsorted(scatter.authors[used])
        crowding, scales = fit_crowding(means, self._some_vectors(projection, used), groups)
        precision, prototypes = precisions(chunks, groups), unit(means) * scales[:, None]
        around = [self.pool.neighbourhoods[author] for author in numbers.tolist()]
        authors = Authors(
            habits=group_means(scatter.means[np.ix_(used, self.scaling.habits)], document_weights(chunks), groups),
            kinds=self._kinds(used),
            precision=precision,
            distinctness=distinctness(means, precision, prototypes, projection.noise),
            isolation=np.array([own.isolation for own in around]),
            spacing=np.array([own.spacing for own in around]),
        )
        return Fold(projection, sequences, prototypes, numbers, authors, crowding)

    def score_known(self, fold: Fold, documents: Sequence[int]) -> Scored:
        return self.score(fold, [(self.samples[at], at, int(self.scatter.authors[at])) for at in documents])

    def score(self, fold: Fold, texts: Sequence[tuple[Sample, int, int]]) -> Scored:
        """Each text comes with its number as a document, and its author's."""

        def scored(batch: list[int]) -> Passages:
            pairs = zip(batch, self._projected(fold.projection, [texts[at][0].counts for at in batch]), strict=True)
            return Passages.joined([self._passages(fold, *texts[at], *projected) for at, projected in pairs])

        passages = Passages.joined(list(on_all_cores(scored, batches_of([len(text[0].counts) for text in texts]))))
        return Scored(fold.numbers, fold.authors, self._peers[:, fold.numbers], passages)

    def _passages(
        self, fold: Fold, sample: Sample, document: int, author: int, rows: Floats, vectors: Floats
    ) -> Passages:
        members, sizes = sample.passages(), sample.counts.sizes
        shares, tried = _shares(members), _shares(members[:, np.r_[sample.probe, sample.chunks : len(rows)]])
        sequences = self.sequences.scores(fold.sequences, count_each([*sample.tried_keys, *sample.subject_keys]))
        summed = members.astype(np.float32)
        kinds = Kind.of(summed @ sample.counts.counts[:, self.kind_features], summed @ sizes)
        habits = (shares @ rows[:, self.scaling.habits]).astype(np.float16)
        return Passages(
            np.full(len(members), document),
            np.full(len(members), author),
            Texts(members @ sample.words, members.sum(axis=1), habits, kinds),
            scores_from_cosines(unit(shares @ vectors) @ fold.prototypes.T, vectors.shape[1]).astype(np.float16),
            *((tried @ half).astype(np.float16) for half in np.split(sequences, 2)),
        )


def _shares(members: Bools) -> Floats:
    return np.asarray(members / members.sum(axis=1, keepdims=True), np.float32)
