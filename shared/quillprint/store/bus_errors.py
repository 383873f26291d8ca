"""Saying why the process ends when the disk fills in the middle of one of Edge's writes.

Edge writes to sparse files through memory. If another program has just taken the last of the disk, the system raises
SIGBUS, from which a write cannot go on. A handler that `signal.signal` sets would wait for that write to end.
"""

import ctypes
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_folders: list[Path] = []
"""These folders are being written to. The handler is the whole process's, so it is set while there is any."""

if sys.platform == "win32":

    @contextmanager
    def explained(folder: Path) -> Iterator[None]:
        """Files have no holes here, so a full disk is an ordinary error."""
        yield
else:
    import threading

    _libc, _before, _lock = ctypes.CDLL(None), ctypes.create_string_buffer(512), threading.Lock()

    def _end(number: int) -> None:
        try:
            message = (
                f"Error: The disk of the data folder {_folders[-1]} is full, or has failed, in the middle of a write. "
                "What was stored before is safe. Free some space, and run the command again.\n"
            )
            os.write(2, os.fsencode(message))
        finally:
            os._exit(1)

    _handler = ctypes.CFUNCTYPE(None, ctypes.c_int)(_end)

    @contextmanager
    def explained(folder: Path) -> Iterator[None]:
        """Surrounds a call in which Edge writes on the calling thread. The handler needs the GIL, which Edge keeps, so
        it must not surround the making or loading of a shard, which waits for Edge's own threads."""
        with _lock:
            if not _folders:
                _libc.sigaction(signal.SIGBUS, None, _before)
                _libc.signal(signal.SIGBUS, _handler)
            _folders.append(folder)
        try:
            yield
        finally:
            with _lock:
                _folders.remove(folder)
                if not _folders:
                    _libc.sigaction(signal.SIGBUS, _before, None)
