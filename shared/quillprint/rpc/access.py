"""Who may call a server, and where it may therefore listen."""

import ipaddress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import grpc

from quillprint.errors import QuillprintError, Reason, Remedy, require
from quillprint.rpc.named_callers import CERTIFIED, OWN_USER, READER, WRITER, NamedCaller, read_callers, token_hash
from quillprint.transport.reloading import Reloaded

if TYPE_CHECKING:
    from ssl import SSLContext

_SHORTEST_TOKEN = 16


@dataclass(frozen=True, kw_only=True)
class Access:
    """With tokens and a `client_ca`, a caller needs both a token and a certificate. A change to any of the files holds
    from the next call or connection on."""

    token: str = field(default="", repr=False)
    read_token: str = field(default="", repr=False)
    own_token: str = field(default="", repr=False)
    """Set by services that run within a program on Windows, where it takes the place of a private socket."""
    callers: Path | None = None
    """The file of named callers."""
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
        self._named.current()  # names a bad file before anything is opened

    @property
    def takes_tokens(self) -> bool:
        return bool(self.token or self.read_token or self.own_token or self.callers)

    @property
    def is_open(self) -> bool:
        """Whether anybody who reaches the server could call it."""
        return not (self.takes_tokens or self.client_ca)

    def check_may_listen(self, address: str) -> None:
        require(
            is_loopback(address) or not self.is_open,
            f"Without a token or client certificates the server listens only on loopback, not on {address}. "
            "Set a token or a CA for clients, or use 127.0.0.1.",
            Remedy.GIVE_TOKEN,
        )

    def holder_of(self, token: str) -> NamedCaller | None:
        """Only hashes are compared, so the time that this takes tells nothing of a token."""
        holders = (self.token, WRITER), (self.read_token, READER), (self.own_token, OWN_USER)
        own = {token_hash(known): who for known, who in holders if known}
        shown = token_hash(token.strip())
        return self._named.current().get(shown) or own.get(shown)

    def identify(self, authorization: str) -> NamedCaller:
        """`authorization` is the header of that name."""
        if not self.takes_tokens:
            return CERTIFIED if self.client_ca else OWN_USER
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() == "bearer" and (caller := self.holder_of(token)):
            return caller
        seen = "The server does not know this token" if authorization else "The server needs a token"
        message = f"{seen}. Send `authorization: Bearer TOKEN`. One that was given none logs its `token_file`."
        raise QuillprintError(Reason.BAD_TOKEN, message, Remedy.GIVE_TOKEN)

    def server_credentials(self) -> grpc.ServerCredentials | None:
        if not (self.certificate or self.key):
            return None
        files = Reloaded(self._certificates, self.certificate, self.key, self.client_ca)
        in_use = files.current()

        def renewed() -> grpc.ServerCertificateConfiguration | None:
            nonlocal in_use
            before, in_use = in_use, files.current()
            return None if in_use is before else in_use

        return grpc.dynamic_ssl_server_credentials(in_use, renewed, bool(self.client_ca))  # type: ignore[arg-type]

    @cached_property
    def https(self) -> "Reloaded[SSLContext]":
        """The certificate for a server of HTTP, which should take the current one for each connection."""
        from quillprint.transport.pem import server_context

        files = self.certificate, self.key
        return Reloaded(partial(server_context, *files), *files)

    @cached_property
    def _named(self) -> Reloaded[dict[str, NamedCaller]]:
        return Reloaded(lambda: read_callers(self.callers) if self.callers else {}, self.callers)

    def _certificates(self) -> grpc.ServerCertificateConfiguration:
        from quillprint.transport.pem import certificates, identity

        pair, roots = identity(self.certificate, self.key), certificates(self.client_ca) if self.client_ca else None
        assert pair
        return grpc.ssl_server_certificate_configuration([pair], roots)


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
