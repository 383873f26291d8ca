"""The three services in one process, over embedded Qdrant."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import grpc

from quillprint.classifier.service import ClassifierService
from quillprint.client.search import SearchClient
from quillprint.cores import one_blas_thread
from quillprint.ingest.service import IngestService
from quillprint.pipeline.model import Models
from quillprint.pipeline.workers import Workers
from quillprint.rpc.server import running
from quillprint.search.service import SearchService
from quillprint.serving.options import ServerOptions, check_loopback
from quillprint.store.catalog import Catalog
from quillprint.store.edge import EdgeQdrant
from quillprint.store.writer import Writer
from quillprint.v1.classifier_pb2_grpc import add_ClassifierServiceServicer_to_server
from quillprint.v1.ingest_pb2_grpc import add_IngestServiceServicer_to_server
from quillprint.v1.search_pb2_grpc import add_SearchServiceServicer_to_server

__all__ = ["ServerOptions", "serving"]

_LONGEST_SOCKET_FOLDER = 60  # a socket's whole path must fit in about 100 bytes


@contextmanager
def serving(
    folder: Path | str, options: ServerOptions | None = None, *, on_wait: Callable[[], None] = lambda: None
) -> Iterator[str]:
    """Runs the services on a data folder until the block ends, and yields their address.

    `on_wait` is called if another process has the folder.
    """
    options = options or ServerOptions()
    if options.listen:
        check_loopback(options.listen)
    with ExitStack() as stack:
        qdrant = stack.enter_context(closing(EdgeQdrant(Path(folder), patience=options.patience, on_wait=on_wait)))
        parent = None if len(tempfile.gettempdir().encode()) <= _LONGEST_SOCKET_FOLDER else "/tmp"
        private = stack.enter_context(tempfile.TemporaryDirectory(prefix="quillprint-", dir=parent))
        stack.enter_context(one_blas_thread())
        catalog, models = Catalog(qdrant), Models()
        workers = stack.enter_context(closing(Workers(options.workers)))

        # The classifier reaches search through a server of its own, so that its calls cannot use up the threads that
        # they are waiting for.
        search = SearchService(catalog, models, memory_budget=options.memory_budget * 2**20)
        inner = f"unix:{private}/search"
        stack.enter_context(running(inner, lambda server: add_SearchServiceServicer_to_server(search, server)))
        classifier = ClassifierService(catalog, models, workers, stack.enter_context(SearchClient(inner)))
        writer = Writer(catalog, retention=options.retention)
        ingest = stack.enter_context(
            closing(IngestService(writer, workers, models, publish_after=options.publish_after))
        )

        def register(server: grpc.Server) -> None:
            add_IngestServiceServicer_to_server(ingest, server)
            add_SearchServiceServicer_to_server(search, server)
            add_ClassifierServiceServicer_to_server(classifier, server)

        address = options.listen or f"unix:{private}/services"
        port = stack.enter_context(running(address, register, grace=options.grace))
        yield f"{options.listen.rpartition(':')[0]}:{port}" if options.listen else address
