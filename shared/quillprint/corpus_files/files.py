"""A file that a user has given, wherever it lies, and what can be wrong with it."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import IO

from quillprint.errors import QuillprintError, too_large, unreadable
from quillprint.system.paths import long_path
from quillprint.text.reading import check_size

EXPORT_TABLE = "quillprint-labels.csv"
"""Labels the files beside and below it, without being asked for."""
EXPORT_CASEWORK = "quillprint-casework.ndjson"
"""Lies beside that table, and holds the corpus's submissions and cases."""
TABLE_EXTENSIONS = frozenset([".csv", ".tsv", ".tab", ".xlsx", ".xls", ".jsonl", ".ndjson", ".json"])
LARGEST_TABLE = 128 * 2**20


@dataclass(frozen=True, slots=True)
class Message:
    """What a table says about one of its rows, or an export of mail or chat about one of its messages."""

    table: Path
    """All the mail and chat that is given at once counts as one table."""
    author: str | None
    """None where the table has no such column."""
    title: str
    metadata: Mapping[str, str]
    source: Path
    """The file that holds it."""
    digest: str
    """This is the SHA-256 of the file at `source`."""
    sender_id: str = ""
    """The author's address or number, where one is given."""


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    """Inside a zip archive, the archive's path followed by the member's. For a message, the table's and `row 7`."""
    below: tuple[str, ...]
    """The folders between the PATH that it was found under and the file. An archive counts as a folder, and so does
    a message's author."""
    unpack: Callable[[], bytes] | None = field(default=None, repr=False)
    """Reads it from its archive or table."""
    table: "File | None" = None
    """The label table of the export that it is part of."""
    casework: "File | None" = field(default=None, compare=False)
    """Set for an export's label table, if the export has submissions or cases."""
    message: Message | None = field(default=None, compare=False)
    """Set for a row of a table, a mail, and a message of a chat."""
    stream: Callable[[], AbstractContextManager[IO[bytes]]] | None = field(default=None, repr=False, compare=False)
    """Opens it in its archive."""

    @property
    def name(self) -> str:
        """Fit to send, even if the file system's name is not valid text."""
        return self.path.name.encode(errors="replace").decode()

    @property
    def is_table(self) -> bool:
        return self.path.suffix.lower() in TABLE_EXTENSIONS

    def read(self) -> bytes:
        if self.unpack:
            return self.unpack()
        path = long_path(self.path)
        try:
            if not self.is_table:
                check_size(path.stat().st_size)
            elif path.stat().st_size > LARGEST_TABLE:
                raise too_large(f"The table is larger than the limit of {LARGEST_TABLE >> 20} MiB. Split it.")
            return path.read_bytes()
        except OSError as error:
            raise unreadable(f"The file cannot be read: {error.strerror}.") from None

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """To look at its start, or to go through a file that is too large to hold."""
        path = long_path(self.path)
        try:
            with self.stream() if self.stream else BytesIO(self.read()) if self.unpack else path.open("rb") as data:
                yield data
        except OSError as error:
            raise unreadable(f"The file cannot be read: {error.strerror}.") from None


@dataclass
class Problems:
    """Collects the files that failed while the others go on. A front end extends it, to tell its user."""

    paths: list[Path] = field(default_factory=list, kw_only=True)
    others: list[Path] = field(default_factory=list, kw_only=True)
    """The files in folders and archives that are not texts."""
    owners: dict[Path, str] = field(default_factory=dict, kw_only=True)
    """Whose a file is, where a label table says so of one that gets no label."""

    def report(self, path: Path, error: QuillprintError) -> None:
        self.paths.append(path)

    def passed_over(self, paths: Sequence[Path]) -> None:
        """Called with the files of a folder or an archive that are not named as texts."""
        self.others += paths

    def without_text(self, table: Path, rows: int) -> None:
        """Called with the number of messages that are passed over: pictures, notices, forwards and the like."""


def is_picture(path: Path) -> bool:
    from mimetypes import guess_type

    return path.suffix.lower() in (".webp", ".heic", ".heif", ".avif") or (guess_type(path.name)[0] or "").startswith(
        "image/"
    )


def no_text(path: Path) -> QuillprintError:
    """For a file of a kind that is not read, where somebody named it or handed in nothing else."""
    what = "It is a picture, and pictures are" if is_picture(path) else "Files of this kind are"
    return unreadable(f"{what} not read. Ask for the text as Word, PDF or plain text.")


def empty_file() -> QuillprintError:
    return unreadable("The file is empty. Check that it was saved or downloaded whole.")


def message_file(path: Path, text: str, message: Message, below: tuple[str, ...] = ()) -> File:
    """`below` is that of a table without a column of authors."""
    content = BOM_UTF8 + text.encode(errors="replace")  # the mark leaves no doubt that it is text
    return File(path, below if message.author is None else (message.author,), content.__bytes__, message=message)
