"""The right to write to a Qdrant server, which one process holds at a time.

The holder keeps raising a serial number. Another process takes over once it has watched the number stand still for the
lease's length, so no two clocks are ever compared. Each step is a conditional write, and is read back.

A write that reaches only some replicas leaves them disagreeing. The next step then starts from either value, which
raises the lower number or both, and only a value on which they agree makes a holder.
"""

import copy
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.runtime.calls import Call, answering, current_call
from quillprint.runtime.logs import log
from quillprint.store.qdrant import MissingCollectionError, Payload, Point, Qdrant, Where

LEASES = "quillprint-lease"
_POINT = 1
_RENEWALS = 5
"""A lease is renewed this many times within its length."""
_CLOSING_SECONDS = 3
_MOST_REPLICAS = 16
_FREE: Payload = {"holder": "", "serial": 0, "seconds": 0}


class Lease:
    """Once lost, it stays lost: what the process had begun to write may since have been undone or overtaken."""

    def __init__(
        self,
        qdrant: Qdrant,
        seconds: float,
        *,
        patience: float = 0,
        on_wait: Callable[[], None] = lambda: None,
        on_loss: Callable[[], None] = lambda: None,
    ) -> None:
        self._qdrant, self._seconds, self._patience = qdrant, seconds, patience
        self._on_wait, self._on_loss = on_wait, on_loss
        self._name = uuid.uuid4().hex
        self._serial = 0
        self._renewed = (0.0, 0.0)
        self._call = Call()
        self._lost = False
        self._failure: QuillprintError | None = None
        self._taken, self._closing = threading.Event(), threading.Event()
        self._lock, self._starting = threading.Lock(), threading.Lock()
        self._thread = threading.Thread(target=self._keep, name="lease", daemon=True)

    @property
    def held(self) -> bool:
        return self._taken.is_set() and not self._lost

    @property
    def unfenced(self) -> Qdrant:
        """The store, for a write that does no harm whoever holds the lease."""
        return self._qdrant

    @property
    def obstacle(self) -> str:
        """Why it is not held, if it is not."""
        return "" if self.held else self._failure.message if self._failure else "waiting for the lease"

    def seek(self) -> None:
        """From now on, take the lease when it is free, and keep it."""
        with self._starting:
            if self._thread.ident is None:
                self._thread.start()

    def hold(self) -> None:
        """Waits for the lease: long enough for a killed holder's to expire, and `patience` seconds more."""
        self.seek()
        end = time.monotonic() + 2 * self._seconds + self._patience
        while not self._taken.wait(0.05):
            current_call().check_wanted()
            if failure := self._failure:
                raise copy.copy(failure)
            if time.monotonic() > end:
                raise QuillprintError(
                    Reason.STORE_UNAVAILABLE,
                    "Another Quillprint process is writing to this Qdrant. Wait for it to end or, if it is "
                    "a server, call it at its address.",
                    Remedy.USE_SERVER,
                )
        self.check()

    def check(self) -> None:
        """Makes sure, before each write, that the lease is still held. It makes a request only if the renewals have
        fallen behind."""
        # The monotonic clock stands still while a machine is suspended, and the other can be set back.
        age = max(time.monotonic() - self._renewed[0], time.time() - self._renewed[1])
        if not self.held or age >= self._seconds / 2:
            self._renew()

    def confirm(self) -> None:
        """At the start of a write, and before its commit."""
        with self._lock:  # replicas disagree during a renewal
            holder = self._read(agreed=True)["holder"]
        if holder != self._name:
            self._renew()

    def close(self) -> None:
        """Gives the lease up. If Qdrant does not answer soon, it is left to expire."""
        self._closing.set()
        if self._thread.ident is not None:
            self._thread.join(_CLOSING_SECONDS)
        self._call.end()

    def _keep(self) -> None:
        with answering(self._call):
            self._take()
            while self.held and not self._closing.wait(self._seconds / _RENEWALS):
                with suppress(QuillprintError):
                    self._renew()
            with self._lock, suppress(QuillprintError):
                if self.held:
                    self._lost = True
                    self._write("", self._serial)

    def _take(self) -> None:
        seen: deque[Payload] = deque(maxlen=_MOST_REPLICAS)
        since, told = 0.0, False
        while True:
            try:
                now = self._read()
                if now not in seen:
                    seen.append(now)
                    since = time.monotonic()
                if now["holder"] in ("", self._name) or time.monotonic() - since >= now["seconds"]:
                    self._qdrant.create(LEASES, indexed=("serial",))
                    if self._claim(now["serial"]):
                        self._taken.set()
                        log("lease", state="held")
                        return
                elif not told:
                    told = True
                    log("lease", state="waiting")
                    self._on_wait()
                self._failure = None
            except QuillprintError as error:
                self._failure = error
            if self._closing.wait(min(0.5, self._seconds / _RENEWALS)):
                return

    def _renew(self) -> None:
        with self._lock:
            if not self.held:
                raise _not_held()
            for _ in range(_MOST_REPLICAS):
                now = self._read()  # a renewal whose answer was lost may have raised the number
                if now["holder"] != self._name:
                    raise self._lose()
                if self._claim(now["serial"]):
                    return
            raise QuillprintError(Reason.STORE_UNAVAILABLE, "Qdrant's replicas disagree on the lease. Try again.")

    def _claim(self, serial: int) -> bool:
        started = time.monotonic(), time.time()
        self._write(self._name, serial)
        now = self._read(agreed=True)
        if now["holder"] == self._name:
            self._serial, self._renewed = now["serial"], started
        return bool(now["holder"] == self._name)

    def _write(self, holder: str, serial: int) -> None:
        point = Point(_POINT, {"holder": holder, "serial": serial + 1, "seconds": self._seconds})
        self._qdrant.upsert(LEASES, [point], unless=Where(above={"serial": serial}))

    def _read(self, *, agreed: bool = False) -> Payload:
        try:
            return self._qdrant.payloads(LEASES, [_POINT], agreed=agreed).get(_POINT, _FREE)
        except MissingCollectionError:
            return _FREE

    def _lose(self) -> QuillprintError:
        if not self._lost:
            self._lost = True
            log("lease", state="lost")
            self._on_loss()
        return _not_held()


def _not_held() -> QuillprintError:
    return QuillprintError(
        Reason.STORE_UNAVAILABLE,
        "This process has lost the lease on Qdrant, so it writes no more. What it acknowledged is safe. Restart it.",
    )
