"""Removing casework: a student's, an assignment's, and whatever has outlived its corpus's retention period."""

import time
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from quillprint.casework.register import Register, bulk_of
from quillprint.casework.values import Erased
from quillprint.ingest.casework.mentions import blanked, take_out
from quillprint.store.catalog import Catalog
from quillprint.store.parts import pack_bytes
from quillprint.store.records import Document, Shelf
from quillprint.store.transaction import Transaction

_DAY = 86400


def erase(transaction: Transaction, items: Iterable[Document]) -> Erased:
    """Removes these submissions and cases, and each case's notes."""
    register, distinct = Register(transaction.snapshot), list({item.number: item for item in items}.values())
    cases = [item for item in distinct if item.filed.shelf is Shelf.CASE]
    for item in (*distinct, *(note for case in cases for note in register.notes_on(case))):
        transaction.remove(item)
    return Erased(len(distinct) - len(cases), len(cases))


def students_work(register: Register, author: str) -> list[Document]:
    """Their submissions and cases, and any case about a submission of theirs that was first under another name."""
    submissions = register.items(Shelf.SUBMISSION, author=author)
    about_them = (case for submission in submissions for case in register.cases_of(submission))
    return [*submissions, *register.items(Shelf.CASE, author=author), *about_them]


def erase_student(transaction: Transaction, catalog: Catalog, author: str) -> Erased:
    """Also takes their name out of everybody else's cases, notes and file names."""
    snapshot = transaction.snapshot
    erased, name = erase(transaction, students_work(Register(snapshot), author)), snapshot.spelled(author)
    for item in [record.document for record in transaction.casework.records.values()]:
        filing = item.filed
        labels = {"title": blanked(item.title, name), "metadata": item.metadata}
        if filing.shelf is Shelf.NOTE:
            labels["metadata"] = {key: blanked(said, name) for key, said in item.metadata.items()}
        if written := [then for then, now in filing.mentions.items() if snapshot.spelled(now) == name]:
            (bulk,) = bulk_of(catalog, snapshot, [item])
            for spelling in written:
                take_out(bulk, spelling)
            filing = replace(
                filing, mentions={then: now for then, now in filing.mentions.items() if then not in written}
            )
            transaction.remove(item)
            same = {"id": item.id, "author": item.author, "digest": item.digest, "words": item.words}
            transaction.file(pack_bytes(bulk.SerializeToString()), filing, **same, **labels)
        elif (item.title, item.metadata) != tuple(labels.values()):
            transaction.relabel(item, **labels)
    return erased


def follow_rename(transaction: Transaction, author: str, new_name: str) -> None:
    """Lists the author's casework under the new name. What each case says stays as it was."""
    snapshot, items = transaction.snapshot, [record.document for record in transaction.casework.records.values()]
    theirs = {item.number for item in Register(snapshot).of_student(items, author)}
    for item in items:
        filing, name = item.filed, new_name if item.number in theirs else item.author
        mentions = {then: new_name if now == author else now for then, now in filing.mentions.items()}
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
