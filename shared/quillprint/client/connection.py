"""Channels to the services, and how calls are made on them."""

import copy
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar
from urllib.parse import quote

from quillprint.corpus_files.files import File
from quillprint.errors import QuillprintError, Reason, require
from quillprint.rpc.failures import translated
from quillprint.rpc.uploads import pieces
from quillprint.runtime.calls import current_call
from quillprint.text.reading import check_size
from quillprint.transport.channels import ON_BEHALF_OF, REQUEST_ID, Credentials
from quillprint.transport.own_servers import channel_to_services

Response = TypeVar("Response")
Source = str | bytes | PathLike[str]
"""A text, the bytes of a file, or a file. A string is always the text itself."""
LONGEST_CALL = 600.0
"""Seconds. A server keeps retired generations and removed documents this long."""
_PAUSES = (0.05, 0.2, 0.5, 1)


class Connection:
    """Safe to share between threads. Every method raises `QuillprintError` if its call fails."""

    _PASSING: ClassVar = frozenset({Reason.SERVICE_UNAVAILABLE, Reason.OVERLOADED})
    """Failures after which a call that only reads is made again, perhaps to another replica."""
    _as_of = ("", "")
    """A corpus, and the precondition of every write to it."""

    def __init__(
        self,
        address: str,
        corpus: str = "default",
        *,
        timeout: float = LONGEST_CALL,
        credentials: Credentials | None = None,
        ingest: str = "",
        search: str = "",
    ) -> None:
        """`address` is `HOST:PORT` or `unix:PATH`. Where the services run apart it is the classifier's, and `ingest`
        and `search` are the others'. Without a token, it finds that of this user's own server on this machine."""
        require(_is_text(corpus), f"The corpus name {corpus!r} holds bytes that are not text.")
        self.address, self.corpus, self.timeout = address, corpus, timeout
        self._ingest_address, self._search_address = ingest or address, search or address
        self._credentials = credentials or Credentials()
        self._on_behalf_of = ""
        self._channels = {
            target: channel_to_services(target, self._credentials) for target in {address, ingest, search} if target
        }

    def using(self, corpus: str, *, timeout: float | None = None) -> Self:
        """A client for another corpus, perhaps with a shorter timeout, that shares this one's channels."""
        other = copy.copy(self)
        other.corpus, other.timeout = corpus, self.timeout if timeout is None else min(timeout, self.timeout)
        return other

    def acting_for(self, caller: str, token: str = "") -> Self:
        """A client that shares this one's channels, and whose calls are logged as another caller's. With that caller's
        token, it has their rights too."""
        other = copy.copy(self)
        other._on_behalf_of = caller
        other._credentials = replace(self._credentials, token=token or self._credentials.token)
        return other

    def close(self) -> None:
        for channel in self._channels.values():
            channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def _given_precondition(self) -> str:
        corpus, precondition = self._as_of
        return precondition if corpus == self.corpus else ""

    def _options(self) -> dict[str, Any]:
        """A call that is made to answer another takes over its id, its caller and its deadline."""
        call = current_call()
        caller = self._on_behalf_of or (call.caller if call.request_id else "")
        passed_on = ((REQUEST_ID, call.request_id), (ON_BEHALF_OF, quote(caller)))
        metadata = self._credentials.metadata + tuple(header for header in passed_on if header[1])
        return {"timeout": call.time_left(self.timeout), "metadata": metadata}

    def _call(self, address: str, method: Callable[..., Response], request: Any) -> Response:
        with translated(address):
            return method(request, **self._options())

    def _stream(self, address: str, method: Callable[..., Iterator[Response]], request: Any) -> list[Response]:
        with translated(address):
            return list(method(request, **self._options()))

    def _ask(self, call: Callable[[Iterator[Any]], Response], request: Any, header: Any, text: Source) -> Response:
        """Upload a text with a question."""
        content = as_bytes(text)
        header.file_name = name_of(text, header.file_name)
        check_size(len(content))
        return self._retried(lambda: call(pieces(request, header, content)), Reason.VERSION_RETIRED)

    def _retried(self, call: Callable[[], Response], *also: Reason) -> Response:
        end = time.monotonic() + current_call().time_left(self.timeout)
        for pause in _PAUSES:
            try:
                return call()
            except QuillprintError as error:
                if error.reason not in {*self._PASSING, *also} or time.monotonic() + pause >= end:
                    raise
            time.sleep(pause * random.uniform(0.5, 1))
        return call()


def name_of(text: Source, file_name: str) -> str:
    """The name from which the service learns the format."""
    return file_name or (File(Path(text), ()).name if isinstance(text, PathLike) else "")


def as_bytes(text: Source) -> bytes:
    """The byte order mark leaves no doubt about the encoding."""
    if isinstance(text, PathLike):
        try:
            return File(Path(text), ()).read()
        except QuillprintError as error:
            raise QuillprintError(error.reason, f"{Path(text)}: {error}") from None
    return text.encode("utf-8-sig", "replace") if isinstance(text, str) else text


def _is_text(name: str) -> bool:
    return name.encode(errors="replace").decode() == name
