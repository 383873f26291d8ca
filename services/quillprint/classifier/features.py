"""`ClassifierService.ExtractFeatures`"""

from collections.abc import Callable, Iterator

from quillprint.calls import current_call
from quillprint.pipeline.describing import version_of
from quillprint.pipeline.extraction import file_tokens
from quillprint.pipeline.inspecting import corpus_features, measured_features
from quillprint.pipeline.questions import Question
from quillprint.pipeline.workers import Workers
from quillprint.results import FeatureNames
from quillprint.rpc.uploads import Upload, text_pieces
from quillprint.rpc.wire import overrides_from_wire, to_wire
from quillprint.settings import DEFAULT_PROFILE
from quillprint.space.spaces import measure_names
from quillprint.text.reading import read_text
from quillprint.v1 import features_pb2 as pb


def extract_features(
    upload: Upload, workers: Workers, in_corpus: Callable[[], Question]
) -> Iterator[pb.ExtractFeaturesResponse]:
    call, file = current_call(), (upload.content(), upload.header.file_name)
    if upload.header.text:
        text = call.awaited(workers.submit(read_text, *file, size=upload.size))
        yield from (pb.ExtractFeaturesResponse(text=piece) for piece in text_pieces(text))
        return
    if upload.header.HasField("profile"):
        profile = DEFAULT_PROFILE.overridden(overrides_from_wire(upload.header.profile))
        tokens = call.awaited(workers.submit(file_tokens, *file, profile.language or "en", size=upload.size))
        names, chunks = FeatureNames(measure_names(profile.features)), measured_features(tokens, profile)
    else:
        question = in_corpus()
        names = FeatureNames(tuple(question.model.space.names), version_of(question.snapshot))
        chunks = corpus_features(question)
    yield pb.ExtractFeaturesResponse(names=to_wire(names, pb.FeatureNames))
    for chunk in chunks:
        yield pb.ExtractFeaturesResponse(chunk=to_wire(chunk, pb.ChunkFeatures))
