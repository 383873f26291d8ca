"""Screening a class. Its files become an assignment; a screening that stores nothing has its pages here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from pathlib import PurePath

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.answers.values import FLAG_RATE
from quillprint.casework.labels import checked_assignment
from quillprint.casework.values import Assignment
from quillprint.client import Client, DocumentHeader
from quillprint.corpus_files.labels import Labelled
from quillprint.names.rules import name_key
from quillprint.report.numbers import counted
from quillprint.report.overview import Overview
from quillprint.report.pages import Frame
from quillprint.runtime.progress import Progress
from quillprint.web.drafts import Draft
from quillprint.web.listing import visible_assignments
from quillprint.web.site import choose_corpus, named_client, rate_in, site
from quillprint.web.uploads import Refusals
from quillprint.web.views.assignments import Done, arrive, flag_rate_of, unchecked_in
from quillprint.web.views.labelling import authors_of, review_page, strangers, uploaded_draft
from quillprint.web.views.sheets import digest_of
from quillprint.web.views.work import begin, download, result_of

pages = Blueprint("screening", __name__)
VIEW = "screening.table"


@dataclass(frozen=True)
class ScreenedClass:
    frame: Frame
    overview: Overview
    refusals: Refusals
    """What was passed over. The refused files are in the overview."""


@pages.get("/screen")
def form() -> ResponseReturnValue:
    corpus, corpora = choose_corpus()
    client, rate = site().client.using(corpus.name) if corpus else None, FLAG_RATE
    assignments = (client and visible_assignments(client)) or []
    name = request.args.get("assignment") or _new_name(assignments)
    if client and (exists := any(one.name == name for one in assignments)):
        rate = flag_rate_of(client, list(client.submissions(assignment=name)))
    return render_template(
        "screen.html",
        corpus=corpus,
        corpora=corpora,
        assignments=assignments,
        assignment=name,
        exists=bool(client and exists),
        rate=rate,
        usual_rate=FLAG_RATE,
    )


@pages.post("/screen")
def upload() -> ResponseReturnValue:
    """Straight to the table, unless a file's name matches nobody in the corpus."""
    name, rate = request.form.get("assignment", "").strip(), rate_in("rate", FLAG_RATE)
    name = name and checked_assignment(name)
    draft = replace(uploaded_draft(named_client().corpus, "screening.review"), flag_rate=rate, assignment=name)
    unknown = strangers(draft, authors_of(draft.corpus))
    site().drafts.add(draft)
    if unknown:
        return redirect(_review_of(draft), 303)
    return _begin(draft, [known for entry in draft.entries for known in entry.texts])


@pages.get("/screen/<draft_id>")
def review(draft_id: str) -> ResponseReturnValue:
    return review_page(site().drafts.get(draft_id), storing=False)


@pages.post("/screen/<draft_id>")
def confirm(draft_id: str) -> ResponseReturnValue:
    draft = site().drafts.get(draft_id)
    labelled = draft.corrected(request.form)
    proposed = {known.file: known.author for entry in draft.entries for known in entry.texts}
    if any(known.author != proposed[known.file] for known in labelled):
        draft = replace(draft, rule=f"{draft.rule}, corrected by hand" if draft.rule else "given by hand")
    return _begin(draft, labelled)


@pages.post("/screen-stored")
def stored() -> ResponseReturnValue:
    client = named_client()

    def work(progress: Progress) -> ScreenedClass:
        progress("Checking each text against its author's others", 0, 0)
        overview = Overview.of(client.screen_stored(detailed=True))
        return _screened(client, overview, Refusals(), {"flag rate asked for": FLAG_RATE})

    back = url_for(".form", corpus=client.corpus)
    return begin(f"Checking the texts of “{client.corpus}”", work, view=VIEW, back=back)


@pages.get("/class/<job_id>")
def table(job_id: str) -> ResponseReturnValue:
    if isinstance(site().jobs.get(job_id).result, Done):
        return arrive(job_id)
    job, found = result_of(job_id, ScreenedClass)
    links = [url_for(".case", job_id=job_id, number=number + 1) for number in range(len(found.overview.answered))]
    report = found.overview.page(replace(found.frame, embedded=True), links)
    return render_template("class.html", job=job, found=found, report=report)


@pages.get("/class/<job_id>/screening.html")
def table_page(job_id: str) -> ResponseReturnValue:
    job, found = result_of(job_id, ScreenedClass)
    return download(found.overview.page(found.frame), "html", job.title, at=job.started)


@pages.get("/class/<job_id>/screening.csv")
def table_csv(job_id: str) -> ResponseReturnValue:
    job, found = result_of(job_id, ScreenedClass)
    return download(found.overview.csv(), "csv", job.title, at=job.started)


@pages.get("/class/<job_id>/<int(min=1):number>")
def case(job_id: str, number: int) -> ResponseReturnValue:
    job, found = result_of(job_id, ScreenedClass)
    if number > len(found.overview.answered):
        abort(404)
    name, _, answer = found.overview.answered[number - 1]
    if "download" in request.args:
        return download(
            found.overview.verdict_page(found.frame, number - 1),
            "html",
            answer.author,
            PurePath(name).name,
            at=job.started,
        )
    report = found.overview.verdict_page(replace(found.frame, embedded=True), number - 1)
    return render_template("case.html", job=job, found=found, number=number, author=answer.author, report=report)


def screen(
    client: Client,
    labelled: Sequence[Labelled],
    rule: str,
    refusals: Refusals,
    flag_rate: float,
    assignment: str,
    progress: Progress,
) -> ScreenedClass | Done:
    """The answer stays in memory only if it is not stored, or the caller may not read what is."""
    progress(f"Weighing {counted(len(labelled), 'submission')}", 0, 0)
    submissions = [
        (DocumentHeader(author=one.author, id=one.id, metadata=one.metadata, file_name=one.file.name), one.file.read())
        for one in labelled
    ]
    screening = client.screen(submissions, flag_rate=flag_rate, detailed=True, assignment=assignment)
    refused, stored_now = unchecked_in(refusals), 0
    for result in screening.results:
        if result.position < len(labelled) and result.submission_id:
            stored_now += 1
        elif result.position < len(labelled) and result.failure:
            refusals.owners = {**refusals.owners, (path := labelled[result.position].file.path): result.author}
            refusals.report(path, result.failure.as_error())
    if assignment and visible_assignments(client) is not None:
        refusals.require_any(stored_now, "There is nothing to screen.")
        said = f"{counted(stored_now, 'submission')} handed in."
        said += f" {counted(len(refusals.causes), 'file')} could not be: see “Not checked”." * bool(refusals.causes)
        return Done(client.corpus, assignment, said, refusals)
    names, digests = [str(known.file.path) for known in labelled], [digest_of(known.file) for known in labelled]
    overview = Overview.of(screening, names, digests, flag_rate, refused=refused, passed_over=refusals.others)
    asked = {"claimed authors": rule, **({"assignment": assignment} if assignment else {})}
    return _screened(client, overview, refusals, {**asked, "flag rate asked for": flag_rate})


def _new_name(taken: Sequence[Assignment]) -> str:
    """No assignment has it yet, so that one class's essays do not replace another's by default."""
    today, keys = datetime.now().astimezone(), {name_key(one.name) for one in taken}
    names = (f"Essays of {today.day} {today:%B %Y}{f' ({number})' * (number > 1)}" for number in count(1))
    return next(name for name in names if name_key(name) not in keys)


def _screened(client: Client, overview: Overview, refusals: Refusals, asked: dict[str, object]) -> ScreenedClass:
    refusals.require_any(overview.answered, "There is nothing to screen.")
    corpus = client.info()
    frame = Frame("Portfolio" if overview.stored else "Screening", corpus, corpus.profile, asked)
    return ScreenedClass(frame, overview, replace(refusals, causes=[]))


def _begin(draft: Draft, labelled: Sequence[Labelled]) -> ResponseReturnValue:
    """If the work fails, the files are still waiting."""
    drafts, client = site().drafts, site().client.using(draft.corpus)

    def work(progress: Progress) -> ScreenedClass | Done:
        refusals = draft.refusals_beside(labelled)
        found = screen(client, labelled, draft.rule, refusals, draft.flag_rate, draft.assignment, progress)
        drafts.discard(draft.id)
        return found

    title = f"Screening {draft.name} " + (
        f"for “{draft.assignment}”" if draft.assignment else f"against “{draft.corpus}”"
    )
    return begin(title, work, view=VIEW, back=_review_of(draft), outdates={"draft_id": draft.id})


def _review_of(draft: Draft) -> str:
    return url_for(".review", draft_id=draft.id, corpus=draft.corpus, assignment=draft.assignment or None)
