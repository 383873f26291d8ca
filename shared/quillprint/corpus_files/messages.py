"""A table of messages as files, one for each row."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from quillprint.corpus_files.class_exports import handed_in_among
from quillprint.corpus_files.files import File, Message, Problems, empty_file, message_file
from quillprint.corpus_files.message_sheets import Sheet, message_sheets
from quillprint.corpus_files.sheets import check_rows, plain, sendable
from quillprint.corpus_files.tables import read_table
from quillprint.errors import QuillprintError, Reason, unreadable
from quillprint.names.rules import name_key, printable, tidy
from quillprint.text.messages.senders import Sender, author_names, people
from quillprint.text.reading import DOCUMENT_EXTENSIONS

_LONGEST_DETAIL = 200
_MOST_DETAILS = 8
"""Other cells are kept as metadata. These limits keep that within what a document may have."""


class NoMessagesError(QuillprintError):
    """The table is of another kind."""


def messages_in(table: File, problems: Problems, *, beside: frozenset[str] = frozenset()) -> list[File]:
    """Each row that has a text, in order, with its author, title and metadata in `File.message`. Raises if the table
    cannot be read, or could be read in two ways.

    `beside` holds the `name_key` of each text that was found with the table, with and without its extension. A table
    that may only be about those is not taken.
    """
    try:
        if not (content := table.read()):
            raise empty_file()
        sheets = [sheet for sheet in message_sheets(content) if not (beside and sheet.columns.may_be_about_files)]
    except QuillprintError as error:
        if not beside or error.reason is Reason.INVALID_REQUEST:
            raise
        sheets = []  # nothing says that it was meant to be read
    if not sheets:
        raise _no_messages("The table has no column of texts. Head that column `text`, and another `author`.")
    digest = hashlib.sha256(content).hexdigest()
    rows = [row for place, sheet in enumerate(sheets, 1) for row in _rows(table, sheet, place, digest)]
    files = [file for file in rows if file]
    if not files:
        raise _no_messages("The table has no text below its headings.")
    sample = [file.read().decode("utf-8-sig") for file in files[:100]]
    if 2 * sum(_names_a_file(text, beside) for text in sample) > len(sample):
        raise _no_messages("The table's column of texts holds the names of files. Head it `file`.")
    if len(files) < len(rows):
        problems.without_text(table.path, len(rows) - len(files))
    return files


def messages_among(
    files: Sequence[File], texts: Sequence[File], problems: Problems, *, beside_messages: bool
) -> tuple[list[File], list[File]]:
    """Of a folder's files other than its `texts`: the messages in its tables, and the files that hold none."""
    beside = frozenset(name_key(name) for text in texts for name in (text.path.name, text.path.stem))
    messages, others, failed = [], [], []
    homework = handed_in_among(files, texts)
    for file in files:
        try:
            if file.is_table and file not in homework:
                messages += messages_in(file, problems, beside=beside)
            else:
                others.append(file)
        except QuillprintError as error:
            failed.append((file, error))
    for file, cause in failed:
        if (texts or messages or beside_messages) and isinstance(cause, NoMessagesError):
            others.append(file)
        else:
            problems.report(file.path, cause)
    return messages, others


def with_senders_apart(files: list[File]) -> list[File]:
    """Messages from one address get one author, and people of one name get an author each. The address or
    id is kept as metadata, unless several people share it."""
    senders: defaultdict[Path, list[Sender]] = defaultdict(list)
    for message in (file.message for file in files):
        if message and message.sender_id and message.author is not None:
            senders[message.table].append((message.author, message.sender_id))
    persons = {table: people(own) for table, own in senders.items()}
    names = author_names(person for found in persons.values() for person in found.values())

    def named(file: File) -> File:
        if not (message := file.message) or not message.sender_id or message.author is None:
            return file
        _, sender_id = person = persons[message.table][message.author, message.sender_id]
        metadata = {**message.metadata, "sender_id": sender_id} if sender_id else message.metadata
        message = replace(message, author=names[person], sender_id=sender_id, metadata=metadata)
        return replace(file, below=(names[person],), message=message)

    return list(map(named, files)) if senders else files


def is_label_table(table: File) -> bool:
    try:
        return bool(read_table(table))
    except QuillprintError:
        return False


def _no_messages(message: str) -> NoMessagesError:
    return NoMessagesError(
        Reason.UNREADABLE_FILE, f"{message} If it says who wrote which file, give those files, and it as their labels."
    )


def _names_a_file(text: str, beside: frozenset[str]) -> bool:
    path = PurePath(text.replace("\\", "/"))
    return name_key(path.name) in beside or (" " not in text and path.suffix.lower() in DOCUMENT_EXTENSIONS - {""})


def _rows(table: File, sheet: Sheet, place: int, digest: str) -> Iterator[File | None]:
    """None for a row without words of its author's own. Titles sort as the rows do, since neighbours are pooled."""
    from quillprint.text.messages.cells import cell_message, mended

    columns, stem = sheet.columns, printable(PurePath(table.name).stem)[:200]
    headings = list(columns.headings)
    details = {
        at: sendable(tidy(heading))[:40]
        for at, heading in enumerate(headings)
        if heading.strip() and at not in (columns.text, columns.author)
    }
    for number, cells in sheet.rows:
        check_rows(number)
        if cells == headings or not any(map(str.strip, cells)):
            continue
        if any(map(str.strip, cells[len(headings) :])):
            raise unreadable(
                f"Row {number:,} has more cells than there are headings. Put quotes around a text that holds a comma, "
                "or whatever else divides the columns."
            )
        if len(cells) <= max(columns.text, columns.author or 0):
            raise unreadable(
                f"Row {number:,} has fewer cells than there are headings. Put quotes around a text of several lines, "
                "and delete any line that is no message."
            )
        sent = cell_message(plain(cells[columns.text]))
        if not sent.text or columns.is_passed_on(cells):
            yield None
            continue
        name = f"sheet {place} row {number}" if place > 1 else f"row {number}"
        if columns.author is None:
            author, sender_id = sent.name or sent.sender_id or None, sent.sender_id
        else:
            author, sender_id = tidy(mended(plain(cells[columns.author]))), columns.author_id(cells)
        kept = [(details[at], plain(cell)) for at, cell in enumerate(cells) if at in details]
        metadata = dict(
            [(key, sendable(cell)) for key, cell in kept if 0 < len(cell) <= _LONGEST_DETAIL][:_MOST_DETAILS]
        )
        message = Message(table.path, author, f"{stem} {name}", metadata, table.path, digest, sendable(sender_id))
        yield message_file(table.path / name, sent.text, message, table.below)
