"""Stored cases: listing, opening, printing, adding notes, and keeping any other result as one."""

from collections.abc import Callable, Sequence

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.answers.values import Consistency
from quillprint.casework.values import Case, OpenedCase, Submission
from quillprint.client import Client
from quillprint.names.rules import name_key, printable
from quillprint.report.stored_case import outcomes_in_words, stored_cases_page, subject_of
from quillprint.web.gate import require_writer
from quillprint.web.listing import paged
from quillprint.web.sandbox import untrusted
from quillprint.web.site import named_client, site
from quillprint.web.views.deciding import after_erasure
from quillprint.web.views.labelling import authors_of
from quillprint.web.views.screening import ScreenedClass
from quillprint.web.views.sheets import Sheet
from quillprint.web.views.work import confirm, download

pages = Blueprint("cases", __name__)
_KINDS: dict[str, tuple[str, Callable[[Case], bool]]] = {
    "": ("All", lambda case: True),
    "doubt": ("Flags and matches", lambda case: case.in_doubt),
    "open": ("Flags and matches without an outcome", lambda case: case.in_doubt),
    "kept": ("Kept results", lambda case: case.verdict is None),
}


@pages.get("/cases")
def listed() -> ResponseReturnValue:
    client, wanted = named_client(), name_key(request.args.get("find", ""))
    is_of_kind = _KINDS.get(request.args.get("kind", ""), _KINDS[""])[1]
    cases = list(client.cases(assignment=request.args.get("assignment", "")))
    if request.args.get("kind") == "open":
        outcomes, latest = outcomes_in_words(cases), {subject_of(case): case for case in cases}
        cases = [case for case in cases if case is latest[subject_of(case)] and case.id not in outcomes]
    found = [
        case
        for case in cases
        if is_of_kind(case) and wanted in name_key(f"{case.author} {case.assignment} {case.title} {case.id}")
    ]
    kinds = {kind: caption for kind, (caption, _) in _KINDS.items()}
    return render_template("cases.html", name=client.corpus, page=paged(found[::-1]), kinds=kinds)


@pages.get("/case")
def show() -> ResponseReturnValue:
    client, opened = _named_case()
    case = opened.case
    if not opened.grounds:
        return render_template("kept.html", corpus=client.corpus, opened=opened)
    links = {other.id: url_for(".show", corpus=client.corpus, id=other.id) for other in opened.others}
    earlier = [other for other in opened.others if other.asked_at < case.asked_at]
    submissions = list(client.submissions(assignment=case.assignment))
    return render_template(
        "stored_case.html",
        corpus=client.corpus,
        opened=opened,
        earlier=client.case(earlier[-1].id) if earlier else None,
        outcome=outcomes_in_words([*earlier, case]).get(case.id),
        later=[other for other in opened.others if other.asked_at > case.asked_at],
        submission=next((one for one in submissions if one.case and one.case.id == case.id), None),
        neighbours=_neighbours(case, submissions),
        authors=authors_of(client.corpus),
        report=stored_cases_page([opened], embedded=True, links=links),
    )


@pages.get("/case/file")
def file() -> ResponseReturnValue:
    """A kept page is never offered as a file, since outside its sandbox it could run scripts."""
    client, opened = _named_case()
    if not opened.grounds:
        return untrusted(client.case_text(opened.case.id))
    return download(
        stored_cases_page([opened]), "html", opened.case.author, opened.case.assignment, f"case {opened.case.id}"
    )


@pages.post("/case/note")
def note() -> ResponseReturnValue:
    require_writer()
    client, case_id = named_client(), request.args.get("id", "")
    client.add_note(case_id, request.form.get("text", ""), outcome=request.form.get("outcome", ""))
    notes = len(client.case(case_id).notes)  # a browser would not load the same address again
    return redirect(url_for(".show", corpus=client.corpus, id=case_id, notes=notes, _anchor="notes"), 303)


@pages.route("/case/delete", methods=["GET", "POST"])
def delete() -> ResponseReturnValue:
    require_writer()
    client, opened = _named_case()
    case = opened.case
    if request.method != "POST":
        effect = f"It would be erased from “{client.corpus}”, with its notes."
        effect += " The submission stays." * bool(case.assignment)
        question = f"Delete case {case.id}?" if case.assignment else f"Delete “{case.title}”?"
        return confirm(question, effect, "Delete it", url_for(".show", corpus=client.corpus, id=case.id))
    client.delete_case(case.id)
    if case.assignment:
        return after_erasure(client, case.assignment)
    return redirect(url_for(".listed", corpus=client.corpus, kind="kept"), 303)


@pages.post("/keep/<job_id>")
def keep(job_id: str) -> ResponseReturnValue:
    """A report, a class's table, or with `number` one case of that class."""
    require_writer()
    client, job, number = named_client(), site().jobs.get(job_id), request.args.get("number", type=int)
    found, title, author = job.result, job.title, ""
    if isinstance(found, Sheet):
        page, author = found.whole(), found.author
    elif isinstance(found, ScreenedClass) and number is None:
        page = found.overview.page(found.frame)
    elif isinstance(found, ScreenedClass) and number and 0 < number <= len(found.overview.answered):
        name, _, answer = found.overview.answered[number - 1]
        page, title, author = found.overview.verdict_page(found.frame, number - 1), f"Checking {name}", answer.author
    else:
        abort(404)
    case_id = client.keep(page, title=printable(title), author=author)
    return redirect(url_for(".show", corpus=client.corpus, id=case_id), 303)


def _named_case() -> tuple[Client, OpenedCase]:
    client = named_client()
    return client, client.case(request.args.get("id", ""))


def _neighbours(case: Case, submissions: Sequence[Submission]) -> dict[str, Case]:
    """The cases before and after this one, with flags first, then matches, then the rest from least to most alike."""
    ranked = sorted(
        (one.case for one in submissions if one.case),
        key=lambda one: (
            one.verdict is not Consistency.INCONSISTENT,
            not one.in_doubt,
            one.log10_likelihood_ratio or 0,
        ),
    )
    places = [place for place, one in enumerate(ranked) if one.id == case.id]
    steps = {"Previous": -1, "Next": 1}.items()
    return {caption: ranked[at + step] for at in places for caption, step in steps if 0 <= at + step < len(ranked)}
