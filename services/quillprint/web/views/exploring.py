"""Which of some unlabelled texts are alike? Like the command, it reads them in this process."""

from dataclasses import replace

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from quillprint.errors import QuillprintError, require
from quillprint.exploration.explore import explore_files
from quillprint.exploration.method import Method
from quillprint.exploration.reading import Reader
from quillprint.report.formats import csv_of_rows
from quillprint.report.pages import sections_page
from quillprint.report.studies import present_exploration
from quillprint.runtime.progress import Progress
from quillprint.web.site import site
from quillprint.web.uploads import Refusals, name_of, received, under_label_table
from quillprint.web.views import sheets
from quillprint.web.views.sheets import Sheet
from quillprint.web.views.work import begin

pages = Blueprint("exploring", __name__)


@pages.get("/explore")
def form() -> ResponseReturnValue:
    return render_template("explore.html")


@pages.post("/explore")
def explore() -> ResponseReturnValue:
    groups = request.form.get("groups", type=int)
    require(groups is not None or not request.form.get("groups"), "Give the groups as a whole number.")
    method, refusals, workers = Method(groups=groups), Refusals(), site().workers
    files = under_label_table(received("files", refusals))
    refusals.require_any(files, "Choose the files, a folder or a zip archive first.")

    def work(progress: Progress) -> Sheet:
        try:
            found = explore_files(files, method, Reader(refusals, workers=workers, progress=progress))
        except QuillprintError as error:
            raise QuillprintError(error.reason, f"{error} {refusals.in_words()}") from None
        progress("Drawing the charts", 0, 0)
        study = present_exploration(found)
        sheet = Sheet.of(
            replace(study.frame, failed=refusals.paths), lambda frame: sections_page(frame, study.sections), refusals
        )
        whole = sheet.whole()  # so that the arrays behind it can go
        return replace(sheet, whole=lambda: whole, table=csv_of_rows(found.rows()))

    return begin(f"Exploring {name_of(files)}", work, view=sheets.VIEW, back=request.path)
