"""`ClassifierService` of classifier.proto."""

from collections.abc import Iterator

from grpc import ServicerContext

from quillprint.classifier.features import extract_features
from quillprint.client.search import SearchClient
from quillprint.pipeline.attributing import attribute
from quillprint.pipeline.extraction import file_tokens
from quillprint.pipeline.model import Models
from quillprint.pipeline.questions import Question
from quillprint.pipeline.workers import Workers
from quillprint.rpc.uploads import Upload, one_upload
from quillprint.rpc.wire import overrides_from_wire, to_wire
from quillprint.settings import NO_OVERRIDES, Overrides
from quillprint.store.catalog import Catalog
from quillprint.store.generations import GenerationStore
from quillprint.text.tokens import Tokens
from quillprint.v1 import classifier_pb2 as pb
from quillprint.v1 import common_pb2, features_pb2
from quillprint.v1.classifier_pb2_grpc import ClassifierServiceServicer


class ClassifierService(ClassifierServiceServicer):
    def __init__(self, catalog: Catalog, models: Models, workers: Workers, search: SearchClient) -> None:
        self._catalog, self._models, self._workers, self._search = catalog, models, workers, search

    def Attribute(self, requests: Iterator[pb.AttributeRequest], context: ServicerContext) -> pb.AttributeResponse:
        upload = one_upload(requests)
        header = upload.header
        overrides = overrides_from_wire(common_pb2.Profile(search=header.search, voting=header.voting))
        question = self._question(upload, context, overrides)
        return to_wire(
            attribute(question, closed_set=header.closed_set, candidates=header.candidates), pb.AttributeResponse
        )

    def ExtractFeatures(
        self, requests: Iterator[features_pb2.ExtractFeaturesRequest], context: ServicerContext
    ) -> Iterator[features_pb2.ExtractFeaturesResponse]:
        upload = one_upload(requests)
        yield from extract_features(upload, self._workers, lambda: self._question(upload, context))

    def _tokens(self, upload: Upload, language: str) -> Tokens:
        task = upload.content(), upload.header.file_name, language
        return self._workers.submit(file_tokens, *task, size=upload.size).result()

    def _question(self, upload: Upload, context: ServicerContext, overrides: Overrides = NO_OVERRIDES) -> Question:
        snapshot = self._catalog.snapshot(upload.header.corpus)
        generation = snapshot.ready_generation()
        return Question(
            snapshot=snapshot,
            model=self._models.of(GenerationStore(self._catalog.qdrant, snapshot.manifest, generation.number)),
            profile=generation.profile.overridden(overrides),
            tokens=self._tokens(upload, snapshot.manifest.language),
            search=self._search.using(snapshot.name, timeout=context.time_remaining()),
        )
