"""A gRPC server whose calls are guarded."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext

import grpc

from quillprint.rpc.access import Access, cannot_listen
from quillprint.rpc.admission import Admission
from quillprint.rpc.callers import MOST_IDLE, PATIENCE, Callers
from quillprint.rpc.guard import Guard
from quillprint.transport.channels import FLOW_OPTIONS

_SPARE_THREADS = 32  # for probes and refusals
_OPTIONS = [
    *FLOW_OPTIONS,
    ("grpc.so_reuseport", 0),  # sharing a port with another server would split calls between two stores
    ("grpc.http2.min_ping_interval_without_data_ms", 5000),
    ("grpc.keepalive_time_ms", 60_000),  # frees the turn of a caller whose machine has died
]


@contextmanager
def running(
    address: str,
    register: Callable[[grpc.Server], None],
    access: Access,
    admission: Admission,
    *,
    grace: float = 0,
    connection_age: float = 0,
    while_bound: Callable[[int], AbstractContextManager[object]] = nullcontext,
) -> Iterator[int]:
    """Serves until the block ends, then gives calls `grace` seconds to finish. Yields the port.

    After `connection_age` seconds a caller is asked to connect anew, which is when it learns of added replicas.
    `while_bound` is given the port, and lasts from before the first call until the port is about to close.
    """
    most = admission.calls + admission.queue + MOST_IDLE + _SPARE_THREADS
    options = _OPTIONS + [("grpc.max_connection_age_ms", int(connection_age * 1000))] * bool(connection_age)
    credentials, callers, stopped = access.server_credentials(), Callers(admission), threading.Event()

    def watch() -> None:
        while not stopped.wait(PATIENCE / 2):
            callers.look()

    with ThreadPoolExecutor(most, "call") as threads:
        guard = Guard(access, callers)
        server = grpc.server(threads, interceptors=[guard], options=options, maximum_concurrent_rpcs=most)
        register(server)
        try:
            port = server.add_secure_port(address, credentials) if credentials else server.add_insecure_port(address)
        except RuntimeError:
            raise cannot_listen(address) from None
        try:
            with while_bound(port):
                server.start()
                threading.Thread(target=watch, name="stalls", daemon=True).start()
                yield port
        finally:
            server.stop(grace).wait()
            stopped.set()
