"""Finding and reading the files that a user has named."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from typing import IO

from quillprint.corpus_files.export_names import paperwork_among
from quillprint.errors import QuillprintError, too_large, unreadable
from quillprint.text.messages.mail import CLOSED_MAIL_EXTENSIONS, MAIL_EXTENSIONS
from quillprint.text.reading import DOCUMENT_EXTENSIONS, check_size, is_archive, is_hidden

EXPORT_TABLE = "quillprint-labels.csv"
"""Labels the files beside and below it, without being asked for."""
EXPORT_CASEWORK = "quillprint-casework.ndjson"
"""Lies beside that table, and holds the corpus's submissions and cases."""
TABLE_EXTENSIONS = frozenset([".csv", ".tsv", ".tab", ".xlsx", ".xls", ".jsonl", ".ndjson", ".json"])
LARGEST_TABLE = 128 * 2**20
_TEXT_EXTENSIONS = DOCUMENT_EXTENSIONS | MAIL_EXTENSIONS | CLOSED_MAIL_EXTENSIONS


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
    """That file's SHA-256."""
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
        try:
            if not self.is_table:
                check_size(self.path.stat().st_size)
            elif self.path.stat().st_size > LARGEST_TABLE:
                raise too_large(f"The table is larger than the limit of {LARGEST_TABLE >> 20} MiB. Split it.")
            return self.path.read_bytes()
        except OSError as error:
            raise unreadable(f"The file cannot be read: {error.strerror}.") from None

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """To look at its start, or to go through a file that is too large to hold."""
        try:
            with (
                self.stream() if self.stream else BytesIO(self.read()) if self.unpack else self.path.open("rb") as data
            ):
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

    return path.suffix.lower() == ".webp" or (guess_type(path.name)[0] or "").startswith("image/")


def no_text(path: Path) -> QuillprintError:
    """For a file that was passed over, and is all that somebody handed in."""
    what = "It is a picture, and pictures are" if is_picture(path) else "Files of this kind are"
    return unreadable(f"{what} not read. Ask for the text as Word, PDF or plain text.")


def message_file(path: Path, text: str, message: Message, below: tuple[str, ...] = ()) -> File:
    """`below` is that of a table without a column of authors."""
    content = BOM_UTF8 + text.encode(errors="replace")  # the mark leaves no doubt that it is text
    return File(path, below if message.author is None else (message.author,), content.__bytes__, message=message)


def find_files(paths: Sequence[Path], problems: Problems) -> list[File]:
    """A file that is named is always taken. In a folder or an archive, hidden files and non-documents are not.

    A table of messages gives a file for each row, and an export of mail or chat one for each message.
    """
    from quillprint.corpus_files.conversations import conversations_among, message_files
    from quillprint.corpus_files.messages import with_senders_apart

    # Named files are looked at together, since Slack's names are in one file and its messages in others.
    named = [File(path, ()) for path in paths if os.path.isfile(path) and not is_archive(path.name)]  # noqa: PTH113
    conversations, others = conversations_among(named, problems)
    taken = {file.path for file in named} - {file.path for file in others}
    found: dict[object, File] = {}
    for path in (path for path in paths if path not in taken):
        failed, begun = len(problems.paths), len(conversations)
        if not os.path.exists(path):  # noqa: PTH110 (never raises)
            problems.report(path, unreadable("There is no such file or folder."))
            continue
        if (is_folder := os.path.isdir(path)) or is_archive(path.name):  # noqa: PTH112
            inside = _in_folder(path, problems) if is_folder else _in_archive(path, (), problems)
            exported, rest = conversations_among(_with_export_tables(inside), problems)
            conversations += exported
            files = _documents(rest, problems, beside_messages=bool(exported))
        elif not (alone := File(path, ())).is_table:
            files = [alone]
        elif not (files := _named_table(alone, problems, alone=len(paths) == 1)):
            continue
        if not files and len(conversations) == begun and len(problems.paths) == failed:
            message = "It holds no texts. Put .txt, .docx or .pdf files in it, or in one folder for each author."
            problems.report(path, unreadable(message))
        for file in files:
            found.setdefault((os.path.abspath(file.path), None if file.message else file.unpack), file)  # noqa: PTH100
    messages = message_files(conversations, paths, problems) if conversations else []
    if conversations and not (messages or found or problems.paths):
        problems.report(paths[0], unreadable("No message has words of its sender's own. Attachments are not read."))
    return with_senders_apart([*found.values(), *messages])


def _named_table(table: File, problems: Problems, *, alone: bool) -> list[File]:
    """A shell's pattern for a folder's texts takes in their label table too."""
    from quillprint.corpus_files.messages import NoMessagesError, is_label_table, messages_in

    try:
        return messages_in(table, problems)
    except QuillprintError as error:
        if isinstance(error, NoMessagesError) and not alone and is_label_table(table):
            problems.passed_over([table.path])
        else:
            problems.report(table.path, error)
        return []


def _with_export_tables(files: list[File]) -> list[File]:
    casework = {file.path.parent: file for file in files if file.name == EXPORT_CASEWORK}
    tables = {
        file.path.parent: replace(file, casework=casework.get(file.path.parent))
        for file in files
        if file.name == EXPORT_TABLE
    }
    if not tables:
        return files
    return [
        replace(file, table=next((tables[folder] for folder in file.path.parents if folder in tables), None))
        for file in files
        if file.name != EXPORT_CASEWORK
    ]


def _documents(files: Sequence[File], problems: Problems, *, beside_messages: bool) -> list[File]:
    documents, others, paperwork = [], [], paperwork_among([file.path for file in files])
    for file in files:
        if file.path.suffix.lower() in _TEXT_EXTENSIONS and file.path not in paperwork:
            documents.append(file)
        elif file.name != EXPORT_TABLE:
            others.append(file)
    if any(file.is_table for file in others):
        from quillprint.corpus_files.messages import messages_among

        messages, others = messages_among(others, documents, problems, beside_messages=beside_messages)
        documents += messages
    if others:
        problems.passed_over([file.path for file in others])
    return documents


def _in_folder(top: Path, problems: Problems) -> list[File]:
    def report(error: OSError) -> None:
        problems.report(Path(error.filename), unreadable(f"The folder cannot be read: {error.strerror}."))

    files, seen = [], set()
    for name, folders, names in os.walk(top, onerror=report, followlinks=True):
        folder = Path(name)
        if folder.resolve() in seen:  # a link leads back
            folders.clear()
            continue
        seen.add(folder.resolve())
        folders[:] = sorted(child for child in folders if not is_hidden(child))
        below = folder.relative_to(top).parts
        for path in (folder / file_name for file_name in sorted(names) if not is_hidden(file_name)):
            if path.is_file() or not path.exists():  # a pipe would block; a broken link is to be named
                files += (
                    _in_archive(path, (*below, path.stem), problems) if is_archive(path.name) else [File(path, below)]
                )
    return files


def _in_archive(path: Path, below: tuple[str, ...], problems: Problems) -> list[File]:
    """Zipping a folder puts the folder itself around everything, and that one is not counted."""
    from quillprint.corpus_files.archives import members

    try:
        found = members(path)
    except QuillprintError as error:
        problems.report(path, error)
        return []
    texts = [parts for parts, *_ in found if Path(parts[-1]).suffix.lower() in DOCUMENT_EXTENSIONS]
    wrapped = int(len({parts[0] for parts in texts}) == 1)
    return [
        File(
            path.joinpath(*parts),
            (*below, *(Path(part).stem if is_archive(part) else part for part in parts[wrapped:-1])),
            unpack,
            stream=stream,
        )
        for parts, unpack, stream in found
    ]
