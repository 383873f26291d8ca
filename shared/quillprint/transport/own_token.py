"""The token of a server that was given none, and how its own user's clients find it.

The token is a file in a folder that only the user can open. All their servers share it, so it outlasts a restart. Each
server also holds a lock on a file that is named after its address. A client shows the token only while that lock is
held, so whoever listens on the port after the server has gone never sees it.
"""

import os
import secrets
import socket
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote

from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.system.locks import hold, is_held

_private = partial(os.open, mode=0o600)


def _folders() -> list[Path]:
    """The first is apart from the data folder, which may be copied. The second is for a user whose home cannot be
    written."""
    from platformdirs import user_state_path

    folders = [user_state_path("quillprint-servers", appauthor=False)]
    if sys.platform != "win32":
        with suppress(OSError):
            folders.append(Path(tempfile.gettempdir(), f"quillprint-servers-{os.getuid()}"))
    return folders


def _is_private(folder: Path) -> bool:
    if sys.platform == "win32":
        return True  # it lies in the user's profile, which Windows closes to other users
    found = folder.lstat()
    return stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077


def token_file() -> Path:
    """Makes the token, unless there is one."""
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            if _is_private(folder):
                with open(folder / "token", "a+", encoding="ascii", opener=_private) as file:
                    hold(file)  # servers may start together
                    file.seek(0)
                    if not file.read().strip():
                        file.write(secrets.token_hex(24))
                return folder / "token"
    raise QuillprintError(
        Reason.INVALID_REQUEST,
        f"The server has no token, and cannot keep one in {_folders()[0]} or the temporary folder, where only this "
        "user may read it. Give it one.",
        Remedy.GIVE_TOKEN,
    )


def numeric(address: str) -> str:
    """`localhost` is two addresses, and another user may be listening on one of them. So it stands for the first."""
    host, _, port = address.strip().rpartition(":")
    return f"{'127.0.0.1' if host.lower() == 'localhost' else host}:{port}"


def _claim(folder: Path, address: str) -> Path:
    """Machines may share a home."""
    return folder / quote(f"{socket.gethostname()}-{address}")


@contextmanager
def claiming(address: str, token: Path | None) -> Iterator[None]:
    """Says, until the block or the process ends, that the server at this address takes the token, if there is one."""
    if not token:
        yield
        return
    path = _claim(token.parent, address)
    try:
        with open(path, "w", encoding="ascii", opener=_private) as file:
            file.write(token.read_text(encoding="ascii").strip())
            file.flush()
            hold(file)
            yield
    finally:
        with suppress(OSError):  # Windows keeps a file that a client has open, and without its lock it says nothing
            path.unlink()


def token_for(address: str) -> str:
    """The token of this user's server at a numeric address. Empty if none is running there."""
    for folder in _folders():
        with suppress(OSError), _claim(folder, address).open(encoding="ascii") as file:
            if is_held(file) and _is_private(folder):
                return file.read()
    return ""
