"""Screening a class: the submissions, the ranked table, and each student's case."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.answers import FLAG_RATE
from quillprint.client import Client
from quillprint.corpus_files.labels import Labelled
from quillprint.progress import Progress
from quillprint.report.numbers import counted
from quillprint.report.overview import Overview
from quillprint.report.pages import Frame
from quillprint.report.unchecked import Unchecked
from quillprint.web.drafts import Draft
from quillprint.web.site import choose_corpus, named_client, rate_in, site
from quillprint.web.uploads import Refusals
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
    return render_template("screen.html", corpus=corpus, corpora=corpora, usual_rate=FLAG_RATE)


@pages.post("/screen")
def upload() -> ResponseReturnValue:
    """Straight to the table, unless a file's name matches nobody in the corpus."""
    draft = replace(uploaded_draft(named_client().corpus, "screening.review"), flag_rate=rate_in("rate", FLAG_RATE))
    unknown = strangers(draft, authors_of(draft.corpus))
    site().drafts.add(draft)
    if unknown:
        return redirect(url_for(".review", draft_id=draft.id), 303)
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
    job, found = result_of(job_id, ScreenedClass)
    links = [url_for(".case", job_id=job_id, number=number + 1) for number in range(len(found.overview.cases))]
    report = found.overview.page(replace(found.frame, embedded=True), links)
    return render_template("class.html", job=job, found=found, report=report)


@pages.get("/class/<job_id>/screening.html")
def table_page(job_id: str) -> ResponseReturnValue:
    found = result_of(job_id, ScreenedClass)[1]
    return download("screening.html", found.overview.page(found.frame))


@pages.get("/class/<job_id>/screening.csv")
def table_csv(job_id: str) -> ResponseReturnValue:
    return download("screening.csv", result_of(job_id, ScreenedClass)[1].overview.csv())


@pages.get("/class/<job_id>/<int(min=1):number>")
def case(job_id: str, number: int) -> ResponseReturnValue:
    job, found = result_of(job_id, ScreenedClass)
    if number > len(found.overview.cases):
        abort(404)
    author = found.overview.cases[number - 1].answer.author
    if "download" in request.args:
        return download(f"{author}.html", found.overview.case_page(found.frame, number - 1))
    report = found.overview.case_page(replace(found.frame, embedded=True), number - 1)
    return render_template("case.html", job=job, found=found, number=number, author=author, report=report)


def screen(
    client: Client, labelled: Sequence[Labelled], rule: str, refusals: Refusals, flag_rate: float, progress: Progress
) -> ScreenedClass:
    progress(f"Weighing {counted(len(labelled), 'submission')}", 0, 0)
    submissions = [(known.author, known.file.name, known.file.read()) for known in labelled]
    screening = client.screen(submissions, flag_rate=flag_rate, detailed=True)
    names, digests = [str(known.file.path) for known in labelled], [digest_of(known.file) for known in labelled]
    refused = [Unchecked(refusals.owners.get(path, ""), str(path), cause) for path, cause in refusals.causes]
    overview = Overview.of(screening, names, digests, flag_rate, refused=refused, passed_over=refusals.others)
    for result in screening.results:
        if result.failure:
            refusals.report(labelled[result.position].file.path, result.failure.as_error())
    return _screened(client, overview, refusals, {"claimed authors": rule, "flag rate asked for": flag_rate})


def _screened(client: Client, overview: Overview, refusals: Refusals, asked: dict[str, object]) -> ScreenedClass:
    refusals.require_any(overview.cases, "There is nothing to screen.")
    corpus = client.info()
    frame = Frame("Portfolio" if overview.stored else "Screening", corpus, corpus.profile, asked)
    return ScreenedClass(frame, overview, replace(refusals, causes=[]))


def _begin(draft: Draft, labelled: Sequence[Labelled]) -> ResponseReturnValue:
    """If the work fails, the files are still waiting."""
    drafts, client = site().drafts, site().client.using(draft.corpus)

    def work(progress: Progress) -> ScreenedClass:
        found = screen(client, labelled, draft.rule, draft.refusals_beside(labelled), draft.flag_rate, progress)
        drafts.discard(draft.id)
        return found

    title = f"Screening {counted(len(labelled), 'submission')} against “{draft.corpus}”"
    return begin(title, work, view=VIEW, back=url_for(".review", draft_id=draft.id))
