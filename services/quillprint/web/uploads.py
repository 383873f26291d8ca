"""From a form's files to the files that the command line would find in them.

They lie in a private folder only while they are listed and read, within the one request.
"""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from flask import g, request
from werkzeug.datastructures import FileStorage
from werkzeug.security import safe_join

from quillprint.client.connection import as_bytes
from quillprint.corpus_files.archives import close_archives
from quillprint.corpus_files.files import File, Problems, empty_file, is_picture
from quillprint.corpus_files.finding import find_files
from quillprint.corpus_files.messages import messages_in, with_senders_apart
from quillprint.errors import QuillprintError, require, too_large, unreadable
from quillprint.names.rules import printable
from quillprint.report.ordering import reading_order
from quillprint.system.paths import scratch_folder
from quillprint.text.reading import check_size, prepare_for
from quillprint.web.advice import with_advice
from quillprint.web.limits import LARGEST_UPLOAD, MOST_FILES, MOST_MESSAGES, TOO_MUCH

_DEEPEST_FOLDER = 30
_SAID = 5
_LONGEST_NAME = 80


@dataclass
class Refusals(Problems):
    """Each file that was left out, and why."""

    causes: list[tuple[Path, str]] = field(default_factory=list)
    empty_rows: int = 0

    def report(self, path: Path, error: QuillprintError) -> None:
        super().report(path, error)
        self.causes.append((path, with_advice(error)))

    def without_text(self, table: Path, rows: int) -> None:
        self.empty_rows += rows

    def copy(self) -> "Refusals":
        return replace(self, causes=[*self.causes], paths=[*self.paths], others=[*self.others])

    def in_order(self) -> list[tuple[Path, str]]:
        return sorted(self.causes, key=lambda refused: reading_order(refused[0]))

    def pictures(self) -> list[Path]:
        """Returns the pictures among the files that were passed over. A picture may be all that somebody handed in."""
        return sorted(filter(is_picture, self.others), key=reading_order)

    def in_words(self) -> str:
        causes = " ".join(f"{printable(str(path))}: {cause}" for path, cause in self.in_order()[:_SAID])
        return causes + (f" And {len(self.causes) - _SAID:,} more." if self.causes[_SAID:] else "")

    def require_any(self, found: object, otherwise: str) -> None:
        require(found, self.in_words() or otherwise)


@dataclass
class _Below(Problems):
    """Passes problems on without the private folder's name."""

    root: Path
    refusals: Refusals

    def report(self, path: Path, error: QuillprintError) -> None:
        super().report(path, error)
        self.refusals.report(path.relative_to(self.root), error)

    def passed_over(self, paths: Sequence[Path]) -> None:
        super().passed_over(paths)
        self.refusals.passed_over([path.relative_to(self.root) for path in paths])

    def without_text(self, table: Path, rows: int) -> None:
        self.refusals.without_text(table, rows)


def received(name: str, refusals: Refusals, *, pasted_as: str = "Pasted text") -> list[File]:
    """The files in the form's field, after the text in `NAME_text`, if any. They are held in memory."""
    pasted = request.form.get(f"{name}_text", "")
    files = _pasted(File(Path(pasted_as), (), _holding(as_bytes(pasted))), refusals) if pasted.strip() else []
    if uploads := [upload for upload in request.files.getlist(name) if upload.filename]:
        with scratch_folder("quillprint-upload-") as folder:
            problems = _Below(Path(folder), refusals)
            try:
                files += _read(find_files(_saved(uploads, problems), problems), problems)
            finally:
                close_archives()
    for file in files[:1]:
        prepare_for(file.name)
    return files


def name_of(files: Sequence[File]) -> str:
    """What an upload is called in titles: its one file, folder, archive or table, or else the first of several."""
    paths = [file.message.source if file.message else file.path for file in files]
    first, *others = dict.fromkeys(path.parts[0] if paths[1:] else path.name for path in paths)
    first = printable(first.encode(errors="replace").decode())
    return first[:_LONGEST_NAME] + "…" * (len(first) > _LONGEST_NAME) + f" and {len(others):,} more" * bool(others)


def _pasted(text: File, refusals: Refusals) -> list[File]:
    """Cells that are pasted from a spreadsheet, with a column of authors, are rows and not one text."""
    with suppress(QuillprintError):
        if all(row.below for row in messages_in(text, Problems())):
            return with_senders_apart(messages_in(text, refusals))
    return [text]


def under_label_table(files: list[File]) -> list[File]:
    """The files, to be labelled by the form's table if it has one."""
    if not (upload := request.files.get("labels")):
        return files
    check_size(len(content := upload.read()))
    table = File(Path(_parts(upload)[-1]), (), _holding(content))
    return [replace(file, table=table) for file in files]


def _holding(content: bytes) -> Callable[[], bytes]:
    return lambda: content


def _parts(upload: FileStorage) -> list[str]:
    """A browser names a file of a folder by its path."""
    parts = (upload.filename or "").replace("\\", "/").replace("\0", "").split("/")
    return [part for part in parts if part not in ("", ".", "..")] or ["unnamed"]


def _saved(uploads: Sequence[FileStorage], problems: _Below) -> list[Path]:
    """What would be named on the command line: the files, or the one folder, or the folder around several."""
    tops: dict[Path, None] = {}
    for upload in uploads:
        parts = _parts(upload)
        try:
            require(len(parts) <= _DEEPEST_FOLDER, f"It lies more than {_DEEPEST_FOLDER} folders deep.")
            is_stream = sys.platform == "win32" and ":" in "".join(parts)  # Windows would hide it in another file
            if is_stream or not (joined := safe_join(str(problems.root), *parts)):
                raise unreadable("A file cannot have this name here. Rename it.")
            path = _unused(Path(joined))
            path.parent.mkdir(parents=True, exist_ok=True)
            upload.save(path)
        except OSError as error:
            problems.refusals.report(Path(*parts), unreadable(f"The file cannot be taken: {error.strerror}."))
        except QuillprintError as error:
            problems.refusals.report(Path(*parts), error)
        else:
            tops[problems.root / path.relative_to(problems.root).parts[0]] = None
    return [problems.root] if len(tops) > 1 and any(top.is_dir() for top in tops) else list(tops)


def _unused(path: Path) -> Path:
    """Files that are picked from several folders may have one name."""
    names = (path.with_stem(f"{path.stem} ({number})") if number > 1 else path for number in count(1))
    return next(name for name in names if not name.exists())


def _read(files: Sequence[File], problems: _Below) -> list[File]:
    sources = {file.message.table if file.message else file for file in files}
    if len(sources) > MOST_FILES or len(files) > MOST_MESSAGES:
        raise too_large(TOO_MUCH)
    g.setdefault("unpacked", 0)  # over all the fields of the request
    tables: dict[File, File] = {}

    def held(file: File) -> File:
        if file.table and file.table not in tables:
            tables[file.table] = held(file.table)
        g.unpacked += len(content := file.read())
        path, table = file.path.relative_to(problems.root), tables[file.table] if file.table else None
        if message := file.message:
            whole = (
                Path("Uploaded files") if message.table == problems.root else message.table.relative_to(problems.root)
            )
            message = replace(message, table=whole, source=message.source.relative_to(problems.root))
        casework = file.casework and held_whole(file.casework)
        return replace(
            file, path=path, unpack=_holding(content), table=table, casework=casework, message=message, stream=None
        )

    def held_whole(file: File) -> File:
        """An export's cases may take more room than one text is allowed."""
        with file.opened() as data:
            g.unpacked += len(content := data.read(LARGEST_UPLOAD + 1))
        return File(file.path.relative_to(problems.root), (), _holding(content))

    kept = []
    for file in files:
        try:
            if not (own := held(file)).read():  # so that nobody is asked for its author first
                raise empty_file()
            kept.append(own)
        except QuillprintError as error:
            problems.report(file.path, error)
        if g.unpacked > LARGEST_UPLOAD:
            raise too_large(TOO_MUCH)
    return kept
