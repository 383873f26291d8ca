"""The scratch store for work that needs no stored corpus, such as an evaluation's fits."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from quillprint.cli.options import Target
from quillprint.cli.session import connected
from quillprint.client import Client
from quillprint.system.paths import scratch_folder

_ENDING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def scratch_client(target: Target, corpus: str = "fold") -> Iterator[Client]:
    """Yields a client of services that run in this process, on a private folder. It may hold copies of the texts, so it
    is removed even if the process is told to end. Nothing that says where the real corpus is kept is passed on."""
    with ExitStack() as stack:
        for number in _ENDING if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) is signal.SIG_DFL:  # under nohup, a hang-up stays ignored
                signal.signal(number, lambda number, frame: sys.exit(128 + number))
                stack.callback(signal.signal, number, signal.SIG_DFL)
        folder = Path(stack.enter_context(scratch_folder("quillprint-evaluate-")))
        scratch = Target(corpus=corpus, data=folder, workers=target.workers, memory_budget=target.memory_budget)
        yield stack.enter_context(connected(scratch, announce=False))
