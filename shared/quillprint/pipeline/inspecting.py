"""The features of a text, chunk by chunk."""

from collections.abc import Iterator

import numpy as np

from quillprint.arrays import Floats
from quillprint.errors import require, too_short
from quillprint.pipeline.extraction import chunks_of
from quillprint.pipeline.questions import Question
from quillprint.results import ChunkFeatures
from quillprint.rpc.points import point_set
from quillprint.settings import Profile
from quillprint.space.spaces import measure
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens


def measured_features(tokens: Tokens, profile: Profile) -> Iterator[ChunkFeatures]:
    """All of the paper's features, which need no corpus. A text shorter than a chunk is one chunk."""
    require(
        not profile.learned, f"The {profile.name} profile learns its features from a corpus. Name a corpus instead."
    )
    if not len(tokens.word_indices()):
        raise too_short(0, 1, profile.name)
    chunks = chunks_of(tokens, profile) or Chunks(np.array([0]), np.array([len(tokens)]))
    places = chunks.places(tokens).tolist()
    for index, row in enumerate(measure(tokens, chunks, profile.features)):
        fragment = index // profile.fragment_chunks if profile.fragment_chunks else 0
        yield ChunkFeatures(start_word=places[index][0], end_word=places[index][1], fragment=fragment, values=_row(row))


def corpus_features(question: Question) -> Iterator[ChunkFeatures]:
    values, scaled = question.model.space.describe(question.tokens, question.chunks)
    for index, (start, end) in enumerate(question.places.tolist()):
        yield ChunkFeatures(
            start_word=start,
            end_word=end,
            fragment=int(np.searchsorted(question.fragment_bounds, index, side="right")) - 1,
            values=_row(values[index]),
            scaled=_row(scaled[index]),
            vector=point_set(question.vectors[index]),
        )


def _row(values: Floats) -> tuple[float, ...]:
    return tuple(values.tolist())
