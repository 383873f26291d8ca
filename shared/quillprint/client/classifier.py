"""Calls to the classifier service. Each takes a text, or the bytes of a file with its name."""

from collections.abc import Sequence
from functools import cached_property, partial

from quillprint.answers import Attribution
from quillprint.client.connection import Connection
from quillprint.rpc.wire import from_wire, overrides_to_wire
from quillprint.settings import NO_OVERRIDES, Overrides
from quillprint.v1 import classifier_pb2 as pb
from quillprint.v1.classifier_pb2_grpc import ClassifierServiceStub


class ClassifierClient(Connection):
    @cached_property
    def _classifier(self) -> ClassifierServiceStub:
        return ClassifierServiceStub(self._channel)

    def attribute(
        self,
        text: str | bytes,
        *,
        file_name: str = "",
        closed_set: bool = False,
        candidates: Sequence[str] = (),
        settings: Overrides = NO_OVERRIDES,
    ) -> Attribution:
        """Who wrote the text? `closed_set` asserts that one of the candidates did."""
        wire = overrides_to_wire(settings)
        header = pb.AttributeHeader(
            corpus=self.corpus,
            file_name=file_name,
            closed_set=closed_set,
            candidates=candidates,
            search=wire.search,
            voting=wire.voting,
        )
        response = self._ask(partial(self._call, self._classifier.Attribute), pb.AttributeRequest, header, text)
        return from_wire(response, Attribution)
