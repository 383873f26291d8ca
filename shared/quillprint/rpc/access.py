"""Who may call a server, and where it may therefore listen."""

import hmac
import ipaddress
from dataclasses import dataclass, field
from pathlib import Path

import grpc

from quillprint.errors import QuillprintError, Reason, Remedy, require

_SHORTEST_TOKEN = 16


@dataclass(frozen=True, kw_only=True)
class Access:
    """With both tokens and a `client_ca`, a caller needs a token and a certificate."""

    token: str = field(default="", repr=False)
    read_token: str = field(default="", repr=False)
    certificate: Path | None = None
    key: Path | None = None
    client_ca: Path | None = None

    def __post_init__(self) -> None:
        for token in filter(None, (self.token, self.read_token)):
            require(
                len(token) >= _SHORTEST_TOKEN and token.isascii() and token.isprintable() and " " not in token,
                f"A token must be at least {_SHORTEST_TOKEN} ASCII characters, with no space. "
                "`openssl rand -hex 24` makes one.",
            )
        require(not self.token or self.token != self.read_token, "The read-only token must differ from the other.")
        require(
            self.certificate or not self.client_ca,
            "Client certificates need TLS. Give a certificate and its key.",
            Remedy.TLS_FILES,
        )

    @property
    def is_open(self) -> bool:
        """Whether anybody who reaches the server could call it."""
        return not (self.token or self.read_token or self.client_ca)

    def check_may_listen(self, address: str) -> None:
        require(
            is_loopback(address) or not self.is_open,
            f"Without a token or client certificates the server listens only on loopback, not on {address}. "
            "Set a token or a CA for clients, or use 127.0.0.1.",
            Remedy.GIVE_TOKEN,
        )

    def check_caller(self, authorization: str, *, writes: bool) -> None:
        """`authorization` is the header of that name."""
        scheme, _, shown = authorization.partition(" ")
        shown_bytes = shown.strip().encode(errors="replace") if scheme.lower() == "bearer" else b""
        may_write, may_read = (
            bool(token) and hmac.compare_digest(token.encode(), shown_bytes) for token in (self.token, self.read_token)
        )
        if (self.token or self.read_token) and not (may_write or may_read):
            seen = "The server does not know this token" if authorization else "The server needs a token"
            message = f"{seen}. Send `authorization: Bearer TOKEN`. One that was given none logs its `token_file`."
            raise QuillprintError(Reason.BAD_TOKEN, message, Remedy.GIVE_TOKEN)
        if writes and may_read:
            raise QuillprintError(Reason.READ_ONLY, "This token may only read. Use the read-write token.")

    def server_credentials(self) -> grpc.ServerCredentials | None:
        if not (self.certificate or self.key):
            return None
        from quillprint.transport.pem import certificates, identity

        pair, roots = identity(self.certificate, self.key), certificates(self.client_ca) if self.client_ca else None
        assert pair
        return grpc.ssl_server_credentials([pair], roots, require_client_auth=bool(roots))


def host_and_port(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    require(host and port.isdecimal() and int(port) < 2**16, f"An address is HOST:PORT, not {address!r}.")
    return host.strip("[]"), int(port)


def is_loopback(address: str) -> bool:
    host = host_and_port(address)[0]
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def cannot_listen(address: str) -> QuillprintError:
    return QuillprintError(
        Reason.SERVICE_UNAVAILABLE,
        f"Cannot listen on {address}. If it is in use, or not this machine's, choose another.",
    )
