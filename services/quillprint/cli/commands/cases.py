"""`quillprint cases`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from quillprint.cli.confirming import Yes, confirm_erasure, show_done
from quillprint.cli.options import Target
from quillprint.cli.output import say, show, show_json, show_table
from quillprint.cli.report_file import Report
from quillprint.cli.session import connected
from quillprint.cli.showing import show_grounds, show_heading
from quillprint.corpus_files.files import File
from quillprint.errors import require

if TYPE_CHECKING:
    from quillprint.casework.values import Case, OpenedCase


def cases(
    target: Target,
    case_id: Annotated[str, typer.Argument(metavar="[ID]", help="Open this case.", show_default=False)] = "",
    assignment: Annotated[str, typer.Option(metavar="NAME", help="Only this assignment's.", show_default=False)] = "",
    author: Annotated[str, typer.Option(metavar="NAME", help="Only this student's.", show_default=False)] = "",
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write the cases as a page.")] = None,
    note: Annotated[str, typer.Option(help="Add this note to the case.", show_default=False)] = "",
    outcome: Annotated[str, typer.Option(help="Record how it ended, such as cleared.", show_default=False)] = "",
    delete: Annotated[bool, typer.Option("--delete", help="Erase the case.")] = False,
    yes: Yes = False,
) -> None:
    """List the stored answers, or open one, print it, or add a note to it."""
    from quillprint.report.stored_case import stored_cases_page

    require(case_id or not (note or outcome or delete), "--note, --outcome and --delete need the id of a case.")
    require(not (case_id and (assignment or author)), "Give the id of a case, or --assignment and --author, not both.")
    page = Report.at(report, "Cases")
    with connected(target) as client:
        if delete:
            confirm_erasure(f"case {client.case(case_id).case.id} and its notes", yes=yes)
            client.delete_case(case_id)
            show_done(target, f"Deleted case {case_id}.", case=case_id, deleted=True)
            return
        if note or outcome:
            client.add_note(case_id, note, outcome=outcome)
        if case_id:
            _show_case(opened := client.case(case_id), target)
            if page.wanted:
                page.write_page(stored_cases_page([opened]) if opened.grounds else client.case_text(case_id))
            return
        _list(listed := list(client.cases(assignment=assignment, author=author)), target)
        if page.wanted and (answers := [client.case(case.id) for case in listed if case.verdict]):
            page.write_page(stored_cases_page(answers))


def _keys(case: "Case", target: Target) -> dict[str, Any]:
    return {"case": case.id, "corpus": target.corpus} | {key: cell for key, cell in vars(case).items() if key != "id"}


def _list(listed: list["Case"], target: Target) -> None:
    from quillprint.report.stored_case import case_in_brief, moment

    if target.json:
        for case in listed:
            show_json(**_keys(case, target))
    elif listed:
        rows = (
            [
                case.id,
                moment(case.asked_at),
                case.assignment or case.title,
                case.author,
                case_in_brief(case),
                case.outcome,
            ]
            for case in listed
        )
        show_table(["Case", "Asked", "Assignment", "Author", "Answer", "Outcome"], rows)
    else:
        say("There are no such cases. `quillprint screen --assignment` and `verify --assignment` make them.")


def _show_case(opened: "OpenedCase", target: Target) -> None:
    from quillprint.report.stored_case import case_in_brief, moment

    case, grounds = opened.case, opened.grounds
    if target.json:
        record = (
            {key: cell for key, cell in vars(grounds).items() if key not in ("answer", "matches")} if grounds else {}
        )
        answer = vars(grounds.answer) if grounds else {}
        others = [_keys(other, target) for other in opened.others]
        show_json(**answer | record | _keys(case, target), notes=opened.notes, others=others)
        return
    show(f"Case {case.id}, asked on {moment(case.asked_at)} by {case.caller}.", style="bold")
    if grounds:
        show(f"{case.author}, assignment {case.assignment!r}. Answered by Quillprint {grounds.answer.release}.")
        show_heading(File(Path(case.title), ()), grounds.answer)
        show_grounds(grounds.answer)
    else:
        show(f"A kept page: {case.title}. To read it, add --report FILE.html.")
    for other in opened.others:
        when = "Earlier" if other.asked_at <= case.asked_at else "Later"
        text = "the same text" if other.text_sha256 == case.text_sha256 else "another text"
        show(f"{when}, about {text}: {case_in_brief(other)} (case {other.id}, {moment(other.asked_at)}).")
    for note in opened.notes:
        outcome = f"Outcome: {note.outcome}. " * bool(note.outcome)
        show(f"Note of {moment(note.written_at)} by {note.caller}: {outcome}{' '.join(note.text.split())}")
