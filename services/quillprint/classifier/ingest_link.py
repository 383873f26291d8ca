"""The classifier's client for the ingest service, which stores its submissions and cases."""

from collections.abc import Sequence

from quillprint.client.casework import CaseworkClient
from quillprint.errors import QuillprintError, Reason
from quillprint.v1 import casework_pb2


class IngestLink(CaseworkClient):
    def store(self, items: Sequence[casework_pb2.Casework]) -> list[str]:
        """Returns their ids. A failure to reach ingest is not put down to the classifier's own caller."""
        try:
            return self._store_casework(items)
        except QuillprintError as error:
            if error.reason.status in ("UNAUTHENTICATED", "PERMISSION_DENIED"):
                cause = "does not let the classifier write. Give both services the same read-write token"
            elif error.reason is Reason.SERVICE_UNAVAILABLE:
                cause = "does not answer the classifier. Check that it runs there, and the TLS settings of both"
            else:
                raise
            raise QuillprintError(
                Reason.SERVICE_UNAVAILABLE, f"The ingest service at {self.address} {cause}."
            ) from None
