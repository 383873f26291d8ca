"""Renaming and removing. What cannot be undone has a page that asks first."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.client import Client
from quillprint.errors import QuillprintError, Reason, require
from quillprint.names import checked_name
from quillprint.progress import Progress
from quillprint.report.numbers import counted
from quillprint.results import Corpus
from quillprint.web.gate import require_writer
from quillprint.web.site import named_client
from quillprint.web.views.browsing import named_document, named_documents
from quillprint.web.views.work import begin, result_of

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
    try:
        client.rename(author, new_name)
    except QuillprintError as error:
        if error.reason is not Reason.AUTHOR_EXISTS:
            raise
        return redirect(url_for(".merge", corpus=client.corpus, author=author, into=new_name), 303)
    return _changing(client, f"Renaming {author}", lambda: f"{author} is now {new_name}.")


@pages.route("/author/merge", methods=["GET", "POST"])
def merge() -> ResponseReturnValue:
    client = named_client()
    documents, into = named_documents(client), checked_name(request.args.get("into", ""), "new name")
    author, moved = documents[0].author, counted(len(documents), "document")
    if request.method != "POST":
        effect = f"{into} is already an author. {moved} by {author} would become theirs."
        return _confirm(client, f"Merge {author} into {into}?", effect, "Merge the two authors")

    def change() -> str:
        return f"{counted(client.rename(author, into, merge=True), 'document')} by {author} moved to {into}."

    return _changing(client, f"Merging {author} into {into}", change)


@pages.route("/author/remove", methods=["GET", "POST"])
def remove_author() -> ResponseReturnValue:
    client = named_client()
    documents = named_documents(client)
    author = documents[0].author
    if request.method != "POST":
        effect = f"{counted(len(documents), 'document')} would be erased from “{client.corpus}”."
        return _confirm(client, f"Remove {author}?", effect, "Remove the author")

    def change() -> str:
        return f"Removed {author}, with {counted(client.remove(author=author), 'document')}."

    return _changing(client, f"Removing {author}", change)


@pages.post("/document/rename")
def relabel() -> ResponseReturnValue:
    client = named_client()
    document = named_document(client)
    author = checked_name(request.form.get("new_author", ""), "author's name")
    title = checked_name(request.form.get("new_title", ""), "title")
    require((author, title) != (document.author, document.title), "Change the title or the author first.")
    client.relabel(document.id, author=author, title=title)
    return _changing(client, f"Renaming “{document.title}”", lambda: f"The document is now “{title}” by {author}.")


@pages.route("/document/remove", methods=["GET", "POST"])
def remove_document() -> ResponseReturnValue:
    client = named_client()
    document = named_document(client)
    named = f"“{document.title}” by {document.author}"
    if request.method != "POST":
        return _confirm(
            client, f"Remove {named}?", f"It would be erased from “{client.corpus}”.", "Remove the document"
        )

    def change() -> str:
        client.remove(ids=[document.id])
        return f"Removed {named}."

    return _changing(client, f"Removing {named}", change)


@pages.route("/corpus/delete", methods=["GET", "POST"])
def delete() -> ResponseReturnValue:
    client = named_client()
    if request.method != "POST":
        corpus = client.info()
        effect = f"{counted(corpus.documents, 'document')} by {counted(corpus.authors, 'author')} would be erased."
        return _confirm(client, f"Delete “{corpus.name}”?", effect, "Delete the corpus")
    client.delete_corpus()
    return redirect(url_for("browsing.corpora"), 303)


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


def _confirm(client: Client, question: str, effect: str, action: str) -> ResponseReturnValue:
    return render_template("confirm.html", question=question, effect=effect, action=action, back=_page_of(client))


def _changing(client: Client, title: str, change: Callable[[], str]) -> ResponseReturnValue:
    def work(progress: Progress) -> Changed:
        progress("Changing the corpus", 0, 0)
        return Changed(change(), client.publish(progress))

    return begin(title, work, view="editing.changed", back=_page_of(client))
