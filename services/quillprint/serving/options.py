"""How the services are run."""

import ipaddress
from dataclasses import dataclass

from quillprint.errors import require


@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    """The defaults suit one program that uses the services by itself."""

    listen: str = ""
    """HOST:PORT. Empty means a socket that only this user can reach."""
    workers: int = 0
    """Processes that read and tokenise. 0 means one for each core."""
    memory_budget: int = 1024
    """MiB of vectors that the `auto` strategy may hold."""
    retention: float = 0
    """Seconds for which retired generations and removed documents stay readable by calls under way."""
    publish_after: float = 0
    """Seconds without a write after which a corpus is published. 0 leaves publishing to callers."""
    patience: float = 0
    """Seconds to wait for another process to leave the data folder."""
    grace: float = 0
    """Seconds that calls under way may take to finish at shutdown."""


def check_loopback(address: str) -> None:
    host, _, port = address.rpartition(":")
    require(host and port.isdecimal() and int(port) < 2**16, f"An address is HOST:PORT, not {address!r}.")
    try:
        loopback = ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        loopback = host == "localhost"
    require(
        loopback, f"The server has no authentication, so it listens only on loopback, not on {host}. Use 127.0.0.1."
    )
