"""Prometheus metrics, behind the same token and TLS as the calls. No label holds a name that a user gave."""

import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import ThreadingHTTPServer
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, MetricsHandler, ProcessCollector

from quillprint.errors import QuillprintError
from quillprint.rpc.access import Access, cannot_listen, host_and_port
from quillprint.rpc.admission import Admission

_CALL_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, 600)
_JOB_SECONDS = (1, 10, 60, 300, 1800, 7200)


class Metrics:
    def __init__(self, admission: Admission, ready: Callable[[], bool]) -> None:
        self.registry = CollectorRegistry()
        ours: dict[str, Any] = {"namespace": "quillprint", "registry": self.registry}
        ProcessCollector(registry=self.registry)
        self._calls = Counter("calls", "Calls that have ended.", ["method", "status"], **ours)
        self._seconds = Histogram(
            "call_seconds", "Their time, with waiting.", ["method"], buckets=_CALL_SECONDS, **ours
        )
        self._jobs = Histogram("job_seconds", "Publishes and refits.", ["status"], buckets=_JOB_SECONDS, **ours)
        Gauge("calls_working", "Calls being worked on.", **ours).set_function(lambda: admission.working)
        Gauge("calls_waiting", "Calls in the queue.", **ours).set_function(lambda: admission.waiting)
        Gauge("ready", "1 while the server is ready.", **ours).set_function(ready)

    def record(self, event: str, fields: Mapping[str, Any]) -> None:
        if event == "call":
            self._calls.labels(fields["method"], fields["status"]).inc()
            self._seconds.labels(fields["method"]).observe(fields["seconds"])
        elif event == "job":
            self._jobs.labels(fields["status"]).observe(fields["seconds"])


@contextmanager
def exposed(metrics: Metrics, address: str, access: Access) -> Iterator[int]:
    """Serves them over HTTP until the block ends. Yields the port."""
    host, port = host_and_port(address)

    class Handler(MetricsHandler):
        registry, timeout = metrics.registry, 10

        def handle(self) -> None:
            with suppress(OSError):  # a failed handshake, or a scraper that left
                super().handle()

        def do_GET(self) -> None:
            try:
                access.identify(self.headers.get("Authorization", ""))
            except QuillprintError as error:
                self.send_error(HTTPStatus.UNAUTHORIZED, explain=error.message)
            else:
                super().do_GET()

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

        def get_request(self) -> tuple[socket.socket, Any]:
            connection, peer = super().get_request()
            if access.certificate:
                context = access.https.current()
                connection = context.wrap_socket(connection, server_side=True, do_handshake_on_connect=False)
            return connection, peer

    try:
        server = Server((host, port), Handler)
    except OSError:
        raise cannot_listen(address) from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.1,), name="metrics", daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
