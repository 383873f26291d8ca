"""A channel to a server, and how calls are made on it."""

import copy
from collections.abc import Callable, Iterator
from typing import Any, Self, TypeVar

import grpc

from quillprint.errors import QuillprintError, Reason, require
from quillprint.rpc.failures import translated
from quillprint.rpc.uploads import pieces
from quillprint.text.reading import check_size

Response = TypeVar("Response")
LONGEST_CALL = 600.0
"""Seconds. A server keeps retired generations and removed documents this long."""
_TRIES = 3


class Connection:
    """Safe to share between threads. Every method raises `QuillprintError` if its call fails."""

    def __init__(self, address: str, corpus: str = "default", *, timeout: float = LONGEST_CALL) -> None:
        """`address` is `HOST:PORT` or `unix:PATH`."""
        require(_is_text(corpus), f"The corpus name {corpus!r} holds bytes that are not text.")
        self.address, self.corpus, self.timeout = address, corpus, timeout
        # A proxy set for the web would otherwise be sent users' texts.
        self._channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])

    def using(self, corpus: str, *, timeout: float | None = None) -> Self:
        """A client for another corpus, perhaps with a shorter timeout, that shares this one's channel."""
        other = copy.copy(self)
        other.corpus, other.timeout = corpus, self.timeout if timeout is None else min(timeout, self.timeout)
        return other

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _call(self, method: Callable[..., Response], request: Any) -> Response:
        with translated(self.address):
            return method(request, timeout=self.timeout)

    def _stream(self, method: Callable[..., Iterator[Response]], request: Any) -> Iterator[Response]:
        with translated(self.address):
            yield from method(request, timeout=self.timeout)

    def _ask(self, call: Callable[[Iterator[Any]], Response], request: Any, header: Any, text: str | bytes) -> Response:
        """Upload a text with a question, and ask again if the corpus's version was retired meanwhile."""
        content = as_bytes(text)
        check_size(len(content))
        return retried(lambda: call(pieces(request, header, content)))


def retried(call: Callable[[], Response]) -> Response:
    for _ in range(_TRIES - 1):
        try:
            return call()
        except QuillprintError as error:
            if error.reason is not Reason.VERSION_RETIRED:
                raise
    return call()


def as_bytes(text: str | bytes) -> bytes:
    """The byte order mark leaves no doubt about the encoding."""
    return text.encode("utf-8-sig", "replace") if isinstance(text, str) else text


def _is_text(name: str) -> bool:
    return name.encode(errors="replace").decode() == name
