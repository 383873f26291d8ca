"""A client for a command: of the given server, or of services started in this process."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from quillprint.cli.options import Target
from quillprint.cli.output import say

if TYPE_CHECKING:
    from quillprint.client import Client

_PATIENCE = 120
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def data_folder(given: Path | None) -> Path:
    from platformdirs import user_data_path

    return given.expanduser() if given else user_data_path("quillprint", appauthor=False)


def _keep_freed_memory() -> None:
    """glibc would hand each book's arrays back to the kernel, and fault the pages in again for the next."""
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
            mallopt(_M_TRIM_THRESHOLD, 128 * 2**20)


@contextmanager
def connected(target: Target, *, announce: bool = True) -> Iterator["Client"]:
    from quillprint.client import Client

    with ExitStack() as stack:
        address, folder = target.server, data_folder(target.data)
        if announce:
            say(f"Corpus: {target.corpus} (on {address})" if address else f"Corpus: {target.corpus}", style="dim")
        if not address:
            from quillprint.serving import ServerOptions, serving

            _keep_freed_memory()
            options = ServerOptions(workers=target.workers, memory_budget=target.memory_budget, patience=_PATIENCE)
            waiting = f"Waiting for another Quillprint process to leave {folder} (a server needs --server)."
            address = stack.enter_context(serving(folder, options, on_wait=lambda: say(waiting)))
        yield stack.enter_context(Client(address, target.corpus))
