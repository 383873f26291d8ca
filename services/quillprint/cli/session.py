"""A client for a command: of the given server, or of services started in this process."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from quillprint.cli.options import Target
from quillprint.cli.output import say

if TYPE_CHECKING:
    from quillprint.client import Client

_PATIENCE = 120


def data_folder(given: Path | None) -> Path:
    from platformdirs import user_data_path

    return given.expanduser() if given else user_data_path("quillprint", appauthor=False)


@contextmanager
def connected(target: Target, *, announce: bool = True) -> Iterator["Client"]:
    from quillprint.client import Client

    with ExitStack() as stack:
        address, folder = target.server, data_folder(target.data)
        if announce:
            say(f"Corpus: {target.corpus} (on {address})" if address else f"Corpus: {target.corpus}", style="dim")
        if not address:
            from quillprint.serving import ServerOptions, serving

            options = ServerOptions(workers=target.workers, memory_budget=target.memory_budget, patience=_PATIENCE)
            waiting = f"Waiting for another Quillprint process to leave {folder} (a server needs --server)."
            address = stack.enter_context(serving(folder, options, on_wait=lambda: say(waiting)))
        yield stack.enter_context(Client(address, target.corpus))
