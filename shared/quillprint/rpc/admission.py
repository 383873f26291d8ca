"""A bound on the calls that a server works on, and on those that wait their turn."""

import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from quillprint.calls import current_call
from quillprint.errors import QuillprintError, Reason


class Admission:
    """First come, first served."""

    def __init__(self, calls: int, queue: int) -> None:
        self.calls, self.queue = calls, queue
        self.working = 0
        self._turns: deque[Future[None]] = deque()
        self._lock = threading.Lock()

    @property
    def waiting(self) -> int:
        return len(self._turns)

    @contextmanager
    def admitted(self) -> Iterator[None]:
        turn: Future[None] = Future()
        with self._lock:
            if self.working + self.waiting >= self.calls + self.queue:
                raise QuillprintError(
                    Reason.OVERLOADED,
                    f"The server is busy, and its queue of {self.queue} calls is full. Ask again after a pause.",
                )
            self._turns.append(turn)
            self._let_in()
        try:
            current_call().awaited(turn)
            yield
        finally:
            with self._lock:
                if turn in self._turns:
                    self._turns.remove(turn)
                elif not turn.cancelled():
                    self.working -= 1
                self._let_in()

    def _let_in(self) -> None:
        while self._turns and self.working < self.calls:
            turn = self._turns.popleft()
            if turn.set_running_or_notify_cancel():
                self.working += 1
                turn.set_result(None)
