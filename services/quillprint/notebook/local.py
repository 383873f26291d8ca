"""A corpus in a data folder, with its services in this process."""

import atexit
import os
import threading
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from quillprint.client import Client
from quillprint.client.folders import Location
from quillprint.notebook import comparing, studies
from quillprint.serving import serving
from quillprint.system.data_folder import data_folder


@dataclass
class _Services:
    address: str
    running: ExitStack
    users: set[object] = field(default_factory=set)


_OPEN: dict[Path, _Services] = {}
"""A folder admits one set of services, and a notebook's cell may be run many times."""
_LOCK = threading.Lock()


class LocalCorpus(Client):
    """A `Client` that holds its data folder. Other processes get the folder once every corpus in it is closed."""

    def __init__(self, name: str, folder: Path) -> None:
        self._folder = folder.resolve()
        with _LOCK:
            if self._folder not in _OPEN:
                running = ExitStack()
                _OPEN[self._folder] = _Services(running.enter_context(serving(self._folder)), running)
                atexit.register(running.close)
            _OPEN[self._folder].users.add(name)
            self._name, address = name, _OPEN[self._folder].address
        super().__init__(address, name)

    evaluate = studies.evaluate
    compare = comparing.compare_with

    def close(self) -> None:
        """However often the corpus was opened, closing it once is enough."""
        super().close()
        with _LOCK:
            services = _OPEN.get(self._folder)
            if services and services.address == self.address:
                services.users.discard(self._name)
                if not services.users:
                    _OPEN.pop(self._folder).running.close()


def open_corpus(name: str = "default", *, data: Location | None = None) -> LocalCorpus:
    """The corpus need not exist yet. Without `data`, the folder is the one that the command line uses."""
    given = data or os.environ.get("QUILLPRINT_DATA")
    return LocalCorpus(name, data_folder(Path(given) if given else None))
