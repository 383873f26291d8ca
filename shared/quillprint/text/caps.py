"""Holding a parser's process to its memory and processor time.

Linux enforces both caps itself, and macOS the one on time. What the system leaves unenforced, the parent watches.
"""

import faulthandler
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from subprocess import Popen

from quillprint.errors import QuillprintError, Reason, too_large, unreadable

MOST_MEMORY = 512 * 2**20
MOST_SECONDS = 10.0
"""Of processor time, so that a busy machine refuses no sound file."""
SYSTEM_CAPS = sys.platform == "linux"
_LOOK_SECONDS = 0.02
_ORPHANS_SECONDS = 300
_WAY_OUT = "Split it, or save its text as .txt."


def out_of_memory() -> QuillprintError:
    return too_large(f"Reading the file takes more than the limit of {MOST_MEMORY >> 20} MiB of memory. {_WAY_OUT}")


def _out_of_time() -> QuillprintError:
    return too_large(f"Reading the file takes longer than the limit of {MOST_SECONDS:g} seconds. {_WAY_OUT}")


def cause_of_death(status: int) -> QuillprintError:
    """Explains the exit status of a parser's process that gave no reply."""
    if sys.platform == "win32":
        crashed = status == 3 or status >= 2**31  # by `abort`, or by an exception of the system
    else:
        if status == -signal.SIGPROF:
            return _out_of_time()
        gave_up = -status in (signal.SIGABRT, signal.SIGTRAP, signal.SIGILL)  # as C++ does when it is refused memory
        if SYSTEM_CAPS and (gave_up or status == 127):  # and as the loader does
            return out_of_memory()
        crashed = gave_up or -status in (signal.SIGSEGV, signal.SIGBUS)
    if crashed:
        return unreadable("The file is damaged: it crashed its parser. Open it and save it again.")
    return QuillprintError(Reason.INTERNAL, f"The process that read the file ended with status {status}. Try again.")


def cap_this_process() -> None:
    """Sets the limits that the system has, and sees that a crash leaves no dump of the text and opens no dialog."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.SetErrorMode(msvcrt.SEM_FAILCRITICALERRORS | msvcrt.SEM_NOGPFAULTERRORBOX)
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if SYSTEM_CAPS:
            with suppress(ValueError):  # the limit is lower already
                resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))


@contextmanager
def timed(seconds: float) -> Iterator[None]:
    """Ends this process if the block takes too long, in the midst of C code too. Windows has no timer for processor
    time, so there it only ends a process whose parent no longer watches it."""
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(_ORPHANS_SECONDS, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
    else:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def watched(process: "Popen[bytes]") -> Iterator[None]:
    """Kills the process if it passes a cap during the block, which then raises the error that names the cap."""
    if SYSTEM_CAPS:
        yield
        return
    import psutil

    done, passed = threading.Event(), list[QuillprintError]()

    def watch() -> None:
        with suppress(psutil.Error):  # the process has ended
            if error := _passed_cap(process.pid, done):
                passed.append(error)
                process.kill()

    (watcher := threading.Thread(target=watch, name="caps", daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        if passed:
            raise passed[0] from None


def _passed_cap(pid: int, done: threading.Event) -> QuillprintError | None:
    import psutil

    def seconds_used() -> float:
        """Its threads are asked, since Wine answers a question about a whole process with the asker's own times."""
        return sum(one.user_time + one.system_time for one in process.threads()) if sys.platform == "win32" else 0

    if done.wait(_LOOK_SECONDS):
        return None
    process, began = psutil.Process(pid), time.monotonic()
    before = seconds_used()
    while process.memory_info().rss <= MOST_MEMORY:
        if time.monotonic() - began > MOST_SECONDS and seconds_used() - before > MOST_SECONDS:
            return _out_of_time()
        if done.wait(_LOOK_SECONDS):
            return None
    return out_of_memory()
