"""`quillprint serve` and `quillprint health`"""

import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from quillprint.cli.options import Json, MemoryBudget, Storage, Workers, setting
from quillprint.cli.output import show, show_json
from quillprint.cli.stopping import Stop
from quillprint.errors import require
from quillprint.runtime.memory import reuse_freed_memory
from quillprint.runtime.roles import Role
from quillprint.system.data_folder import data_folder

if TYPE_CHECKING:
    from quillprint.rpc.access import Access


@dataclass(frozen=True, repr=False)
class Security:
    token: Annotated[str, setting("token", "Lets a caller read and write. Best given by its variable.")] = ""
    read_token: Annotated[str, setting("read-token", "Lets a caller read.")] = ""
    callers: Annotated[Path | None, setting("callers", "Named callers and their rights.", metavar="FILE")] = None
    tls_cert: Annotated[Path | None, setting("tls-cert", "The server's PEM certificate. Turns TLS on.")] = None
    tls_key: Annotated[Path | None, setting("tls-key", "Its key.")] = None
    tls_client_ca: Annotated[Path | None, setting("tls-client-ca", "Callers need a certificate from this CA.")] = None
    tls_ca: Annotated[Path | None, setting("tls-ca", "The CA by which the classifier checks search.")] = None

    def access(self) -> "Access":
        from quillprint.rpc.access import Access

        return Access(
            token=self.token.strip(),
            read_token=self.read_token.strip(),
            callers=self.callers,
            certificate=self.tls_cert,
            key=self.tls_key,
            client_ca=self.tls_client_ca,
        )


@dataclass(frozen=True)
class Running:
    """The options of a running server, each of which is passed to `ServerOptions` as it is."""

    listen: Annotated[str, setting("listen", "HOST:PORT. Port 0 takes any free port.")] = "127.0.0.1:50051"
    health_listen: Annotated[str, setting("health-listen", "HOST:PORT for probes, without TLS or token.")] = ""
    metrics_listen: Annotated[str, setting("metrics-listen", "HOST:PORT for Prometheus.")] = ""
    search: Annotated[str, setting("search", "For the classifier: HOST:PORT of the search replicas.")] = ""
    ingest: Annotated[str, setting("ingest", "For the classifier: HOST:PORT of ingest, for assignments.")] = ""
    workers: Workers = 0
    calls: Annotated[int, setting("calls", "Calls worked on at once. 0: by the number of cores.", min=0)] = 0
    queue: Annotated[int, setting("queue", "Calls that may wait their turn.", min=0)] = 64
    memory_budget: MemoryBudget = 1024
    publish_after: Annotated[float, setting("publish-after", "Seconds without a write. 0: never.", min=0)] = 10
    drain_delay: Annotated[float, setting("drain-delay", "Seconds of taking calls after SIGTERM.", min=0)] = 0
    grace: Annotated[float, setting("grace", "Seconds that calls under way may then take.", min=0)] = 20


def serve(
    running: Running,
    security: Security,
    storage: Storage,
    role: Annotated[Role, typer.Argument(help="Which services to run.")] = Role.ALL,
    corpus: Annotated[str, setting("corpus", "Not used: a server holds every corpus.", hidden=True)] = "",
    json: Json = False,
) -> None:
    """Run the gRPC services until stopped. Logs are JSON lines on standard error.

    With no token and no --callers it makes a token, which only this user's commands and Python clients find.

    A Qdrant server also takes --qdrant-shards, --qdrant-replicas, --qdrant-write-consistency,
    --qdrant-read-consistency, --qdrant-timeout and --lease: see docs/serving.md.
    """
    stop, lost = Stop(), threading.Event()
    reuse_freed_memory()
    from quillprint.client.connection import LONGEST_CALL
    from quillprint.runtime.logs import json_lines, listening
    from quillprint.serving import ServerOptions, serving
    from quillprint.transport.own_token import token_file

    def give_up() -> None:
        lost.set()
        stop.ask()

    require(running.listen, "Give --listen an address, such as 127.0.0.1:50051.")
    options = ServerOptions(
        role=role,
        access=security.access(),
        search_ca=security.tls_ca,
        qdrant=storage.qdrant(),
        lease=storage.lease,
        retention=LONGEST_CALL,
        **vars(running),
    )
    stop.on_signals()
    folder = None if options.qdrant else data_folder(storage.data)
    with listening(json_lines(role)), serving(folder, options, on_loss=give_up) as address:
        token = token_file() if options.access.is_open else None
        if json:
            show_json(address=address, data=folder, token_file=token)
        elif sys.stdout.isatty():
            show(f"Serving every corpus in {folder or storage.qdrant_url} at {address}.")
            if token:
                show(f"Your own commands find its token by themselves. Other callers need the one in {token}.")
        stop.wait()
    raise typer.Exit(lost.is_set())


def health(
    address: Annotated[str, typer.Argument(help="A server's --health-listen, or its --listen without TLS.")] = (
        "127.0.0.1:50052"
    ),
    corpus: Annotated[str, setting("corpus", "Not used.", hidden=True)] = "",
    json: Json = False,
) -> None:
    """Exit with 0 if a server is ready, and with 1 if not."""
    import grpc
    from grpc_health.v1 import health_pb2, health_pb2_grpc

    from quillprint.transport.channels import Credentials, channel_to

    with channel_to(address, Credentials()) as channel:
        try:
            stub: Any = health_pb2_grpc.HealthStub(channel)
            response = stub.Check(health_pb2.HealthCheckRequest(), timeout=3)
            state = "ready" if response.status == response.SERVING else "not ready"
        except grpc.RpcError:
            state = "not answering"
    if json:
        show_json(address=address, ready=state == "ready")
    else:
        show(f"{address} is {state}.")
    raise typer.Exit(state != "ready")
