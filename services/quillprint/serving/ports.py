"""The ports of a server that listens on the network: calls with health and reflection, probes, and metrics."""

import time
from contextlib import ExitStack, closing
from dataclasses import replace

import grpc
from grpc_reflection.v1alpha import reflection

from quillprint.rpc.access import Access
from quillprint.rpc.admission import Admission
from quillprint.rpc.health import Health
from quillprint.rpc.server import running
from quillprint.runtime.logs import listening, log
from quillprint.runtime.roles import Role
from quillprint.serving.options import ServerOptions
from quillprint.serving.services import Services
from quillprint.transport.own_token import claiming, numeric, token_file

_CONNECTION_AGE = 60


def open_ports(stack: ExitStack, services: Services, options: ServerOptions) -> str:
    """Returns the address for calls. The stack drains them first, and closes the other ports after."""
    health = Health(list(services.by_name), services.obstacle)
    stack.callback(health.close)

    def register(server: grpc.Server) -> None:
        services.register(server)
        health.register(server)
        reflection.enable_server_reflection(
            [*services.by_name, "grpc.health.v1.Health", reflection.SERVICE_NAME], server
        )

    def drain() -> None:
        health.close()
        time.sleep(options.drain_delay)

    options.access.server_credentials()  # names a bad file before any port is opened
    listen, access, addresses = options.listen, options.access, {}
    if token := token_file() if access.is_open else None:  # every user of the machine can reach loopback
        listen, access = numeric(listen), replace(access, token=token.read_text(encoding="ascii").strip())
        addresses["token_file"] = str(token)
    if options.health_listen:
        port = stack.enter_context(running(options.health_listen, health.register, Access(), Admission(0, 0)))
        addresses["health"] = _on_port(options.health_listen, port)
    if options.metrics_listen:
        from quillprint.rpc.metrics import Metrics, exposed
        from quillprint.store.census import Census

        writes = options.role in (Role.ALL, Role.INGEST)
        census = stack.enter_context(closing(Census(services.catalog))) if writes else None
        metrics = Metrics(services.admission, lambda: health.ready, census)
        stack.enter_context(listening(metrics.record))
        port = stack.enter_context(exposed(metrics, options.metrics_listen, options.access))
        addresses["metrics"] = _on_port(options.metrics_listen, port)
    age = _CONNECTION_AGE if options.role in (Role.SEARCH, Role.CLASSIFIER) else 0
    port = stack.enter_context(
        running(
            listen,
            register,
            access,
            services.admission,
            grace=options.grace,
            connection_age=age,
            while_bound=lambda port: claiming(_on_port(listen, port), token),
        )
    )
    stack.callback(drain)
    address = _on_port(listen, port)
    log("listening", address=address, calls=services.admission.calls, **addresses)
    return address


def _on_port(address: str, port: int) -> str:
    return f"{address.rpartition(':')[0]}:{port}"
