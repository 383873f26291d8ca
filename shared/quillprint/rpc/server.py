"""A gRPC server that logs each call and turns errors into statuses."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import grpc

from quillprint.errors import QuillprintError, Reason
from quillprint.rpc.failures import status_of
from quillprint.rpc.logs import log, log_fault


def internal_error(error: Exception) -> QuillprintError:
    """Log a fault with its traceback, and describe it for the caller."""
    log_fault(error)
    return QuillprintError(
        Reason.INTERNAL, f"Quillprint failed with {type(error).__name__}: {error}. Stored documents are unharmed."
    )


@contextmanager
def _answering(method: str, context: grpc.ServicerContext) -> Iterator[None]:
    started, status = time.perf_counter(), "OK"
    try:
        yield
    except Exception as error:
        if not context.is_active():
            status = "CANCELLED"
            context.abort(grpc.StatusCode.CANCELLED, "The caller has gone.")
        failure = error if isinstance(error, QuillprintError) else internal_error(error)
        status = failure.reason.name
        context.abort_with_status(status_of(failure))
    finally:
        log("call", method=method, status=status, seconds=round(time.perf_counter() - started, 4))


class _Guard(grpc.ServerInterceptor):
    def intercept_service(self, continuation: Callable[[Any], Any], details: Any) -> Any:
        handler = continuation(details)
        if handler is None:
            return None
        kind = "_".join("stream" if one else "unary" for one in (handler.request_streaming, handler.response_streaming))
        behaviour = getattr(handler, kind)

        def single(request: Any, context: grpc.ServicerContext) -> Any:
            with _answering(details.method, context):
                return behaviour(request, context)

        def streamed(request: Any, context: grpc.ServicerContext) -> Iterator[Any]:
            with _answering(details.method, context):
                yield from behaviour(request, context)

        return getattr(grpc, f"{kind}_rpc_method_handler")(
            streamed if handler.response_streaming else single,
            handler.request_deserializer,
            handler.response_serializer,
        )


@contextmanager
def running(address: str, register: Callable[[grpc.Server], None], *, grace: float = 0) -> Iterator[int]:
    """Serves until the block ends, then gives calls `grace` seconds to finish. Yields the port."""
    with ThreadPoolExecutor(32, "call") as threads:
        # Sharing a port with another server would split calls between two stores.
        server = grpc.server(threads, interceptors=[_Guard()], options=[("grpc.so_reuseport", 0)])
        register(server)
        try:
            port = server.add_insecure_port(address)
        except RuntimeError:
            raise QuillprintError(
                Reason.SERVICE_UNAVAILABLE,
                f"Cannot listen on {address}. If it is in use, choose another with --listen.",
            ) from None
        server.start()
        try:
            yield port
        finally:
            server.stop(grace).wait()
