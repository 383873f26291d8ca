"""Authors' names on the command line: `--candidates`, and saying whom a name was taken for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.cli.options import Target
from quillprint.cli.output import say
from quillprint.cli.session import connected
from quillprint.corpus.values import Author
from quillprint.corpus_files.labels import Labelled
from quillprint.names.rules import name_key

if TYPE_CHECKING:
    from quillprint.client import Client

Candidates = Annotated[
    list[str] | None, typer.Option(metavar="A,B", help="Consider only these authors.", show_default=False)
]


def stored_authors(target: Target) -> list[Author]:
    from quillprint.client.visible import visible_authors

    with connected(target, announce=False) as client:
        return visible_authors(client)


def say_matches(labelled: Sequence[Labelled]) -> None:
    for note in dict.fromkeys(known.note for known in labelled if known.note):
        say(note, style="yellow")


def candidate_names(client: "Client", given: Sequence[str]) -> list[str]:
    """Split at commas, except those inside a stored name such as "Austen, Jane"."""
    from quillprint.client.visible import visible_authors

    known = {name_key(author.name) for author in visible_authors(client)} if given else set()
    names = []
    for parts in (value.split(",") for value in given):
        while parts:
            length = next((end for end in range(len(parts), 1, -1) if name_key(",".join(parts[:end])) in known), 1)
            names.append(",".join(parts[:length]).strip())
            parts = parts[length:]
    return [name for name in names if name] or list(given)
