"""A bound on the calls that a server works on, and on those that wait their turn."""

import threading
from collections import deque
from concurrent.futures import Future

from quillprint.errors import QuillprintError, Reason
from quillprint.runtime.calls import current_call


class Admission:
    """First come, first served. Whoever takes a turn names itself by any object, and gives the turn up by the same."""

    def __init__(self, calls: int, queue: int) -> None:
        self.calls, self.queue = calls, queue
        self.working = 0
        self._turns: dict[object, Future[None]] = {}
        self._queued: deque[Future[None]] = deque()
        self._lock = threading.Lock()

    @property
    def waiting(self) -> int:
        return len(self._queued)

    def take(self, holder: object, *, refusable: bool = True) -> None:
        """Waits for a turn, unless the holder has one. Whether or not it comes, `give_up` must follow."""
        with self._lock:
            if holder in self._turns:
                return
            if refusable and self.working + self.waiting >= self.calls + self.queue:
                raise QuillprintError(
                    Reason.OVERLOADED,
                    f"The server is busy, and its queue of {self.queue} calls is full. Ask again after a pause.",
                )
            turn = self._turns[holder] = Future()
            self._queued.append(turn)
            self._let_in()
        current_call().awaited(turn)

    def give_up(self, holder: object) -> None:
        """Does nothing if the holder has no turn. Any thread may call it."""
        with self._lock:
            if (turn := self._turns.pop(holder, None)) is None:
                return
            if turn in self._queued:
                self._queued.remove(turn)
            elif not turn.cancelled():
                self.working -= 1
            self._let_in()

    def _let_in(self) -> None:
        while self._queued and self.working < self.calls:
            turn = self._queued.popleft()
            if turn.set_running_or_notify_cancel():
                self.working += 1
                turn.set_result(None)
