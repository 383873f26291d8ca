"""Reading and writing label tables: which file is by whom."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from quillprint.corpus_files import sheets
from quillprint.corpus_files.files import File, empty_file
from quillprint.corpus_files.sheets import FORMULA, HEADER_ROWS, heading_key, plain
from quillprint.errors import QuillprintError, require, unreadable
from quillprint.names.rules import printable, tidy
from quillprint.text.reading import DOCUMENT_EXTENSIONS

_ROLES = {  # where a table has several of a role's headings, the first here counts
    "file": ("file", "filename", "path", "filepath", "folder", "identifier", "participant", "submission", "document"),
    "author": ("author", "authorname", "writer", "student", "studentname", "fullname", "name"),
    "title": ("title",),
    "id": ("documentid",),
}
_METADATA = "metadata:"
"""Starts the heading of a metadata column that would otherwise have a role."""


@dataclass(frozen=True, kw_only=True)
class Row:
    number: int = 0
    file: str
    author: str
    title: str = ""
    id: str = ""
    metadata: Mapping[str, str]


def as_text_cell(value: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run. `read_table` takes it off again.

    Control characters are spelled out, since tables are shown in terminals too.
    """
    value = printable(value, but="\t\n\r")
    return f"'{value}" if FORMULA.match(value) else value


def write_table(path: Path, rows: Sequence[Row]) -> None:
    keys = sorted({key for row in rows for key in row.metadata})
    taken = {heading for headings in _ROLES.values() for heading in headings}
    extra = [
        _METADATA + key if heading_key(key) in taken or key.startswith(_METADATA) or not key else key for key in keys
    ]
    lines = [["file", "author", "title", "document_id", *extra]]
    lines += [[row.file, row.author, row.title, row.id, *(row.metadata.get(key, "") for key in keys)] for row in rows]
    with path.open("w", encoding="utf-8-sig", newline="") as stream:  # the mark tells Excel that it is UTF-8
        csv.writer(stream, quoting=csv.QUOTE_ALL).writerows(map(as_text_cell, line) for line in lines)


def read_table(table: File) -> list[Row]:
    """The rows below the header. Without a header, the columns are JGAAP's: author, file, title."""
    try:
        grids = [[list(map(plain, cells)) for cells in grid] for grid in _grids(table.read())]
        rows = next(filter(None, (find(grid) for find in (_below_header, _jgaap) for grid in grids)), None)
    except QuillprintError as error:
        raise QuillprintError(error.reason, f"{table.path}: {error}") from None
    require(
        rows,
        f"{table.path} has no rows under the headings `file` and `author`, so nothing was done. Head the two columns "
        "so, and save the table as .xlsx, or as CSV with commas, semicolons or tabs.",
    )
    return rows or []


def _grids(content: bytes) -> Iterable[Iterable[list[str]]]:
    """Each sheet, or the cells under each separator. Only the right one shows a header."""
    if not content:
        raise empty_file()
    if sheets.is_workbook(content):
        return sheets.workbook_grids(content)
    text = sheets.table_text(content)
    return (sheets.delimited_rows(text, separator) for separator in sheets.SEPARATORS)


def _below_header(grid: list[list[str]]) -> list[Row]:
    for above, cells in enumerate(grid[:HEADER_ROWS]):
        keys = [heading_key(cell) for cell in cells]
        found = {
            role: [keys.index(heading) for heading in headings if heading in keys] for role, headings in _ROLES.items()
        }
        if found["file"] and found["author"]:
            columns = {role: places[0] for role, places in found.items() if places}
            for role, place in columns.items():
                require(keys.count(keys[place]) == 1, f"Two columns are headed {role!r}. Rename one of them.")
            below = ((number, line) for number, line in enumerate(grid[above + 1 :], above + 2) if line != cells)
            return _rows(below, columns, cells)
    return []


def _jgaap(grid: list[list[str]]) -> list[Row]:
    lines = [(number, cells) for number, cells in enumerate(grid, 1) if any(cells[1:])]
    named = sum(PurePath(cells[1]).suffix.lower() in DOCUMENT_EXTENSIONS - {""} for _, cells in lines)
    fits = named and PurePath(lines[0][1][1]).suffix and all(not any(cells[3:]) for _, cells in lines)
    return _rows(lines, {"author": 0, "file": 1, "title": 2}, ["", "", ""]) if fits else []


def _rows(lines: Iterable[tuple[int, list[str]]], columns: dict[str, int], headings: list[str]) -> list[Row]:
    extra = {
        at: heading.removeprefix(_METADATA)
        for at, heading in enumerate(headings)
        if heading and at not in columns.values()
    }
    rows = []
    for number, cells in lines:
        if any(cells[len(headings) :]):  # "Austen, Jane" without quotes would shift every later column
            raise unreadable(
                f"Row {number} has more cells than there are headings. Put quotes around a name that holds a comma."
            )
        cells = cells + [""] * (len(headings) - len(cells))
        values = {role: tidy(cells[at]) for role, at in columns.items()}
        if values["file"] or values["author"]:
            rows.append(Row(number=number, metadata={extra[at]: cells[at] for at in extra if cells[at]}, **values))
    return rows
