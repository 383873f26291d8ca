"""Are two sets of texts by one writer?"""

from dataclasses import replace

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.answers.values import FLAG_RATE
from quillprint.client.sides import Given, compare_sides, read_side, sources_of
from quillprint.errors import require
from quillprint.report.numbers import counted
from quillprint.report.pages import Frame, verdict_page
from quillprint.runtime.progress import Progress
from quillprint.web.site import choose_corpus, rate_in, site
from quillprint.web.uploads import Refusals, name_of, received
from quillprint.web.views import sheets
from quillprint.web.views.given import TO_JOIN, pasted_or_uploaded
from quillprint.web.views.sheets import Sheet
from quillprint.web.views.work import begin

pages = Blueprint("comparing", __name__)


@pages.get("/compare")
def form() -> ResponseReturnValue:
    corpus, corpora = choose_corpus()
    return render_template("compare.html", corpus=corpus, corpora=corpora, usual_rate=FLAG_RATE)


@pages.post("/compare")
def compare() -> ResponseReturnValue:
    name, refusals, rate = request.args.get("corpus"), Refusals(), rate_in("rate", FLAG_RATE)
    client = site().client.using(name or site().client.corpus)
    known, questioned = (_side(side, refusals) for side in ("known", "questioned"))
    ours = len(refusals.paths)
    files = received("reference", refusals)
    reference, features = read_side(files, refusals, "reference") if files else [], request.form.get("features", "")
    of_reference = {*refusals.paths[ours:], *(text.file.path for text in reference)}
    if any(request.files.getlist("reference")):
        refusals.require_any(reference, "None of the other people's texts could be read.")
    require(reference or name, "There is no corpus to draw other people's texts from. Give some, by ten writers.")
    source = counted(len(files), "given text") if reference else f"corpus {name}"
    title = f"{_name(questioned, 'questioned text')} against {_name(known, 'known text')}"

    def work(progress: Progress) -> Sheet:
        progress("Comparing", 0, 0)
        answer, notes = compare_sides(client.compare, known, questioned, reference, flag_rate=rate, features=features)
        for path, note in notes:
            if note.failure:
                refusals.report(path, note.failure.as_error())
        sources = sources_of("Known", known) + sources_of("Questioned", questioned)
        settings = {"reference": source, "features": answer.features, "flag rate asked for": rate}
        failed = [path for path in refusals.paths if path not in of_reference]  # a file's name may be its writer's
        if len(failed) < len(refusals.paths):
            settings["files of the reference that were refused"] = len(refusals.paths) - len(failed)
        frame = Frame("Comparison", asked=settings, failed=failed, sources=sources)
        sheet = Sheet.of(frame, lambda frame: verdict_page(frame, (title, "", answer)), refusals)
        return replace(sheet, notes=[(path, note.left_out.sentence()) for path, note in notes if note.left_out])

    asked, theirs = (name_of([text.file for text in side]) for side in (questioned, known))
    return begin(f"Comparing {asked} with {theirs}", work, view=sheets.VIEW, back=url_for(".form", corpus=name))


def _side(name: str, refusals: Refusals) -> list[Given]:
    files = pasted_or_uploaded(name, refusals, f"{name} text")
    refusals.require_any(files, f"Paste or choose the {name} texts first.")
    return read_side(files, refusals, name, TO_JOIN)


def _name(texts: list[Given], noun: str) -> str:
    return str(texts[0].file.path) if len(texts) == 1 else counted(len(texts), noun)
