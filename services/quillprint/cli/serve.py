"""`quillprint serve`"""

import signal
import threading
from enum import StrEnum
from typing import Annotated

import typer

from quillprint.cli.options import DataFolder, Json, MemoryBudget, Workers, setting
from quillprint.cli.output import say, show_json
from quillprint.cli.session import data_folder
from quillprint.errors import require


class Role(StrEnum):
    ALL = "all"
    INGEST = "ingest"
    SEARCH = "search"
    CLASSIFIER = "classifier"


def serve(
    role: Annotated[Role, typer.Argument(help="Which services to run.")] = Role.ALL,
    listen: Annotated[str, setting("listen", "A loopback address. Port 0 takes any free port.")] = "127.0.0.1:50051",
    data: DataFolder = None,
    workers: Workers = 0,
    memory_budget: MemoryBudget = 1024,
    publish_after: Annotated[float, setting("publish-after", "Seconds without a write. 0: never.", min=0)] = 10,
    corpus: Annotated[str, setting("corpus", "Not used: a server holds every corpus.", hidden=True)] = "",
    json: Json = False,
) -> None:
    """Run the gRPC services until stopped. Logs are JSON lines on standard error."""
    from quillprint.client.connection import LONGEST_CALL
    from quillprint.rpc.logs import log_as_json
    from quillprint.serving import ServerOptions, serving
    from quillprint.serving.options import check_loopback

    require(role is Role.ALL, "Embedded Qdrant serves one process, so the services cannot run apart. Use `serve all`.")
    check_loopback(listen)
    log_as_json()
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    options = ServerOptions(
        listen=listen,
        workers=workers,
        memory_budget=memory_budget,
        retention=LONGEST_CALL,
        publish_after=publish_after,
        grace=20,
    )
    with serving(data_folder(data), options) as address:
        if json:
            show_json(address=address, data=data_folder(data))
        else:
            say(f"Serving every corpus in {data_folder(data)}. Pass --server {address} to other commands.")
        stopping.wait()
