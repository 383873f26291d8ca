"""Locks on open files. A lock ends when its file is closed or its process ends, and it keeps nobody from reading."""

import sys
from typing import IO, Any

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _AT_ONCE, _EXCLUSIVE, _LOCK_VIOLATION = 1, 2, 33
    _BEYOND_THE_END = 2**30  # Windows lets nobody else read a byte that is locked

    class _Overlapped(ctypes.Structure):
        _fields_ = (("internal", ctypes.c_size_t * 2), ("offset", ctypes.c_uint64), ("event", wintypes.HANDLE))

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)

    def _lock(file: IO[Any], flags: int) -> None:
        handle, place = wintypes.HANDLE(msvcrt.get_osfhandle(file.fileno())), _Overlapped(offset=_BEYOND_THE_END)
        if not _kernel.LockFileEx(handle, flags, 0, 1, 0, ctypes.byref(place)):
            error = ctypes.get_last_error()
            raise BlockingIOError if error == _LOCK_VIOLATION else ctypes.WinError(error)

    _HOLD, _PROBE = _EXCLUSIVE, _AT_ONCE
else:
    import fcntl

    _lock, _HOLD, _PROBE = fcntl.flock, fcntl.LOCK_EX, fcntl.LOCK_SH | fcntl.LOCK_NB


def hold(file: IO[Any]) -> None:
    """Locks the file, after waiting for whoever holds it now."""
    _lock(file, _HOLD)


def is_held(file: IO[Any]) -> bool:
    """Says whether somebody else holds the file. Those who only ask this do not count, even at the same moment."""
    try:
        _lock(file, _PROBE)
    except BlockingIOError:
        return True
    return False
