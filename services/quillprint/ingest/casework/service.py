"""The calls of `IngestService` that are about assignments, submissions and cases."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from google.protobuf.message import DecodeError
from grpc import ServicerContext

from quillprint.casework.doubts import Doubts
from quillprint.casework.register import Register
from quillprint.casework.stored_form import Bulk, bulk_of
from quillprint.casework.values import Case, Note, Submission
from quillprint.errors import QuillprintError, require, too_large, unreadable
from quillprint.ingest.casework.accepting import accept, undo
from quillprint.ingest.casework.erasing import erase, expire
from quillprint.ingest.casework.storing import Clerk, Received
from quillprint.ingest.documents import Editor
from quillprint.ingest.upkeep import Upkeep
from quillprint.names.rules import name_key
from quillprint.rpc.audit import logged_id
from quillprint.rpc.paging import page
from quillprint.rpc.uploads import pieces, uploads
from quillprint.rpc.wire import from_wire, to_wire
from quillprint.runtime.calls import Call, answering, current_call
from quillprint.runtime.logs import log
from quillprint.store.describing import version_of
from quillprint.store.preconditions import Changes, changed_since, changes_since, decided_at
from quillprint.store.records import FORMAT_VERSION, Document, Shelf
from quillprint.store.transaction import Transaction
from quillprint.store.writer import Writer
from quillprint.v1 import casework_pb2 as pb
from quillprint.v1 import common_pb2

_PAGE = 256
_MOST_ITEMS, _MOST_BYTES = 10_000, 512 * 2**20
_MOST_OTHERS = 100
_LONGEST_RETENTION = 36_500


class CaseworkCalls:
    _writer: Writer
    _editor: Editor
    _upkeep: Upkeep

    def expire_due(self) -> None:
        """Erases what has outlived its retention period. A corpus that fails holds up no other, and no command."""
        for manifest in self._writer.catalog.manifest_payloads():
            usable = manifest["format_version"] <= FORMAT_VERSION and not manifest.get("deleting")
            if usable and 0 < manifest.get("next_expiry", 0) <= time.time():
                try:
                    self._expire(manifest["name"])
                except QuillprintError as error:
                    log("expiry", corpus=manifest["name"], status=error.reason.name)

    def _expire(self, corpus: str) -> None:
        with answering(call := Call()), self._writer.transaction(corpus) as transaction:
            expire(transaction, transaction.manifest.retention_days)
        if call.touched:
            log("expiry", corpus=corpus, status="OK", ids=list(map(logged_id, call.touched)))
        self._writer.sweep(corpus)

    def ListAssignments(
        self, request: pb.ListAssignmentsRequest, context: ServicerContext
    ) -> pb.ListAssignmentsResponse:
        register = self._register(request.corpus)
        names, token = _page(request, register.snapshot.casework.assignments(), lambda name: [name_key(name)])
        listed = [to_wire(register.described_assignment(name), pb.Assignment) for name in names]
        return pb.ListAssignmentsResponse(assignments=listed, next_page_token=token)

    def ListSubmissions(
        self, request: pb.ListSubmissionsRequest, context: ServicerContext
    ) -> pb.ListSubmissionsResponse:
        register = self._register(request.corpus)
        items, token = _page(request, register.items(Shelf.SUBMISSION, request.assignment, request.author), _place)
        return pb.ListSubmissionsResponse(submissions=_listed(register, items), next_page_token=token)

    def ListCases(self, request: pb.ListCasesRequest, context: ServicerContext) -> pb.ListCasesResponse:
        register = self._register(request.corpus)
        items, token = _page(request, register.items(Shelf.CASE, request.assignment, request.author), _place)
        listed = [to_wire(register.described_case(item), pb.Case) for item in items]
        return pb.ListCasesResponse(cases=listed, next_page_token=token)

    def GetCase(self, request: pb.GetCaseRequest, context: ServicerContext) -> pb.GetCaseResponse:
        register = self._register(request.corpus)
        item = register.case(request.id)
        (whole,) = self._whole(register, [item])
        beside = register.items(Shelf.CASE, item.filed.assignment, item.author) if item.filed.assignment else []
        others = [to_wire(register.described_case(one), pb.Case) for one in beside if one is not item][-_MOST_OTHERS:]
        grounds = whole.grounds if whole.HasField("grounds") else None
        return pb.GetCaseResponse(case=whole.case, grounds=grounds, notes=whole.notes, others=others)

    def AddNote(self, request: pb.AddNoteRequest, context: ServicerContext) -> pb.AddNoteResponse:
        with self._writing(request) as (transaction, changes):
            case = Register(transaction.snapshot).case(request.case_id)
            Clerk(transaction, changes).note(case, Note(text=request.text, outcome=request.outcome))
        return pb.AddNoteResponse(version=self._version(request.corpus))

    def AcceptSubmissions(
        self, request: pb.AcceptSubmissionsRequest, context: ServicerContext
    ) -> pb.AcceptSubmissionsResponse:
        require(request.assignment, "Name the assignment.")
        with self._upkeep.writing(request.corpus), self._writing(request) as (transaction, changes):
            which = request.assignment, request.authors
            done = accept(self._editor, transaction, changes, *which, confirmed=request.confirmed)
        response = to_wire(done, pb.AcceptSubmissionsResponse)
        response.version.CopyFrom(self._version(request.corpus))
        return response

    def UndoAcceptance(self, request: pb.UndoAcceptanceRequest, context: ServicerContext) -> pb.UndoAcceptanceResponse:
        with self._upkeep.writing(request.corpus), self._writing(request) as (transaction, changes):
            removed = undo(transaction, changes, request.assignment, request.authors)
        return pb.UndoAcceptanceResponse(removed=removed, version=self._version(request.corpus))

    def RelabelSubmission(
        self, request: pb.RelabelSubmissionRequest, context: ServicerContext
    ) -> pb.RelabelSubmissionResponse:
        with self._writing(request) as (transaction, changes):
            submission = Register(transaction.snapshot).submission(request.assignment, request.id)
            Clerk(transaction, changes).relabel(submission, request.author)
        register = self._register(request.corpus)
        (listed,) = _listed(register, [register.submission(request.assignment, request.id)])
        return pb.RelabelSubmissionResponse(submission=listed, version=self._version(request.corpus))

    def RemoveCasework(self, request: pb.RemoveCaseworkRequest, context: ServicerContext) -> pb.RemoveCaseworkResponse:
        require(bool(request.assignment) != bool(request.case_id), "Name either an assignment or a case.")
        with self._writing(request) as (transaction, changes):
            register, name = Register(transaction.snapshot), request.assignment
            if request.case_id:
                items = [register.case(request.case_id)]
            elif request.submission_ids:
                items = [register.submission(name, submission_id) for submission_id in request.submission_ids]
                items += [case for submission in items for case in register.cases_of(submission)]
            else:
                items = [*register.items(Shelf.SUBMISSION, name), *register.items(Shelf.CASE, name)]
            changes.check_stored(items)
            erased = erase(transaction, items)
        self._writer.sweep(request.corpus)
        return pb.RemoveCaseworkResponse(**vars(erased), version=self._version(request.corpus))

    def SetRetention(self, request: pb.SetRetentionRequest, context: ServicerContext) -> pb.SetRetentionResponse:
        require(request.days <= _LONGEST_RETENTION, f"The period is at most {_LONGEST_RETENTION:,} days.")
        with self._writer.transaction(request.corpus) as transaction:
            manifest = transaction.manifest
            if (
                decided_at(request.precondition, manifest) < manifest.retention_since
                and request.days != manifest.retention_days
            ):
                raise changed_since("The retention period was changed")
            erased = expire(transaction, request.days)
        self._writer.sweep(request.corpus)
        return pb.SetRetentionResponse(**vars(erased), version=self._version(request.corpus))

    def StoreCasework(
        self, requests: Iterator[pb.StoreCaseworkRequest], context: ServicerContext
    ) -> pb.StoreCaseworkResponse:
        items, headers, size = [], [], 0
        for upload in uploads(requests):
            headers.append(upload.header)
            items.append(_parsed(upload.content()))
            require(upload.header.corpus == headers[0].corpus, "All items of one call must name the same corpus.")
            if (size := size + upload.size) > _MOST_BYTES or len(items) > _MOST_ITEMS:
                raise too_large(f"One call takes at most {_MOST_ITEMS:,} items, or {_MOST_BYTES >> 20} MiB.")
        require(len(items) + sum(len(item.notes) for item in items) <= 3 * _MOST_ITEMS, "Send fewer notes at once.")
        with self._writing(headers[0]) as (transaction, changes):
            ids = Clerk(transaction, changes, headers[0].restoring).store(list(map(_received, items)))
        return pb.StoreCaseworkResponse(ids=ids, version=self._version(headers[0].corpus))

    def ExportCasework(
        self, request: pb.ExportCaseworkRequest, context: ServicerContext
    ) -> Iterator[pb.ExportCaseworkResponse]:
        register, header = self._register(request.corpus), pb.CaseworkHeader(corpus=request.corpus)
        if request.case_id:
            items = [register.case(request.case_id)]
        else:
            items = [*register.items(Shelf.SUBMISSION), *register.items(Shelf.CASE)]
        current_call().touched += [item.id for item in items]
        for whole in self._whole(register, items):
            yield from pieces(pb.ExportCaseworkResponse, header, whole.SerializeToString())

    @contextmanager
    def _writing(self, request: Any) -> Iterator[tuple[Transaction, Changes]]:
        with self._writer.transaction(request.corpus) as transaction:
            yield transaction, changes_since(self._writer.catalog, transaction.manifest, request.precondition)

    def _version(self, corpus: str) -> common_pb2.Version:
        return to_wire(version_of(self._writer.catalog.snapshot(corpus)), common_pb2.Version)

    def _register(self, corpus: str) -> Register:
        return Register(self._writer.catalog.snapshot(corpus))

    def _whole(self, register: Register, items: Sequence[Document]) -> Iterator[pb.Casework]:
        for item, bulk in zip(items, bulk_of(self._writer.catalog, register.snapshot, items), strict=True):
            whole = bulk.as_message()
            if item.filed.shelf is Shelf.SUBMISSION:
                whole.submission.CopyFrom(to_wire(register.described_submission(item), pb.Submission))
                whole.submission.ClearField("case")
            else:
                whole.case.CopyFrom(to_wire(register.described_case(item), pb.Case))
                whole.notes.extend(to_wire(note, pb.Note) for note in register.described_notes(item))
                whole.renamed.update({then: now for then, now in item.filed.mentions.items() if then != now})
            yield whole


def _listed(register: Register, submissions: Sequence[Document]) -> Iterator[pb.Submission]:
    doubts = Doubts(register)
    for item in submissions:
        case = doubts.about_submission(item)
        doubt = register.described_case(case) if case else None
        yield to_wire(replace(register.described_submission(item), doubt=doubt), pb.Submission)


def _page(request: Any, items: Sequence[Any], key: Callable[[Any], list[str]]) -> tuple[Sequence[Any], str]:
    return page(items, key, size=request.page_size, token=request.page_token, largest=_PAGE)


def _place(item: Document) -> list[str]:
    return [item.filed.at, f"{item.number:020}"]


def _received(item: pb.Casework) -> Received:
    require(item.WhichOneof("item"), "Each item must be a submission or a case.")
    labels = from_wire(item.case, Case) if item.HasField("case") else from_wire(item.submission, Submission)
    notes, renamed = [from_wire(note, Note) for note in item.notes], dict(item.renamed)
    return Received(labels, Bulk.taken_from(item), notes, renamed)


def _parsed(content: bytes) -> pb.Casework:
    try:
        return pb.Casework.FromString(content)
    except DecodeError:
        raise unreadable("The bytes after a header are not a Casework message.") from None
