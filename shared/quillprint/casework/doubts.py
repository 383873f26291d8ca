"""Which texts must not become a student's known work without a confirmation, by whatever way they come."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from quillprint.answers.values import Consistency
from quillprint.casework.drafts import are_drafts, share_of
from quillprint.casework.register import Register
from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.store.records import Document, Shelf
from quillprint.store.shelves import filing_order


def raises_doubt(case: Document) -> bool:
    return case.filed.verdict == Consistency.INCONSISTENT or case.filed.matches_text


@dataclass(frozen=True)
class Doubts:
    """A flag or a match stands until that text is found consistent or is accepted, or the case is deleted."""

    register: Register

    def about_submission(self, submission: Document) -> Document | None:
        """The case that puts it in doubt. That may be a classmate's, if the two were not judged together."""
        if self.register.accepted_as(submission):
            return None
        own, author = self.register.latest_case(submission), self.register.snapshot.spelled(submission.author)
        if own and raises_doubt(own):
            return own
        for other in self._matching[submission.filed.assignment, author]:
            judged_together = own and other.filed.at == own.filed.at
            if not judged_together and share_of(other.sketch, submission.sketch):  # or it matched their known work
                return other
        if own and own.filed.verdict == Consistency.CONSISTENT:
            return None
        return self._about_text(author, submission.digest, submission.sketch)

    def check(self, author: str, digest: str, sketch: str) -> None:
        """Raises if the text is in doubt as this author's. As another's, such as its true writer's, it may be known."""
        snapshot = self.register.snapshot
        if case := self._about_text(snapshot.authors.get(snapshot.find_author(author) or 0, author), digest, sketch):
            raise QuillprintError(
                Reason.NEEDS_CONFIRMATION,
                f"This text, or one nearly the same, was handed in for {case.filed.assignment!r} and is in doubt (case "
                f"{case.id}), so it was not made known work of {case.author}. If it has been cleared, accept that "
                "submission, or delete the case if the submission is gone.",
                Remedy.CONFIRM_ACCEPTANCE,
            )

    def _about_text(self, author: str, digest: str, sketch: str) -> Document | None:
        if not (cases := self._raised.get(author)):
            return None
        snapshot = self.register.snapshot
        known = {one.digest for one in snapshot.documents_by(author)} if snapshot.spellings(author) else set()
        for case in () if digest in known else cases:
            alike = case.digest == digest or are_drafts(case.sketch, sketch)
            if alike and case.digest not in known and not self._is_lifted(case):
                return case
        return None

    def _is_lifted(self, case: Document) -> bool:
        beside = self.register.cases_beside(case)
        later = (one for one in beside[beside.index(case) :] if (one.author, one.digest) == (case.author, case.digest))
        return any(one.filed.verdict == Consistency.CONSISTENT for one in later)

    @cached_property
    def _raised(self) -> dict[str, list[Document]]:
        """Returns each student's cases that raise a doubt, the latest first."""
        items = (record.document for record in self.register.snapshot.casework.records.values())
        cases = defaultdict(list)
        for case in sorted(filter(raises_doubt, items), key=filing_order, reverse=True):
            cases[case.author].append(case)
        return cases

    @cached_property
    def _matching(self) -> defaultdict[tuple[str, str], list[Document]]:
        """The latest cases that found a match, by their assignment and by each other student whom they name."""
        snapshot, found = self.register.snapshot, defaultdict(list)
        for case in (case for own in self._raised.values() for case in own if case.filed.matches_text):
            submission = snapshot.casework.by_id(Shelf.SUBMISSION, case.filed.assignment).get(case.filed.about)
            if submission and self.register.latest_case(submission) is case:
                for name in {*map(snapshot.spelled, case.filed.mentions.values())} - {case.author}:
                    found[case.filed.assignment, name].append(case)
        return found
