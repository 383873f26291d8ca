"""Finding the texts in the files, folders, archives and tables that a user has named.

The command line imports this module at its start, so the readers of each kind are imported when first needed.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from quillprint.corpus_files.export_names import paperwork_among
from quillprint.corpus_files.files import EXPORT_CASEWORK, EXPORT_TABLE, File, Problems, is_picture, no_text
from quillprint.errors import QuillprintError, unreadable
from quillprint.system.paths import long_path, real_path
from quillprint.text.messages.mail import CLOSED_MAIL_EXTENSIONS, MAIL_EXTENSIONS
from quillprint.text.reading import DOCUMENT_EXTENSIONS, is_archive, is_hidden

_TEXT_EXTENSIONS = DOCUMENT_EXTENSIONS | MAIL_EXTENSIONS | CLOSED_MAIL_EXTENSIONS


def find_files(paths: Sequence[Path], problems: Problems) -> list[File]:
    """A named file is taken unless it is a picture. In a folder or an archive, hidden files and non-documents are not.

    A table of messages gives a file for each row, and an export of mail or chat one for each message.
    """
    from quillprint.corpus_files.conversations import conversations_among, message_files
    from quillprint.corpus_files.messages import with_senders_apart

    # Named files are looked at together, since Slack's names are in one file and its messages in others.
    named = [File(path, ()) for path in paths if os.path.isfile(long_path(path)) and not is_archive(path.name)]  # noqa: PTH113
    conversations, others = conversations_among(named, problems)
    taken = {file.path for file in named} - {file.path for file in others}
    found: dict[object, File] = {}
    for path in (path for path in paths if path not in taken):
        failed, begun, passed = len(problems.paths), len(conversations), len(problems.others)
        if not os.path.exists(long_path(path)):  # noqa: PTH110 (never raises)
            problems.report(path, unreadable("There is no such file or folder."))
            continue
        if (is_folder := os.path.isdir(long_path(path))) or is_archive(path.name):  # noqa: PTH112
            inside = _in_folder(path, problems) if is_folder else _in_archive(path, (), problems)
            exported, rest = conversations_among(_with_export_tables(inside), problems)
            conversations += exported
            files = _documents(rest, problems, beside_messages=bool(exported))
        elif is_picture(path):
            problems.report(path, no_text(path))
            continue
        elif not (alone := File(path, ())).is_table:
            files = [alone]
        elif not (files := _named_table(alone, problems, alone=len(paths) == 1)):
            continue
        if not files and len(conversations) == begun and len(problems.paths) == failed:
            pictures = ", and pictures are not read" * any(map(is_picture, problems.others[passed:]))
            message = (
                f"It holds no texts{pictures}. Put .txt, .docx or .pdf files in it, or in one folder for each author."
            )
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
        folder = top / Path(error.filename).relative_to(walked)
        problems.report(folder, unreadable(f"The folder cannot be read: {error.strerror}."))

    files, seen, walked = [], set(), long_path(top)
    for name, folders, names in os.walk(walked, onerror=report, followlinks=True):
        folder = Path(name)
        if (real := real_path(folder)) in seen:  # a link leads back
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(child for child in folders if not is_hidden(child))
        below = folder.relative_to(walked).parts
        for found in (folder / file_name for file_name in sorted(names) if not is_hidden(file_name)):
            if found.is_file() or not found.exists():  # a pipe would block; a broken link is to be named
                path = top.joinpath(*below, found.name)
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
            Path("/".join((str(path), *parts))),  # joined as a path, `Q: why.txt` would be on a drive of Windows
            (*below, *(Path(part).stem if is_archive(part) else part for part in parts[wrapped:-1])),
            unpack,
            stream=stream,
        )
        for parts, unpack, stream in found
    ]
