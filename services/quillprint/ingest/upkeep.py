"""What a server does by itself: publish when writes pause, and sweep."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from quillprint.errors import QuillprintError
from quillprint.logs import log, log_fault
from quillprint.names import storage_key
from quillprint.store.writer import Writer

_SWEEP_SECONDS = 60
LONGEST_DELAY = 12


@dataclass
class _Writes:
    """To one corpus, since it was last published."""

    first: float
    last: float
    running: int = 0


class Upkeep:
    def __init__(
        self,
        writer: Writer,
        publish: Callable[[str], object],
        expire: Callable[[], None],
        *,
        pause: float,
        sweeps: bool,
    ) -> None:
        """A corpus is published once no write to it has run for `pause` seconds or, if writes go on, `LONGEST_DELAY`
        pauses after the first. With 0, only one that an earlier release fitted is."""
        self._writer, self._publish, self._pause = writer, publish, pause
        self._expire = expire
        self._writes: dict[str, _Writes] = {}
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
        finally:
            self.touch(corpus, -1)

    def touch(self, corpus: str, writers: int = 0, *, delay: float = 0) -> None:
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
                for name in () if surveyed else self._writer.catalog.names():  # the last writer may have left work
                    self._survey(name)
                surveyed = True
                if time.monotonic() - swept >= _SWEEP_SECONDS:
                    swept = time.monotonic()
                    self._writer.sweep_all()
                    self._expire()
                if self._pause:
                    self._publish_due()
            except QuillprintError as error:
                log("upkeep", status=error.reason.name)
            except Exception as error:
                log_fault(error)

    def _survey(self, corpus: str) -> None:
        self.touch(corpus)
        with suppress(QuillprintError):  # a corpus in a newer format must not hold up the others
            if (manifest := self._writer.catalog.find(corpus)) and manifest.outdated:
                self._publish(corpus)

    def _publish_due(self) -> None:
        with self._lock:
            for name, writes in list(self._writes.items()):
                now = time.monotonic()
                paused = not writes.running and now - writes.last >= self._pause
                if paused or now - writes.first >= LONGEST_DELAY * self._pause:
                    self._publish(name)
                    writes.first = now
                    if not writes.running:
                        del self._writes[name]
