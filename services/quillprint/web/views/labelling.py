"""The step that adding texts and screening a class share: who is each uploaded file by?"""

from collections import Counter
from collections.abc import Collection
from functools import partial

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.client.visible import visible_authors
from quillprint.errors import require
from quillprint.names import name_key
from quillprint.web.drafts import Draft, propose
from quillprint.web.site import site
from quillprint.web.suggestions import did_you_mean
from quillprint.web.uploads import Refusals, received, under_label_table

pages = Blueprint("labelling", __name__)


@pages.post("/discard/<draft_id>")
def discard(draft_id: str) -> ResponseReturnValue:
    site().drafts.discard(draft_id)
    return redirect(url_for("browsing.corpora"), 303)


def uploaded_draft(corpus: str, view: str) -> Draft:
    refusals = Refusals()
    files = received("files", refusals)
    refusals.require_any(files, "Choose the files, a folder or a zip archive first.")
    author = request.form.get("author", "").strip()
    require(not (author and request.files.get("labels")), "Give one author or a table, not both.")
    stored = partial(visible_authors, site().client.using(corpus), missing_ok=True)
    entries, rule = propose(under_label_table(files), author, refusals, stored)
    return Draft(corpus, entries, refusals, rule, g.visitor, view)


def authors_of(corpus: str) -> list[str]:
    return sorted((author.name for author in visible_authors(site().client.using(corpus))), key=name_key)


def strangers(draft: Draft, authors: Collection[str]) -> set[str]:
    """The proposed authors whom a person should look at: those who are not among these, or whose files name them
    otherwise."""
    known = set(map(name_key, authors))
    return {entry.author for entry in draft.entries if name_key(entry.author) not in known or entry.texts[0].note}


def review_page(draft: Draft, *, storing: bool, exists: bool = True) -> ResponseReturnValue:
    authors = authors_of(draft.corpus) if exists else []
    known, named = set(map(name_key, authors)), {entry.author for entry in draft.entries}
    unmatched = sorted(name for name in named if authors and name and name_key(name) not in known)
    first = {"", *unmatched}
    return render_template(
        "review.html",
        entries=sorted(enumerate(draft.entries), key=lambda numbered: numbered[1].author not in first),
        unmatched=set(unmatched),
        meant=did_you_mean(unmatched, authors, named),
        draft=draft,
        storing=storing,
        exists=exists,
        authors=authors,
        proposed=Counter(known.author for entry in draft.entries for known in entry.texts if known.author),
    )
