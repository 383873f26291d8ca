"""A channel that finds the token of its user's own servers on this machine."""

import re
import threading
from dataclasses import replace
from functools import partial
from typing import Any, cast

import grpc

from quillprint.transport.channels import Credentials, channel_to
from quillprint.transport.own_token import numeric, token_for

_LOOPBACK = re.compile(r"(?:127(?:\.\d+){3}|\[::1\]):\d+")


class _OwnChannel:
    """It looks for the servers before each call, since they may stop and start while a client lives. A call that
    carries the token goes only to those of the addresses where one is running."""

    def __init__(self, address: str, credentials: Credentials) -> None:
        self._address, self._credentials = address, credentials
        self._channels = {address: channel_to(address, credentials)}
        self._lock, self._closed = threading.Lock(), False
        for kind in ("unary_unary", "unary_stream", "stream_unary", "stream_stream"):
            setattr(self, kind, partial(_Method, self, kind))

    def current(self) -> tuple[grpc.Channel, Credentials]:
        tokens = {replica: token_for(replica) for replica in map(numeric, self._address.split(","))}
        token = max(tokens.values())
        target = ",".join(replica for replica in tokens if tokens[replica] == token) if token else self._address
        with self._lock:
            if target not in self._channels and not self._closed:
                authority = self._address.split(",")[0].strip()
                self._channels[target] = channel_to(target, self._credentials, authority=authority)
            return self._channels.get(target, self._channels[self._address]), replace(self._credentials, token=token)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for channel in self._channels.values():
            channel.close()


class _Method:
    def __init__(self, channel: _OwnChannel, kind: str, *method: Any, **coding: Any) -> None:
        self._channel, self._kind, self._method, self._coding = channel, kind, method, coding

    def __call__(self, request: Any, **options: Any) -> Any:
        return self._start("__call__", request, **options)

    def future(self, request: Any, **options: Any) -> Any:
        return self._start("future", request, **options)

    def _start(self, way: str, request: Any, *, metadata: tuple[tuple[str, str], ...] = (), **options: Any) -> Any:
        channel, credentials = self._channel.current()
        own = () if "authorization" in dict(metadata) else credentials.metadata
        method = getattr(channel, self._kind)(*self._method, **self._coding)
        return getattr(method, way)(request, metadata=metadata + own, **options)


def channel_to_services(address: str, credentials: Credentials) -> grpc.Channel:
    """Opens a channel as `channel_to` does. Without a token, it shows that of the user's own server, if the address is
    of one."""
    if credentials.metadata or not all(_LOOPBACK.fullmatch(numeric(replica)) for replica in address.split(",")):
        return channel_to(address, credentials)
    return cast(grpc.Channel, _OwnChannel(address, credentials))
