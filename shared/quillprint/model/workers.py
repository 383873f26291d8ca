"""A pool of processes for reading and tokenising, which hold the GIL."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from quillprint.errors import QuillprintError
from quillprint.model.deadlines import by_deadline
from quillprint.model.task_queue import Share, Task, TaskQueue
from quillprint.runtime.calls import Call, current_call
from quillprint.runtime.cores import core_count
from quillprint.runtime.memory import collect_garbage_seldom, reuse_freed_memory

Result = TypeVar("Result")
_WORTH_A_POOL = 4 * 2**20  # bytes of text; less is done sooner than a process starts
_TINY_CALL, _SMALL_CALL = 32 * 2**10, 2**20
_MOST_WAITING = 32 * 2**20
"""Bytes of one call's tasks. Beyond that the call waits, and so reads no more of what its caller sends."""
_IDLE_SECONDS = 60
_PIPE_BYTES = 2**20
_WATCH_SECONDS = 0.2
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1"}


class Workers:
    """Work runs in the calling thread until enough has come to pay for starting processes. Calls share those equally.

    One task of a large call can keep a worker for seconds. So beside such a call, a small one does its own work.
    """

    def __init__(self, count: int = 0) -> None:
        """0 means one for each core that this process may use."""
        self._given_count = count
        self._pool: Executor | None = None
        self._bytes = 0
        self._working_here: set[Future[Any]] = set()
        self._shares: WeakKeyDictionary[Call, Share] = WeakKeyDictionary()
        self._changed = threading.Condition()

    @cached_property
    def _count(self) -> int:
        return self._given_count or core_count()

    @cached_property
    def _queue(self) -> TaskQueue:
        return TaskQueue(self._count, ahead=self._count * _WORTH_A_POOL)

    def submit(self, function: Callable[..., Result], *arguments: Any, size: int) -> Future[Result]:
        """`size` is about the bytes of text that the function will work on."""
        call = current_call()
        call.check_wanted()
        with self._changed:
            share = self._shares.setdefault(call, Share())
            share.submitted += size
            if share.submitted > _TINY_CALL or self._working_here:  # tiny calls that come one by one never need a pool
                self._bytes += size
            here = self._bytes <= _WORTH_A_POOL or (share.submitted <= _SMALL_CALL and self._has_large_call())
        if not here:
            return self._enqueue(Task(share, partial(by_deadline, call.deadline, function, *arguments), size), call)
        future: Future[Result] = Future()
        self._working_here.add(future)
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        finally:
            self._working_here.remove(future)
        return future

    def map(self, function: Callable[..., Result], tasks: Iterable[tuple[int, tuple[Any, ...]]]) -> Iterator[Result]:
        """The results of (size, arguments) tasks, in order. Only a few tasks are read ahead."""
        pending: deque[Future[Result]] = deque()
        for size, arguments in tasks:
            pending.append(self.submit(function, *arguments, size=size))
            if len(pending) > 4 * (self._count if self._pool else 1):
                yield current_call().awaited(pending.popleft())
        while pending:
            yield current_call().awaited(pending.popleft())

    def rest(self) -> None:
        """Frees the processes' memory, unless they have work. Others start once enough new work has come."""
        with self._changed:
            pool = self._idle_pool()
            if not self._pool:
                self._bytes = 0
        if pool:
            pool.shutdown(wait=False)

    def close(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._pool or self._queue.idle)
            pool = self._idle_pool()
        if pool:
            pool.shutdown()

    def _idle_pool(self) -> Executor | None:
        """Takes the pool out of use, if it has no work."""
        if not (self._pool and self._queue.idle):
            return None
        pool, self._pool = self._pool, None
        return pool

    def _has_large_call(self) -> bool:
        for call, share in self._shares.items():
            if share.submitted > _WORTH_A_POOL:
                with suppress(QuillprintError):
                    call.check_wanted()
                    return True
        return False

    def _enqueue(self, task: Task, call: Call) -> Future[Any]:
        with self._changed:
            while task.share.waiting_size >= _MOST_WAITING:
                self._changed.wait(_WATCH_SECONDS)
                call.check_wanted()
            self._queue.add(task)
        task.future.add_done_callback(partial(self._withdraw_cancelled, task.share))
        call.owning(task.future)
        self._start_tasks()
        return task.future

    def _withdraw_cancelled(self, share: Share, future: Future[Any]) -> None:
        """It is given no task, since a future keeps its callbacks, and a task holds a whole file."""
        if future.cancelled():
            with self._changed:
                for task in [task for task in share.waiting if task.future is future]:
                    self._queue.withdraw(task)
                self._changed.notify_all()

    def _start_tasks(self) -> None:
        started: list[tuple[Task, Future[Any]]] = []
        with self._changed:
            while task := self._queue.start_next():
                if not task.future.set_running_or_notify_cancel():
                    self._queue.finish(task)
                    continue
                try:
                    running = self._submit_to_pool(task.work)
                except Exception as error:  # no process could be started
                    running = Future()
                    running.set_exception(error)
                started.append((task, running))
            self._changed.notify_all()
        for task, running in started:
            running.add_done_callback(partial(self._finish, task))

    def _finish(self, task: Task, running: Future[Any]) -> None:
        with self._changed:
            self._queue.finish(task)
        if error := running.exception():
            task.future.set_exception(error)
        else:
            task.future.set_result(running.result())
        self._start_tasks()

    def _submit_to_pool(self, work: Callable[[], Result]) -> Future[Result]:
        import loky

        if self._pool:
            try:
                return self._pool.submit(work)
            except loky.BrokenProcessPool:  # a worker was killed, and its task has failed already
                pass
        pool: Executor = loky.ProcessPoolExecutor(
            self._count,
            timeout=_IDLE_SECONDS,
            env=_ENVIRONMENT,
            initializer=_start_worker,
            initargs=(os.getpid(),),
        )
        self._pool = pool
        _widen_pipes(pool)
        return pool.submit(work)


def _widen_pipes(pool: Any) -> None:
    """A book would cross in many pieces, each of which wakes two processes. Only Linux lets a pipe be widened."""
    if sys.platform == "linux":
        import fcntl

        with suppress(AttributeError, OSError):
            for queue in pool._call_queue, pool._result_queue:
                fcntl.fcntl(queue._writer.fileno(), fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _start_worker(parent: int) -> None:
    reuse_freed_memory()
    collect_garbage_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed tells nobody, and the workers hold one another's pipes open."""
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:  # an orphan is adopted
            time.sleep(_WATCH_SECONDS)
    os._exit(1)
