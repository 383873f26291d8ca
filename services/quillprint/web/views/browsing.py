"""The corpora, a corpus's authors, an author's documents, and a document's text."""

from flask import Blueprint, g, render_template, request, session
from flask.typing import ResponseReturnValue

from quillprint.client import Client
from quillprint.client.visible import visible_authors
from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.names import name_key
from quillprint.results import Document
from quillprint.web.site import named_client, site
from quillprint.web.views.demo import is_demo, samples

pages = Blueprint("browsing", __name__)
_SHOWN_CHARACTERS = 100_000


@pages.get("/")
def corpora() -> ResponseReturnValue:
    unfinished = [job for job in site().jobs.of(g.visitor) if not job.ended.is_set()]
    found = list(site().client.corpora())
    return render_template("corpora.html", corpora=found, unfinished=unfinished, has_demo=any(map(is_demo, found)))


@pages.get("/corpus")
def corpus() -> ResponseReturnValue:
    client = named_client()
    info, listed = client.info(), sorted(visible_authors(client), key=lambda author: name_key(author.name))
    session["corpus"] = info.name
    authors = [(author.name, author.documents, author.words) for author in listed]
    return render_template("corpus.html", corpus=info, authors=authors, samples=samples() if is_demo(info) else None)


@pages.get("/author")
def author() -> ResponseReturnValue:
    client = named_client()
    documents = named_documents(client)
    return render_template("author.html", name=client.corpus, author=documents[0].author, documents=documents)


@pages.get("/document")
def document() -> ResponseReturnValue:
    client = named_client()
    found = named_document(client)
    text = client.text(found.id)
    shown = text[:_SHOWN_CHARACTERS]
    return render_template("document.html", name=client.corpus, document=found, text=shown, cut=shown != text)


def named_documents(client: Client) -> list[Document]:
    """Those of the author whom the request names."""
    name = request.values.get("author", "").strip()
    if not name or not (documents := list(client.documents(author=name))):
        raise QuillprintError(Reason.AUTHOR_NOT_FOUND, "The corpus has no such author.", Remedy.LIST_DOCUMENTS)
    return documents


def named_document(client: Client) -> Document:
    for document in named_documents(client):
        if document.id == request.values.get("id"):
            return document
    raise QuillprintError(Reason.DOCUMENT_NOT_FOUND, "The author has no such document.", Remedy.LIST_DOCUMENTS)
