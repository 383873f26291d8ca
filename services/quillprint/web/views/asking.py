"""Who wrote this text, is it by this author, and who wrote which part?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.answers.values import FLAG_RATE, OUTSIDER_RATE
from quillprint.client import Client
from quillprint.client.sides import Given, read_side, sources_of
from quillprint.corpus_files.files import File
from quillprint.errors import OF_ONE_FILE, QuillprintError, require
from quillprint.report.numbers import counted
from quillprint.report.overview import Overview
from quillprint.report.pages import Answered, Frame, answers_page, verdict_page
from quillprint.report.wording import Answer
from quillprint.runtime.progress import Progress, tracked
from quillprint.web.limits import MOST_QUESTIONS
from quillprint.web.listing import visible_assignments
from quillprint.web.site import choose_corpus, named_client, rate_in, site
from quillprint.web.uploads import Refusals, name_of
from quillprint.web.views import sheets
from quillprint.web.views.given import TO_JOIN, pasted_or_uploaded
from quillprint.web.views.labelling import authors_of
from quillprint.web.views.sheets import Sheet, digest_of
from quillprint.web.views.work import begin

Found = TypeVar("Found", bound=Answer)
pages = Blueprint("asking", __name__)
_QUESTIONS = {"attribute": "Who wrote it?", "verify": "Check one author", "segments": "Who wrote which part?"}
_ROUTE = "/ask/<any(attribute, verify, segments):question>"


@dataclass(frozen=True)
class Asking:
    client: Client
    files: Sequence[File]
    refusals: Refusals
    together: Sequence[Given] = ()
    """The files' texts, if they are judged as one."""

    def attribute(
        self, progress: Progress, *, names: Sequence[str] = (), closed_set: bool = False, rate: float = OUTSIDER_RATE
    ) -> Sheet:
        ask = partial(self.client.attribute, closed_set=closed_set, candidates=names, outsider_rate=rate, detailed=True)
        answered = self._answered(lambda files: ask(self._texts(files), file_name=files[0].name), progress)
        asked = {"closed set": closed_set, "candidates": ", ".join(names) or "all", "outsider rate": rate}
        return self._sheet("Attribution", asked, lambda frame: answers_page(frame, answered))

    def verify(self, progress: Progress, *, author: str, rate: float, assignment: str) -> Sheet:
        ask = partial(self.client.verify, author=author, flag_rate=rate, detailed=True, assignment=assignment)
        answered = self._answered(lambda files: ask(self._texts(files), file_name=files[0].name), progress)
        page = (
            Overview(answered, flag_rate=rate).page if answered[1:] else lambda frame: verdict_page(frame, answered[0])
        )
        asked = {"claimed author": author, **({"assignment": assignment} if assignment else {})}
        sheet, answer = self._sheet("Verification", {**asked, "flag rate asked for": rate}, page), answered[0].answer
        return replace(sheet, author=answer.author, case=answer.case or "")

    def segments(self, progress: Progress, *, names: Sequence[str], closed_set: bool, rate: float) -> Sheet:
        ask = partial(self.client.segments, closed_set=closed_set, candidates=names, outsider_rate=rate, detailed=True)
        answered = self._answered(lambda files: ask(files[0].read(), file_name=files[0].name), progress)
        asked = {"closed set": closed_set, "candidates": ", ".join(names) or "all", "outsider rate": rate}
        return self._sheet("Segments", asked, lambda frame: answers_page(frame, answered))

    def _texts(self, files: Sequence[File]) -> bytes | list[tuple[str, bytes]]:
        return [text.upload for text in self.together] or files[0].read()

    def _answered(self, ask: Callable[[Sequence[File]], Found], progress: Progress) -> list[Answered[Found]]:
        if self.together:
            progress("Weighing the texts", 0, 0)
            return [Answered(f"{counted(len(self.files), 'text')} together", "", ask(self.files))]
        answered = []
        for file in tracked(self.files, "Weighing the style", len(self.files), progress):
            try:
                answered.append(Answered(str(file.path), digest_of(file), ask([file])))
            except QuillprintError as error:
                if error.reason not in OF_ONE_FILE:
                    raise
                self.refusals.report(file.path, error)
        self.refusals.require_any(answered, "There is no text to ask about.")
        progress("Writing the report", 0, 0)
        return answered

    def _sheet(self, title: str, asked: dict[str, object], page: Callable[[Frame], str]) -> Sheet:
        corpus = self.client.info()
        sources = sources_of("Questioned", self.together)
        frame = Frame(title, corpus, corpus.profile, asked, self.refusals.paths, sources=sources)
        return Sheet.of(frame, page, self.refusals)


@pages.get("/ask")
@pages.get(_ROUTE)
def form(question: str = "attribute") -> ResponseReturnValue:
    corpus, corpora = choose_corpus()
    return render_template(
        "ask.html",
        corpus=corpus,
        corpora=corpora,
        authors=authors_of(corpus.name) if corpus else [],
        assignments=visible_assignments(site().client.using(corpus.name)) if corpus and question == "verify" else None,
        questions=_QUESTIONS,
        question=question,
        flag_rate=FLAG_RATE,
        outsider_rate=OUTSIDER_RATE,
    )


@pages.post(_ROUTE)
def ask(question: str) -> ResponseReturnValue:
    client, refusals = named_client(), Refusals()
    files = pasted_or_uploaded("files", refusals)
    refusals.require_any(files, "Paste a text or choose a file first.")
    as_one = "together" in request.form and question != "segments"
    together = read_side(files, refusals, "questioned", TO_JOIN) if as_one else []
    require(not (together and refusals.paths), f"Texts that are judged as one must all be read. {refusals.in_words()}")
    asking, names = Asking(client, files, refusals, together), request.form.getlist("candidates")
    rate = rate_in("outsider_rate", OUTSIDER_RATE)
    require(
        len(files) <= MOST_QUESTIONS or together,
        f"These are {len(files):,} texts, and at most {MOST_QUESTIONS} are answered one by one. Send fewer.",
    )
    what = name_of(files)
    assignment = request.form.get("assignment", "").strip()
    if question == "verify":
        require(
            not assignment or (len(files) == 1 and not together),
            "A student hands in one text for an assignment. For a class's files, use “Screen a class”.",
        )
        require(author := request.form.get("author", "").strip(), "Choose the claimed author.")
        title = f"Checking {what} against {author}"
        work = partial(asking.verify, author=author, rate=rate_in("rate", FLAG_RATE), assignment=assignment)
    elif question == "segments":
        title = f"Who wrote which part of {what}?"
        work = partial(asking.segments, names=names, closed_set="closed_set" in request.form, rate=rate)
    else:
        title = f"Who wrote {what}?"
        work = partial(asking.attribute, names=names, closed_set="closed_set" in request.form, rate=rate)
    claimed = request.form.get("author") or None
    back = url_for(".form", question=question, corpus=client.corpus, author=claimed, assignment=assignment or None)
    return begin(title, work, view=sheets.VIEW, back=back)
