"""Loading a refitted corpus before the switch to it, so that no question waits for that."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from quillprint.errors import QuillprintError
from quillprint.runtime.calls import Call, answering
from quillprint.runtime.logs import log, log_fault
from quillprint.store.announcing import announcement
from quillprint.store.catalog import Catalog
from quillprint.store.generations import GenerationStore
from quillprint.store.snapshot import Snapshot

LOOK_SECONDS = 2.0
LOADING_SHARE = 0.25
"""Of the time that a fit took: what other processes are given to load it. That is about twice what they need."""
_LONGEST_WAIT = 120


class Reader(Protocol):
    """What holds generations in memory to answer questions."""

    def corpora_in_use(self) -> set[str]: ...

    def preload(self, snapshot: Snapshot, store: GenerationStore) -> None:
        """The store holds all the snapshot's known texts, and may be of a later generation than the snapshot."""


class Preloader:
    """If it `watches`, it keeps looking for generations that another process has announced."""

    def __init__(self, catalog: Catalog, reader: Reader, *, watches: bool) -> None:
        self._catalog, self.reader = catalog, reader
        self._loaded: dict[str, str] = {}
        """For each corpus in use, the collection that was loaded last."""
        self._lock = threading.Lock()
        self._closed, self._call = threading.Event(), Call()
        self._thread = threading.Thread(target=self._watch, name="preloader", daemon=True)
        if watches:
            self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._call.end()
        if self._thread.is_alive():
            self._thread.join()

    def look(self) -> None:
        """Loads what is announced for the corpora in use. What fails is left to the next look, or to a question."""
        with self._lock:
            corpora = self.reader.corpora_in_use()
            self._loaded = {corpus: self._loaded.get(corpus, "") for corpus in corpora}
            for corpus in corpora:
                try:
                    self._load(corpus)
                except QuillprintError:
                    continue
                except Exception as error:
                    log_fault(error)

    def _load(self, corpus: str) -> None:
        if not (coming := announcement(self._catalog, corpus)) or coming[0].collection == self._loaded[corpus]:
            return
        store, version = coming
        started = time.perf_counter()
        self.reader.preload(self._catalog.snapshot(corpus, version), store)
        self._loaded[corpus] = store.collection
        log("preloaded", corpus=corpus, generation=store.number, seconds=round(time.perf_counter() - started, 3))

    def _watch(self) -> None:
        with answering(self._call):
            while not self._closed.wait(LOOK_SECONDS):
                self.look()


@dataclass(frozen=True)
class Readers:
    """Those for whom a writer waits before it switches: one in its own process, and perhaps others `elsewhere`.

    The others only read the store, so they cannot say when they are done. They are given a time instead.
    """

    here: Preloader | None = None
    elsewhere: bool = False

    def may_want(self, corpus: str, fit_seconds: float) -> bool:
        return bool(self._allowance(fit_seconds) or (self.here and corpus in self.here.reader.corpora_in_use()))

    def let_load(self, fit_seconds: float, meanwhile: Callable[[], None]) -> None:
        """`meanwhile` is called often, and may raise to end the wait."""
        end = time.monotonic() + self._allowance(fit_seconds)
        meanwhile()
        if self.here:
            self.here.look()
        while time.monotonic() < end:
            meanwhile()
            time.sleep(0.1)

    def _allowance(self, fit_seconds: float) -> float:
        """None for a corpus so small that it is loaded sooner than it would be noticed."""
        loading = min(LOADING_SHARE * fit_seconds, _LONGEST_WAIT)
        return LOOK_SECONDS + loading if self.elsewhere and loading >= LOOK_SECONDS else 0


NO_READERS = Readers()
