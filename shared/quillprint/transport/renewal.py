"""A channel that finds a server again soon after its name has had no address, and that takes up renewed certificates.

After a failed lookup, gRPC waits ever longer, up to two minutes, before the next, and no option changes that. A
headless Service in Kubernetes has no address while none of its pods is ready. A new channel looks the name up at once.
"""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Self, cast

import grpc

RENEWAL_SECONDS = 1.0


class RenewedChannel:
    """Stands for a channel from `connect`, and takes a new one when a call has reached no server, or when
    `certificates` gives another object than before."""

    def __init__(self, connect: Callable[[], grpc.Channel], certificates: Callable[[], object]) -> None:
        self._certificates, self._in_use = certificates, certificates()
        self._connect, self._channel, self._connected = connect, connect(), time.monotonic()
        self._failed = self._closed = False
        self._lock = threading.Lock()
        for kind in ("unary_unary", "unary_stream", "stream_unary", "stream_stream"):
            setattr(self, kind, partial(_Method, self, kind))

    def current(self) -> grpc.Channel:
        with self._lock:
            before, self._in_use = self._in_use, self._certificates()
            retries = self._failed and time.monotonic() - self._connected >= RENEWAL_SECONDS
            if (retries or self._in_use is not before) and not self._closed:
                # The old one is not closed, since calls may be under way on it. gRPC frees it after the last.
                self._channel, self._connected, self._failed = self._connect(), time.monotonic(), False
            return self._channel

    def note(self, call: Any) -> None:
        """Takes a call that has ended. Quillprint's own refusals come with trailers."""
        if call.code() is grpc.StatusCode.UNAVAILABLE and not call.trailing_metadata():
            self._failed = True
        elif call.code() is grpc.StatusCode.OK:
            self._failed = False

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class _Method:
    def __init__(self, channel: RenewedChannel, kind: str, *method: Any, **coding: Any) -> None:
        self._channel, self._streams = channel, kind.endswith("stream")
        self._on: Callable[[grpc.Channel], Any] = lambda current: getattr(current, kind)(*method, **coding)

    def __call__(self, request: Any, **options: Any) -> Any:
        method = self._on(self._channel.current())
        if self._streams:
            return self._noted(method(request, **options))
        try:
            response, call = method.with_call(request, **options)
        except grpc.RpcError as error:
            self._channel.note(error)
            raise
        self._channel.note(call)
        return response

    def future(self, request: Any, **options: Any) -> Any:
        return self._noted(self._on(self._channel.current()).future(request, **options))

    def _noted(self, call: Any) -> Any:
        call.add_done_callback(self._channel.note)
        return call


def renewed(connect: Callable[[], grpc.Channel], certificates: Callable[[], object] = lambda: None) -> grpc.Channel:
    """It offers what stubs need, and `close`."""
    return cast(grpc.Channel, RenewedChannel(connect, certificates))
