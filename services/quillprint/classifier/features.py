"""`ClassifierService.ExtractFeatures`"""

from collections.abc import Callable, Iterator

import numpy as np

from quillprint.arrays import Floats
from quillprint.classifier.question import Question
from quillprint.classifier.scorer import Scorer
from quillprint.corpus.settings import DEFAULT_PROFILE, Profile
from quillprint.corpus.values import ChunkFeatures, FeatureNames
from quillprint.errors import require, too_short
from quillprint.model.cutting import cutting_of
from quillprint.model.extraction import file_tokens
from quillprint.model.workers import Workers
from quillprint.rpc.points import point_set
from quillprint.rpc.uploads import Upload, text_pieces
from quillprint.rpc.wire import overrides_from_wire, to_wire
from quillprint.runtime.calls import current_call
from quillprint.space.spaces import Space, measure, measure_names
from quillprint.store.describing import version_of
from quillprint.text.chunking import Chunks
from quillprint.text.reading import read_text
from quillprint.text.tokens import Tokens
from quillprint.v1 import features_pb2 as pb


def extract_features(
    upload: Upload, workers: Workers, in_corpus: Callable[[], tuple[Scorer, Tokens]]
) -> Iterator[pb.ExtractFeaturesResponse]:
    call, file = current_call(), (upload.content(), upload.header.file_name)
    if upload.header.text:
        text = call.awaited(workers.submit(read_text, *file, size=upload.weight))
        yield from (pb.ExtractFeaturesResponse(text=piece) for piece in text_pieces(text))
        return
    if upload.header.HasField("profile"):
        profile = DEFAULT_PROFILE.overridden(overrides_from_wire(upload.header.profile))
        tokens = call.awaited(workers.submit(file_tokens, *file, profile.language or "en", size=upload.weight))
        names, chunks = FeatureNames(measure_names(profile.features)), _measured_features(tokens, profile)
    else:
        scorer, tokens = in_corpus()
        names = FeatureNames(tuple(scorer.view.model.space.names), version_of(scorer.view.snapshot))
        chunks = _corpus_features(scorer.view.model.space, scorer.question(tokens))
    yield pb.ExtractFeaturesResponse(names=to_wire(names, pb.FeatureNames))
    for chunk in chunks:
        yield pb.ExtractFeaturesResponse(chunk=to_wire(chunk, pb.ChunkFeatures))


def _measured_features(tokens: Tokens, profile: Profile) -> Iterator[ChunkFeatures]:
    """All of the paper's features, which need no corpus. A text shorter than a chunk is one chunk."""
    require(not profile.learned, f"The {profile.label} learns its features from a corpus. Name a corpus instead.")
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
