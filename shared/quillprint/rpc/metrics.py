"""Prometheus metrics. They are counts, and no label holds a name that a user gave.

They need no token and no client certificate, since whatever admits a scraper to the calls could also read texts.
"""

import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http.server import ThreadingHTTPServer
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, MetricsHandler, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from quillprint.rpc.access import Access, cannot_listen, host_and_port
from quillprint.rpc.admission import Admission
from quillprint.rpc.verdicts import verdict_counts
from quillprint.store.census import Census

_CALL_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, 600)
_JOB_SECONDS = (1, 10, 60, 300, 1800, 7200)


class Metrics:
    def __init__(self, admission: Admission, ready: Callable[[], bool], census: Census | None) -> None:
        """Only a process that runs ingest has a `census`."""
        self._census = census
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
        self.registry.register(self)

    def collect(self) -> Iterator[Metric]:
        """The registry calls this at each scrape."""
        verdicts = CounterMetricFamily("quillprint_verdicts", "Verdicts given.", labels=["question", "verdict"])
        for labels, given in verdict_counts().items():
            verdicts.add_metric(labels, given)
        yield verdicts
        if self._census and (count := self._census.count()):
            refits, erasures = count.refits, count.erasures
            for name, meaning, figure in (
                ("corpora", "Corpora in the store.", count.corpora),
                ("unexamined_corpora", "Corpora whose refits and erasures are not counted yet.", count.unexamined),
                ("stale_corpora", "Corpora that are due for a refit.", refits.corpora),
                ("longest_stale_seconds", "How long one of them has been.", refits.longest_seconds),
                ("pending_erasures", "Corpora that still hold something that was removed.", erasures.corpora),
                ("longest_pending_erasure_seconds", "How long one of them has.", erasures.longest_seconds),
            ):
                yield GaugeMetricFamily(f"quillprint_{name}", meaning, figure)

    def record(self, event: str, fields: Mapping[str, Any]) -> None:
        if event == "call":
            self._calls.labels(fields["method"], fields["status"]).inc()
            self._seconds.labels(fields["method"]).observe(fields["seconds"])
        elif event == "job":
            self._jobs.labels(fields["status"]).observe(fields["seconds"])


@contextmanager
def exposed(metrics: Metrics, address: str, access: Access) -> Iterator[int]:
    """Serves them until the block ends, over HTTPS if the server has a certificate. Yields the port."""
    host, port = host_and_port(address)

    class Handler(MetricsHandler):
        registry, timeout = metrics.registry, 10

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

        def finish_request(self, request: Any, client_address: Any) -> None:
            with suppress(OSError):  # a failed handshake, or a scraper that left
                if access.certificate:
                    request = access.https.current().wrap_socket(
                        request, server_side=True, do_handshake_on_connect=False
                    )
                with request:
                    super().finish_request(request, client_address)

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
