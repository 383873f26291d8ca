"""The call that this thread is answering, so that the work done for it can end when its caller stops waiting."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

from quillprint.errors import QuillprintError, Reason
from quillprint.runtime.rights import ALL_RIGHTS, Rights

LOCAL = "local"
"""The caller of services that run within a command, or that were given no token."""
Item = TypeVar("Item")
Result = TypeVar("Result", covariant=True)


class Pending(Protocol[Result]):
    """A future, of an executor or of gRPC."""

    def cancel(self) -> bool: ...

    def result(self) -> Result: ...


def unwanted() -> QuillprintError:
    return QuillprintError(Reason.DEADLINE_EXCEEDED, "The call was cancelled, or its deadline has passed.")


class Call:
    def __init__(self, request_id: str = "", seconds: float = math.inf) -> None:
        self.request_id = request_id
        self.caller: str = LOCAL
        """This names whom the work is done for. Where another service or the page passes a call on, it is their
        caller."""
        self.rights: Rights = ALL_RIGHTS
        """These are the rights of the token that came with the call."""
        self.touched: list[str] = []
        """For the log: the ids of documents that the call changed, where neither its request nor its reply has them."""
        self._deadline = time.monotonic() + seconds
        self._ended = False
        self._on_end: set[Callable[[], object]] = set()
        self._lock = threading.Lock()

    @property
    def deadline(self) -> float:
        """Returns the deadline on the clock of `time.time`, so that another process can use it."""
        return time.time() + self.time_left(math.inf)

    def time_left(self, most: float) -> float:
        return min(most, self._deadline - time.monotonic())

    def check_wanted(self) -> None:
        if self._ended or time.monotonic() >= self._deadline:
            raise unwanted()

    def end(self) -> None:
        """Cancels whatever is being awaited."""
        with self._lock:
            self._ended = True
            on_end = list(self._on_end)
        for cancel in on_end:
            cancel()

    def owning(self, future: Future[Item]) -> Future[Item]:
        """The future, which is cancelled if the call ends before it has begun."""
        with self._lock:
            self._on_end.add(future.cancel)
        future.add_done_callback(self._forget)
        return future

    def _forget(self, pending: Pending[object]) -> None:
        with self._lock:
            self._on_end.discard(pending.cancel)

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
            self._forget(pending)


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


def while_wanted(step: Callable[[Item], Result]) -> Callable[[Item], Result]:
    """The step, for any thread to take, but refusing to start once the present call has ended."""
    call = current_call()

    def checked(item: Item) -> Result:
        call.check_wanted()
        return step(item)

    return checked


def unhurried() -> AbstractContextManager[None]:
    """Lifts the call's deadline, for loading something that later calls need too. If each caller's deadline ended it,
    it might never be finished."""
    return answering(Call(current_call().request_id))
