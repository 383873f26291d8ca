"""Renaming and removing. What cannot be undone has a page that asks first."""

from dataclasses import dataclass

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.client import Client
from quillprint.corpus.values import Corpus
from quillprint.errors import QuillprintError, Reason, require
from quillprint.names.rules import checked_name
from quillprint.report.numbers import counted
from quillprint.runtime.progress import Progress
from quillprint.web.gate import require_writer
from quillprint.web.site import named_client, site
from quillprint.web.views.browsing import named_document, named_documents, named_work
from quillprint.web.views.work import begin, confirm, require_room, result_of

pages = Blueprint("editing", __name__)
pages.before_request(require_writer)


@dataclass(frozen=True)
class Changed:
    sentence: str
    corpus: Corpus


@pages.post("/author/rename")
def rename() -> ResponseReturnValue:
    client = named_client()
    author, new_name = named_documents(client)[0].author, checked_name(request.form.get("new_name", ""), "new name")
    require(new_name != author, "Change the name first.")
    require_room()
    try:
        client.rename(author, new_name)
    except QuillprintError as error:
        if error.reason is not Reason.AUTHOR_EXISTS:
            raise
        into = next(client.documents(author=new_name)).author
        return redirect(url_for(".merge", corpus=client.corpus, author=author, into=into), 303)
    return _changed(client, f"Renaming {author} to {new_name}", f"{author} is now {new_name}.", "author")


@pages.route("/author/merge", methods=["GET", "POST"])
def merge() -> ResponseReturnValue:
    client = named_client()
    documents, into = named_documents(client), checked_name(request.args.get("into", ""), "new name")
    author, moved = documents[0].author, counted(len(documents), "document")
    if request.method != "POST":
        effect = f"{into} is already an author. {moved} by {author} would become theirs."
        return confirm(f"Merge {author} into {into}?", effect, "Merge the two authors", _page_of(client))
    require_room()
    said = f"{counted(client.rename(author, into, merge=True), 'document')} by {author} moved to {into}."
    return _changed(client, f"Merging {author} into {into}", said, "author")


@pages.route("/author/remove", methods=["GET", "POST"])
def remove_author() -> ResponseReturnValue:
    client = named_client()
    work = named_work(client)
    sizes = f"{counted(len(work.documents), 'document')}, {_sizes(len(work.submissions), len(work.cases))}"
    if request.method != "POST":
        effect = (
            f"{sizes} would be erased from “{client.corpus}”, and so would their name and words in other people's "
            "cases and in kept results. Results about this corpus that nobody has kept go too."
        )
        return confirm(f"Remove {work.author}?", effect, "Remove the author", _page_of(client))
    require_room()
    client.remove(author=work.author)
    site().jobs.forget_about(client.corpus)
    site().drafts.discard_about(client.corpus, work.author)
    return _changed(client, "Removing an author", f"Removed the author, with {sizes}.")


@pages.post("/document/rename")
def relabel() -> ResponseReturnValue:
    client = named_client()
    document = named_document(client)
    author = checked_name(request.form.get("new_author", ""), "author's name")
    title = checked_name(request.form.get("new_title", ""), "title")
    require((author, title) != (document.author, document.title), "Change the title or the author first.")
    require_room()
    now, respelled = client.relabel(document.id, author=author, title=title).author, ""
    if now == document.author != author:  # the same name in another spelling, and an author has only one
        respelled = f" The name has that spelling on {counted(client.rename(now, author), 'document')}, all of theirs."
        now = author
    said = f"The document is now “{title}” by {now}.{respelled}"
    return _changed(client, f"Renaming “{document.title}”", said, "author", "id")


@pages.route("/document/remove", methods=["GET", "POST"])
def remove_document() -> ResponseReturnValue:
    client = named_client()
    document = named_document(client)
    named = f"“{document.title}” by {document.author}"
    if request.method != "POST":
        effect = f"It would be erased from “{client.corpus}”. Results about this corpus that nobody has kept go too."
        return confirm(f"Remove {named}?", effect, "Remove the document", _page_of(client))
    require_room()
    client.remove(ids=[document.id])
    site().jobs.forget_about(client.corpus)
    return _changed(client, "Removing a document", "Removed the document.")


@pages.route("/corpus/delete", methods=["GET", "POST"])
def delete() -> ResponseReturnValue:
    client = named_client()
    if request.method != "POST":
        corpus = client.info()
        effect = f"{counted(corpus.documents, 'document')} by {counted(corpus.authors, 'author')} would be erased."
        effect += " So would all its assignments, cases and kept results."
        return confirm(f"Delete “{corpus.name}”?", effect, "Delete the corpus", _page_of(client))
    client.delete_corpus()
    site().jobs.stop_about(client.corpus)
    site().drafts.discard_about(client.corpus)
    return redirect(url_for("browsing.corpora"), 303)


@pages.route("/corpus/retain", methods=["GET", "POST"])
def retain() -> ResponseReturnValue:
    """The corpus's form posts the days. The page that asks first has them in its address."""
    client = named_client()
    days = request.values.get("days", type=int) if request.values.get("days", "").strip() else 0
    if days is None or days < 0:
        raise QuillprintError(Reason.INVALID_REQUEST, "Give the period as a whole number of days, or leave it empty.")
    period = counted(days, "day")
    if days and "days" in request.form:
        return redirect(url_for(".retain", corpus=client.corpus, days=days), 303)
    if request.method != "POST":
        if not days:
            return redirect(_page_of(client))
        effect = (
            f"Every case, kept result and unaccepted submission older than {period} would be erased, now and later."
        )
        return confirm(f"Keep cases for {period}?", effect, "Set the period", _page_of(client))
    require_room()
    erased = client.set_retention(days)
    said = f"for {period}. Erased now: {_sizes(erased.submissions, erased.cases)}" if days else "for good"
    changed = Changed(f"Cases and unaccepted submissions are kept {said}.", client.info())
    return begin(
        f"Setting how long “{client.corpus}” keeps cases",
        lambda _: changed,
        view="editing.changed",
        back=_page_of(client),
    )


@pages.post("/corpus/refit")
def refit() -> ResponseReturnValue:
    client = named_client()

    def work(progress: Progress) -> Changed:
        return Changed("The styles were learned again.", client.refit(on_progress=progress))

    return begin(f"Learning “{client.corpus}” again", work, view="editing.changed", back=_page_of(client))


@pages.get("/changed/<job_id>")
def changed(job_id: str) -> ResponseReturnValue:
    return render_template("changed.html", changed=result_of(job_id, Changed)[1])


def _page_of(client: Client) -> str:
    return url_for("browsing.corpus", corpus=client.corpus)


def _sizes(submissions: int, cases: int) -> str:
    return f"{counted(submissions, 'submission')} and {counted(cases, 'case')}"


def _changed(client: Client, title: str, sentence: str, *outdated: str) -> ResponseReturnValue:
    """Has the corpus learn a change that was just made. `outdated` are the keys in this request's address whose
    values now lead nowhere."""

    def work(progress: Progress) -> Changed:
        progress("Changing the corpus", 0, 0)
        return Changed(sentence, client.publish(progress))

    outdates = {key: request.values[key] for key in ("corpus", *outdated)} if outdated else {}
    return begin(title, work, view="editing.changed", back=_page_of(client), outdates=outdates)
