"""A client for a command: of the given server, or of services started in this process."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from quillprint.cli.options import Target
from quillprint.cli.output import say
from quillprint.runtime.memory import reuse_freed_memory
from quillprint.system.data_folder import data_folder

if TYPE_CHECKING:
    from quillprint.client import Client
    from quillprint.rpc.access import Access

_PATIENCE = 120
_UPGRADING = "An earlier release fitted this corpus, so it is being refitted. That happens once."


def is_blank(target: Target) -> bool:
    """Whether it is a data folder that does not exist yet. Connecting would make it."""
    return not (target.server or target.ingest_server or target.qdrant_url or data_folder(target.data).exists())


@contextmanager
def connected(target: Target, *, announce: bool = True, access: "Access | None" = None) -> Iterator["Client"]:
    """`access` says who may call services that are started here. By default, only this user."""
    from quillprint.client import Client, Credentials

    with ExitStack() as stack:
        address, folder = target.server or target.ingest_server, data_folder(target.data)
        qdrant = None if address else target.qdrant()
        if announce:
            place = address or target.qdrant_url
            say(f"Corpus: {target.corpus} (on {place})" if place else f"Corpus: {target.corpus}", style="dim")
        if address:
            credentials = Credentials(
                token=target.token, tls=target.tls, ca=target.tls_ca, certificate=target.tls_cert, key=target.tls_key
            )
            client = Client(address, target.corpus, credentials=credentials, ingest=target.ingest_server)
        else:
            from quillprint.serving import Access, ServerOptions, serving

            reuse_freed_memory()
            options = ServerOptions(
                access=access or Access(),
                qdrant=qdrant,
                lease=target.lease,
                workers=target.workers,
                memory_budget=target.memory_budget,
                patience=_PATIENCE,
            )
            what = f"stop writing to {qdrant.url}" if qdrant else f"leave {folder}"
            waiting = f"Waiting for another Quillprint process to {what} (a server needs --server)."
            services = serving(folder, options, on_wait=lambda: say(waiting), on_upgrade=lambda name: say(_UPGRADING))
            credentials = Credentials(token=target.token if access else "")
            client = Client(stack.enter_context(services), target.corpus, credentials=credentials)
        yield stack.enter_context(client)
