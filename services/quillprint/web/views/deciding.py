"""What a teacher does with an assignment: correct names, screen again, accept, undo, and delete."""

from collections.abc import Callable

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.client import Client
from quillprint.errors import require
from quillprint.names.rules import name_key
from quillprint.report.numbers import counted
from quillprint.runtime.progress import Progress
from quillprint.web.gate import require_writer
from quillprint.web.site import site
from quillprint.web.views.assignments import VIEW, Done, flag_rate_of, named_assignment, named_submission
from quillprint.web.views.work import begin, confirm, require_room

pages = Blueprint("deciding", __name__)
pages.before_request(require_writer)


@pages.post("/assignment/screen")
def screen_again() -> ResponseReturnValue:
    client, name, submissions = named_assignment()

    def work(progress: Progress) -> Done:
        progress("Weighing the submissions", 0, 0)
        client.screen_assignment(name, flag_rate=flag_rate_of(client, submissions))
        said = "Screened again. Each answer is a new case, beside the earlier one. Accepted work is not judged again."
        return Done(client.corpus, name, said)

    return _begin(client, name, f"Screening “{name}” again", work)


@pages.post("/submission/correct")
def correct() -> ResponseReturnValue:
    client, old = named_submission()
    name = old.assignment
    require_room()
    new = client.relabel_submission(name, old.id, author=request.form.get("author", ""))
    require(
        new.author != old.author,
        f"It is under {old.author} already. To change how that name is spelled, rename the author.",
    )

    def work(progress: Progress) -> Done:
        progress("Weighing the submission", 0, 0)
        submissions = list(client.submissions(assignment=name))
        client.screen_assignment(name, only=[new.id], flag_rate=flag_rate_of(client, submissions))
        said = f"{new.file_name} is now under {new.author}, "
        said += "and has been judged." if new.matched else "whom the corpus does not know either."
        if (theirs := sum(one.author == new.author for one in submissions)) > 1:
            said += f" There are now {theirs:,} submissions under that name."
        return Done(client.corpus, name, said)

    return _begin(client, name, f"Correcting a name in “{name}”", work)


@pages.route("/assignment/accept", methods=["GET", "POST"])
def accept() -> ResponseReturnValue:
    """The consistent submissions, or the named student's. One that is in doubt has a page that asks first."""
    authors = _named_students()
    client, name, submissions = named_assignment(*authors)
    doubts = [one for one in submissions if authors and one.doubt]
    if request.method != "POST":
        if not doubts:
            return redirect(_page_of(client, name))
        return render_template("accept.html", corpus=client.corpus, assignment=name, doubts=doubts)
    confirmed = {one.doubt.id for one in doubts if one.doubt} == set(request.form.getlist("confirmed"))
    if doubts and not confirmed:
        return redirect(url_for(".accept", corpus=client.corpus, assignment=name, author=authors[0]), 303)

    def work(progress: Progress) -> Done:
        progress("Storing texts", 0, 0)
        done = client.accept(name, authors=authors, confirmed=bool(doubts))
        client.publish(progress)
        refused = [(f"{one.author}: {one.file_name}", one.failure.message) for one in done.refused]
        said = f"Accepted {counted(done.accepted, 'submission')} as known work."
        return Done(client.corpus, name, said, not_accepted=refused)

    return _begin(client, name, f"Accepting work from “{name}”", work)


@pages.post("/assignment/undo")
def undo() -> ResponseReturnValue:
    authors = _named_students()
    client, name, _ = named_assignment(*authors)
    require_room()
    removed = client.undo_accept(name, authors=authors)

    def work(progress: Progress) -> Done:
        client.publish(progress)
        return Done(client.corpus, name, f"Took {counted(removed, 'submission')} out of the known work.")

    return _begin(client, name, f"Undoing acceptance in “{name}”", work)


@pages.route("/submission/remove", methods=["GET", "POST"])
def remove() -> ResponseReturnValue:
    client, found = named_submission()
    name = found.assignment
    if request.method != "POST":
        effect = f"{found.file_name} would be erased from “{name}”, with its cases and their notes."
        effect += " It has been accepted, and stays known work." * bool(found.accepted_as)
        question = f"Remove the submission of {found.author}?"
        return confirm(question, effect, "Remove the submission", _page_of(client, name))
    client.delete_submissions(name, [found.id])
    return after_erasure(client, name)


@pages.route("/assignment/delete", methods=["GET", "POST"])
def delete() -> ResponseReturnValue:
    client, name, submissions = named_assignment()
    if request.method != "POST":
        accepted = sum(bool(one.accepted_as) for one in submissions)
        effect = (
            f"{counted(len(submissions), 'submission')} would be erased, with all the assignment's cases and notes. "
            f"What was accepted from it ({counted(accepted, 'text')}) stays known work."
        )
        return confirm(f"Delete “{name}”?", effect, "Delete the assignment", _page_of(client, name))
    client.delete_assignment(name)
    return after_erasure(client, name)


def after_erasure(client: Client, name: str) -> ResponseReturnValue:
    """Forgets the results about the assignment, and leads to its page if anything is left of it."""
    site().jobs.forget_about(client.corpus, name)
    if any(name_key(one.name) == name_key(name) for one in client.assignments()):
        return redirect(_page_of(client, name), 303)
    return redirect(url_for("browsing.corpus", corpus=client.corpus), 303)


def _named_students() -> list[str]:
    """One or none. An empty name must not stand for everybody."""
    authors = request.args.getlist("author")[:1]
    require(all(author.strip() for author in authors), "The student's name is empty, so nothing was done.")
    return authors


def _page_of(client: Client, name: str) -> str:
    return url_for("assignments.show", corpus=client.corpus, assignment=name)


def _begin(client: Client, name: str, title: str, work: Callable[[Progress], Done]) -> ResponseReturnValue:
    return begin(title, work, view=VIEW, back=_page_of(client, name))
