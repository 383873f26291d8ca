"""How the services are run."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from quillprint.errors import require
from quillprint.rpc.access import Access, host_and_port
from quillprint.runtime.roles import Role
from quillprint.store.location import QdrantServer
from quillprint.transport.channels import Credentials


@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    """The defaults suit one program that uses the services by itself."""

    role: Role = Role.ALL
    listen: str = ""
    """HOST:PORT. Empty means an address that only this user can call. With an address and no `access`, the server
    makes a token, which only this user's clients find."""
    health_listen: str = ""
    """HOST:PORT for the health service alone, without TLS."""
    metrics_listen: str = ""
    access: Access = field(default_factory=Access)
    qdrant: QdrantServer | None = None
    """None means embedded, in the data folder."""
    search: str = ""
    """Where a classifier that runs alone finds the search replicas."""
    ingest: str = ""
    """Where it finds ingest, which stores its submissions and cases. Without this it refuses assignments."""
    search_ca: Path | None = None
    workers: int = 0
    """Processes that read and tokenise. 0 means one for each core."""
    calls: int = 0
    """Calls worked on at once. 0 means four for each core, and at least eight."""
    queue: int = 64
    """Calls that may wait their turn."""
    memory_budget: int = 1024
    """MiB of vectors that the `auto` strategy may hold."""
    retention: float = 0
    """Seconds for which retired generations and removed documents stay readable by calls under way. On a Qdrant
    server, which other processes may be reading, 0 means ten minutes."""
    publish_after: float = 0
    """Seconds without a write after which a corpus is published. 0 leaves publishing to callers."""
    lease: float = 15
    """Seconds for which a killed writer keeps others from writing to a Qdrant server."""
    patience: float = 0
    """Seconds to wait for another process to leave the data folder, or to give up the lease."""
    drain_delay: float = 0
    """Seconds at shutdown for which the server is not ready, but still takes calls."""
    grace: float = 0
    """Seconds that calls under way may then take to finish."""

    def __post_init__(self) -> None:
        for address in filter(None, (self.listen, self.metrics_listen)):
            self.access.check_may_listen(address)
        if self.health_listen:
            host_and_port(self.health_listen)
        require(
            self.role is Role.ALL or self.qdrant,
            "Embedded Qdrant serves one process, so services that run apart need --qdrant-url. Or use `serve all`.",
        )
        require(self.role is not Role.CLASSIFIER or self.search, "The classifier needs search's address in --search.")
        require(
            self.role is not Role.CLASSIFIER or not self.access.callers or self.search_credentials.token,
            "A classifier that runs alone calls the other services with a token of its own, which the file of callers "
            "cannot hold. Give all three the same QUILLPRINT_TOKEN beside --callers.",
        )

    @property
    def search_credentials(self) -> Credentials:
        access = self.access
        token = access.read_token or access.token
        return Credentials(token=token, ca=self.search_ca, certificate=access.certificate, key=access.key)

    @property
    def ingest_credentials(self) -> Credentials:
        return replace(self.search_credentials, token=self.access.token)
