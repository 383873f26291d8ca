"""What lets a result show itself in a notebook, and become the rows of a data frame."""

from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from enum import Enum
from functools import singledispatch
from html import escape
from pathlib import PurePath
from typing import Any

Row = dict[str, Any]
PLAIN_TEXT = "tex2jax_ignore mathjax_ignore"
"""The classes that keep Jupyter from reading dollar signs as mathematics."""


def as_row(value: object) -> Row:
    """A dataclass's single values. Those of a dataclass inside it get dotted names, and lists are left out."""
    return dict(_cells(value, ""))


def _cells(value: object, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, cell in vars(value).items():
        if is_dataclass(cell):
            yield from _cells(cell, f"{prefix}{name}.")
        elif isinstance(cell, Enum):
            yield prefix + name, cell.name.lower()
        elif not isinstance(cell, tuple | Mapping):
            yield prefix + name, str(cell) if isinstance(cell, PurePath) else cell


class Displayed:
    """A base for dataclasses. `class Answer(Displayed, rows="parts")` names the field that has one item a row."""

    def __init_subclass__(cls, rows: str = "") -> None:
        cls._rows_field = rows  # type: ignore[attr-defined]

    def rows(self) -> list[Row]:
        """What `pandas.DataFrame` takes. Where there is a verdict, every row carries it."""
        own, field = as_row(self), self._rows_field  # type: ignore[attr-defined]
        verdict = {"verdict": own["verdict"]} if "verdict" in own else {}
        return [as_row(item) | verdict for item in getattr(self, field)] if field else [own]

    def _repr_html_(self) -> str:
        return as_html(self)


@singledispatch
def as_html(result: Displayed) -> str:
    """The reason and the rows. A front end registers fuller views, since values know nothing of reports."""
    rows = result.rows()
    names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [names, *(["" if row.get(name) is None else row[name] for name in names] for row in rows)]
    table = "".join(f"<tr>{''.join(f'<td>{escape(str(cell))}</td>' for cell in line)}</tr>" for line in lines)
    return f'<div class="{PLAIN_TEXT}"><p>{escape(getattr(result, "reason", ""))}</p><table>{table}</table></div>'
