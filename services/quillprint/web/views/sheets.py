"""A report as a page, and as a file. Both come from the code that writes the command line's."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from quillprint.corpus_files.files import File
from quillprint.report.pages import Frame
from quillprint.web.site import corpora_in_order
from quillprint.web.uploads import Refusals
from quillprint.web.views.work import download, result_of

pages = Blueprint("sheets", __name__)
VIEW = "sheets.show"


@dataclass(frozen=True)
class Sheet:
    frame: Frame
    embedded: str
    whole: Callable[[], str]
    """Makes the page that stands by itself."""
    refusals: Refusals = field(default_factory=Refusals)
    notes: Sequence[tuple[Path, str]] = ()
    table: str = ""
    """As CSV, where it has one."""
    author: str = ""
    """The claimed author, where it is about one. If it is kept, it is erased along with them."""
    case: str = ""
    """The id of its case, if its text was handed in for an assignment."""

    @classmethod
    def of(cls, frame: Frame, page: Callable[[Frame], str], refusals: Refusals) -> "Sheet":
        return cls(frame, page(replace(frame, embedded=True, failed=())), partial(page, frame), refusals)


def digest_of(file: File) -> str:
    return hashlib.sha256(file.read()).hexdigest()


@pages.get("/report/<job_id>")
def show(job_id: str) -> ResponseReturnValue:
    job, sheet = result_of(job_id, Sheet)
    corpora = [sheet.frame.corpus] if sheet.frame.corpus else corpora_in_order()
    return render_template("sheet.html", job=job, sheet=sheet, corpora=corpora)


@pages.get("/report/<job_id>/report.html")
def page_file(job_id: str) -> ResponseReturnValue:
    job, sheet = result_of(job_id, Sheet)
    return download(sheet.whole(), "html", job.title, at=job.started)


@pages.get("/report/<job_id>/table.csv")
def table_file(job_id: str) -> ResponseReturnValue:
    job, sheet = result_of(job_id, Sheet)
    return download(sheet.table, "csv", job.title, at=job.started)
