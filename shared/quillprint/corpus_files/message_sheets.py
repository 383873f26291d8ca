"""The rows of a table of messages, in each format."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from quillprint.corpus_files import sheets
from quillprint.corpus_files.message_columns import Columns, find_columns
from quillprint.errors import unreadable
from quillprint.text.messages.json_chats import text_in_pieces

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_JSON = re.compile(r'^(?:\[\s*)?\{\s*"', re.M)
_TOP = 4096
_MOST_KEYS = 500


@dataclass(frozen=True)
class Sheet:
    columns: Columns
    rows: Iterable[tuple[int, list[str]]]
    """Below the headings, each with the number that a spreadsheet, or for JSON Lines an editor, shows for it."""


def message_sheets(content: bytes) -> list[Sheet]:
    """Returns the sheets of a table or workbook that have a column of texts."""
    if sheets.is_workbook(content):
        found = ((find_columns(grid), grid) for grid in sheets.workbook_grids(content))
        return [_below(columns, _fitted(grid, len(columns.headings))) for columns, grid in found if columns]
    text = sheets.table_text(content)
    if _JSON.match(text.lstrip()):
        return _json_lines(text)
    return _delimited(text) or (_json_lines(text) if _JSON.search(text, 0, _TOP) else [])


def _below(columns: Columns, rows: Iterable[list[str]]) -> Sheet:
    return Sheet(columns, islice(enumerate(rows, 1), columns.row, None))


def _fitted(grid: sheets.Grid, width: int) -> Iterator[list[str]]:
    """In a workbook no cell can slip into another column, so a row may be of any length."""
    return ((cells + [""] * width)[:width] for cells in grid)


def _delimited(text: str) -> list[Sheet]:
    """Only the right separator shows the headings."""
    found = [
        (columns, separator)
        for separator in sheets.SEPARATORS
        if (columns := find_columns(list(islice(sheets.delimited_rows(text, separator), sheets.HEADER_ROWS))))
    ]
    if not found:
        return []
    columns, separator = min(found, key=lambda pair: (pair[0].author is None, pair[0].row, -len(pair[0].headings)))
    lines = filter(str.strip, islice(sheets.lines_of(text), columns.row - 1, None))
    if separator == "\t" and all(line.count("\t") == len(columns.headings) - 1 for line in lines):
        # Many programs write TSV with no quoting, so a quotation mark that opens a message closes no cell.
        return [_below(columns, (list(map(_unquoted, line[:-1].split("\t"))) for line in sheets.lines_of(text)))]
    return [_below(columns, sheets.delimited_rows(text, separator, strict=True))]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _json_lines(text: str) -> list[Sheet]:
    headings: dict[str, None] = {}
    for number, fields in _objects(text):
        sheets.check_rows(number)
        headings |= dict.fromkeys(fields if len(headings) < _MOST_KEYS else ())
    columns = find_columns([list(headings)])
    rows = ((number, [fields.get(heading, "") for heading in headings]) for number, fields in _objects(text))
    return [Sheet(columns, rows)] if columns else []


def _objects(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    for number, line in enumerate(sheets.lines_of(text), 1):
        if line.strip():
            try:
                yield number, dict(_flattened(json.loads(line, parse_int=str, parse_float=str, strict=False)))
            except (ValueError, AttributeError, KeyError, TypeError, RecursionError):
                raise unreadable(f"Line {number:,} is not a JSON object. Save one whole object on each line.") from None


def _flattened(fields: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """`{"user": {"name": ...}}` has the heading `user.name`."""
    if isinstance(whole := fields.get("extended_tweet"), dict):  # Twitter cuts `text` short
        fields = fields | {"text": whole.get("full_text"), "extended_tweet": None}
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif key == "text" and isinstance(value, list):
            yield prefix + key, text_in_pieces(value)
        elif value is not None:
            yield prefix + key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
