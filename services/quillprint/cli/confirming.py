"""Asking before a change that cannot be taken back, and saying that a change was made."""

import sys
from typing import Annotated

import typer

from quillprint.cli.options import Target
from quillprint.cli.output import show, show_json
from quillprint.errors import require

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def confirm_erasure(what: str, *, yes: bool) -> None:
    """Without a terminal nobody can be asked, so it takes --yes."""
    if not yes:
        require(sys.stdin.isatty(), f"This would delete {what} for good. Add --yes to go ahead.")
        typer.confirm(f"Delete {what} for good?", abort=True, err=True)


def show_done(target: Target, sentence: str, **fields: object) -> None:
    """The sentence or, with --json, the fields."""
    if target.json:
        show_json(corpus=target.corpus, **fields)
    else:
        show(sentence)
