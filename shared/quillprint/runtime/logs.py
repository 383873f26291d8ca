"""The services' events. They never hold a text, an author or a token.

Nobody listens to those of services inside a command.
"""

import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from quillprint.runtime.calls import current_call

Listener = Callable[[str, Mapping[str, Any]], None]
_listeners: list[Listener] = []


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def is_heard() -> bool:
    return bool(_listeners)


def json_lines(service: str) -> Listener:
    """Writes each event as a line on standard error."""
    import structlog

    logger = structlog.wrap_logger(
        structlog.WriteLogger(sys.stderr),
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.JSONRenderer(),
        ],
    ).bind(service=service)
    return lambda event, fields: (logger.error if "error" in fields else logger.info)(event, **fields)


def log(event: str, **fields: object) -> None:
    if request_id := current_call().request_id:
        fields["request_id"] = request_id
    for listener in tuple(_listeners):
        listener(event, fields)


def log_fault(error: Exception) -> None:
    """Logs an unexpected error's type and where it was raised. Its message is left out, since it might quote a text."""
    frames = traceback.extract_tb(error.__traceback__)
    log(
        "fault", error=type(error).__name__, stack=[f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    )
