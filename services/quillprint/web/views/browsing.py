"""The corpora, a corpus's authors, an author's work, and a document's text."""

from dataclasses import dataclass

from flask import Blueprint, g, render_template, request, session
from flask.typing import ResponseReturnValue

from quillprint.casework.values import Case, Submission
from quillprint.client import Client
from quillprint.client.visible import visible_authors
from quillprint.corpus.values import Document
from quillprint.errors import QuillprintError, Reason, require
from quillprint.report.ordering import reading_order
from quillprint.report.stored_case import outcomes_in_words
from quillprint.web.listing import visible_assignments
from quillprint.web.site import corpora_in_order, named_client, site
from quillprint.web.views.demo import is_demo, samples
from quillprint.web.views.work import waiting_drafts

pages = Blueprint("browsing", __name__)
_SHOWN_CHARACTERS = 100_000


@dataclass(frozen=True)
class Work:
    """All that a corpus holds of one person, who may only have handed in."""

    author: str
    documents: list[Document]
    submissions: list[Submission]
    cases: list[Case]


@pages.get("/")
def corpora() -> ResponseReturnValue:
    unfinished = [job for job in site().jobs.of(g.visitor) if not job.ended.is_set()]
    found = corpora_in_order()
    return render_template(
        "corpora.html", corpora=found, unfinished=unfinished, drafts=waiting_drafts(), has_demo=any(map(is_demo, found))
    )


@pages.get("/corpus")
def corpus() -> ResponseReturnValue:
    client = named_client()
    info, listed = client.info(), sorted(visible_authors(client), key=lambda author: reading_order(author.name))
    session["corpus"] = info.name
    authors = [(author.name, author.documents, author.words) for author in listed]
    demo, assignments = samples() if is_demo(info) else None, visible_assignments(client)
    return render_template("corpus.html", corpus=info, authors=authors, samples=demo, assignments=assignments)


@pages.get("/author")
def author() -> ResponseReturnValue:
    client = named_client()
    work = named_work(client)
    accepted = {one.accepted_as for one in work.submissions}
    latest = {one.case.id for one in work.submissions if one.case}
    return render_template(
        "author.html",
        name=client.corpus,
        author=work.author,
        work=work,
        outcomes=outcomes_in_words(work.cases),
        documents=[document for document in work.documents if document.id not in accepted],
        other_cases=[case for case in work.cases if case.id not in latest],
    )


@pages.get("/document")
def document() -> ResponseReturnValue:
    client = named_client()
    found = named_document(client)
    text = client.text(found.id)
    shown = text[:_SHOWN_CHARACTERS]
    return render_template("document.html", name=client.corpus, document=found, text=shown, cut=shown != text)


def named_work(client: Client) -> Work:
    """That of the person whom the request names."""
    require(name := request.values.get("author", "").strip(), "Name the author.")
    submissions, cases = list(client.submissions(author=name)), list(client.cases(author=name))
    try:
        documents = named_documents(client)
    except QuillprintError as error:
        if error.reason is not Reason.AUTHOR_NOT_FOUND or not (submissions or cases):
            raise
        documents = []
    return Work((documents or submissions or cases)[0].author, documents, submissions, cases)


def named_documents(client: Client) -> list[Document]:
    """Those of the author whom the request names."""
    name = request.values.get("author", "").strip()
    if not name or not (documents := list(client.documents(author=name))):
        raise QuillprintError(
            Reason.AUTHOR_NOT_FOUND, "The corpus has no such author. They may have been renamed, merged or removed."
        )
    return sorted(documents, key=lambda document: reading_order(document.title))


def named_document(client: Client) -> Document:
    for document in named_documents(client):
        if document.id == request.values.get("id"):
            return document
    raise QuillprintError(
        Reason.DOCUMENT_NOT_FOUND, "The author has no such document. It may have been moved or removed."
    )
