"""Servers that only this user can call."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from urllib.parse import quote

import grpc

from quillprint.rpc.access import Access
from quillprint.rpc.admission import Admission
from quillprint.rpc.server import running
from quillprint.transport.own_token import claiming, token_file

HAS_SOCKET_FILES = sys.platform != "win32"
_LONGEST_SOCKET_FOLDER = 60  # a socket's whole path must fit in about 100 bytes


@contextmanager
def running_privately(
    register: Callable[[grpc.Server], None], access: Access, admission: Admission, *, grace: float = 0
) -> Iterator[str]:
    """Serves until the block ends, and yields the address. That is a socket in a private folder or, on Windows, a port
    on loopback. Every user can reach the port, so unless `access` guards it, it takes this user's own token."""
    with ExitStack() as stack:
        if HAS_SOCKET_FILES:
            usual = os.fsencode(tempfile.gettempdir())
            parent = None if len(usual) <= _LONGEST_SOCKET_FOLDER and b"," not in usual else "/tmp"
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="quillprint-", dir=parent))
            address = f"unix:{quote(os.fsencode(folder))}/services"  # gRPC reads a URL, and splits it at commas
            stack.enter_context(running(address, register, access, admission, grace=grace))
        else:
            token = token_file() if access.is_open else None
            access = replace(access, own_token=token.read_text(encoding="ascii").strip()) if token else access
            server = running(
                "127.0.0.1:0",
                register,
                access,
                admission,
                grace=grace,
                while_bound=lambda port: claiming(f"127.0.0.1:{port}", token),
            )
            address = f"127.0.0.1:{stack.enter_context(server)}"
        yield address
