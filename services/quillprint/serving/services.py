"""The services of one process, and the store under them."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import grpc

from quillprint.classifier.ingest_link import IngestLink
from quillprint.classifier.replicas import SearchReplicas
from quillprint.classifier.service import ClassifierService
from quillprint.client.connection import LONGEST_CALL
from quillprint.errors import require
from quillprint.ingest.service import IngestService
from quillprint.model.cache import Models
from quillprint.model.preloading import Preloader, Readers
from quillprint.model.workers import Workers
from quillprint.rpc.access import Access
from quillprint.rpc.admission import Admission
from quillprint.runtime.calls import current_call
from quillprint.runtime.cores import core_count
from quillprint.runtime.roles import Role
from quillprint.search.service import SearchService
from quillprint.serving.options import ServerOptions
from quillprint.serving.own_user import running_privately
from quillprint.store.catalog import Catalog
from quillprint.store.edge import EdgeQdrant
from quillprint.store.lease import Lease
from quillprint.store.writer import Writer
from quillprint.v1.classifier_pb2_grpc import add_ClassifierServiceServicer_to_server
from quillprint.v1.ingest_pb2_grpc import add_IngestServiceServicer_to_server
from quillprint.v1.search_pb2_grpc import add_SearchServiceServicer_to_server

_UPGRADE_PATIENCE = 60


@dataclass
class Services:
    catalog: Catalog
    lease: Lease | None
    admission: Admission
    by_name: dict[str, Callable[[grpc.Server], None]] = field(default_factory=dict)
    """What adds each to a server."""

    def register(self, server: grpc.Server) -> None:
        for add in self.by_name.values():
            add(server)

    def obstacle(self) -> str:
        """Why they are not ready, if they are not. Raises if the store does not answer."""
        self.catalog.find("")
        return self.lease.obstacle if self.lease else ""


def open_store(
    stack: ExitStack,
    folder: Path | str | None,
    options: ServerOptions,
    on_wait: Callable[[], None],
    on_loss: Callable[[], None],
) -> tuple[Catalog, Lease | None]:
    if options.qdrant is None:
        require(folder, "Give a data folder, or a Qdrant server.")
        edge = EdgeQdrant(Path(folder or ""), patience=options.patience, on_wait=on_wait)
        return Catalog(stack.enter_context(closing(edge))), None
    from quillprint.store.remote import RemoteQdrant  # takes two seconds

    remote = stack.enter_context(closing(RemoteQdrant(options.qdrant)))
    if options.role not in (Role.ALL, Role.INGEST):
        return Catalog(remote), None
    lease = Lease(remote, options.lease, patience=options.patience, on_wait=on_wait, on_loss=on_loss)
    stack.callback(lease.close)
    if options.listen:  # a command takes it only if it writes
        lease.seek()
    return Catalog(remote.fenced(lease.check)), lease


def start_services(
    stack: ExitStack,
    catalog: Catalog,
    lease: Lease | None,
    options: ServerOptions,
    on_upgrade: Callable[[str], None],
) -> Services:
    calls = options.calls or max(8, 4 * core_count())
    services = Services(catalog, lease, Admission(calls, options.queue))
    models, workers = Models(), stack.enter_context(closing(Workers(options.workers)))
    upgrade: Callable[[str], None] = partial(_await_upgrade, catalog)
    search = SearchService(catalog, models, memory_budget=options.memory_budget * 2**20)
    reader = search if options.role in (Role.ALL, Role.SEARCH) else models
    preloader = stack.enter_context(
        closing(Preloader(catalog, reader, watches=bool(options.qdrant and options.listen)))
    )
    if options.role in (Role.ALL, Role.INGEST):
        writer = Writer(catalog, retention=options.retention or (LONGEST_CALL if lease else 0), lease=lease)
        ingest = IngestService(
            writer,
            workers,
            models,
            Readers(preloader, elsewhere=bool(options.qdrant)),
            publish_after=options.publish_after,
            sweeps=bool(options.listen),
            on_upgrade=on_upgrade,
        )
        stack.callback(ingest.close)
        upgrade = ingest.upgrade
        services.by_name["quillprint.v1.IngestService"] = partial(add_IngestServiceServicer_to_server, ingest)
    if options.role in (Role.ALL, Role.SEARCH):
        services.by_name["quillprint.v1.SearchService"] = partial(add_SearchServiceServicer_to_server, search)
    link: IngestLink | None = None
    if options.role is Role.ALL:
        # The classifier reaches the other two through a server of its own, so that its calls cannot use up the turns
        # that they are waiting for.
        both = replace(services, by_name=dict(services.by_name))
        inner = stack.enter_context(running_privately(both.register, Access(), Admission(calls, calls)))
        replicas, link = SearchReplicas(inner), stack.enter_context(IngestLink(inner))
    elif options.role is Role.CLASSIFIER:
        replicas = SearchReplicas(options.search, credentials=options.search_credentials)
        if options.ingest:
            link = stack.enter_context(IngestLink(options.ingest, credentials=options.ingest_credentials))
    if options.role in (Role.ALL, Role.CLASSIFIER):
        classifier = ClassifierService(catalog, models, workers, stack.enter_context(replicas), link, upgrade)
        services.by_name["quillprint.v1.ClassifierService"] = partial(
            add_ClassifierServiceServicer_to_server, classifier
        )
    return services


def _await_upgrade(catalog: Catalog, corpus: str) -> None:
    """For a classifier that runs alone: ingest refits the corpus when it starts."""
    end = time.monotonic() + _UPGRADE_PATIENCE
    while catalog.snapshot(corpus).outdated and time.monotonic() < end:
        current_call().check_wanted()
        time.sleep(0.5)
