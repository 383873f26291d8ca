"""Keeping a server running until it is told to stop."""

import signal
import time

_LOOK_SECONDS = 0.1
_STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]


class Stop:
    """A plain flag. A signal's handler must take no lock, as the thread that it interrupts may hold it."""

    def __init__(self) -> None:
        self._asked = False

    def ask(self) -> None:
        self._asked = True

    def on_signals(self) -> None:
        for number in _STOPPING:
            signal.signal(number, lambda *_: self.ask())

    def wait(self) -> None:
        """Any thread may be handed a signal, but its handler runs only when the main thread wakes."""
        while not self._asked:
            time.sleep(_LOOK_SECONDS)
