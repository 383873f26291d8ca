"""The entry point. Command modules import nothing heavy until they run, so that `--help` is instant."""

import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from quillprint.cli.commands import (
    assignments,
    attribute,
    backup,
    cases,
    check,
    compare,
    demo,
    evaluate,
    explore,
    features,
    ingest,
    manage,
    screen,
    segments,
    serve,
    token,
    verify,
    web,
)
from quillprint.cli.options import command
from quillprint.runtime.memory import collect_garbage_seldom

app = typer.Typer(
    help="Tells who wrote a text, among known authors, and says so when it cannot tell. Start with `quillprint demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
corpus_app = typer.Typer(
    help="List or delete corpora, or limit how long they keep cases.", no_args_is_help=True, rich_markup_mode=None
)
assignment_app = typer.Typer(help="List, correct or delete assignments.", no_args_is_help=True, rich_markup_mode=None)

_COMMANDS: dict[str, Callable[..., None]] = {
    "demo": demo.demo,
    "ingest": ingest.ingest,
    "attribute": attribute.attribute,
    "verify": verify.verify,
    "screen": screen.screen,
    "accept": assignments.accept,
    "cases": cases.cases,
    "compare": compare.compare,
    "segments": segments.segments,
    "evaluate": evaluate.evaluate,
    "explore": explore.explore,
    "contrast": explore.contrast,
    "features": features.features,
    **manage.COMMANDS,
    "backup": backup.backup,
    "restore": backup.restore,
    "web": web.web,
    "serve": serve.serve,
    "token": token.token,
    "health": serve.health,
    "check": check.check,
}
for name, function in _COMMANDS.items():
    app.command(name)(command(function))
corpus_app.command("list")(command(manage.list_corpora))
corpus_app.command("delete")(command(manage.delete_corpus))
corpus_app.command("retain")(command(assignments.retain))
app.add_typer(corpus_app, name="corpus")
for name, function in assignments.COMMANDS.items():
    assignment_app.command(name)(command(function))
app.add_typer(assignment_app, name="assignment")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"quillprint {version('quillprint')}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    collect_garbage_seldom()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # see cores.py
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")  # workers are new programs, not forks
    # Windows would write to a file or a pipe in a code page that lacks most of the world's letters.
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    # Typer builds every command's options, though only one is run.
    app.registered_commands = [
        one for one in app.registered_commands if one.name in sys.argv[1:2]
    ] or app.registered_commands
    app(prog_name="quillprint", windows_expand_args=False)  # it would take `--write "history-*"` for files
