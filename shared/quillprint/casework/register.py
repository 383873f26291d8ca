"""Reading a corpus's casework: whose it is, and what became of each submission."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, cached_property
from hashlib import sha256

from quillprint.answers.values import Consistency
from quillprint.casework.values import Assignment, Case, Note, Submission
from quillprint.corpus.roster import unaccented
from quillprint.errors import QuillprintError, Reason, Remedy, require
from quillprint.names.rules import name_key, same_name, storage_key
from quillprint.store.records import Document, Shelf
from quillprint.store.shelves import filing_order
from quillprint.store.snapshot import Snapshot

ASSIGNMENT = "assignment"
"""The metadata that tells from which assignment a known text was accepted."""
ACCEPTED = "accepted-"
"""The start of such a text's id."""
_LEAST_LIKENESS = 0.6


def short_id(*parts: str) -> str:
    return sha256("\n".join(parts).encode()).hexdigest()[:16]


def known_id(submission: Document) -> str:
    """The id that it has as a known text. So acceptance needs no mark of its own, which could fall out of step."""
    return ACCEPTED + short_id(storage_key(submission.filed.assignment), submission.id)


@dataclass(frozen=True)
class Register:
    snapshot: Snapshot

    def assignment(self, name: str) -> str:
        """The name as it was first spelled."""
        if found := self.snapshot.casework.spelling(name):
            return found
        message = f"Corpus {self.snapshot.name!r} has no assignment {name!r}."
        raise QuillprintError(Reason.ASSIGNMENT_NOT_FOUND, message, Remedy.LIST_ASSIGNMENTS)

    def submission(self, assignment: str, submission_id: str) -> Document:
        if found := self.snapshot.casework.by_id(Shelf.SUBMISSION, self.assignment(assignment)).get(submission_id):
            return found
        message = f"Assignment {assignment!r} has no submission with id {submission_id!r}."
        raise QuillprintError(Reason.ASSIGNMENT_NOT_FOUND, message)

    def case(self, case_id: str) -> Document:
        if found := self.snapshot.casework.case(case_id):
            return found
        raise QuillprintError(Reason.CASE_NOT_FOUND, f"Corpus {self.snapshot.name!r} has no case {case_id!r}.")

    def items(self, shelf: Shelf, assignment: str = "", author: str = "") -> list[Document]:
        """The oldest first. Either name may be left out."""
        items = self.snapshot.casework.on(shelf, assignment and self.assignment(assignment))
        return self.of_student(items, author) if author else items

    def of_student(self, items: Iterable[Document], author: str) -> list[Document]:
        """An item keeps the name under which it came, so one that only fits the student counts too."""
        student, known = self.snapshot.spelled(author), bool(self.snapshot.spellings(self.snapshot.spelled(author)))

        @cache
        def is_theirs(name: str) -> bool:
            return self.snapshot.spelled(name) == student if known else same_name(name, student)

        return [item for item in items if item.author and is_theirs(item.author)]

    def check_id(self, given: Submission, digest: str) -> None:
        """Raises if handing this in would replace another student's submission."""
        snapshot = self.snapshot
        if old := snapshot.casework.by_id(Shelf.SUBMISSION, given.assignment).get(given.id):
            require(
                self.of_student([old], given.author) or self.is_misnamed(old, given.author, digest),
                f"The id {given.id!r} is that of another student's submission. Give this one an id of its own, or "
                "have the name on the other corrected.",
            )

    def is_misnamed(self, old: Document, author: str, digest: str) -> bool:
        """Whether the submission is this very text, under a misspelling of this author's name.

        Under a name that is quite different it may be a new student's, whom the author has copied.
        """
        if old.digest != digest or self.snapshot.spellings(self.snapshot.spelled(old.author)):
            return False
        first, second = (" ".join(sorted(unaccented(name).split())) for name in (old.author, author))
        return SequenceMatcher(None, first, second).ratio() >= _LEAST_LIKENESS

    def accepted_as(self, submission: Document) -> Document | None:
        known = self.snapshot.by_id.get(known_id(submission))
        return known if known and known.digest == submission.digest else None

    def latest_case(self, submission: Document) -> Document | None:
        """The latest about this very text and author."""
        cases, author = self.cases_of(submission), self.snapshot.spelled(submission.author)
        return next((one for one in reversed(cases) if (one.digest, one.author) == (submission.digest, author)), None)

    def cases_of(self, submission: Document) -> list[Document]:
        """All that are about it, under whatever name, and about the texts that it replaced under the same id."""
        return self._about(Shelf.CASE, submission, submission.id)

    def cases_beside(self, case: Document) -> list[Document]:
        """All that are about its submission, the oldest first."""
        return self._about(Shelf.CASE, case, case.filed.about)

    def notes_on(self, case: Document) -> list[Document]:
        return self._about(Shelf.NOTE, case, case.id)

    def described_assignment(self, name: str) -> Assignment:
        submissions, cases = self.items(Shelf.SUBMISSION, name), self.items(Shelf.CASE, name)
        latest = filter(None, map(self.latest_case, submissions))
        return Assignment(
            name=name,
            submissions=len(submissions),
            accepted=sum(bool(self.accepted_as(one)) for one in submissions),
            flagged=sum(case.filed.verdict == Consistency.INCONSISTENT for case in latest),
            cases=len(cases),
            started_at=min(item.filed.at for item in (*submissions, *cases)),
        )

    def described_submission(self, item: Document) -> Submission:
        known, case, author = self.accepted_as(item), self.latest_case(item), self.snapshot.spelled(item.author)
        return Submission(
            assignment=item.filed.assignment,
            id=item.id,
            author=author,
            file_name=item.title,
            words=item.words,
            metadata=item.metadata,
            handed_in_at=item.filed.at,
            caller=item.filed.caller,
            file_sha256=item.filed.file_digest,
            text_sha256=item.digest,
            matched=author in self.snapshot.spellings(author),
            accepted_as=known.id if known else None,
            case=self.described_case(case) if case else None,
        )

    def described_case(self, item: Document) -> Case:
        filing, outcomes = item.filed, [note.outcome for note in self.described_notes(item) if note.outcome]
        return Case(
            id=item.id,
            assignment=filing.assignment,
            submission_id=filing.about,
            author=item.author,
            title=item.title,
            asked_at=filing.at,
            caller=filing.caller,
            verdict=Consistency(filing.verdict) if filing.verdict else None,
            log10_likelihood_ratio=filing.log10_ratio,
            matches_text=filing.matches_text,
            text_sha256=item.digest,
            outcome=outcomes[-1] if outcomes else "",
        )

    def described_notes(self, case: Document) -> list[Note]:
        return [
            Note(**note.metadata, written_at=note.filed.at, caller=note.filed.caller) for note in self.notes_on(case)
        ]

    def _about(self, shelf: Shelf, item: Document, about: str) -> list[Document]:
        """Returns the items of this shelf, in the assignment of `item`, that are about the id `about`, the oldest
        first."""
        place = shelf, name_key(item.filed.assignment)
        if place not in self._indexes:
            self._indexes[place] = defaultdict(list)
            for other in sorted(self.snapshot.casework.by_id(*place).values(), key=filing_order):
                self._indexes[place][other.filed.about].append(other)
        return self._indexes[place].get(about, [])

    @cached_property
    def _indexes(self) -> dict[tuple[Shelf, str], defaultdict[str, list[Document]]]:
        return {}
