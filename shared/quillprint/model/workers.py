"""A pool of processes for reading and tokenising, which hold the GIL."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any, TypeVar

from quillprint.calls import current_call
from quillprint.cores import core_count
from quillprint.memory import reuse_freed_memory
from quillprint.model.deadlines import by_deadline

Result = TypeVar("Result")
_WORTH_A_POOL = 4 * 2**20  # bytes of text; less is done sooner than a process starts
_IDLE_SECONDS = 60
_PIPE_BYTES = 2**20
_WATCH_SECONDS = 0.2
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1"}


class Workers:
    """Work runs in the calling thread until enough has come to pay for starting processes."""

    def __init__(self, count: int = 0) -> None:
        """0 means one for each core that this process may use."""
        self._count = count
        self._pool: Executor | None = None
        self._bytes = 0
        self._lock = threading.Lock()

    def submit(self, function: Callable[..., Result], *arguments: Any, size: int) -> Future[Result]:
        call = current_call()
        call.check_wanted()
        with self._lock:
            self._bytes += size
            if self._bytes > _WORTH_A_POOL:
                return call.owning(self._submit_to_pool(by_deadline, (call.deadline, function, *arguments)))
        future: Future[Result] = Future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future

    def map(self, function: Callable[..., Result], tasks: Iterable[tuple[int, tuple[Any, ...]]]) -> Iterator[Result]:
        """The results of (size, arguments) tasks, in order. Only a few tasks are read ahead."""
        pending: deque[Future[Result]] = deque()
        for size, arguments in tasks:
            pending.append(self.submit(function, *arguments, size=size))
            if len(pending) > 4 * max(self._count, 1):
                yield current_call().awaited(pending.popleft())
        while pending:
            yield current_call().awaited(pending.popleft())

    def rest(self) -> None:
        """Frees the processes' memory once their tasks are done. Later work starts others."""
        with self._lock:
            if self._pool:
                self._pool.shutdown(wait=False)
            self._pool = None

    def close(self) -> None:
        with self._lock:
            if self._pool:
                self._pool.shutdown()
                self._pool = None

    def _submit_to_pool(self, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Future[Result]:
        import loky

        self._count = self._count or core_count()
        if self._pool:
            try:
                return self._pool.submit(function, *arguments)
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
        return pool.submit(function, *arguments)


def _widen_pipes(pool: Any) -> None:
    """A book would cross in many pieces, each of which wakes two processes. Only Linux lets a pipe be widened."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        for queue in pool._call_queue, pool._result_queue:
            fcntl.fcntl(queue._writer.fileno(), fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _start_worker(parent: int) -> None:
    reuse_freed_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed tells nobody, and the workers hold one another's pipes open. But an orphan is adopted."""
    while os.getppid() == parent:
        time.sleep(_WATCH_SECONDS)
    os._exit(1)
