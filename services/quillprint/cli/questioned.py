"""The texts that a command asks about: each file by itself or, with `--together`, all of them as one."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.cli.batch import Failures, given_files
from quillprint.cli.output import say
from quillprint.cli.report_file import Report
from quillprint.corpus_files.files import File

if TYPE_CHECKING:
    from quillprint.client.classifier import Texts

Together = Annotated[
    bool, typer.Option("--together", help="Judge all the texts as one, such as an account's messages.")
]


def questioned(
    paths: Sequence[Path], page: Report, failures: Failures, *, together: bool
) -> tuple[list[File], Callable[[File], "Texts"]]:
    """A file for each question, and what reads it. Texts that are judged together must all be readable."""
    files = given_files(paths, failures)
    if not together:
        if files[1:] and any(file.message for file in files):
            say("Each message is judged by itself. To judge them as one writer's, add --together.", style="yellow")
        return files, page.read
    from quillprint.client.sides import read_side

    texts = read_side(files, failures, "questioned")
    failures.finish()
    page.list_sources("Questioned", texts)
    return [File(as_one_name(paths), ())], lambda file: [text.upload for text in texts]


def as_one_name(paths: Sequence[Path]) -> Path:
    return Path(f"{paths[0]} and {len(paths) - 1:,} more") if len(paths) > 1 else paths[0]
