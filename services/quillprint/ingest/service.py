"""`IngestService` of ingest.proto."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from grpc import ServicerContext

from quillprint.corpus import values
from quillprint.corpus.settings import DEFAULT_PROFILE, Overrides
from quillprint.errors import QuillprintError, Reason, Remedy, require
from quillprint.ingest.attempts import Attempts
from quillprint.ingest.casework.service import CaseworkCalls
from quillprint.ingest.documents import Editor, refused
from quillprint.ingest.jobs import Jobs
from quillprint.ingest.publishing import Publisher
from quillprint.ingest.reading_tasks import Task, reading_tasks
from quillprint.ingest.upkeep import Upkeep
from quillprint.languages import spaced_out
from quillprint.languages.detection import checked_language
from quillprint.model.cache import Models
from quillprint.model.extraction import check_language
from quillprint.model.preloading import Readers
from quillprint.model.workers import Workers
from quillprint.names.rules import checked_name, storage_key
from quillprint.rpc.paging import page
from quillprint.rpc.uploads import Upload, one_upload, text_pieces, uploads
from quillprint.rpc.wire import from_wire, overrides_from_wire, to_wire
from quillprint.runtime.calls import current_call
from quillprint.runtime.logs import log
from quillprint.runtime.progress import Progress
from quillprint.store.describing import describe_corpus, describe_document
from quillprint.store.parts import unpack_text
from quillprint.store.preconditions import changed_since, decided_at, precondition_of
from quillprint.store.snapshot import Snapshot
from quillprint.store.writer import Writer
from quillprint.v1 import common_pb2
from quillprint.v1 import ingest_pb2 as pb
from quillprint.v1.ingest_pb2_grpc import IngestServiceServicer

_MOST_DOCUMENTS = 256
_MOST_AUTHORS = 1000
_RETRY_SECONDS = 300
_COMMIT_BYTES = 16 * 2**20


class IngestService(CaseworkCalls, IngestServiceServicer):
    def __init__(
        self,
        writer: Writer,
        workers: Workers,
        models: Models,
        readers: Readers,
        *,
        publish_after: float,
        sweeps: bool,
        on_upgrade: Callable[[str], None],
    ) -> None:
        self._on_upgrade = on_upgrade
        self._writer, self._workers, self._catalog = writer, workers, writer.catalog
        self._editor = Editor(writer, workers, models)
        self._attempts = Attempts(self._catalog.qdrant, counted=sweeps or bool(publish_after))
        self._publisher = Publisher(writer, workers, readers, self._attempts)
        self._jobs = Jobs()
        self._upkeep = Upkeep(
            writer,
            self._start_job,
            pause=publish_after,
            sweeps=sweeps,
            busy=lambda: self._jobs.busy,
            expire=self.expire_due,
        )
        if not sweeps and writer.may_write:  # a command may end before the first sweep
            self.expire_due()

    def close(self) -> None:
        self._upkeep.stop()
        self._jobs.stop()

    def upgrade(self, corpus: str) -> None:
        """Refits a corpus that an earlier release fitted, and waits for that."""
        job = self._jobs.get(self._start_job(corpus))
        while not job.ended.wait(0.1):
            current_call().check_wanted()
        if isinstance(job.outcome, QuillprintError):
            raise job.outcome

    def CreateCorpus(self, request: pb.CreateCorpusRequest, context: ServicerContext) -> pb.CreateCorpusResponse:
        name, overrides = checked_name(request.corpus, "corpus name", longest=100), overrides_from_wire(request.profile)
        language = checked_language(request.language)
        if request.precondition or ((manifest := self._catalog.find(name)) and not manifest.deleting):
            snapshot = self._catalog.snapshot(name)
            decided_at(request.precondition, snapshot.manifest)
        else:
            profile = DEFAULT_PROFILE.overridden(overrides)
            check_language(profile, language)
            spaced_out("", language or profile.language)  # fails if the language's tools are missing
            snapshot = self._writer.create(name, profile, language or profile.language)
        if language and not snapshot.manifest.language:
            with self._writer.transaction(name) as transaction:
                transaction.set_language(transaction.manifest.language or language)
            snapshot = self._catalog.snapshot(name)
        _check_same_settings(snapshot, overrides, language)
        return pb.CreateCorpusResponse(corpus=to_wire(describe_corpus(snapshot), pb.Corpus))

    def GetCorpus(self, request: pb.GetCorpusRequest, context: ServicerContext) -> pb.GetCorpusResponse:
        return pb.GetCorpusResponse(corpus=to_wire(self._describe(request.corpus), pb.Corpus))

    def ListCorpora(self, request: pb.ListCorporaRequest, context: ServicerContext) -> pb.ListCorporaResponse:
        visible = list(filter(current_call().rights.on, self._catalog.names()))
        names, token = page(visible, lambda name: [name], size=request.page_size, token=request.page_token, largest=100)
        corpora = [to_wire(corpus, pb.Corpus) for corpus in self._undeleted(names)]
        return pb.ListCorporaResponse(corpora=corpora, next_page_token=token)

    def DeleteCorpus(self, request: pb.DeleteCorpusRequest, context: ServicerContext) -> pb.DeleteCorpusResponse:
        delete = self._writer.delete_if_unused if request.if_unused else self._writer.delete
        delete(request.corpus, request.precondition)
        return pb.DeleteCorpusResponse()

    def GetPrecondition(
        self, request: pb.GetPreconditionRequest, context: ServicerContext
    ) -> pb.GetPreconditionResponse:
        return pb.GetPreconditionResponse(precondition=precondition_of(self._writer.manifest(request.corpus)))

    def GetErasure(self, request: pb.GetErasureRequest, context: ServicerContext) -> pb.GetErasureResponse:
        erasure = self._writer.erasure(request.corpus, request.revision)
        return pb.GetErasureResponse(erasure=to_wire(erasure, pb.Erasure))

    def AddDocument(
        self, requests: Iterator[pb.AddDocumentRequest], context: ServicerContext
    ) -> pb.AddDocumentResponse:
        upload = one_upload(requests)
        (result,) = self._add(upload.header, [upload])
        if result.failure:
            raise result.failure.as_error()
        return pb.AddDocumentResponse(result=to_wire(result, pb.AddResult), version=self._version(upload.header.corpus))

    def AddDocuments(
        self, requests: Iterator[pb.AddDocumentsRequest], context: ServicerContext
    ) -> pb.AddDocumentsResponse:
        stream = uploads(requests)
        first = next(stream)
        added = [to_wire(result, pb.AddResult) for result in self._add(first.header, chain([first], stream))]
        return pb.AddDocumentsResponse(results=added, version=self._version(first.header.corpus))

    def ListDocuments(self, request: pb.ListDocumentsRequest, context: ServicerContext) -> pb.ListDocumentsResponse:
        snapshot = self._catalog.snapshot(request.corpus)
        documents, token = page(
            snapshot.documents_by(request.author) if request.author else snapshot.documents,
            lambda document: [document.author, document.title, document.id],
            size=request.page_size,
            token=request.page_token,
            largest=_MOST_DOCUMENTS,
        )
        listed = [to_wire(describe_document(document, with_facts=True), common_pb2.Document) for document in documents]
        return pb.ListDocumentsResponse(documents=listed, next_page_token=token)

    def ListAuthors(self, request: pb.ListAuthorsRequest, context: ServicerContext) -> pb.ListAuthorsResponse:
        snapshot = self._catalog.snapshot(request.corpus)
        ids, token = page(
            sorted(snapshot.authors, key=snapshot.authors.__getitem__),
            lambda author_id: [snapshot.authors[author_id]],
            size=request.page_size,
            token=request.page_token,
            largest=_MOST_AUTHORS,
        )
        listed = [to_wire(snapshot.author(author_id), pb.Author) for author_id in ids]
        return pb.ListAuthorsResponse(authors=listed, next_page_token=token)

    def ReadDocument(
        self, request: pb.ReadDocumentRequest, context: ServicerContext
    ) -> Iterator[pb.ReadDocumentResponse]:
        snapshot = self._catalog.snapshot(request.corpus)
        for piece in text_pieces(unpack_text(self._catalog.packed_text(snapshot, snapshot.document(request.id)))):
            yield pb.ReadDocumentResponse(text=piece)

    def RemoveDocuments(
        self, request: pb.RemoveDocumentsRequest, context: ServicerContext
    ) -> pb.RemoveDocumentsResponse:
        with self._upkeep.writing(request.corpus):
            removal = self._editor.remove(
                request.corpus,
                ids=request.ids,
                author=request.author,
                title=request.title,
                precondition=request.precondition,
            )
        return pb.RemoveDocumentsResponse(**vars(removal), version=self._version(request.corpus))

    def RelabelDocument(
        self, request: pb.RelabelDocumentRequest, context: ServicerContext
    ) -> pb.RelabelDocumentResponse:
        with self._upkeep.writing(request.corpus):
            document = self._editor.relabel(
                request.corpus,
                request.id,
                author=request.author,
                title=request.title,
                precondition=request.precondition,
            )
        described = to_wire(describe_document(document, with_facts=True), common_pb2.Document)
        return pb.RelabelDocumentResponse(document=described, version=self._version(request.corpus))

    def RenameAuthor(self, request: pb.RenameAuthorRequest, context: ServicerContext) -> pb.RenameAuthorResponse:
        with self._upkeep.writing(request.corpus):
            documents = self._editor.rename(
                request.corpus, request.author, request.new_name, merge=request.merge, precondition=request.precondition
            )
        return pb.RenameAuthorResponse(documents=documents, version=self._version(request.corpus))

    def Publish(self, request: pb.PublishRequest, context: ServicerContext) -> pb.PublishResponse:
        manifest = self._catalog.snapshot(request.corpus).manifest
        decided_at(request.precondition, manifest)
        return pb.PublishResponse(job_id=self._start_job(manifest.name))

    def Refit(self, request: pb.RefitRequest, context: ServicerContext) -> pb.RefitResponse:
        snapshot, overrides = self._catalog.snapshot(request.corpus), overrides_from_wire(request.profile)
        profile = snapshot.manifest.profile.overridden(overrides)
        check_language(profile, snapshot.manifest.language)
        decided = decided_at(request.precondition, snapshot.manifest)
        if snapshot.generation and snapshot.generation.since > decided and profile != snapshot.manifest.profile:
            raise changed_since(f"Corpus {snapshot.name!r} was refitted, with other settings than these,")
        return pb.RefitResponse(job_id=self._start_job(snapshot.name, overrides))

    def WatchJob(self, request: pb.WatchJobRequest, context: ServicerContext) -> Iterator[pb.WatchJobResponse]:
        job = self._jobs.get(request.job_id)
        for stage, done, total in job.updates(context.is_active):
            yield pb.WatchJobResponse(stage=stage, done=done, total=total)
        if isinstance(job.outcome, QuillprintError):
            raise job.outcome
        if job.outcome:
            yield pb.WatchJobResponse(corpus=to_wire(job.outcome, pb.Corpus))

    def _describe(self, corpus: str) -> values.Corpus:
        described = describe_corpus(snapshot := self._catalog.snapshot(corpus))
        return replace(described, notes=(*self._attempts.notes(snapshot), *described.notes))

    def _undeleted(self, names: Iterable[str]) -> Iterator[values.Corpus]:
        """A corpus that is deleted meanwhile, or whose collections a full server has dropped, is left out."""
        for name in names:
            try:
                yield self._describe(name)
            except QuillprintError as error:
                if error.reason not in (Reason.CORPUS_NOT_FOUND, Reason.VERSION_RETIRED):
                    raise

    def _start_job(self, corpus: str, refit: Overrides | None = None) -> str:
        def work(progress: Progress) -> values.Corpus:
            try:
                if self._catalog.snapshot(corpus).outdated:
                    log("upgrade", corpus=corpus)
                    self._on_upgrade(corpus)
                if refit:
                    self._publisher.refit(corpus, refit, progress)
                else:
                    self._publisher.publish(corpus, progress)
            except QuillprintError as error:
                if error.reason is Reason.STORE_UNAVAILABLE:
                    self._upkeep.touch(corpus, delay=_RETRY_SECONDS)
                raise
            except Exception:
                self._writer.manifest(corpus)  # fails in plain words if the corpus was deleted under the fit
                raise
            return self._describe(corpus)

        return self._jobs.start(corpus, work, task=(storage_key(corpus), refit))

    def _add(self, first: pb.DocumentHeader, stream: Iterable[Upload[pb.DocumentHeader]]) -> list[values.AddResult]:
        """Workers read the files as they arrive. A commit follows every so many bytes, and the last file."""
        corpus, manifest = first.corpus, self._catalog.snapshot(first.corpus).manifest
        decided_at(first.precondition, manifest)  # before any file is read
        own: set[int] = set()
        added: list[values.AddResult] = []
        pending: list[Task] = []
        size = 0
        with self._upkeep.writing(corpus):
            for task in reading_tasks(_checked(first, stream), self._workers, manifest):
                pending.append(task)
                if (size := size + task.size) >= _COMMIT_BYTES:
                    half = (len(pending) + 1) // 2  # the workers go on with the rest meanwhile
                    added += self._commit(first, pending[:half], own)
                    pending, size = pending[half:], 0
            return added + self._commit(first, pending, own)

    def _commit(self, first: pb.DocumentHeader, pending: list[Task], own: set[int]) -> list[values.AddResult]:
        read = [upload for task in pending for upload in task.awaited()]
        readable = [upload for upload in read if isinstance(upload, tuple)]
        stored = iter(self._editor.add(first.corpus, readable, first.precondition, own))
        return [next(stored) if isinstance(upload, tuple) else refused(upload) for upload in read]


def _checked(
    first: pb.DocumentHeader, stream: Iterable[Upload[pb.DocumentHeader]]
) -> Iterator[Upload[values.DocumentHeader]]:
    for count, upload in enumerate(stream, 1):
        require(count <= _MOST_DOCUMENTS, f"One call takes at most {_MOST_DOCUMENTS} documents.")
        require(upload.header.corpus == first.corpus, "All documents of one call must name the same corpus.")
        require(upload.header.precondition == first.precondition, "All documents of one call share one precondition.")
        if upload.header.HasField("size"):
            require(upload.size == upload.header.size, f"{upload.size:,} of {upload.header.size:,} bytes came.")
        yield upload.with_header(from_wire(upload.header, values.DocumentHeader))


def _check_same_settings(snapshot: Snapshot, overrides: Overrides, language: str) -> None:
    profile = snapshot.manifest.profile
    if language not in ("", snapshot.manifest.language):
        raise QuillprintError(
            Reason.SETTINGS_CONFLICT,
            f"Corpus {snapshot.name!r} is in language {snapshot.manifest.language!r}, not {language!r}. "
            "Name another corpus.",
            Remedy.OTHER_CORPUS,
        )
    if overrides.profile not in (None, profile.name) or profile.overridden(replace(overrides, profile=None)) != profile:
        raise QuillprintError(
            Reason.SETTINGS_CONFLICT,
            f"Corpus {snapshot.name!r} already has other settings ({profile.label}). Leave them out, change "
            "them in a refit, or name another corpus.",
            Remedy.OTHER_SETTINGS,
        )
