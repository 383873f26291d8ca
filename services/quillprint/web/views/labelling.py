"""The step that adding texts and screening a class share: who is each uploaded file by?"""

from collections import Counter
from collections.abc import Collection
from functools import partial

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.client.visible import visible_authors
from quillprint.errors import require
from quillprint.names.rules import name_key
from quillprint.report.ordering import reading_order
from quillprint.web.drafts import Draft, Entry, propose
from quillprint.web.site import site
from quillprint.web.suggestions import did_you_mean
from quillprint.web.uploads import Refusals, received, under_label_table
from quillprint.web.views.work import confirm, outdating_job, overtaken_page

pages = Blueprint("labelling", __name__)


@pages.before_app_request
def _unless_taken() -> ResponseReturnValue | None:
    """Files that a job has taken can be neither checked, sent nor discarded again, whatever an older page offers."""
    if "draft_id" not in (request.view_args or {}) or not (page := overtaken_page()):
        return None
    return redirect(request.full_path, 303) if request.method == "POST" else page


@pages.route("/discard/<draft_id>", methods=["GET", "POST"])
def discard(draft_id: str) -> ResponseReturnValue:
    if request.method != "POST":
        draft = site().drafts.get(draft_id)
        effect = "The upload and your corrections would be dropped. Your own copies of the files stay."
        back = url_for(draft.view, draft_id=draft.id, corpus=draft.corpus)
        return confirm(f"Discard {draft.name}?", effect, "Discard the upload", back)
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
    return sorted((author.name for author in visible_authors(site().client.using(corpus))), key=reading_order)


def strangers(draft: Draft, authors: Collection[str]) -> set[str]:
    """The proposed authors whom a person should look at: those who are not among these, or whose files name them
    otherwise."""
    known = set(map(name_key, authors))
    return {entry.author for entry in draft.entries if name_key(entry.author) not in known or entry.texts[0].note}


def review_page(draft: Draft, *, storing: bool, exists: bool = True) -> ResponseReturnValue:
    authors = authors_of(draft.corpus) if exists else []
    known, named = set(map(name_key, authors)), {entry.author for entry in draft.entries}
    unmatched = sorted(name for name in named if authors and name and name_key(name) not in known)
    unknown = set(unmatched)

    def place(entry: Entry) -> tuple[bool, bool, str]:
        """Those without an author come first, and then those whose author the corpus lacks."""
        return bool(entry.author), entry.author not in unknown, reading_order(entry.name)

    return render_template(
        "review.html",
        entries=sorted(enumerate(draft.entries), key=lambda numbered: place(numbered[1])),
        failed=outdating_job(),
        unmatched=unknown,
        meant=did_you_mean(unmatched, authors, named),
        draft=draft,
        storing=storing,
        exists=exists,
        authors=authors,
        proposed=Counter(known.author for entry in draft.entries for known in entry.texts if known.author),
    )
