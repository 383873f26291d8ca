"""Settings that are kept in files, and that change while a process runs."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from quillprint.errors import QuillprintError
from quillprint.runtime.logs import log

Value = TypeVar("Value")


class Reloaded(Generic[Value]):
    """What `load` makes of some small files. It raises at first if they are unusable.

    Later, unusable files are logged and the last good value stays: a certificate is often renewed a moment before its
    key. Contents are compared, since a file's time says nothing once it has been copied or its link has been moved.
    """

    def __init__(self, load: Callable[[], Value], *files: Path | None) -> None:
        self._load, self._files = load, [file for file in files if file]
        self._contents = list(map(_content, self._files))
        self._value = load()
        self._lock = threading.Lock()

    def current(self) -> Value:
        """The very same object, until the files change."""
        with self._lock:
            if (contents := list(map(_content, self._files))) != self._contents:
                self._contents, names = contents, list(map(str, self._files))
                try:
                    self._value = self._load()
                except QuillprintError as error:
                    log("reload", files=names, error=f"{error} What was loaded before stays in force.")
                else:
                    log("reload", files=names)
            return self._value


def _content(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None
