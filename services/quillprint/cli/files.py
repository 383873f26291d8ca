"""Finding and reading the files that a command was given."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import typer

from quillprint.cli.output import counted, progress_bar, say, show_json
from quillprint.errors import QuillprintError, Reason
from quillprint.text.reading import DOCUMENT_EXTENSIONS, check_size

Answer = TypeVar("Answer")
_OF_ONE_FILE = (Reason.UNREADABLE_FILE, Reason.TEXT_TOO_SHORT, Reason.FILE_TOO_LARGE, Reason.INTERNAL)


@dataclass(frozen=True)
class File:
    path: Path
    below: tuple[str, ...]
    """The folders between the PATH that it was found under and the file."""

    @property
    def name(self) -> str:
        """Fit to send, even if the file system's name is not valid text."""
        return self.path.name.encode(errors="replace").decode()

    def read(self) -> bytes:
        try:
            check_size(self.path.stat().st_size)
            return self.path.read_bytes()
        except OSError as error:
            raise QuillprintError(Reason.UNREADABLE_FILE, f"The file cannot be read: {error.strerror}.") from None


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
    """A file that is named is always taken. In a folder, hidden files and non-documents are passed over."""
    found: dict[str, File] = {}
    for path in paths:
        files = _in_folder(path, failures) if os.path.isdir(path) else [File(path, ())]  # noqa: PTH112 (never raises)
        if not os.path.exists(path):  # noqa: PTH110
            failures.report(path, QuillprintError(Reason.UNREADABLE_FILE, "There is no such file or folder."))
            continue
        if not files:
            message = "The folder holds no texts. Put .txt files in it, or in one folder for each author below it."
            failures.report(path, QuillprintError(Reason.UNREADABLE_FILE, message))
        for file in files:
            found.setdefault(os.path.abspath(file.path), file)  # noqa: PTH100
    if not found:
        failures.finish()
    return list(found.values())


def _in_folder(top: Path, failures: Failures) -> list[File]:
    def unreadable(error: OSError) -> None:
        failure = QuillprintError(Reason.UNREADABLE_FILE, f"The folder cannot be read: {error.strerror}.")
        failures.report(Path(error.filename), failure)

    files, others, seen = [], [], set()
    for name, folders, names in os.walk(top, onerror=unreadable, followlinks=True):
        folder = Path(name)
        if folder.resolve() in seen:  # a link leads back
            folders.clear()
            continue
        seen.add(folder.resolve())
        folders[:] = sorted(one for one in folders if not _hidden(one))
        for path in (folder / one for one in sorted(names) if not _hidden(one)):
            if path.suffix.lower() in DOCUMENT_EXTENSIONS and (path.is_file() or not path.exists()):
                files.append(File(path, folder.relative_to(top).parts))
            else:
                others.append(path)
    if others:
        say(f"Passed over {counted(len(others), 'file')} not named as a text, such as {others[0]}.")
    return files


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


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
