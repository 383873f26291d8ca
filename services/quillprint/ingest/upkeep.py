"""What a server does by itself: publish when writes pause, and sweep."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from quillprint.errors import QuillprintError
from quillprint.ingest.sweeps import Sweeps
from quillprint.names.rules import storage_key
from quillprint.runtime.logs import log, log_fault
from quillprint.store.writer import Writer

_SWEEP_SECONDS = 60
LONGEST_DELAY = 12


@dataclass
class _Writes:
    """The writes to one corpus since it was last published."""

    first: float
    last: float
    running: int = 0


class Upkeep:
    def __init__(
        self,
        writer: Writer,
        publish: Callable[[str], object],
        *,
        pause: float,
        sweeps: bool,
        busy: Callable[[], bool] = lambda: False,
        expire: Callable[[], None] = lambda: None,
    ) -> None:
        """A corpus is published once no write to it has run for `pause` seconds or, if writes go on, `LONGEST_DELAY`
        pauses after the first. With 0, only one that an earlier release fitted is. None is while jobs are `busy`."""
        self._writer, self._publish, self._pause, self._busy = writer, publish, pause, busy
        self._sweeps, self._expire = Sweeps(writer), expire
        self._writes: dict[str, _Writes] = {}
        self._outdated: deque[str] = deque()
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)
        if pause or sweeps:
            self._thread.start()

    @contextmanager
    def writing(self, corpus: str) -> Iterator[None]:
        self.touch(corpus, 1)
        try:
            yield
        except BaseException:
            self._sweeps.suspect(corpus)
            raise
        finally:
            self.touch(corpus, -1)

    def touch(self, corpus: str, writers: int = 0, *, delay: float = 0) -> None:
        if not self._pause:
            return
        key = storage_key(corpus)
        with self._lock:
            at = time.monotonic() + delay
            writes = self._writes.setdefault(key, _Writes(at, at))
            writes.last, writes.running = at, writes.running + writers

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        swept, surveyed = time.monotonic(), False
        while not self._stopping.wait(min(self._pause / 4 or 5, 5 if surveyed else 0.5)):
            if not self._writer.may_write:
                continue
            try:
                if not surveyed:
                    self._survey()
                    surveyed = True
                self._upgrade()
                self._publish_due()
                if time.monotonic() - swept >= _SWEEP_SECONDS:
                    swept = time.monotonic()
                    self._expire()  # first, since one corpus can make every sweep fail
                    self._sweeps.sweep(self._stopping.is_set)
            except QuillprintError as error:
                log("upkeep", status=error.reason.name)
            except Exception as error:
                log_fault(error)

    def _survey(self) -> None:
        """The last writer may have left work."""
        for manifest in self._sweeps.unfitted(self._stopping.is_set):
            self.touch(manifest.name)
            if manifest.outdated:
                self._outdated.append(manifest.name)
                self._upgrade()

    def _upgrade(self) -> None:
        while self._outdated and not self._busy():
            self._publish(self._outdated.popleft())

    def _publish_due(self) -> None:
        with self._lock:
            for name, writes in list(self._writes.items()):
                now = time.monotonic()
                paused = not writes.running and now - writes.last >= self._pause
                if (paused or now - writes.first >= LONGEST_DELAY * self._pause) and not self._busy():
                    self._publish(name)
                    writes.first = now
                    if not writes.running:
                        del self._writes[name]
