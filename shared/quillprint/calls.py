"""The call that this thread is answering, so that the work done for it can end when its caller stops waiting."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

from quillprint.errors import QuillprintError, Reason

Result = TypeVar("Result", covariant=True)


class Pending(Protocol[Result]):
    """A future, of an executor or of gRPC."""

    def cancel(self) -> bool: ...

    def result(self) -> Result: ...


class Call:
    def __init__(self, request_id: str = "", seconds: float = math.inf) -> None:
        self.request_id = request_id
        self._deadline = time.monotonic() + seconds
        self._ended = False
        self._on_end: set[Callable[[], object]] = set()
        self._lock = threading.Lock()

    def time_left(self, most: float) -> float:
        return min(most, self._deadline - time.monotonic())

    def check_wanted(self) -> None:
        if self._ended or time.monotonic() >= self._deadline:
            raise QuillprintError(Reason.DEADLINE_EXCEEDED, "The call was cancelled, or its deadline has passed.")

    def end(self) -> None:
        """Cancels whatever is being awaited."""
        with self._lock:
            self._ended = True
            on_end = list(self._on_end)
        for cancel in on_end:
            cancel()

    def awaited(self, pending: Pending[Result]) -> Result:
        with self._lock:
            self._on_end.add(pending.cancel)
        try:
            self.check_wanted()
            return pending.result()
        except BaseException:
            pending.cancel()
            self.check_wanted()
            raise
        finally:
            with self._lock:
                self._on_end.discard(pending.cancel)


_current: ContextVar[Call] = ContextVar("call")
_NO_CALL = Call()


def current_call() -> Call:
    """Outside a call, one without an id that never ends."""
    return _current.get(_NO_CALL)


@contextmanager
def answering(call: Call) -> Iterator[None]:
    token = _current.set(call)
    try:
        yield
    finally:
        _current.reset(token)
