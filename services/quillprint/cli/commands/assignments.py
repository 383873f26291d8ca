"""`quillprint accept`, `quillprint assignment` and `quillprint corpus retain`"""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.cli.commands.manage import publish
from quillprint.cli.confirming import Yes, confirm_erasure, show_done
from quillprint.cli.options import Target
from quillprint.cli.output import say, show_json, show_table
from quillprint.cli.session import connected
from quillprint.errors import QuillprintError, Reason, require
from quillprint.report.numbers import counted

if TYPE_CHECKING:
    from quillprint.casework.values import Acceptance, Erased, Submission
    from quillprint.client import Client

Name = Annotated[str, typer.Argument(help="The assignment.", show_default=False)]


def accept(
    target: Target,
    assignment: Annotated[str, typer.Option(metavar="NAME", help="The assignment.", show_default=False)],
    author: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="This student's, whatever its verdict. May be repeated.", show_default=False),
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take them out of the known work again.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept a named student's though it is flagged.")] = False,
) -> None:
    """Make an assignment's consistent submissions known work, so that later ones are judged better."""
    require("" not in (author or ()), "--author is empty, so nothing was done.")
    with connected(target) as client:
        if undo:
            removed = client.undo_accept(assignment, authors=author or ())
            show_done(target, f"Took {counted(removed, 'submission')} out of the known work.", removed=removed)
            publish(client, target)
            return
        done = _accepted(client, assignment, author or [], yes=yes)
        for one in done.refused:
            say(f"{one.author}, {one.file_name}: {one.failure.message}", style="red")
        others = f" Still not accepted: {done.waiting:,}. To accept one of those, name its student with --author."
        show_done(
            target, f"Accepted {counted(done.accepted, 'submission')}.{others * bool(done.waiting)}", **vars(done)
        )
        publish(client, target)
    raise typer.Exit(bool(done.refused))


def _accepted(client: "Client", assignment: str, authors: list[str], *, yes: bool) -> "Acceptance":
    """On a terminal it asks about each student whose submission is in doubt."""
    for author in authors if sys.stdin.isatty() and not yes else ():
        for one in client.submissions(assignment=assignment, author=author):
            if one.doubt:
                yes = typer.confirm(
                    f"{one.author}'s {one.file_name} is {_state(one)}. Accept it?", abort=True, err=True
                )
    return client.accept(assignment, authors=authors, confirmed=yes)


def list_assignments(
    target: Target,
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="List its submissions.", show_default=False)] = "",
    author: Annotated[str, typer.Option(metavar="NAME", help="List this student's work.", show_default=False)] = "",
) -> None:
    """List the assignments, or the submissions of one assignment or one student."""
    from quillprint.report.stored_case import moment

    with connected(target) as client:
        submissions = list(client.submissions(assignment=name, author=author)) if name or author else []
        assignments = [] if name or author else list(client.assignments())
    if target.json:
        for listed in (*assignments, *submissions):
            show_json(listed, corpus=target.corpus)
    elif assignments:
        rows = ([one.name, moment(one.started_at), one.submissions, one.flagged, one.accepted] for one in assignments)
        show_table(["Assignment", "Begun", ">Submissions", ">Flagged", ">Accepted"], rows)
    elif submissions:
        rows = (
            [one.assignment, one.author, one.file_name, moment(one.handed_in_at), _state(one), one.id]
            for one in submissions
        )
        show_table(["Assignment", "Author", "File", "Handed in", "State", "Id"], rows)
    else:
        say("Nothing has been handed in. `quillprint screen --assignment` does that.")


def correct(
    target: Target,
    name: Name,
    author: Annotated[str, typer.Argument(help="The name under which it is stored, or the submission's id.")],
    new_name: Annotated[str, typer.Argument(help="Who really handed it in.")],
) -> None:
    """Put a submission under the right name, and judge it."""
    with connected(target) as client:
        ids = [client.relabel_submission(name, one.id, author=new_name).id for one in _named(client, name, author)]
        client.screen_assignment(name, only=ids)
        for one in client.submissions(assignment=name, author=new_name):
            if one.id in ids:
                show_done(target, f"{one.file_name} is now {one.author}'s: {_state(one)}.", **vars(one))


def delete(
    target: Target,
    name: Name,
    author: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this student's submission, or the one of this id.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Erase an assignment's submissions and cases. What was accepted from it stays known work."""
    with connected(target) as client:
        chosen = list(client.submissions(assignment=name)) if author is None else _named(client, name, author)
        confirm_erasure(f"{counted(len(chosen), 'submission')} of {name!r}, and their cases,", yes=yes)
        ids = [one.id for one in chosen]
        erased = client.delete_assignment(name) if author is None else client.delete_submissions(name, ids)
    show_done(target, f"Deleted {_sizes(erased)}.", **vars(erased))


def retain(
    target: Target,
    days: Annotated[int, typer.Argument(min=0, help="0 keeps them for good.", show_default=False)],
    yes: Yes = False,
) -> None:
    """Erase a corpus's cases and unaccepted submissions once they are so many days old."""
    with connected(target) as client:
        if days and client.has_casework():
            confirm_erasure(f"every case and unaccepted submission older than {counted(days, 'day')}", yes=yes)
        erased = client.set_retention(days)
    period = f"for {counted(days, 'day')}. Deleted now: {_sizes(erased)}" if days else "for good"
    show_done(target, f"Cases and unaccepted submissions are kept {period}.", retention_days=days, **vars(erased))


def _named(client: "Client", assignment: str, author: str) -> list["Submission"]:
    require(author.strip(), "The student's name is empty, so nothing was done.")
    found = list(client.submissions(assignment=assignment, author=author))
    if found := found or [one for one in client.submissions(assignment=assignment) if one.id == author]:
        return found
    raise QuillprintError(Reason.AUTHOR_NOT_FOUND, f"Nothing was handed in for {assignment!r} by {author!r}.")


def _state(submission: "Submission") -> str:
    from quillprint.report.stored_case import case_in_brief

    unjudged = "not judged yet" if submission.matched else "not judged, since the corpus has no such author"
    state = case_in_brief(submission.case) if submission.case else unjudged
    if submission.doubt and submission.doubt != submission.case:
        return f"{state}; in doubt by case {submission.doubt.id}"
    return f"{state}; accepted" if submission.accepted_as else state


def _sizes(erased: "Erased") -> str:
    return f"{counted(erased.submissions, 'submission')} and {counted(erased.cases, 'case')}"


COMMANDS: dict[str, Callable[..., None]] = {"list": list_assignments, "correct": correct, "delete": delete}
