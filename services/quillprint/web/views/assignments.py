"""An assignment's pages. They are made from what its corpus stores, so they are there after a restart."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.answers.values import FLAG_RATE, Consistency, Verification
from quillprint.casework.values import Submission
from quillprint.client import Client
from quillprint.errors import QuillprintError, Reason, Remedy, require
from quillprint.names.rules import name_key
from quillprint.report.overview import Overview
from quillprint.report.pages import Answered, Frame
from quillprint.report.stored_case import outcomes_in_words
from quillprint.report.unchecked import Unchecked
from quillprint.web.listing import newest_first, paged
from quillprint.web.site import named_client, site
from quillprint.web.suggestions import did_you_mean
from quillprint.web.uploads import Refusals
from quillprint.web.views.labelling import authors_of
from quillprint.web.views.work import download, result_of

pages = Blueprint("assignments", __name__)
VIEW = "assignments.arrive"


@dataclass(frozen=True)
class Done:
    """What a job did to an assignment."""

    corpus: str
    assignment: str
    sentence: str
    refusals: Refusals | None = None
    """Set after an upload. The corpus does not store what was refused or passed over."""
    not_accepted: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class TermOverview(Overview):
    """It also says what has become of each case."""

    outcomes: Mapping[str, str] = field(default_factory=dict)
    accepted: Collection[str] = ()

    def notes(self, one: Answered[Verification]) -> list[str]:
        case_id = one.answer.case or ""
        since = [self.outcomes.get(case_id), "Accepted as known work." * (case_id in self.accepted)]
        return [*super().notes(one), *filter(None, since)]


@pages.get("/assignments")
def listed() -> ResponseReturnValue:
    client, wanted = named_client(), name_key(request.args.get("find", ""))
    found = [one for one in newest_first(client.assignments()) if wanted in name_key(one.name)]
    return render_template("assignments.html", name=client.corpus, page=paged(found))


@pages.get("/assignment/done/<job_id>")
def arrive(job_id: str) -> ResponseReturnValue:
    done = result_of(job_id, Done)[1]
    return redirect(url_for("assignments.show", corpus=done.corpus, assignment=done.assignment, done=job_id))


@pages.get("/assignment")
def show() -> ResponseReturnValue:
    client, name, submissions = named_assignment()
    frame, overview, refusals = _overview(client, name, submissions)
    links = [url_for("cases.show", corpus=client.corpus, id=one.answer.case) for one in overview.answered]
    waiting = [one for one in submissions if not one.accepted_as]
    clear = [one.case for one in waiting if one.case and not one.doubt]
    consistent = {case.id for case in clear if case.verdict is Consistency.CONSISTENT}
    unmatched, handed_in = [one for one in waiting if not one.matched], {one.author for one in submissions}
    authors = sorted(authors_of(client.corpus), key=lambda author: author in handed_in) if unmatched else []
    return render_template(
        "assignment.html",
        corpus=client.corpus,
        assignment=name,
        done=_done_by_visitor(client, name).get(request.args.get("done", "")),
        submissions=submissions,
        accepted=len(submissions) - len(waiting),
        consistent=len(consistent),
        remarked=[
            (answer.author, link)
            for (_, _, answer), link in zip(overview.answered, links, strict=True)
            if answer.case in consistent and (answer.file_remarks or (answer.left_out and answer.left_out.disguised))
        ],
        unmatched=unmatched,
        unjudged=[one for one in submissions if one.matched and not one.case],
        authors=authors,
        meant=did_you_mean((one.author for one in unmatched), authors, handed_in),
        report=overview.page(replace(frame, embedded=True), links) if submissions else "",
        refusals=replace(refusals, causes=[]),
    )


@pages.get("/assignment/report")
def page_file() -> ResponseReturnValue:
    client, name, submissions = named_assignment()
    frame, overview, _ = _overview(client, name, submissions)
    return download(overview.page(frame), "html", client.corpus, name, at=datetime.now(UTC))


@pages.get("/assignment/table")
def table_file() -> ResponseReturnValue:
    client, name, submissions = named_assignment()
    return download(_overview(client, name, submissions)[1].csv(), "csv", client.corpus, name, at=datetime.now(UTC))


@pages.get("/submission")
def submission() -> ResponseReturnValue:
    client, found = named_submission()
    return render_template("submission.html", corpus=client.corpus, submission=found, authors=authors_of(client.corpus))


def named_assignment(author: str = "") -> tuple[Client, str, list[Submission]]:
    """The assignment that the request names, with its submissions or only this student's."""
    require(name := request.args.get("assignment", "").strip(), "Name the assignment.")
    client = named_client()
    submissions = list(client.submissions(assignment=name, author=author))
    return client, submissions[0].assignment if submissions else name, submissions


def named_submission() -> tuple[Client, Submission]:
    client, _, submissions = named_assignment()
    for one in submissions:
        if one.id == request.args.get("id"):
            return client, one
    message = "The assignment has no such submission. It may have been removed, or replaced by a later one."
    raise QuillprintError(Reason.ASSIGNMENT_NOT_FOUND, message, Remedy.LIST_ASSIGNMENTS)


def flag_rate_of(client: Client, submissions: Sequence[Submission]) -> float:
    """The one that was asked for last, so that a correction or a late essay is judged like the others."""
    latest = max((one.case for one in submissions if one.case), key=lambda case: case.asked_at, default=None)
    return grounds.flag_rate if latest and (grounds := client.case(latest.id).grounds) else FLAG_RATE


def _done_by_visitor(client: Client, name: str) -> dict[str, Done]:
    """By job, the newest first."""
    jobs = (job for job in site().jobs.of(g.visitor) if job.is_about(client.corpus, name))
    return {job.id: job.result for job in jobs if isinstance(job.result, Done)}


def _refusals(client: Client, name: str, submissions: Sequence[Submission]) -> Refusals:
    """Those of this visitor's uploads, while the page remembers them. An earlier upload's count only for students
    who still have no submission."""
    uploads = [done.refusals for done in _done_by_visitor(client, name).values() if done.refusals]
    merged, handed_in = uploads[0].copy() if uploads else Refusals(), {"", *(one.author for one in submissions)}
    for earlier in uploads[1:]:
        seen = {*(path for path, _ in merged.causes), *merged.others}
        open_still = {path for path, owner in earlier.owners.items() if owner not in handed_in} - seen
        merged.causes += [(path, cause) for path, cause in earlier.causes if path in open_still]
        merged.others += [path for path in earlier.others if path not in seen]
        merged.owners = {**earlier.owners, **merged.owners}
    return merged


def _overview(client: Client, name: str, submissions: Sequence[Submission]) -> tuple[Frame, Overview, Refusals]:
    refusals, outcomes = _refusals(client, name, submissions), outcomes_in_words(client.cases(assignment=name))
    rate, corpus = flag_rate_of(client, submissions), client.info()
    overview = Overview.of(
        client.review(name), flag_rate=rate, refused=unchecked_in(refusals), passed_over=refusals.others
    )
    accepted = {one.case.id for one in submissions if one.case and one.accepted_as}
    term = TermOverview(**vars(overview), outcomes=outcomes, accepted=accepted)
    frame = Frame("Screening", corpus, corpus.profile, {"assignment": name, "flag rate asked for": rate})
    return frame, term, refusals


def unchecked_in(refusals: Refusals) -> list[Unchecked]:
    return [Unchecked(refusals.owners.get(path, ""), str(path), cause) for path, cause in refusals.causes]
