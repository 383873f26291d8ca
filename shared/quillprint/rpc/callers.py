"""Keeping callers who are slow or send much from holding what the others need: turns, threads and memory."""

import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import grpc

from quillprint.rpc.admission import Admission
from quillprint.runtime.calls import current_call
from quillprint.text.reading import LARGEST_FILE

PATIENCE = 0.2
"""Seconds, in all, for which a call may wait for its caller and keep its turn."""
LONGEST_STALL = 60.0
MOST_IDLE = 128
"""Open calls on which no work is being done. Each holds a thread."""
LARGE_UPLOAD, HUGE_UPLOAD = 4 * 2**20, LARGEST_FILE
"""Bytes of files and text. A call that holds more than the first needs one of a few places, and one that holds more
than the second needs the only one. So what all calls hold together is bounded, and one of them can always finish."""
SECONDS_A_MIB = 10.0
"""A large upload that is slower than this is cut off when another waits for its place."""


class Caller:
    """The far end of one open call. Without `turns`, the call only watches, and takes no turn."""

    def __init__(self, context: grpc.ServicerContext, turns: Admission | None, places: Sequence[Admission]) -> None:
        """`places` are those of large calls and of huge ones."""
        self.context, self._turns, self._places = context, turns, places
        self.connection, self.opened = context.peer(), time.monotonic()
        self.host = self.connection.rpartition(":")[0]
        self._received = self._held = 0
        self._place: Admission | None = None
        self._waited, self._waited_by_last_mib = 0.0, 0.0
        self._since: float | None = None
        self._in_line = False
        self._lock = threading.Lock()

    @contextmanager
    def awaited(self) -> Iterator[None]:
        """Wraps a wait for the caller. A turn that is given up meanwhile is taken again at its end."""
        self._since = time.monotonic()
        self.look()
        try:
            yield
        finally:
            with self._lock:
                self._waited += time.monotonic() - self._since
                self._since = None
        self._take_turn()

    def arriving(self, requests: Iterator[Any]) -> Iterator[Any]:
        while True:
            with self.awaited():
                request = next(requests, None)
            current_call().check_wanted()
            if request is None:
                return
            self._count(len(getattr(request, "content", b"")))
            yield request

    def look(self) -> bool:
        """Frees the turn of a slow caller, and cuts off one who has stalled. Says whether the call is left idle."""
        with self._lock:
            if self._since is None:
                return self._turns is None or self._in_line
            silence = time.monotonic() - self._since
            waited = self._waited + silence
            if self._turns and waited > PATIENCE:
                self._turns.give_up(self)
        trickles = waited - self._waited_by_last_mib > SECONDS_A_MIB
        if silence > LONGEST_STALL or (trickles and (place := self._place) and place.waiting):
            self.context.cancel()
        return self._turns is None or waited > PATIENCE

    def hold(self, size: int) -> None:
        """The call holds that many more bytes, or fewer. Any thread may say so."""
        with self._lock:
            self._held += size

    def wait_for_room(self) -> None:
        """Waits for the place that the call now needs, and keeps it to the end. The thread must hold no lock."""
        large, huge = self._places
        if not self._turns or self._place is huge or self._held <= LARGE_UPLOAD:
            return
        if (place := huge if self._held > HUGE_UPLOAD else large) is self._place:
            return
        self._in_line = True
        self._turns.give_up(self)  # those that hold the places need turns to finish
        large.take(self, refusable=False)
        place.take(self, refusable=False)
        if place is huge:
            large.give_up(self)
        self._place, self._in_line = place, False
        self._take_turn()

    def _take_turn(self) -> None:
        if self._turns:
            self._turns.take(self, refusable=False)

    def _count(self, size: int) -> None:
        before, self._received = self._received, self._received + size
        if before >> 20 != self._received >> 20:
            self._waited_by_last_mib = self._waited
        self.hold(size)
        self.wait_for_room()


_current: ContextVar[Caller] = ContextVar("caller")


def current_caller() -> Caller:
    """Returns the caller whose call this thread is answering."""
    return _current.get()


class Callers:
    """The callers of one server. Since a slow upload holds no turn, the large ones have places of their own."""

    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._places = Admission(max(admission.calls // 2, 1), 0), Admission(1, 0)
        self._open: set[Caller] = set()

    @contextmanager
    def admitted(self, context: grpc.ServicerContext, *, works: bool) -> Iterator[Caller]:
        caller = Caller(context, self._admission if works else None, self._places)
        self._open.add(caller)
        token = _current.set(caller)
        try:
            if works:
                self._admission.take(caller)
            yield caller
        finally:
            self._open.discard(caller)
            for line in self._admission, *self._places:
                line.give_up(caller)
            _current.reset(token)

    def look(self) -> None:
        """Checks on the open calls, and must be called several times a second. Where too many calls are idle, the
        machine that has the most loses the oldest of the connection that has the most."""
        idle = [caller for caller in self._open.copy() if caller.look() and caller.context.is_active()]
        while len(idle) > MOST_IDLE:
            hosts, connections = Counter(call.host for call in idle), Counter(call.connection for call in idle)
            worst = max(idle, key=lambda call: (hosts[call.host], connections[call.connection], -call.opened))
            worst.context.cancel()
            idle.remove(worst)
