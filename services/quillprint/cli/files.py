"""Finding and reading the files that a command was given."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import typer

from quillprint.cli.output import counted, progress_bar, say, show_json
from quillprint.errors import QuillprintError, Reason, unreadable
from quillprint.text.reading import DOCUMENT_EXTENSIONS, check_size, is_archive, is_hidden

Answer = TypeVar("Answer")
_OF_ONE_FILE = (
    Reason.UNREADABLE_FILE,
    Reason.TEXT_TOO_SHORT,
    Reason.FILE_TOO_LARGE,
    Reason.WRONG_LANGUAGE,
    Reason.INTERNAL,
)
EXPORT_TABLE = "quillprint-labels.csv"
"""Labels the files beside and below it, without being asked for."""


@dataclass(frozen=True)
class File:
    path: Path
    """Inside a zip archive, the archive's path followed by the member's."""
    below: tuple[str, ...]
    """The folders between the PATH that it was found under and the file. An archive counts as a folder."""
    unpack: Callable[[], bytes] | None = field(default=None, repr=False)
    """Reads it from its archive."""
    table: "File | None" = None
    """The label table of the export that it is part of."""

    @property
    def name(self) -> str:
        """Fit to send, even if the file system's name is not valid text."""
        return self.path.name.encode(errors="replace").decode()

    def read(self) -> bytes:
        if self.unpack:
            return self.unpack()
        try:
            check_size(self.path.stat().st_size)
            return self.path.read_bytes()
        except OSError as error:
            raise unreadable(f"The file cannot be read: {error.strerror}.") from None


@dataclass
class Failures:
    """Names each file that failed while the others go on."""

    json: bool
    paths: list[Path] = field(default_factory=list)

    def report(self, path: Path, error: QuillprintError) -> None:
        self.paths.append(path)
        say(f"{path}: {error}", style="red")
        if self.json:
            show_json(file=path, error=error.message, code=error.reason)

    def finish(self) -> None:
        if self.paths:
            raise typer.Exit(1)


def find_files(paths: Sequence[Path], failures: Failures) -> list[File]:
    """A file that is named is always taken. In a folder or an archive, hidden files and non-documents are not."""
    found: dict[object, File] = {}
    for path in paths:
        failed = len(failures.paths)
        if not os.path.exists(path):  # noqa: PTH110 (never raises)
            failures.report(path, unreadable("There is no such file or folder."))
            continue
        if os.path.isdir(path):  # noqa: PTH112
            files = _documents(_in_folder(path, failures))
        else:
            files = _documents(_in_archive(path, (), failures)) if is_archive(path.name) else [File(path, ())]
        if not files and len(failures.paths) == failed:
            message = "It holds no texts. Put .txt, .docx or .pdf files in it, or in one folder for each author."
            failures.report(path, unreadable(message))
        for file in files:
            found.setdefault((os.path.abspath(file.path), file.unpack), file)  # noqa: PTH100
    if not found:
        failures.finish()
    return list(found.values())


def _documents(files: Sequence[File]) -> list[File]:
    tables = {file.path.parent: file for file in files if file.name == EXPORT_TABLE}
    documents, others = [], []
    for file in files:
        if file.path.suffix.lower() in DOCUMENT_EXTENSIONS:
            table = next((tables[folder] for folder in file.path.parents if folder in tables), None) if tables else None
            documents.append(replace(file, table=table))
        elif file.name != EXPORT_TABLE:
            others.append(file.path)
    if others:
        say(f"Passed over {counted(len(others), 'file')} not named as a text, such as {others[0]}.")
    return documents


def _in_folder(top: Path, failures: Failures) -> list[File]:
    def report(error: OSError) -> None:
        failures.report(Path(error.filename), unreadable(f"The folder cannot be read: {error.strerror}."))

    files, seen = [], set()
    for name, folders, names in os.walk(top, onerror=report, followlinks=True):
        folder = Path(name)
        if folder.resolve() in seen:  # a link leads back
            folders.clear()
            continue
        seen.add(folder.resolve())
        folders[:] = sorted(one for one in folders if not is_hidden(one))
        below = folder.relative_to(top).parts
        for path in (folder / one for one in sorted(names) if not is_hidden(one)):
            if path.is_file() or not path.exists():  # a pipe would block; a broken link is to be named
                files += (
                    _in_archive(path, (*below, path.stem), failures) if is_archive(path.name) else [File(path, below)]
                )
    return files


def _in_archive(path: Path, below: tuple[str, ...], failures: Failures) -> list[File]:
    """Zipping a folder puts the folder itself around everything, and that one is not counted."""
    from quillprint.cli.archives import members

    try:
        found = members(path)
    except QuillprintError as error:
        failures.report(path, error)
        return []
    texts = [parts for parts, _ in found if Path(parts[-1]).suffix.lower() in DOCUMENT_EXTENSIONS]
    wrapped = int(len({parts[0] for parts in texts}) == 1)
    return [
        File(
            path.joinpath(*parts),
            (*below, *(Path(one).stem if is_archive(one) else one for one in parts[wrapped:-1])),
            unpack,
        )
        for parts, unpack in found
    ]


def answers(
    files: Sequence[File], ask: Callable[[File], Answer], stage: str, failures: Failures
) -> Iterator[tuple[File, Answer]]:
    """Each file's answer, in order, with a few questions under way at once."""
    threads = min(2 * (os.cpu_count() or 1), 16)
    pool, waiting = ThreadPoolExecutor(threads), iter(files)
    pending: deque[Future[Answer]] = deque()
    try:
        with progress_bar() as progress:
            for done, file in enumerate(files):
                while len(pending) < 2 * threads and (following := next(waiting, None)):
                    pending.append(pool.submit(ask, following))
                progress(stage, done, len(files))
                try:
                    yield file, pending.popleft().result()
                except QuillprintError as error:
                    if error.reason not in _OF_ONE_FILE:
                        raise
                    failures.report(file.path, error)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
