"""Making a corpus, or adding to one: upload, check who would get what, store."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.client import Client
from quillprint.client.new_corpus import corpus_exists, corpus_to_fill
from quillprint.corpus.values import AddResult, Corpus, Outcome
from quillprint.corpus_files.labels import Labelled, check_titles_differ
from quillprint.errors import QuillprintError, Reason
from quillprint.names.rules import checked_name
from quillprint.report.ordering import reading_order
from quillprint.runtime.progress import Progress, tracked
from quillprint.web.gate import require_writer
from quillprint.web.site import site
from quillprint.web.uploads import Refusals
from quillprint.web.views.labelling import review_page, uploaded_draft
from quillprint.web.views.work import begin, result_of

pages = Blueprint("adding", __name__)
pages.before_request(require_writer)


@dataclass(frozen=True)
class Stored:
    corpus: Corpus | None
    """None if it would have been new, and every text was refused."""
    outcomes: Counter[Outcome]
    refusals: Refusals
    notes: Sequence[tuple[Path, str]]
    unlearned: str = ""
    """Why the styles could not be learned, though the texts are stored."""


@pages.get("/add")
def form() -> ResponseReturnValue:
    return render_template("add.html", name=request.args.get("corpus", ""))


@pages.post("/add")
def upload() -> ResponseReturnValue:
    name = checked_name(request.form.get("corpus", ""), "corpus name", longest=100)
    draft = uploaded_draft(name, "adding.review")
    site().drafts.add(draft)
    return redirect(url_for(".review", draft_id=draft.id, corpus=name), 303)


@pages.get("/add/<draft_id>")
def review(draft_id: str) -> ResponseReturnValue:
    draft = site().drafts.get(draft_id)
    exists = corpus_exists(site().client.using(draft.corpus))
    return review_page(draft, storing=True, exists=exists)


@pages.post("/add/<draft_id>")
def confirm(draft_id: str) -> ResponseReturnValue:
    drafts = site().drafts
    draft = drafts.get(draft_id)
    client, labelled = site().client.using(draft.corpus), draft.corrected(request.form)
    if replace := "replace" in request.form:
        check_titles_differ(labelled)

    def work(progress: Progress) -> Stored:
        stored = store(client, labelled, draft.refusals_beside(labelled), progress, replace=replace)
        drafts.discard(draft.id)
        return stored

    back = url_for(".review", draft_id=draft.id, corpus=draft.corpus)
    return begin(
        f"Adding {draft.name} to “{draft.corpus}”",
        work,
        view="adding.stored",
        back=back,
        outdates={"draft_id": draft.id},
    )


@pages.get("/stored/<job_id>")
def stored(job_id: str) -> ResponseReturnValue:
    return render_template("stored.html", stored=result_of(job_id, Stored)[1])


def store(
    client: Client, labelled: Sequence[Labelled], refusals: Refusals, progress: Progress, *, replace: bool = False
) -> Stored:
    outcomes, notes = Counter[Outcome](), []
    with corpus_to_fill(client):
        results = client.add_labelled(labelled, refusals, replace=replace)
        for known, result in tracked(results, "Storing texts", len(labelled), progress):
            outcomes[result.outcome] += 1
            if error := result.error():
                refusals.report(known.file.path, error)
            elif note := f"{_note(result)} {result.left_out.sentence() if result.left_out else ''}".strip():
                notes.append((known.file.path, note))
    notes.sort(key=lambda noted: reading_order(noted[0]))
    if set(outcomes) <= {Outcome.REFUSED} and not corpus_exists(client):
        return Stored(None, outcomes, refusals, notes)
    try:
        return Stored(client.publish(progress), outcomes, refusals, notes)
    except QuillprintError as error:
        if error.reason is not Reason.TEXT_TOO_SHORT:
            raise
        return Stored(client.info(), outcomes, refusals, notes, error.message)


def _note(result: AddResult) -> str:
    if result.document and result.same_title:
        return f"Stored beside the other “{result.document.title}”, since it is no draft of that."
    if result.document and result.outcome is Outcome.UNCHANGED:
        return f"Already stored, as “{result.document.title}”."
    return ""
