"""The classifier service's call for the features of a text."""

from functools import partial

from quillprint.client.connection import Connection, Source
from quillprint.corpus.settings import Overrides
from quillprint.corpus.values import ChunkFeatures, FeatureNames, TextFeatures
from quillprint.rpc.wire import from_wire, overrides_to_wire
from quillprint.v1 import features_pb2 as pb
from quillprint.v1.classifier_pb2_grpc import ClassifierServiceStub


class FeaturesClient(Connection):
    def features(self, text: Source, *, file_name: str = "", settings: Overrides | None = None) -> TextFeatures:
        """The text's chunks in the corpus's space or, with `settings` that name a paper's profile, its raw features."""
        header = pb.ExtractFeaturesHeader(
            corpus=self.corpus, file_name=file_name, profile=overrides_to_wire(settings) if settings else None
        )
        first, *rest = self._extract(header, text)
        names = from_wire(first.names, FeatureNames)
        return TextFeatures(
            names.names, names.version, tuple(from_wire(response.chunk, ChunkFeatures) for response in rest)
        )

    def kept_text(self, text: Source, *, file_name: str = "") -> str:
        """What is kept of a file, normalised. It needs no corpus."""
        header = pb.ExtractFeaturesHeader(file_name=file_name, text=True)
        return "".join(piece.text for piece in self._extract(header, text))

    def _extract(self, header: pb.ExtractFeaturesHeader, text: Source) -> list[pb.ExtractFeaturesResponse]:
        method = ClassifierServiceStub(self._channels[self.address]).ExtractFeatures
        return self._ask(partial(self._stream, self.address, method), pb.ExtractFeaturesRequest, header, text)
