"""The order in which the tasks of several calls go to the workers."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False)
class Share:
    """One call's use of the workers. Sizes are in bytes of text."""

    submitted: int = 0
    """The size of all the tasks that it has ever had."""
    waiting: deque["Task"] = field(default_factory=deque)
    waiting_size: int = 0
    running: int = 0


@dataclass(frozen=True, eq=False)
class Task:
    share: Share
    work: Callable[[], Any]
    size: int
    future: Future[Any] = field(default_factory=Future)


class TaskQueue:
    """The call with the fewest tasks running goes next, and equals take turns. Not safe for several threads."""

    def __init__(self, workers: int, *, ahead: int) -> None:
        """While the running tasks come to no more than `ahead` bytes, a second one is started for each worker, so that
        it need not wait between two. Another call's task then waits only a moment longer."""
        self._workers, self._ahead = workers, ahead
        self._line: deque[Share] = deque()
        self._running = self._running_size = 0

    @property
    def idle(self) -> bool:
        return not self._running and not self._line

    def add(self, task: Task) -> None:
        if not task.share.waiting:
            self._line.append(task.share)
        task.share.waiting.append(task)
        task.share.waiting_size += task.size

    def withdraw(self, task: Task) -> None:
        share = task.share
        share.waiting.remove(task)
        share.waiting_size -= task.size
        if not share.waiting:
            self._line.remove(share)

    def start_next(self) -> Task | None:
        """The task that may run now, if there is one. `finish` must follow."""
        if not self._line:
            return None
        share = min(self._line, key=lambda share: share.running)
        task = share.waiting[0]
        may_go_ahead = self._running <= 2 * self._workers and self._running_size + task.size <= self._ahead
        if self._running >= self._workers and not may_go_ahead:
            return None
        self._line.remove(share)
        self._line.append(share)
        self.withdraw(task)
        self._count(task, 1)
        return task

    def finish(self, task: Task) -> None:
        self._count(task, -1)

    def _count(self, task: Task, change: int) -> None:
        task.share.running += change
        self._running += change
        self._running_size += change * task.size
