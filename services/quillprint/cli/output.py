"""Results go to standard output; messages and progress go to standard error. Users' text is never read as markup."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields as fields_of
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from typing import TYPE_CHECKING, Any

from quillprint.names.rules import printable

if TYPE_CHECKING:
    from rich.console import Console


@cache
def _console(*, stderr: bool) -> "Console":
    from rich.console import Console

    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    return console


def say(message: str, *, style: str = "") -> None:
    if sys.stderr.isatty():
        _console(stderr=True).print(printable(message), style=style, soft_wrap=True)
    else:
        print(printable(message), file=sys.stderr)


def show(message: str = "", *, style: str = "") -> None:
    _console(stderr=False).print(printable(message), style=style, soft_wrap=True)


def show_json(*parts: Any, **fields: Any) -> None:
    """One line that holds the fields, and those of each dataclass in `parts`."""
    for part in parts:
        fields |= _plain(part)
    print(json.dumps(fields, default=_plain), flush=True)


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.name.lower()
    return {field.name: getattr(value, field.name) for field in fields_of(value)} if is_dataclass(value) else str(value)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that starts with `>` marks a column of numbers."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(headings))
    for heading in headings:
        table.add_column(
            printable(heading.lstrip(">")), justify="right" if heading.startswith(">") else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else printable(str(cell)) for cell in row))
    _console(stderr=False).print(table)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Takes a stage, how much of it is done, and of how much. Draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=_console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("", visible=False)

        def update(stage: str, done: int, total: int) -> None:
            bar.update(task, description=printable(stage), completed=done, total=total, visible=True)
            bar.tasks[0].finished_time = None  # the clock runs on through the next stage

        yield update
