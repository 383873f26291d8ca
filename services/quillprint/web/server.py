"""The HTTP server. Cheroot hands a request's body on as it arrives, so a refused upload is never stored."""

import mimetypes
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from quillprint.client import Client
from quillprint.report.figures import Chart
from quillprint.rpc.access import cannot_listen, host_and_port
from quillprint.web.app import create_app
from quillprint.web.connections import PageServer
from quillprint.web.drafts import Drafts
from quillprint.web.gate import Gate
from quillprint.web.jobs import Jobs
from quillprint.web.limits import limit_requests
from quillprint.web.site import Site

_SILENT_SECONDS = 30
_LARGEST_HEADERS = 2**17


@contextmanager
def serving_pages(client: Client, gate: Gate, *, workers: int = 0) -> Iterator[int]:
    """Serves until the block ends. Yields the port."""
    for extension, kind in (".js", "text/javascript"), (".css", "text/css"):
        mimetypes.add_type(kind, extension)  # the registry of Windows may call them plain text, which browsers refuse
    server = PageServer(
        host_and_port(gate.listen),
        None,
        numthreads=1,  # its pool is not used
        server_name="quillprint",
        request_queue_size=128,
        timeout=_SILENT_SECONDS,
        shutdown_timeout=1,
    )
    server.max_request_header_size = _LARGEST_HEADERS
    server.keep_alive_conn_limit = 0  # to reuse a connection, it would read a refused body into memory, however large
    try:
        server.prepare()
    except OSError:
        raise cannot_listen(gate.listen) from None
    Chart("", "", 1, lambda axes: None).svg  # noqa: B018 (loads Matplotlib now, and not while somebody waits)
    with closing(Jobs()) as jobs:
        try:
            port = int(server.bind_addr[1])
            server.wsgi_app = app = create_app(Site(client, jobs, Drafts(), workers), gate, port)
            app.before_request(server.let_in)
            limit_requests(app)
            threading.Thread(target=server.serve, name="pages", daemon=True).start()
            yield port
        finally:
            server.stop()
