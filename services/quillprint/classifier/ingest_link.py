"""The classifier's client for the ingest service, which stores its submissions and cases."""

from collections.abc import Iterable

from quillprint.casework.values import Casework
from quillprint.client.casework import CaseworkClient
from quillprint.errors import QuillprintError, Reason, ingest_refuses_classifier, no_answer_to_classifier
from quillprint.rpc.wire import to_wire
from quillprint.v1 import casework_pb2


class IngestLink(CaseworkClient):
    def store(self, items: Iterable[Casework]) -> list[str]:
        """Stores the items and returns their ids. A failure to reach ingest is not blamed on our own caller."""
        messages = [to_wire(item, casework_pb2.Casework) for item in items]
        try:
            return self._store_casework(messages)
        except QuillprintError as error:
            if error.reason.status in ("UNAUTHENTICATED", "PERMISSION_DENIED"):
                raise ingest_refuses_classifier(self.address) from None
            if error.reason is Reason.SERVICE_UNAVAILABLE:
                raise no_answer_to_classifier("ingest", self.address) from None
            raise
