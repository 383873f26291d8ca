"""Keeping connections that send slowly, or not at all, from holding up the others."""

import socket
import threading
import time
from collections import Counter
from contextlib import suppress

from cheroot.server import HTTPConnection
from cheroot.wsgi import Server

MOST_STRANGERS = 256
"""Open connections that have not yet shown a token."""


class PageServer(Server):
    """Gives each connection a thread. In Cheroot's own pool, a few that never finish a request would take them all.

    Where too many have shown no token, the machine that has the most loses its oldest. A browser sends its request at
    once, so it is a stranger only for a moment.
    """

    def prepare(self) -> None:
        self._open: dict[threading.Thread, HTTPConnection] = {}
        self._strangers: dict[threading.Thread, HTTPConnection] = {}
        self._open_lock = threading.Lock()
        super().prepare()

    def process_conn(self, conn: HTTPConnection) -> None:
        thread = threading.Thread(target=self._answer, args=(conn,), name="page", daemon=True)
        with self._open_lock:
            if len(self._strangers) >= MOST_STRANGERS:
                hosts = Counter(stranger.remote_addr for stranger in self._strangers.values())
                worst = max(self._strangers, key=lambda other: hosts[self._strangers[other].remote_addr])
                _cut_off(self._strangers.pop(worst))
            self._open[thread] = self._strangers[thread] = conn
            thread.start()

    def let_in(self) -> None:
        """To be called by a request once its token is known."""
        with self._open_lock:
            self._strangers.pop(threading.current_thread(), None)

    def stop(self) -> None:
        """Requests under way get a moment to finish, or to tidy up after an upload that is cut short."""
        super().stop()
        with self._open_lock:
            threads, end = list(self._open), time.monotonic() + self.shutdown_timeout
            for conn in self._open.values():
                _cut_off(conn)
        for thread in threads:
            thread.join(max(end - time.monotonic(), 0))

    def _answer(self, conn: HTTPConnection) -> None:
        try:
            with suppress(OSError):
                conn.communicate()  # type: ignore[no-untyped-call]
        finally:
            with self._open_lock:
                self._strangers.pop(threading.current_thread(), None)
                del self._open[threading.current_thread()]
            with suppress(OSError):
                conn.close()


def _cut_off(conn: HTTPConnection) -> None:
    """Shuts the connection for reading, so that its thread meets the end of the stream."""
    with suppress(OSError):
        conn.socket.shutdown(socket.SHUT_RD)
