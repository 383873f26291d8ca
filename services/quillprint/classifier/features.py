"""`ClassifierService.ExtractFeatures`"""

from collections.abc import Callable, Iterator

from quillprint.features import s3
from quillprint.pipeline.describing import version_of
from quillprint.pipeline.extraction import file_tokens
from quillprint.pipeline.inspecting import corpus_features, measured_features
from quillprint.pipeline.questions import Question
from quillprint.pipeline.workers import Workers
from quillprint.results import FeatureNames
from quillprint.rpc.uploads import Upload
from quillprint.rpc.wire import overrides_from_wire, to_wire
from quillprint.settings import DEFAULT_PROFILE
from quillprint.v1 import features_pb2 as pb


def extract_features(
    upload: Upload, workers: Workers, in_corpus: Callable[[], Question]
) -> Iterator[pb.ExtractFeaturesResponse]:
    if upload.header.HasField("profile"):
        profile = DEFAULT_PROFILE.overridden(overrides_from_wire(upload.header.profile))
        tokens = workers.submit(file_tokens, upload.content(), upload.header.file_name, "en", size=upload.size).result()
        names, chunks = FeatureNames(s3.NAMES), measured_features(tokens, profile)
    else:
        question = in_corpus()
        names = FeatureNames(tuple(question.model.space.names), version_of(question.snapshot))
        chunks = corpus_features(question)
    yield pb.ExtractFeaturesResponse(names=to_wire(names, pb.FeatureNames))
    for chunk in chunks:
        yield pb.ExtractFeaturesResponse(chunk=to_wire(chunk, pb.ChunkFeatures))
