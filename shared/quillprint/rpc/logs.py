"""The services' log. It never holds a text. Services inside a command log nothing, and so skip importing structlog."""

import sys
from typing import Any

_logger: Any = None


def log_as_json() -> None:
    """From now on, write each event as a line on standard error."""
    global _logger
    import structlog

    _logger = structlog.wrap_logger(
        structlog.WriteLogger(sys.stderr),
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ],
    )


def log(event: str, **fields: object) -> None:
    if _logger:
        _logger.info(event, **fields)


def log_fault(error: Exception) -> None:
    if _logger:
        _logger.error("fault", exc_info=error)
