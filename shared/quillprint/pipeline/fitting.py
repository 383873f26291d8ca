"""Fitting a model to the tokens of a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.features.vocabulary import Vocabulary
from quillprint.pipeline.measuring import fit_measured
from quillprint.pipeline.model import Model
from quillprint.pipeline.progress import Progress, each
from quillprint.settings import Profile
from quillprint.similarity.author_means import author_means, author_scales
from quillprint.similarity.c2lsh import Hasher, fit_radius
from quillprint.similarity.lsh_parameters import LshParameters
from quillprint.space.discriminant import Scatter
from quillprint.space.scaling import Scaling
from quillprint.space.spaces import Embedding, LearnedSpace, Space
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens


@dataclass(frozen=True)
class KnownText:
    author_id: int
    tokens: Tokens
    chunks: Chunks


@dataclass(frozen=True)
class Fit:
    model: Model
    embeddings: list[Embedding]
    notes: list[str]


def fit(texts: Sequence[KnownText], profile: Profile, progress: Progress) -> Fit:
    """Every text needs a chunk, and there must be two authors."""
    author_ids, first, authors = np.unique([text.author_id for text in texts], return_index=True, return_inverse=True)
    # Numbering authors as they come makes the result independent of the order of ingest.
    author_ids, authors = author_ids[np.argsort(first)], np.argsort(np.argsort(first))[authors]
    notes: list[str] = []
    space: Space
    if profile.learned:
        space, embeddings = _learned(texts, authors, progress)
    else:
        space, embeddings = fit_measured(
            [(text.tokens, text.chunks) for text in texts], authors, profile, progress, notes
        )
    chunks = np.array([len(text.chunks) for text in texts])
    vectors = [embedding.vectors for embedding in embeddings]
    means = author_means(np.array([embedding.mean for embedding in embeddings]), chunks, authors, len(author_ids))
    hasher = _hasher(vectors, chunks, profile)
    return Fit(Model(space, hasher, author_ids, author_scales(means, vectors, authors)), embeddings, notes)


def _learned(texts: Sequence[KnownText], authors: Ints, progress: Progress) -> tuple[LearnedSpace, list[Embedding]]:
    progress("Choosing words", 0, 1)
    vocabulary = Vocabulary.learn([text.tokens for text in texts])
    counts = each(lambda text: vocabulary.count(text.tokens, text.chunks), texts, "Counting", progress)
    scaling = Scaling.fit(counts)

    scatter = Scatter(
        lambda document: scaling.scores(counts[document]),
        [features.sizes for features in counts],
        authors,
        np.zeros(len(texts), np.int64),
        lambda done: progress("Fitting the space", done, len(texts)),
    )
    space = LearnedSpace(vocabulary, scaling, scatter.fit())
    return space, each(space.embed_features, counts, "Projecting", progress)


def _hasher(vectors: list[Floats], chunks: Ints, profile: Profile) -> Hasher:
    points = np.concatenate(vectors)
    if profile.lsh_preset:
        return Hasher.seeded(LshParameters.table_3(points.shape[1]), points.shape[1])
    radius = fit_radius(points, np.repeat(np.arange(len(chunks)), chunks))
    typical = int(np.median(np.minimum(chunks, profile.fragment_chunks or chunks)))
    return Hasher.seeded(LshParameters.for_fragments(radius, typical), points.shape[1])
