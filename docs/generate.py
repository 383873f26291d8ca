"""Fills in the manual's tables of commands, options, variables and calls from the code. `make docs` runs it.

A page asks for one with a line `<!-- generated: NAME -->`, and a line `<!-- end -->` below it.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import typer.main

from quillprint.cli.main import app
from quillprint.cli.options import Fitting, Storage, Target, Tuning
from quillprint.rpc.permits import needed_right
from quillprint.runtime.rights import Right
from quillprint.v1 import classifier_pb2, ingest_pb2, search_pb2

_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.S)
_GROUPS = (Storage, Target, Tuning, Fitting)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *others = ("| " + " | ".join(row) + " |" for row in (headings, *rows))
    return "\n".join([first, "|---" * len(headings) + "|", *others])


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yields each command with its full name, such as `corpus delete`."""
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{name} ")
        else:
            yield prefix + name, command


def _argument(parameter: Any) -> str:
    name = str(parameter.metavar or parameter.name.upper()).strip("[]")
    return name if parameter.required else f"[{name}]"


def commands() -> str:
    """Lists each command with the first sentence of its help, and its options less the groups that many share."""
    rows = []
    for name, command in _commands(typer.main.get_command(app)):
        names = {one.name for one in command.params}
        groups = [{field.name for field in fields(group)} for group in _GROUPS]
        common = {"json", "corpus"}.union(*(group for group in groups if group <= names))
        arguments = [_argument(one) for one in command.params if one.param_type_name == "argument"]
        options = [one for one in command.params if one.param_type_name == "option" and one.name not in common]
        own = [(one.secondary_opts or one.opts)[0] for one in options]
        summary = re.split(r"(?<=\.)\s", " ".join(command.help.split()))[0]
        rows.append((f"`{' '.join([name, *arguments])}`", summary, _listed(own)))
    return _table(("Command", "Does", "Options"), rows)


def shared() -> str:
    """Lists the groups of options that many commands take, each less the group that it extends."""
    storage, target, tuning, fitting = ([field.name for field in fields(group)] for group in _GROUPS)
    purposes = {
        "The store": storage,
        "Most commands": [name for name in target if name not in storage],
        "A profile's fit": [name for name in fitting if name not in tuning],
        "Its voting": tuning,
    }
    rows = [(purpose, _listed(f"--{name.replace('_', '-')}" for name in names)) for purpose, names in purposes.items()]
    return _table(("For", "Options"), rows)


def variables() -> str:
    """Lists the environment variables without their common prefix."""
    found = {one.envvar for _, command in _commands(typer.main.get_command(app)) for one in command.params}
    return textwrap.fill(_listed(sorted(name.removeprefix("QUILLPRINT_") for name in found if name)) + ".", 120)


def calls() -> str:
    """Lists each service's calls by the right that they need, and stars those without side effects."""
    rows = []
    for module in (classifier_pb2, ingest_pb2, search_pb2):
        (service,) = module.DESCRIPTOR.services_by_name.values()
        by_right: dict[Right, list[str]] = {}
        for method in service.methods:
            options = method.GetOptions()
            star = "\\*" if options.idempotency_level == options.NO_SIDE_EFFECTS else ""
            right = needed_right(f"/{service.full_name}/{method.name}")
            by_right.setdefault(right, []).append(f"`{method.name}`{star}")
        rows += [(f"`{service.name}`", right.name.lower(), ", ".join(by_right[right])) for right in sorted(by_right)]
    return _table(("Service", "Right", "Calls"), rows)


_TABLES: dict[str, Callable[[], str]] = {table.__name__: table for table in (commands, shared, variables, calls)}


def filled(page: str) -> str:
    """Returns the text of a page with each generated block made afresh."""
    return _BLOCK.sub(lambda block: f"{block[1]}\n{_TABLES[block[2]]()}\n\n{block[3]}", page)


if __name__ == "__main__":
    for path in Path(__file__).parent.glob("*.md"):
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
