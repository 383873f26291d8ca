"""Requests to a Qdrant server: their deadlines, retries and failures."""

import time
from collections.abc import Callable
from typing import Any

import grpc
from qdrant_client import QdrantClient
from qdrant_client.common.client_exceptions import ResourceExhaustedResponse

from quillprint.calls import current_call
from quillprint.errors import QuillprintError, Reason
from quillprint.rpc.channels import CHANNEL_OPTIONS
from quillprint.rpc.pem import certificates
from quillprint.store.location import QdrantServer
from quillprint.store.qdrant import MissingCollectionError

_PAUSES = (0.1, 0.4, 1.5)
_UNREACHED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
_REFUSED = (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED)


class CollectionExistsError(Exception):
    pass


class Link:
    """Every request that the store makes names its points, so sending one twice does no harm. Those that were not
    delivered, or were turned away, are sent again. One that timed out is not: it may still be in Qdrant's queue."""

    def __init__(self, server: QdrantServer) -> None:
        self._server = server
        options: dict[str, Any] = dict(CHANNEL_OPTIONS)
        if server.ca:
            options["root_certificates"] = certificates(server.ca)
        self._client = QdrantClient(
            host=server.host,
            grpc_port=server.port,
            https=server.tls,
            prefer_grpc=True,
            check_compatibility=False,
            headers={"api-key": server.api_key} if server.api_key else None,  # `api_key` would warn outside the log
            grpc_options=options,
            pool_size=1,
        )
        self.points: Any = self._client.grpc_points
        self.collections: Any = self._client.grpc_collections

    def read(self, method: Any, request: Any) -> Any:
        """Ends with the call that it is made for."""
        call = current_call()
        return self._send(lambda: call.awaited(method.future(request, timeout=call.time_left(self._server.timeout))))

    def write(self, method: Any, request: Any, before: Callable[[], None]) -> Any:
        """Once sent it is awaited, whether or not the caller stays, so that its outcome is known."""

        def attempt() -> Any:
            before()
            return method(request, timeout=self._server.timeout)

        return self._send(attempt)

    def failure(self, what: str) -> QuillprintError:
        return QuillprintError(Reason.STORE_UNAVAILABLE, f"Qdrant at {self._server.url} {what}")

    def close(self) -> None:
        self._client.close()

    def _send(self, attempt: Callable[[], Any]) -> Any:
        pauses = iter(_PAUSES)
        while True:
            current_call().check_wanted()
            pause = next(pauses, 0)
            try:
                return attempt()
            except ResourceExhaustedResponse as error:
                if not pause:
                    raise self.failure(f"is limiting the rate of requests. ({error})") from None
                pause = min(error.retry_after_s, self._server.timeout)
            except grpc.RpcError as error:
                if error.code() not in _UNREACHED or not 0 < pause <= current_call().time_left(pause):
                    raise self._explained(error) from None
            time.sleep(max(current_call().time_left(pause), 0))

    def _explained(self, error: grpc.RpcError) -> Exception:
        code, details = error.code(), error.details() or ""
        if code is grpc.StatusCode.NOT_FOUND:
            return MissingCollectionError(details)
        if code is grpc.StatusCode.ALREADY_EXISTS:
            return CollectionExistsError()
        if code in _REFUSED:
            return self.failure("refuses the API key, or this use of it. Check QUILLPRINT_QDRANT_API_KEY.")
        if code in _UNREACHED:
            return self.failure(f"cannot be reached. Check that it runs, and that this is its gRPC port. ({details})")
        if code is grpc.StatusCode.DEADLINE_EXCEEDED:
            return self.failure("did not answer in time. Try again, or raise QUILLPRINT_QDRANT_TIMEOUT.")
        return self.failure(f"failed with {code.name}: {details}")
