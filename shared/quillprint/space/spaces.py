"""The two kinds of space: one learned from a corpus, and the papers' scaled measures."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from quillprint.arrays import Floats, Ints, unit
from quillprint.corpus.settings import Features
from quillprint.features import s3, stylothai
from quillprint.features.tallies import Tallies
from quillprint.features.vocabulary import Counts, Vocabulary
from quillprint.space.discriminant import Projection
from quillprint.space.scaling import Scaling
from quillprint.space.sequences import SequenceSpace
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens

_BATCH_CHUNKS = 96


@dataclass(frozen=True)
class Embedding:
    vectors: Floats
    """(chunks, dimensions) as float32."""
    mean: Floats
    """(dimensions,) what the text adds to its author's mean."""


def embed_scaled(projection: Projection, scaled: Sequence[Floats], sizes: Sequence[Ints]) -> list[Embedding]:
    """For several texts in one product, which is much quicker for short ones. Vectors have length 1, so that
    Euclidean distance ranks as cosine does."""
    coordinates = projection.coordinates(np.concatenate(scaled), np.concatenate(sizes))
    texts = np.split(coordinates, np.cumsum(list(map(len, scaled)))[:-1])
    return [Embedding(unit(own), own.mean(axis=0)) for own in texts]


def batches_of(chunks: Sequence[int]) -> list[list[int]]:
    """The places of texts that have so many chunks, in runs that are best embedded together."""
    return [list(run) for _, run in groupby(range(len(chunks)), key=(np.cumsum(chunks) // _BATCH_CHUNKS).__getitem__)]


@dataclass(frozen=True)
class LearnedSpace:
    vocabulary: Vocabulary
    scaling: Scaling
    projection: Projection
    sequences: SequenceSpace

    @property
    def dimensions(self) -> int:
        return int(self.projection.directions.shape[1])

    @property
    def names(self) -> list[str]:
        return self.vocabulary.names

    def embed(self, tokens: Tokens, chunks: Chunks) -> Embedding:
        return self.embed_features(self.vocabulary.count(tokens, chunks))

    def embed_features(self, features: Counts) -> Embedding:
        return embed_scaled(self.projection, [self.scaling.scaled(features)], [features.sizes])[0]

    def describe(self, tokens: Tokens, chunks: Chunks) -> tuple[Floats, Floats]:
        """Each chunk's features, with counts as rates per 1,000 tokens, and their scaled features."""
        features = self.vocabulary.count(tokens, chunks)
        return features.values(), self.scaling.scaled(features)


def measure(tokens: Tokens, chunks: Chunks, features: str) -> Floats:
    """(chunks, measures): all the measures of the paper that these `Features` come from."""
    return (stylothai.measure if features == Features.STYLOTHAI else s3.measure)(Tallies(tokens, chunks))


def measure_names(features: str) -> tuple[str, ...]:
    return stylothai.NAMES if features == Features.STYLOTHAI else s3.NAMES


@dataclass(frozen=True)
class MeasuredSpace:
    columns: Ints
    """Which of the paper's measures are kept."""
    lows: Floats
    spans: Floats
    features: str = Features.S3

    @classmethod
    def fit(cls, measures: Floats, columns: Ints, features: str = Features.S3) -> "MeasuredSpace":
        """`measures` is as `measure` gives it. A feature that never varies is scaled to 0."""
        spans = np.ptp(measures[:, columns], axis=0)
        return cls(columns, measures[:, columns].min(axis=0), np.where(spans > 0, spans, np.inf), features)

    @property
    def dimensions(self) -> int:
        return len(self.columns)

    @property
    def names(self) -> list[str]:
        return [measure_names(self.features)[column] for column in self.columns]

    def embed(self, tokens: Tokens, chunks: Chunks) -> Embedding:
        return self.embed_features(measure(tokens, chunks, self.features))

    def embed_features(self, measures: Floats) -> Embedding:
        vectors = np.clip((measures[:, self.columns] - self.lows) / self.spans, 0, 1).astype(np.float32)
        return Embedding(vectors, vectors.mean(axis=0))

    def describe(self, tokens: Tokens, chunks: Chunks) -> tuple[Floats, Floats]:
        measures = measure(tokens, chunks, self.features)
        return measures[:, self.columns], self.embed_features(measures).vectors


Space = LearnedSpace | MeasuredSpace
