"""Ending a worker process's task at the deadline of the call that it is for."""

import signal
import sys
import time
from collections.abc import Callable
from traceback import walk_stack
from types import FrameType
from typing import Any, TypeVar

from quillprint.runtime.calls import unwanted

Result = TypeVar("Result")
_AGAIN_SECONDS = 0.1
_LONGEST = 86_400
"""Seconds. gRPC gives a call without a deadline one that no timer can hold."""


class _LateError(BaseException):
    """Not an `Exception`, which a file's reader would take for a fault of the file."""


def by_deadline(deadline: float, function: Callable[..., Result], *arguments: Any) -> Result:
    """Calls the function, which must happen on a process's main thread, and interrupts it at the deadline. `deadline`
    is by `time.time`, and may be infinite.

    Windows has no such timer, so there a task that has begun runs to its end.
    """
    seconds = deadline - time.time()
    if seconds <= 0:
        raise unwanted()
    if sys.platform == "win32" or seconds > _LONGEST:
        return function(*arguments)
    running = True

    def interrupt(number: int, frame: FrameType | None) -> None:
        """Not during an import, since the next task would find the module half made."""
        if running and not any("importlib._bootstrap" in outer.f_code.co_filename for outer, _ in walk_stack(frame)):
            raise _LateError

    signal.signal(signal.SIGALRM, interrupt)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds, _AGAIN_SECONDS)
            return function(*arguments)
        finally:
            running = False
    except _LateError:
        raise unwanted() from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
