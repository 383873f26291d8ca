"""Removing casework: a student's, an assignment's, and whatever has outlived its corpus's retention period."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from itertools import takewhile

from quillprint.casework.register import Register
from quillprint.casework.stored_form import bulk_of
from quillprint.casework.values import Erased
from quillprint.ingest.casework.mentions import blanked, taken_out
from quillprint.names.rules import same_name
from quillprint.provenance.name_forms import Students
from quillprint.provenance.remarks import without_names
from quillprint.runtime.calls import current_call
from quillprint.store.catalog import Catalog
from quillprint.store.records import Document, Shelf
from quillprint.store.snapshot import Snapshot
from quillprint.store.transaction import Transaction
from quillprint.text.facts import FileFacts

_DAY = 86400
_NAMING_FACTS = tuple(FileFacts(author="?", last_editor="?").to_metadata())


def erase(transaction: Transaction, items: Iterable[Document]) -> Erased:
    """Removes these submissions and cases, and each case's notes."""
    register, distinct = Register(transaction.snapshot), list({item.number: item for item in items}.values())
    cases = [item for item in distinct if item.filed.shelf is Shelf.CASE]
    for item in (*distinct, *(note for case in cases for note in register.notes_on(case))):
        transaction.remove(item)
    current_call().touched += [item.id for item in distinct]
    return Erased(len(distinct) - len(cases), len(cases))


def students_work(register: Register, author: str) -> list[Document]:
    """Their submissions and cases, and any case about a submission of theirs that was first under another name."""
    submissions, cases = (register.items(shelf, author=author) for shelf in (Shelf.SUBMISSION, Shelf.CASE))
    about_them = (case for submission in submissions for case in register.cases_of(submission))
    # A submission that has since been replaced is known only by its cases.
    earlier = (one for case in cases if case.filed.about for one in takewhile(case.__ne__, register.cases_beside(case)))
    return [*submissions, *cases, *about_them, *earlier]


def is_mentioned(snapshot: Snapshot, author: str) -> bool:
    """Whether anybody's case names them."""
    return any(same_name(author, now) for _, now in _mentions(snapshot))


def _mentions(snapshot: Snapshot) -> set[tuple[str, str]]:
    return {pair for record in snapshot.casework.records.values() for pair in record.document.filed.mentions.items()}


def _former_names(catalog: Catalog, snapshot: Snapshot, name: str, work: Sequence[Document]) -> set[str]:
    """Those that cases remember, and that are nobody else's now. A single word that was corrected may be no name."""
    cases = [item for item in work if item.filed.verdict and item.author == name]
    former = {bulk.claimed_author for bulk in bulk_of(catalog, snapshot, cases)}
    former |= {then for then, now in _mentions(snapshot) if now == name and " " in then}
    return {one for one in former if not snapshot.spellings(snapshot.spelled(one))}


def erase_student(transaction: Transaction, catalog: Catalog, author: str, work: Sequence[Document]) -> Erased:
    """Erases their work, and takes their name out of others' cases, notes, file names and files' properties."""
    snapshot = transaction.snapshot
    spelled = cache(snapshot.spelled)
    erased, name = erase(transaction, work), spelled(author)
    names = {name, *_former_names(catalog, snapshot, name, work)}
    student = Students(names)

    def is_in_file(held: str, owner: str) -> bool:
        return bool(held) and not without_names(FileFacts(author=held), student, but=owner).author

    for item in [record.document for record in (*transaction.records.values(), *transaction.casework.records.values())]:
        facts = (key for key in _NAMING_FACTS if is_in_file(item.metadata.get(key, ""), item.author))
        metadata = {key: item.metadata[key] for key in item.metadata.keys() - facts}
        if not (filing := item.filing):
            if metadata != item.metadata:
                transaction.relabel(item, metadata=metadata)
            continue
        if filing.shelf is Shelf.NOTE:
            metadata = {key: blanked(said, names) for key, said in metadata.items()}
        labels = {"title": blanked(item.title, names), "metadata": metadata}
        bearers = {then: spelled(now) for then, now in filing.mentions.items()}
        others = {then for then, now in bearers.items() if now != name and snapshot.spellings(now)}
        if written := [
            then for then in bearers.keys() - others if same_name(bearers[then], name) or is_in_file(then, item.author)
        ]:
            (bulk,) = bulk_of(catalog, snapshot, [item])
            for spelling in written:
                bulk = taken_out(bulk, spelling)
            filing = replace(
                filing, mentions={then: now for then, now in filing.mentions.items() if then not in written}
            )
            transaction.remove(item)
            same = {label: getattr(item, label) for label in ("id", "author", "digest", "words", "sketch")}
            transaction.file(bulk.packed(), filing, **same, **labels)
        elif (item.title, item.metadata) != tuple(labels.values()):
            transaction.relabel(item, **labels)
    return erased


def follow_rename(transaction: Transaction, author: str, new_name: str) -> None:
    """Lists the author's casework under the new name. What each case says stays as it was."""
    snapshot, items = transaction.snapshot, [record.document for record in transaction.casework.records.values()]
    theirs = {item.number for item in Register(snapshot).of_student(items, author)}
    spelled = cache(snapshot.spelled)
    for item in items:
        filing, name = item.filed, new_name if item.number in theirs else item.author
        mentions = {then: new_name if spelled(now) == author else now for then, now in filing.mentions.items()}
        if (name, mentions) != (item.author, filing.mentions):
            transaction.relabel(item, author=name, filing=replace(filing, mentions=mentions))


def expire(transaction: Transaction, days: int) -> Erased:
    """Removes the cases and unaccepted submissions that are older than this, and makes it the corpus's period.

    An accepted submission is due as soon as its acceptance is undone, so the corpus is looked at daily at least.
    """
    register, now = Register(transaction.snapshot), time.time()
    unaccepted = (item for item in register.items(Shelf.SUBMISSION) if not register.accepted_as(item))
    items = [*unaccepted, *register.items(Shelf.CASE)] if days else []
    ends = [datetime.fromisoformat(item.filed.at).astimezone(UTC).timestamp() + days * _DAY for item in items]
    transaction.set_retention(days, min([now + _DAY, *(end for end in ends if end > now)]) if days else 0)
    return erase(transaction, (item for item, end in zip(items, ends, strict=True) if end <= now))
