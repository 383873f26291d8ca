"""`quillprint attribute`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.answers import Attribution, Verdict
from quillprint.cli.files import Failures, File, answers, find_files
from quillprint.cli.options import Paths, Target, Tuning
from quillprint.cli.output import percent, show, show_json, show_table
from quillprint.cli.session import connected
from quillprint.names import name_key

if TYPE_CHECKING:
    from quillprint.client import Client

_STYLES = {Verdict.ATTRIBUTED: "bold green", Verdict.UNKNOWN_AUTHOR: "bold", Verdict.INCONCLUSIVE: "bold yellow"}


def attribute(
    paths: Paths,
    target: Target,
    tuning: Tuning,
    closed_set: Annotated[bool, typer.Option("--closed-set", help="Assert that a candidate wrote each text.")] = False,
    candidates: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Consider only these authors.", show_default=False)
    ] = None,
) -> None:
    """Say who wrote each text."""
    failures, settings = Failures(target.json), tuning.overrides()
    files = find_files(paths, failures)
    with connected(target) as client:
        names = _candidate_names(client, candidates or [])

        def ask(file: File) -> Attribution:
            return client.attribute(
                file.read(), file_name=file.name, closed_set=closed_set, candidates=names, settings=settings
            )

        answered = []
        for file, answer in answers(files, ask, "Attributing", failures):
            if target.json:
                show_json(answer, file=file.path, corpus=client.corpus)
            else:
                answered.append((file, answer))
    if len(answered) == 1:
        _show_one(*answered[0])
    elif answered:
        _show_many(answered)
    failures.finish()


def _candidate_names(client: "Client", given: Sequence[str]) -> list[str]:
    """Split at commas, except those inside a stored name such as "Austen, Jane"."""
    known = {name_key(document.author) for document in client.documents()} if given else set()
    names = []
    for parts in (value.split(",") for value in given):
        while parts:
            length = next((end for end in range(len(parts), 1, -1) if name_key(",".join(parts[:end])) in known), 1)
            names.append(",".join(parts[:length]).strip())
            parts = parts[length:]
    return [name for name in names if name] or list(given)


def verdict_in_words(answer: Attribution) -> str:
    return f"attributed to {answer.author}" if answer.author else answer.verdict.replace("_", " ")


def _show_one(file: File, answer: Attribution) -> None:
    show(f"{file.path} ({answer.words:,} words): {verdict_in_words(answer)}", style=_STYLES[answer.verdict])
    show(answer.reason)
    show()
    rows = ([one.rank, one.author, percent(one.probability)] for one in answer.candidates[:5])
    show_table([">Rank", "Candidate", ">Probability"], rows)


def _show_many(answered: Sequence[tuple[File, Attribution]]) -> None:
    rows = ([file.path, answer.words, verdict_in_words(answer), *leading(answer)] for file, answer in answered)
    show_table(["File", ">Words", "Verdict", "First candidate", "Second"], rows)
    if any(answer.verdict is not Verdict.ATTRIBUTED for _, answer in answered):
        show()
        show("Ask about one file to see the reason for its verdict.", style="dim")


def leading(answer: Attribution) -> list[str]:
    """The first two candidates."""
    tie = " (tie)" if len(answer.candidates) > 1 and answer.candidates[1].rank == 1 else ""
    return [*(f"{one.author} {percent(one.probability)}{tie}" for one in answer.candidates[:2]), ""][:2]
