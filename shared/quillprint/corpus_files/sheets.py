"""The cells of a table, whether it was saved as CSV, TSV or xlsx."""

import csv
import re
from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO
from zipfile import ZipFile

from quillprint.errors import QuillprintError, too_large, unreadable
from quillprint.names.rules import name_key
from quillprint.text.capped import capped
from quillprint.text.decoding import decode
from quillprint.text.reading import LONGEST_TEXT
from quillprint.text.zips import check_package

Grid = list[list[str]]
SEPARATORS = ",;\t|"
HEADER_ROWS = 50
"""The headings lie among so many rows at the top."""
MOST_ROWS = 500_000
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
_MOST_COLUMNS = 500
_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def workbook_grids(content: bytes) -> list[Grid]:
    return capped(_sheets, content)


def table_text(content: bytes) -> str:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise unreadable("The table is a legacy .xls, or encrypted. Save it as .xlsx or CSV, without a password.")
    return decode(content)


def lines_of(text: str) -> Iterator[str]:
    """Each with a Unix line end. Unlike `StringIO`, this holds no second copy of the text."""
    return (line[0].rstrip("\r\n") + "\n" for line in _LINE.finditer(text))


def delimited_rows(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    """`strict` refuses a quotation mark that is out of place."""
    csv.field_size_limit(LONGEST_TEXT)
    reader, start = csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True, strict=strict), 1
    try:
        for number, cells in enumerate(reader, 1):
            check_rows(number)
            start = reader.line_num + 1
            yield cells
    except csv.Error as error:
        raise unreadable(
            f"The table is not valid CSV from line {start:,}: {error}. Put quotes around a cell that holds a "
            "quotation mark, and double that mark."
        ) from None


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise too_large(f"The table has more than the limit of {MOST_ROWS:,} rows. Split it.")


def plain(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell.strip()


def sendable(cell: str) -> str:
    """JSON can hold half of an emoji."""
    return cell if cell.isascii() else cell.encode(errors="replace").decode()


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", name_key(heading))


def _sheets(content: bytes) -> list[Grid]:
    from python_calamine import CalamineWorkbook

    try:
        check_package(ZipFile(BytesIO(content)))
        book, grids = CalamineWorkbook.from_filelike(BytesIO(content)), []
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name)
            check_rows(sheet.total_height)
            rows = sheet.to_python(skip_empty_area=False)
            grids.append([[_shown(value) for value in cells[:_MOST_COLUMNS]] for cells in rows])
    except (QuillprintError, MemoryError):
        raise
    except BaseException as error:  # at a damaged file the reader may panic, which is no `Exception`
        if "Cell limit" in str(error):
            raise too_large("A sheet spans more than the limit of cells. Delete any stray, far-off cell.") from None
        raise unreadable("The table is damaged, or is not .xlsx. Save it as .xlsx or CSV.") from error
    return grids


def _shown(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
