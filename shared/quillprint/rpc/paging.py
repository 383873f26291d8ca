"""Page tokens that name the last item seen, so that writes between pages neither repeat nor hide the others."""

import base64
import json
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import TypeVar

from quillprint.errors import QuillprintError, Reason

Item = TypeVar("Item")


def page(
    items: Sequence[Item], key: Callable[[Item], list[str]], *, size: int, token: str, largest: int
) -> tuple[Sequence[Item], str]:
    """One page of items that are sorted by `key`, and the token for the next, which is empty after the last."""
    try:
        start = bisect_right(items, json.loads(base64.urlsafe_b64decode(token)), key=key) if token else 0
    except (ValueError, TypeError):
        raise QuillprintError(Reason.INVALID_REQUEST, "The page token is not one that this call gave.") from None
    end = start + min(size or largest, largest)
    after = base64.urlsafe_b64encode(json.dumps(key(items[end - 1])).encode()).decode() if end < len(items) else ""
    return items[start:end], after
