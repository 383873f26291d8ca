"""Working through the files that a command was given, where one may fail while the others go on."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import typer

from quillprint.cli.advice import with_advice
from quillprint.cli.output import progress_bar, say, show_json
from quillprint.cli.repeats import Repeats
from quillprint.corpus_files.files import File, Problems
from quillprint.corpus_files.finding import find_files
from quillprint.errors import OF_ONE_FILE, QuillprintError
from quillprint.report.numbers import counted
from quillprint.text.left_out import LeftOut
from quillprint.text.reading import prepare_for

Answer = TypeVar("Answer")


@dataclass
class Failures(Problems):
    """Names each file that failed or, of many with one cause, the first few."""

    json: bool
    errors: list[QuillprintError] = field(default_factory=list, init=False)
    """One for each of `paths`."""
    _causes: Repeats = field(default_factory=Repeats, init=False)

    def report(self, path: Path, error: QuillprintError) -> None:
        super().report(path, error)
        self.errors.append(error)
        self._causes.say(path, with_advice(error), style="red")
        if self.json:
            show_json(file=path, error=with_advice(error), code=error.reason)

    def passed_over(self, paths: Sequence[Path]) -> None:
        super().passed_over(paths)
        say(f"Passed over {counted(len(paths), 'file')} not named as a text, such as {paths[0]}.")

    def without_text(self, table: Path, rows: int) -> None:
        say(f"{table}: passed over {counted(rows, 'message')} with no words of the sender's own.")

    def sum_up(self) -> None:
        self._causes.sum_up()

    def finish(self) -> None:
        self.sum_up()
        if self.paths:
            raise typer.Exit(1)


def left_out_note(left_out: LeftOut) -> str:
    return f"{left_out.sentence()} `quillprint features --text` shows what is kept."


def say_left_out(path: Path, left_out: LeftOut | None) -> None:
    if left_out:
        say(f"{path}: {left_out_note(left_out)}", style="yellow")


def given_files(paths: Sequence[Path], failures: Failures) -> list[File]:
    """Ends the command if there are none."""
    files = find_files(paths, failures)
    if not files:
        failures.finish()
    for file in files[:1]:
        prepare_for(file.name)
    return files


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
                    if error.reason not in OF_ONE_FILE:
                        raise
                    failures.report(file.path, error)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
