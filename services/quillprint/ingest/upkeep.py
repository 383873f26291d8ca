"""What a server does by itself: publish when writes pause, and sweep."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from quillprint.rpc.logs import log_fault

_SWEEP_SECONDS = 60


class Upkeep:
    def __init__(self, publish: Callable[[str], object], sweep: Callable[[], None], *, pause: float) -> None:
        """A corpus is published once no write to it has run for `pause` seconds. With 0, nothing is done."""
        self._publish, self._sweep, self._pause = publish, sweep, pause
        self._writes: dict[str, tuple[int, float]] = {}
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)
        if pause:
            self._thread.start()

    @contextmanager
    def writing(self, corpus: str) -> Iterator[None]:
        self.touch(corpus, 1)
        try:
            yield
        finally:
            self.touch(corpus, -1)

    def touch(self, corpus: str, writers: int = 0) -> None:
        with self._lock:
            self._writes[corpus] = self._writes.get(corpus, (0, 0))[0] + writers, time.monotonic()

    def stop(self) -> None:
        self._stopping.set()
        if self._pause:
            self._thread.join()

    def _run(self) -> None:
        swept = time.monotonic()
        while not self._stopping.wait(self._pause / 4):
            now = time.monotonic()
            with self._lock:
                due = [name for name, (open_, at) in self._writes.items() if not open_ and now - at >= self._pause]
                for name in due:
                    del self._writes[name]
            try:
                for name in due:
                    self._publish(name)
                if now - swept >= _SWEEP_SECONDS:
                    swept = now
                    self._sweep()
            except Exception as error:
                log_fault(error)
