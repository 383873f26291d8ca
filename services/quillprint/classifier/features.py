"""What is read and measured of a file: the text that is kept, and the features of each chunk."""

from collections.abc import Iterator

import numpy as np

from quillprint.arrays import Floats
from quillprint.classifier.given_texts import GivenFile
from quillprint.classifier.question import Question
from quillprint.classifier.scorer import Scorer
from quillprint.corpus.settings import Profile
from quillprint.corpus.values import ChunkFeatures, FeatureNames
from quillprint.errors import needs_corpus, too_short
from quillprint.model.cutting import cutting_of
from quillprint.model.extraction import file_tokens
from quillprint.model.workers import Workers
from quillprint.rpc.points import point_set
from quillprint.runtime.calls import current_call
from quillprint.space.spaces import Space, measure, measure_names
from quillprint.store.describing import version_of
from quillprint.text.chunking import Chunks
from quillprint.text.reading import read_text
from quillprint.text.tokens import Tokens

Extracted = tuple[FeatureNames, Iterator[ChunkFeatures]]


def kept_text(file: GivenFile, workers: Workers) -> str:
    return current_call().awaited(workers.submit(read_text, file.content(), file.header.file_name, size=file.weight))


def features_of_profile(file: GivenFile, profile: Profile, workers: Workers) -> Extracted:
    """Measures a file by a profile whose features are fixed, without any corpus."""
    arguments = file.content(), file.header.file_name, profile.language or "en"
    tokens = current_call().awaited(workers.submit(file_tokens, *arguments, size=file.weight))
    return FeatureNames(measure_names(profile.features)), _measured_features(tokens, profile)


def features_in_corpus(scorer: Scorer, tokens: Tokens) -> Extracted:
    """Measures a text by the features of the scorer's corpus, and places each chunk in that corpus's space."""
    space = scorer.view.model.space
    names = FeatureNames(tuple(space.names), version_of(scorer.view.snapshot))
    return names, _corpus_features(space, scorer.question(tokens))


def _measured_features(tokens: Tokens, profile: Profile) -> Iterator[ChunkFeatures]:
    """All of the paper's features, which need no corpus. A text shorter than a chunk is one chunk."""
    if profile.learned:
        raise needs_corpus(profile.label)
    if not len(tokens.word_indices()):
        raise too_short(0, 1)
    chunks = cutting_of(profile).chunks(tokens) or Chunks(np.array([0]), np.array([len(tokens)]))
    places = chunks.places(tokens).tolist()
    for index, row in enumerate(measure(tokens, chunks, profile.features)):
        fragment = index // profile.fragment_chunks if profile.fragment_chunks else 0
        yield ChunkFeatures(start_word=places[index][0], end_word=places[index][1], fragment=fragment, values=_row(row))


def _corpus_features(space: Space, question: Question) -> Iterator[ChunkFeatures]:
    values, scaled = space.describe(question.tokens, question.chunks)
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
