"""Running the services: all three in one process, or one of them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from quillprint.rpc.access import Access
from quillprint.runtime.cores import one_blas_thread
from quillprint.runtime.roles import Role
from quillprint.serving.options import ServerOptions
from quillprint.serving.own_user import running_privately
from quillprint.serving.services import open_store, start_services
from quillprint.store.location import QdrantServer

__all__ = ["Access", "QdrantServer", "Role", "ServerOptions", "serving"]


@contextmanager
def serving(
    folder: Path | str | None,
    options: ServerOptions | None = None,
    *,
    on_wait: Callable[[], None] = lambda: None,
    on_loss: Callable[[], None] = lambda: None,
    on_upgrade: Callable[[str], None] = lambda corpus: None,
) -> Iterator[str]:
    """Runs the services on a data folder, or on `options.qdrant`, until the block ends. Yields their address.

    `on_wait` is called if another process has the folder or the lease, and `on_loss` if one takes the lease over.
    `on_upgrade` is given the name of a corpus that an earlier release fitted, as its refit begins.
    """
    options = options or ServerOptions()
    with ExitStack() as stack:
        catalog, lease = open_store(stack, folder, options, on_wait, on_loss)
        stack.enter_context(one_blas_thread())
        services = start_services(stack, catalog, lease, options, on_upgrade)
        if options.listen:
            from quillprint.serving.ports import open_ports

            yield open_ports(stack, services, options)
            return
        yield stack.enter_context(
            running_privately(services.register, options.access, services.admission, grace=options.grace)
        )
