"""gRPC's health service."""

import threading
from collections.abc import Callable, Sequence

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from quillprint.errors import QuillprintError
from quillprint.runtime.calls import Call, answering
from quillprint.runtime.logs import log, log_fault

LIVE = "live"
"""The name to probe for liveness. The empty name, and each service's own, give readiness."""
_PROBE_SECONDS = 5
_PAUSE_READY, _PAUSE_UNREADY = 2, 0.25


class Health:
    def __init__(self, services: Sequence[str], obstacle: Callable[[], str]) -> None:
        """`obstacle` is called every few seconds, and says or raises what keeps the server from being ready."""
        self._names, self._obstacle = ("", *services), obstacle
        self._servicer = health.HealthServicer()
        self._servicer.set(LIVE, health_pb2.HealthCheckResponse.SERVING)
        self._state: str | None = None
        self._stopping = threading.Event()
        self._probe = Call()
        self._set("starting")
        self._thread = threading.Thread(target=self._watch, name="health", daemon=True)
        self._thread.start()

    @property
    def ready(self) -> bool:
        return not self._state

    def register(self, server: grpc.Server) -> None:
        health_pb2_grpc.add_HealthServicer_to_server(self._servicer, server)

    def close(self) -> None:
        """The server stays live, and is never ready again."""
        self._stopping.set()
        self._probe.end()
        self._thread.join()
        self._set("stopping")

    def _watch(self) -> None:
        while not self._stopping.is_set():
            self._probe = Call(seconds=_PROBE_SECONDS)
            try:
                with answering(self._probe):
                    state = self._obstacle()
            except QuillprintError as error:
                state = error.message
            except Exception as error:
                log_fault(error)
                state = "the probe failed"
            if not self._stopping.is_set():
                self._set(state)
            self._stopping.wait(_PAUSE_UNREADY if state else _PAUSE_READY)

    def _set(self, state: str) -> None:
        if state != self._state:
            self._state = state
            statuses = health_pb2.HealthCheckResponse
            for name in self._names:
                self._servicer.set(name, statuses.NOT_SERVING if state else statuses.SERVING)
            log("health", ready=not state, obstacle=state)
