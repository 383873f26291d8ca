"""Making, moving and syncing files in the same way on every system."""

import os
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

_ANY_LENGTH = "\\\\?\\"
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 3) if sys.platform == "win32" else ()


def long_path(path: Path) -> Path:
    """Returns the path in a spelling that may have any length. Windows otherwise refuses more than 259 characters."""
    if sys.platform == "win32" and not (whole := os.path.abspath(path)).startswith((_ANY_LENGTH, "\\\\.\\")):  # noqa: PTH100
        return Path(f"{_ANY_LENGTH}UNC{whole[1:]}" if whole.startswith("\\\\") else _ANY_LENGTH + whole)
    return path


def real_path(path: Path) -> Path:
    """Returns the path without its links, or merely absolute where Windows cannot follow them, as on some drives."""
    try:
        return path.resolve()
    except OSError:
        return path.absolute()


def scratch_folder(prefix: str) -> "TemporaryDirectory[str]":
    """Returns a private temporary folder that can be removed however long the paths in it are."""
    import tempfile

    return tempfile.TemporaryDirectory(prefix=prefix, dir=long_path(Path(tempfile.gettempdir())))


def moved(path: Path, target: Path) -> Path:
    """Renames a file or folder. Windows refuses that while a virus scanner has a file in it open, so there it waits."""
    for pause in _PAUSES:
        try:
            return path.replace(target)
        except PermissionError:
            time.sleep(pause)
    return path.replace(target)


def sync(path: Path) -> None:
    """Waits until a file, or a folder's list of names, is on the disk. Windows offers that for files only."""
    if sys.platform == "win32" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace_text(path: Path, text: str) -> None:
    """Writes a file so that a kill or a power cut leaves it whole, either as it was or as it is to be."""
    draft = path.with_name(f"{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    sync(draft)
    sync(moved(draft, path).parent)
