"""Running a parser in a process of its own, under a cap on memory and time.

A file of a few kilobytes can ask a parser for gigabytes, and PDFium ends its process when it is refused them. The
process imports only the parsers, so it starts quickly, and it is kept for the next file.
"""

import atexit
import importlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from quillprint.text import caps

Result = TypeVar("Result")
_TURNS = threading.Semaphore(2)  # one costly file does not hold up the rest
_HEAVY_SECONDS = 1  # after longer work a process holds memory that is worth giving back
_idle: list["subprocess.Popen[bytes]"] = []


def capped(function: Callable[..., Result], *arguments: Any) -> Result:
    """The result of a module's function, or its exception. Work beyond the caps is refused as too large."""
    with _TURNS:
        process, began = _process(), time.monotonic()
        try:
            with caps.watched(process):
                result, error = _ask(process, (function, arguments, caps.MOST_SECONDS))
        except BaseException:
            _end(process)
            raise
        if isinstance(error, MemoryError) or time.monotonic() - began > _HEAVY_SECONDS:
            _end(process)
        else:
            _idle.append(process)
    if error:
        raise caps.out_of_memory() if isinstance(error, MemoryError) else error
    answer: Result = result
    return answer


def start_early(*modules: str) -> None:
    """Has a process ready, with these modules imported."""
    if not _idle:
        _idle.append(_started(*modules))


def _process() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _end(process)
        return process
    return _started()


def _started(*modules: str) -> "subprocess.Popen[bytes]":
    # An arena for each thread would count against the cap, and so would BLAS's threads.
    variables = {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}
    variables["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
    python, flags = sys.executable, 0
    if sys.platform == "win32":  # where a virtual environment's Python only launches the one that is to be watched
        python, variables["__PYVENV_LAUNCHER__"] = vars(sys)["_base_executable"], sys.executable
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        [python, "-P", "-m", __name__, *modules],  # -P: no module comes from the folder of the texts
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | variables,
        process_group=0,  # Ctrl-C is the parent's to handle
        creationflags=flags,
    )


def _ask(process: "subprocess.Popen[bytes]", task: object) -> tuple[Any, Exception | None]:
    assert process.stdin and process.stdout
    try:
        pickle.dump(task, process.stdin)
        process.stdin.flush()
        reply: tuple[Any, Exception | None] = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise caps.cause_of_death(process.wait()) from None
    return reply


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


@atexit.register
def _end_idle() -> None:
    while _idle:
        _end(_idle.pop())


def _serve() -> None:
    caps.cap_this_process()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 0)  # on Windows, loading a library hangs while a thread waits on standard input
    os.dup2(2, 1)  # what a library prints is no reply
    for module in sys.argv[1:]:
        importlib.import_module(module)
    tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        """The pipe closes when the parent ends, however that happens."""
        try:
            while True:
                tasks.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        replies.write(_reply(*tasks.get()))
        replies.flush()


def _reply(function: Callable[..., object], arguments: tuple[Any, ...], seconds: float) -> bytes:
    with caps.timed(seconds):
        try:
            return pickle.dumps((function(*arguments), None))
        except Exception as error:
            return pickle.dumps((None, error.with_traceback(None)))


if __name__ == "__main__":
    _serve()
