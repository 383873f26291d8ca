"""Channels to a server, spread over its replicas."""

import ipaddress
import json
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import grpc

from quillprint.errors import require
from quillprint.transport.reloading import Reloaded
from quillprint.transport.renewal import renewed

REQUEST_ID = "x-request-id"
ON_BEHALF_OF = "x-quillprint-caller"
"""The header in which a service or the page names, percent-encoded, the caller for whom it calls."""
FLOW_OPTIONS = [("grpc.http2.bdp_probe", 0)] if sys.platform == "win32" else []
"""gRPC for Windows ends the process if a socket takes only part of a write, as Wine's does when it is full. With these
options, and small pieces, too little is on its way at once to fill it."""
_OPTIONS: list[tuple[str, int | str]] = [
    *FLOW_OPTIONS,
    ("grpc.enable_http_proxy", 0),  # a proxy set for the web would otherwise be sent users' texts
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    # A machine that dies closes no connection.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_ROUND_ROBIN = json.dumps({"loadBalancingConfig": [{"round_robin": {}}]})


@dataclass(frozen=True, kw_only=True)
class Credentials:
    """What a caller shows, and whom it trusts. Any of the three files turns TLS on."""

    token: str = field(default="", repr=False)
    tls: bool = False
    ca: Path | None = None
    """Who signed the server's certificate. None: the usual public authorities."""
    certificate: Path | None = None
    key: Path | None = None

    def __post_init__(self) -> None:
        require(self.token.isascii() and self.token.strip().isprintable(), "A token must be printable ASCII.")

    @property
    def metadata(self) -> tuple[tuple[str, str], ...]:
        return (("authorization", f"Bearer {self.token.strip()}"),) if self.token.strip() else ()


def channel_to(address: str, credentials: Credentials, *, any_size: bool = False, authority: str = "") -> grpc.Channel:
    """`address` is `HOST:PORT`, whose every IP address is used, or several `IP:PORT` with commas, or `unix:PATH`.

    `authority` is the name that a certificate must have, where that is not the first address.
    """
    options = [*_OPTIONS, ("grpc.service_config", _ROUND_ROBIN)]
    if any_size:
        options.append(("grpc.max_receive_message_length", -1))
    if "," in address and not address.startswith("unix:"):
        replicas = [replica.strip() for replica in address.split(",")]
        require(all(map(_is_ipv4, replicas)), f"A list of servers must be IPv4 addresses with ports, not {address!r}.")
        address = f"ipv4:{','.join(replicas)}"
        authority = authority or replicas[0]
    if authority:
        options.append(("grpc.default_authority", authority))
    files = credentials.ca, credentials.certificate, credentials.key
    if credentials.tls or any(files):
        tls = Reloaded(partial(_tls, credentials), *files)
        return renewed(lambda: grpc.secure_channel(address, tls.current(), options), tls.current)
    connect = partial(grpc.insecure_channel, address, options)
    return connect() if address.startswith(("unix:", "ipv4:")) or _is_ipv4(address) else renewed(connect)


def _tls(credentials: Credentials) -> grpc.ChannelCredentials:
    from quillprint.transport.pem import certificates, identity

    key, chain = identity(credentials.certificate, credentials.key) or (None, None)
    return grpc.ssl_channel_credentials(certificates(credentials.ca) if credentials.ca else None, key, chain)


def _is_ipv4(address: str) -> bool:
    host, _, port = address.rpartition(":")
    try:
        return ipaddress.ip_address(host).version == 4 and port.isdecimal()
    except ValueError:
        return False
