"""Making an assignment's submissions known work, and undoing that."""

from collections.abc import Sequence
from dataclasses import replace

from quillprint.answers.values import Consistency
from quillprint.casework.doubts import Doubts
from quillprint.casework.register import ACCEPTED, ASSIGNMENT, Register, known_id
from quillprint.casework.stored_form import bulk_of
from quillprint.casework.values import Acceptance, NotAccepted
from quillprint.corpus.settings import Profile
from quillprint.corpus.values import DocumentHeader, Failure
from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.ingest.documents import Editor
from quillprint.model.extraction import StorableText, storable_text
from quillprint.names.rules import name_key
from quillprint.runtime.calls import current_call
from quillprint.store.preconditions import Changes
from quillprint.store.records import Document, Shelf
from quillprint.store.transaction import Transaction

_MOST_LISTED = 500


def accept(
    editor: Editor,
    unchanged: Transaction,
    changes: Changes,
    assignment: str,
    authors: Sequence[str],
    *,
    confirmed: bool,
) -> Acceptance:
    """Without names, it takes the submissions whose latest case is consistent, unless a classmate has matched them.

    The transaction only keeps other writes out between the choice and the commit, which is the editor's own.
    """
    snapshot = unchanged.snapshot
    register, manifest = Register(snapshot), snapshot.manifest
    waiting = [one for one in register.items(Shelf.SUBMISSION, assignment) if not register.accepted_as(one)]
    doubts = Doubts(register)
    if authors:
        named = {one.number for author in authors for one in _handed_in(register, assignment, author)}
        chosen = [one for one in waiting if one.number in named]
    else:
        consistent = (one for one in waiting if _verdict(register, one) == Consistency.CONSISTENT)
        chosen = [one for one in consistent if not doubts.about_submission(one)]
    for submission in chosen:
        changes.check(id=known_id(submission))
        changes.check_stored(filter(None, [submission, register.latest_case(submission)]))
    for submission in () if confirmed else chosen:
        _check_no_doubt(doubts, submission)
    stored = bulk_of(editor.writer.catalog, snapshot, chosen)
    tasks = ((len(one.text), (one.text, manifest.profile, manifest.language)) for one in stored)
    uploads = zip((_header(register, one) for one in chosen), editor.workers.map(_storable, tasks), strict=True)
    results = editor.add(snapshot.name, list(uploads), accepting=True) if chosen else []
    refused = [
        NotAccepted(submission.author, submission.title, Failure.of(error))
        for submission, result in zip(chosen, results, strict=True)
        if (error := result.error())
    ]
    current_call().touched += [one.document.id for one in results if one.document and not one.error()]
    accepted = len(chosen) - len(refused)
    return Acceptance(accepted, len(waiting) - accepted, tuple(refused[:_MOST_LISTED]))


def undo(transaction: Transaction, changes: Changes, assignment: str, authors: Sequence[str]) -> int:
    """Returns how many known texts it removed. Those whose submissions have since been replaced go too."""
    snapshot = transaction.snapshot
    register = Register(snapshot)
    key, documents = name_key(register.assignment(assignment)), snapshot.documents
    if authors:
        documents = [known for name in authors for known in snapshot.documents_by(snapshot.spelled(name))]
    accepted = {
        known.number: known
        for known in documents
        if known.id.startswith(ACCEPTED) and name_key(known.metadata.get(ASSIGNMENT, "")) == key
    }
    changes.check_stored(accepted.values())
    for known in accepted.values():
        transaction.remove(known)
    current_call().touched += [known.id for known in accepted.values()]
    return len(accepted)


def _handed_in(register: Register, assignment: str, author: str) -> list[Document]:
    if found := register.of_student(register.items(Shelf.SUBMISSION, assignment), author):
        return found
    raise QuillprintError(Reason.AUTHOR_NOT_FOUND, f"Nothing was handed in for {assignment!r} by {author!r}.")


def _verdict(register: Register, submission: Document) -> str:
    case = register.latest_case(submission)
    return case.filed.verdict if case else ""


def _check_no_doubt(doubts: Doubts, submission: Document) -> None:
    if case := doubts.about_submission(submission):
        doubt = "matches another text" if case.filed.matches_text else "was flagged"
        raise QuillprintError(
            Reason.NEEDS_CONFIRMATION,
            f"The submission of {submission.author} {doubt} (case {case.id}). If somebody else wrote it, accepting it "
            "would make that person's later texts pass for theirs. Nothing was accepted: confirm it to go ahead.",
            Remedy.CONFIRM_ACCEPTANCE,
        )


def _header(register: Register, submission: Document) -> DocumentHeader:
    """An earlier draft that was accepted from the same assignment is replaced."""
    assignment = submission.filed.assignment
    return DocumentHeader(
        author=register.snapshot.spelled(submission.author),
        title=assignment,
        id=known_id(submission),
        replace=True,
        metadata={**submission.metadata, ASSIGNMENT: assignment},
    )


def _storable(text: str, profile: Profile, language: str) -> StorableText:
    """Nothing more is left out of it, but it is held to the rules on copies like any new text."""
    return replace(storable_text(text.encode(), "", profile, language, restored=True), restored=False)
