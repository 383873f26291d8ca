"""Calls to the ingest service about assignments, submissions and cases. `verify` and `screen` hand texts in."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from quillprint.casework.values import Acceptance, Assignment, Case, Erased, OpenedCase, Removal, Submission
from quillprint.client.ingest import IngestClient
from quillprint.errors import require
from quillprint.rpc.failures import translated
from quillprint.rpc.uploads import pieces, uploads
from quillprint.rpc.wire import from_wire
from quillprint.v1 import casework_pb2 as pb
from quillprint.v1.ingest_pb2 import RemoveDocumentsRequest

_RESTORED_AT_ONCE = 256


class CaseworkClient(IngestClient):
    def assignments(self) -> Iterator[Assignment]:
        request = pb.ListAssignmentsRequest(corpus=self.corpus)
        return self._pages(self._ingest.ListAssignments, request, "assignments", Assignment)

    def submissions(self, *, assignment: str = "", author: str = "") -> Iterator[Submission]:
        """In the order in which they were handed in, each with its latest case."""
        request = pb.ListSubmissionsRequest(corpus=self.corpus, assignment=assignment, author=author)
        return self._pages(self._ingest.ListSubmissions, request, "submissions", Submission)

    def cases(self, *, assignment: str = "", author: str = "") -> Iterator[Case]:
        """The oldest first."""
        request = pb.ListCasesRequest(corpus=self.corpus, assignment=assignment, author=author)
        return self._pages(self._ingest.ListCases, request, "cases", Case)

    def has_casework(self) -> bool:
        return any(self.assignments()) or any(self.cases())

    def case(self, case_id: str) -> OpenedCase:
        """The answer as it was given, with its grounds, its notes and the student's other cases in the assignment."""
        return from_wire(
            self._read(self._ingest.GetCase, pb.GetCaseRequest(corpus=self.corpus, id=case_id)), OpenedCase
        )

    def case_text(self, case_id: str) -> str:
        """The text that a case is about or, for a kept page, its HTML."""
        require(case_id, "Give the case's id.")
        return self._retried(lambda: list(self.export_casework(case_id)))[0].text

    def add_note(self, case_id: str, text: str = "", *, outcome: str = "") -> None:
        """The latest outcome, such as "cleared", is listed with the case."""
        self._write(
            self._ingest.AddNote, pb.AddNoteRequest(corpus=self.corpus, case_id=case_id, text=text, outcome=outcome)
        )

    def keep(self, page: str, *, title: str, author: str = "") -> str:
        """Stores a report's HTML as a case, and returns its id. With an `author`, it is erased along with them."""
        return self._store_casework([pb.Casework(case=pb.Case(title=title, author=author), text=page)])[0]

    def accept(self, assignment: str, *, authors: Sequence[str] = (), confirmed: bool = False) -> Acceptance:
        """Makes the consistent submissions known work or, with names, those students' whatever their verdicts. One
        that is flagged or matches another text must be `confirmed`. Call `publish` afterwards."""
        request = pb.AcceptSubmissionsRequest(
            corpus=self.corpus, assignment=assignment, authors=_names(authors), confirmed=confirmed
        )
        return from_wire(self._write(self._ingest.AcceptSubmissions, request), Acceptance)

    def undo_accept(self, assignment: str, *, authors: Sequence[str] = ()) -> int:
        """Returns how many known texts were removed. They stay submissions. Call `publish` afterwards."""
        request = pb.UndoAcceptanceRequest(corpus=self.corpus, assignment=assignment, authors=_names(authors))
        return int(self._write(self._ingest.UndoAcceptance, request).removed)

    def relabel_submission(self, assignment: str, submission_id: str, *, author: str) -> Submission:
        """Puts it under another name. `screen_assignment` then judges it."""
        request = pb.RelabelSubmissionRequest(
            corpus=self.corpus, assignment=assignment, id=submission_id, author=author
        )
        return from_wire(self._write(self._ingest.RelabelSubmission, request).submission, Submission)

    def remove_author(self, author: str) -> Removal:
        """As `remove(author=…)`, but it also counts the submissions and cases that went."""
        request = RemoveDocumentsRequest(corpus=self.corpus, author=author)
        return from_wire(self._write(self._ingest.RemoveDocuments, request), Removal)

    def delete_assignment(self, assignment: str) -> Erased:
        """Erases its submissions and cases. What was accepted from it stays known work."""
        return self._remove_casework(assignment=assignment)

    def delete_submissions(self, assignment: str, submission_ids: Sequence[str]) -> Erased:
        """Erases them and their cases."""
        require(submission_ids, "Name the submissions.")
        return self._remove_casework(assignment=assignment, submission_ids=_names(submission_ids))

    def delete_case(self, case_id: str) -> Erased:
        return self._remove_casework(case_id=case_id)

    def set_retention(self, days: int) -> Erased:
        """Cases and unaccepted submissions are erased after so many days, or with 0 never. Returns what went now."""
        require(0 <= days < 2**32, "The period is a number of days, or 0 for no limit.")
        request = pb.SetRetentionRequest(corpus=self.corpus, days=days)
        return from_wire(self._write(self._ingest.SetRetention, request), Erased)

    def export_casework(self, case_id: str = "") -> Generator[pb.Casework, None, None]:
        """Every submission and case, or just this case, as messages that `restore_casework` takes."""
        request = pb.ExportCaseworkRequest(corpus=self.corpus, case_id=case_id)
        with translated(self._ingest_address):
            stream = self._ingest.ExportCasework(request, **self._options())
            if first := next(stream, None):
                yield from (pb.Casework.FromString(item.content()) for item in uploads(chain([first], stream)))

    def restore_casework(self, items: Iterable[pb.Casework]) -> int:
        """Stores what `export_casework` gave, and returns how many items that was. Doing it again changes nothing."""
        stream, count = iter(items), 0
        while batch := list(islice(stream, _RESTORED_AT_ONCE)):
            count += len(self._store_casework(batch, restoring=True))
        return count

    def _store_casework(self, items: Sequence[pb.Casework], *, restoring: bool = False) -> list[str]:
        precondition = "" if restoring else self._given_precondition
        header = pb.CaseworkHeader(corpus=self.corpus, restoring=restoring, precondition=precondition)
        parts = (part for item in items for part in pieces(pb.StoreCaseworkRequest, header, item.SerializeToString()))
        return list(self._call(self._ingest_address, self._ingest.StoreCasework, parts).ids)

    def _remove_casework(self, **which: Any) -> Erased:
        request = pb.RemoveCaseworkRequest(corpus=self.corpus, **which)
        return from_wire(self._write(self._ingest.RemoveCasework, request), Erased)


def _names(names: Sequence[str]) -> Sequence[str]:
    """One name may be given without a list, and is then not taken letter by letter."""
    return [names] if isinstance(names, str) else names
