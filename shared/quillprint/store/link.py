"""Requests to a Qdrant server: their deadlines, retries and failures."""

import re
import time
from collections.abc import Callable
from typing import Any

import grpc
from qdrant_client import grpc as api

from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.runtime.calls import current_call
from quillprint.store.location import QdrantServer
from quillprint.store.qdrant import MissingCollectionError, ServerFullError
from quillprint.transport.channels import Credentials, channel_to

_OLDEST = (1, 16)
_PAUSES = (0.1, 0.4, 1.5)
_UNREACHED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
_PASSING = (*_UNREACHED, grpc.StatusCode.INTERNAL)  # Qdrant's code for a peer or replica that failed
_REFUSED = (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED)
_FULL = re.compile(r"No space left on device|max_(disk_usage|resident_memory)_percent")  # no status code tells


class CollectionExistsError(Exception):
    pass


class Link:
    """Every request that the store makes names its points, so sending one twice does no harm. Those that were not
    delivered, were turned away or failed in the cluster are sent again. One that timed out is not: it may still be in
    Qdrant's queue."""

    def __init__(self, server: QdrantServer) -> None:
        self._server, self._new_enough = server, False
        host = f"[{server.host}]" if ":" in server.host else server.host
        # QdrantClient's own channel waits for each answer inside an interceptor, so a request could not be cancelled.
        self._channel = channel_to(f"{host}:{server.port}", Credentials(tls=server.tls, ca=server.ca), any_size=True)
        self._metadata = (("api-key", server.api_key),) if server.api_key else ()
        self.points: Any = api.PointsStub(self._channel)  # type: ignore[no-untyped-call]
        self.collections: Any = api.CollectionsStub(self._channel)  # type: ignore[no-untyped-call]
        self.snapshots: Any = api.SnapshotsStub(self._channel)  # type: ignore[no-untyped-call]

    def read(self, method: Any, request: Any) -> Any:
        """Ends with the call that it is made for."""
        call, most = current_call(), self._server.timeout
        return self._send(
            lambda: call.awaited(method.future(request, timeout=call.time_left(most), metadata=self._metadata))
        )

    def write(self, method: Any, request: Any, before: Callable[[], None]) -> Any:
        """Once sent it is awaited, whether or not the caller stays, so that its outcome is known."""

        self._check_version()

        def attempt() -> Any:
            before()
            return method(request, timeout=self._server.timeout, metadata=self._metadata)

        return self._send(attempt)

    def failure(self, what: str, remedy: Remedy | None = None) -> QuillprintError:
        return QuillprintError(Reason.STORE_UNAVAILABLE, f"Qdrant at {self._server.url} {what}", remedy)

    def close(self) -> None:
        self._channel.close()

    def _check_version(self) -> None:
        """An older server would take a conditional write for a plain one."""
        if self._new_enough:
            return
        root: Any = api.QdrantStub(self._channel)  # type: ignore[no-untyped-call]
        version = self.read(root.HealthCheck, api.HealthCheckRequest()).version
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST:
            raise self.failure(f"is of version {version}, and must be of {_OLDEST[0]}.{_OLDEST[1]} or later.")
        self._new_enough = True

    def _send(self, attempt: Callable[[], Any]) -> Any:
        pauses, end = iter(_PAUSES), time.monotonic() + self._server.timeout
        while True:
            current_call().check_wanted()
            pause = next(pauses, 0)
            try:
                return attempt()
            except grpc.RpcError as error:
                if pause and (asked := _retry_after(error)):
                    pause = min(asked, self._server.timeout)
                elif error.code() not in _PASSING or _FULL.search(error.details() or ""):
                    pause = 0
                elif not pause and _lacks_leader(error) and time.monotonic() < end:
                    pause = _PAUSES[-1]
                if not 0 < pause <= current_call().time_left(pause):
                    raise self._explained(error) from None
            time.sleep(pause)

    def _explained(self, error: grpc.RpcError) -> Exception:
        code, details = error.code(), error.details() or ""
        if code is grpc.StatusCode.NOT_FOUND:
            return MissingCollectionError(details)
        if code is grpc.StatusCode.ALREADY_EXISTS:
            return CollectionExistsError()
        if code in _REFUSED:
            return self.failure("refuses the API key, or this use of it.", Remedy.QDRANT_KEY)
        if code in _UNREACHED:
            return self.failure(f"cannot be reached. Check that it runs, and that this is its gRPC port. ({details})")
        if _FULL.search(details):
            full = self.failure(f"is full. Delete a corpus that is no longer needed, or give it more room. ({details})")
            return ServerFullError(full.reason, full.message)
        if limit := re.search(r"Max collections limit reached: (\d+)", details):
            return self.failure(
                f"allows {int(limit[1]):,} collections, and all are taken. A corpus takes two, and more for a while "
                "after a refit or a removal. Delete a corpus that is no longer needed, or use another Qdrant."
            )
        if code is grpc.StatusCode.DEADLINE_EXCEEDED:
            return self.failure("did not answer in time. Try again, or allow it longer.", Remedy.QDRANT_TIMEOUT)
        return self.failure(f"failed with {code.name}: {details}")


def _lacks_leader(error: grpc.RpcError) -> bool:
    """Ordered writes to a shard go through one peer. If that fails, they wait for another to lead, or for it."""
    return error.code() is grpc.StatusCode.INTERNAL and "leader" in (error.details() or "")


def _retry_after(error: Any) -> int:
    """The seconds that a server which limits the rate of requests asks for, or 0."""
    seconds = dict(error.trailing_metadata() or ()).get("retry-after", "")
    return int(seconds) if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED and seconds.isdecimal() else 0
