"""Where a Qdrant server is, and how its collections are laid out and read."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from urllib.parse import urlsplit

from quillprint.errors import require

_REST_PORT, _GRPC_PORT = 6333, 6334


class ReadConsistency(StrEnum):
    QUORUM = "quorum"
    MAJORITY = "majority"
    ALL = "all"
    ONE = "one"


@dataclass(frozen=True)
class QdrantServer:
    url: str
    """http:// or https://, and the gRPC port. No port, or Qdrant's REST port, means 6334."""
    api_key: str = field(default="", repr=False)
    ca: Path | None = None
    """Who signed the server's certificate. None: the usual public authorities."""
    shards: int = 0
    replicas: int = 0
    """New collections get this many shards and replicas. 0 leaves either to the server's own default."""
    write_consistency: int = 0
    """Replicas that must take a write. 0 means a majority of `replicas` or, without those, the server's default."""
    read_consistency: ReadConsistency = ReadConsistency.QUORUM
    timeout: float = 60
    """Seconds for one request."""

    def __post_init__(self) -> None:
        require(_is_plain(self.url), "The Qdrant URL must be like http://host:6334, with no user, path or query.")
        require(self.tls or not self.ca, "A CA for Qdrant needs an https:// URL.")
        require(self.api_key.isascii() and self.api_key.isprintable(), "Qdrant's API key must be printable ASCII.")
        require(self.timeout > 0, "Qdrant's timeout must be above 0.")
        require(
            min(self.shards, self.replicas, self.write_consistency) >= 0,
            "Shards, replicas and the write consistency cannot be negative.",
        )
        require(
            not 0 < self.replicas < self.write_consistency,
            f"The write consistency is {self.write_consistency}, and there are {self.replicas} replicas to write to.",
        )

    @property
    def tls(self) -> bool:
        return urlsplit(self.url).scheme == "https"

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def port(self) -> int:
        port = urlsplit(self.url).port
        return _GRPC_PORT if port is None or port == _REST_PORT else port


def _is_plain(url: str) -> bool:
    try:
        parts = urlsplit(url)
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(whole) and not (parts.path.strip("/") or parts.query or "@" in parts.netloc)
