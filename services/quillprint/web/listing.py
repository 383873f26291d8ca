"""Long lists a page at a time, and lists that a caller may not see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Generic, TypeVar

from flask import request

from quillprint.casework.values import Assignment
from quillprint.client import Client
from quillprint.errors import QuillprintError

Row = TypeVar("Row")
ROWS_A_PAGE = 100


@dataclass(frozen=True)
class Paged(Generic[Row]):
    rows: Sequence[Row]
    number: int
    pages: int
    total: int


def paged(rows: Sequence[Row]) -> Paged[Row]:
    """The page that the request names, or else the nearest that there is."""
    pages = max(1, ceil(len(rows) / ROWS_A_PAGE))
    number = min(max(request.args.get("page", 1, type=int), 1), pages)
    return Paged(rows[(number - 1) * ROWS_A_PAGE : number * ROWS_A_PAGE], number, pages, len(rows))


def newest_first(assignments: Iterable[Assignment]) -> list[Assignment]:
    return sorted(assignments, key=lambda one: one.started_at, reverse=True)


def visible_assignments(client: Client) -> list[Assignment] | None:
    """The newest first, or None for a caller who may only ask."""
    try:
        return newest_first(client.assignments())
    except QuillprintError as error:
        if error.reason.status != "PERMISSION_DENIED":
            raise
        return None
