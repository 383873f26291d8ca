"""Starting a job, watching it, and finding its result again."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from io import BytesIO
from typing import TypeVar

from flask import Blueprint, abort, g, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from quillprint.client.new_corpus import corpus_exists
from quillprint.errors import QuillprintError, Reason
from quillprint.names.rules import printable
from quillprint.runtime.progress import Progress
from quillprint.web.advice import with_advice
from quillprint.web.drafts import Draft
from quillprint.web.jobs import KEPT_HOURS, Job
from quillprint.web.site import site

Result = TypeVar("Result")
pages = Blueprint("work", __name__)
_POLL_SECONDS = 0.4
_AFTER_DELETION = (Reason.CORPUS_NOT_FOUND, Reason.INTERNAL, Reason.JOB_NOT_FOUND, Reason.VERSION_RETIRED)
"""How work may fail when its corpus is deleted under it."""
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|“”]')
_NAME_BYTES = 180


def begin(
    title: str, work: Callable[[Progress], object], *, view: str, back: str, outdates: Mapping[str, str] | None = None
) -> ResponseReturnValue:
    """Leads to the job's page, so that a reload repeats nothing. The work runs outside the request."""
    job, client = Job(title, g.visitor, view, back, outdates or {}), site().client

    def explained(progress: Progress) -> object:
        try:
            return work(progress)
        except QuillprintError as error:
            if job.corpus and error.reason in _AFTER_DELETION and not corpus_exists(client.using(job.corpus)):
                message = f"The corpus “{job.corpus}” was deleted before this work could end."
                raise QuillprintError(Reason.CORPUS_NOT_FOUND, message) from None
            raise

    site().jobs.start(job, explained)
    return redirect(url_for("work.watch", job_id=job.id), 303)


def require_room() -> None:
    """For a change that a job completes: the job must not be refused once the change is made."""
    site().jobs.check_room(g.caller)


def outdating_job() -> Job | None:
    """The caller's latest job that concerns the page which is asked for, as it is after the Back button."""
    return site().jobs.outdating(g.caller, {**request.args.to_dict(), **(request.view_args or {})})


def overtaken_page() -> str | None:
    """To be shown in place of a page whose work is under way or done. After a failure there is none."""
    job = outdating_job()
    return render_template("overtaken.html", job=job) if job and not job.error else None


def confirm(question: str, effect: str, action: str, back: str) -> ResponseReturnValue:
    """The page that asks before something that cannot be undone. Its form posts to the same address."""
    return render_template("confirm.html", question=question, effect=effect, action=action, back=back)


def result_of(job_id: str, kind: type[Result]) -> tuple[Job, Result]:
    job = site().jobs.get(job_id)
    if not isinstance(job.result, kind):
        abort(404)
    return job, job.result


def download(content: str, extension: str, *names: str, at: datetime | None = None) -> ResponseReturnValue:
    """A file that is named for what it holds and, with `at`, for when that was made. Excel needs a byte order mark."""
    encoded = content.removeprefix("\ufeff").encode("utf-8-sig" if extension == "csv" else "utf-8", "replace")
    words = (_NOT_IN_FILE_NAMES.sub(" ", printable(name)).encode(errors="replace") for name in names)
    parts = [" ".join(part[: _NAME_BYTES // len(names)].decode(errors="ignore").split()) for part in words]
    name = " - ".join(filter(None, [*parts, f"{at.astimezone():%Y-%m-%d %H%M}" if at else ""])).lstrip(".")
    response = send_file(BytesIO(encoded), as_attachment=True, download_name=f"{name}.{extension}")
    response.headers["Cache-Control"] = "no-store"
    return response


def waiting_drafts() -> list[Draft]:
    """The visitor's uploads that no job is working on."""
    taken = {job.outdates.get("draft_id") for job in site().jobs.of(g.visitor) if not job.error}
    return [draft for draft in site().drafts.of(g.visitor) if draft.id not in taken]


@pages.get("/results")
def listed() -> ResponseReturnValue:
    return render_template("results.html", jobs=site().jobs.of(g.visitor), drafts=waiting_drafts(), hours=KEPT_HOURS)


@pages.get("/results/<job_id>")
def watch(job_id: str) -> ResponseReturnValue:
    job = site().jobs.get(job_id)
    if not job.ended.is_set():
        return render_template("progress.html", job=job)
    if job.error:
        return render_template("failure.html", heading="", message=with_advice(job.error), status=0, back=job.back)
    return redirect(url_for(job.view, job_id=job.id))


@pages.get("/results/<job_id>/progress")
def progress(job_id: str) -> ResponseReturnValue:
    """Answers as soon as the job ends."""
    job = site().jobs.get(job_id)
    ended, (stage, done, total) = job.ended.wait(_POLL_SECONDS), job.progress
    return {"ended": ended, "stage": stage, "done": done, "total": total}


@pages.post("/results/<job_id>/forget")
def forget(job_id: str) -> ResponseReturnValue:
    site().jobs.forget(job_id)
    return redirect(url_for("work.listed"), 303)


@pages.route("/sign-out", methods=["GET", "POST"])
def sign_out() -> ResponseReturnValue:
    """Uploads and results belong to one sign-in, so a visitor who has any is asked first."""
    jobs, drafts = site().jobs.of(g.visitor), waiting_drafts()
    if request.method != "POST":
        return render_template("sign_out.html", jobs=jobs, drafts=drafts)
    if (jobs or drafts) and "confirmed" not in request.form:
        return redirect(url_for(".sign_out"), 303)
    for draft in site().drafts.of(g.visitor):
        site().drafts.discard(draft.id)
    g.sign_out()
    return redirect("/", 303)
