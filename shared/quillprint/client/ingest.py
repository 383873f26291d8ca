"""Calls to the ingest service."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from quillprint.client.connection import Connection, Response, Source, as_bytes, name_of
from quillprint.corpus.settings import NO_OVERRIDES, Overrides
from quillprint.corpus.values import AddResult, Author, Corpus, Document, DocumentHeader, Erasure
from quillprint.errors import QuillprintError, Reason, require
from quillprint.rpc.failures import translated
from quillprint.rpc.uploads import pieces
from quillprint.rpc.wire import from_wire, overrides_to_wire, to_wire
from quillprint.v1 import ingest_pb2 as pb
from quillprint.v1.ingest_pb2_grpc import IngestServiceStub

OnProgress = Callable[[str, int, int], None]
"""Takes a job's stage in words, how much of it is done, and of how much."""
_BATCH_DOCUMENTS = 256
_HELD_BACK = 64
"""Short texts show their language only together, so the last call is never left with just a few."""
_BATCH_BYTES = 64 * 2**20


class IngestClient(Connection):
    @cached_property
    def _ingest(self) -> IngestServiceStub:
        return IngestServiceStub(self._channels[self._ingest_address])

    def precondition(self) -> str:
        """Names the corpus as it is now. Keep it with a write that may have to be repeated, and give it to `as_of`."""
        request = pb.GetPreconditionRequest(corpus=self.corpus)
        return str(self._read(self._ingest.GetPrecondition, request).precondition)

    def as_of(self, precondition: str) -> Self:
        """A client, on the same channels, whose writes fail with `CHANGED_SINCE` if what they touch has changed since
        `precondition()` gave this. Otherwise each write is held to the moment at which it is called."""
        require(precondition, "The precondition is empty. Give one that `precondition()` returned.")
        other = self.using(self.corpus)
        other._as_of = self.corpus, precondition
        return other

    def create_corpus(self, settings: Overrides = NO_OVERRIDES, *, language: str = "") -> Corpus:
        """Makes the corpus unless it exists. Without a language, it takes that of its first texts."""
        request = pb.CreateCorpusRequest(corpus=self.corpus, profile=overrides_to_wire(settings), language=language)
        request.precondition = self._given_precondition  # a corpus that is yet to be made has none
        return from_wire(self._call(self._ingest_address, self._ingest.CreateCorpus, request).corpus, Corpus)

    def info(self) -> Corpus:
        return from_wire(self._read(self._ingest.GetCorpus, pb.GetCorpusRequest(corpus=self.corpus)).corpus, Corpus)

    def corpora(self) -> Iterator[Corpus]:
        return self._pages(self._ingest.ListCorpora, pb.ListCorporaRequest(), "corpora", Corpus)

    def delete_corpus(self, *, if_unused: bool = False) -> None:
        """With `if_unused`, a corpus that anybody has written to is kept."""
        self._write(self._ingest.DeleteCorpus, pb.DeleteCorpusRequest(corpus=self.corpus, if_unused=if_unused))

    def add(
        self,
        text: Source,
        *,
        author: str,
        title: str,
        id: str = "",
        replace: bool = False,
        metadata: Mapping[str, str] | None = None,
        file_name: str = "",
    ) -> AddResult:
        """Stores a text, a file or its bytes. Raises if it is refused. A near-copy is an outcome: see `error()`."""
        header = DocumentHeader(
            author=author, title=title, id=id, replace=replace, metadata=metadata or {}, file_name=file_name
        )
        response = self._send(self._ingest.AddDocument, pb.AddDocumentRequest, [self._upload(header, text)])
        return from_wire(response.result, AddResult)

    def add_many(self, documents: Iterable[tuple[DocumentHeader, Source]]) -> Iterator[AddResult]:
        """Stores documents as the results are consumed: one for each, in order. A refusal is a result, not an error."""
        batch: list[tuple[pb.DocumentHeader, bytes]] = []
        size = 0
        for header, text in documents:
            batch.append(self._upload(header, text))
            if (size := size + len(batch[-1][1])) >= _BATCH_BYTES or len(batch) == _BATCH_DOCUMENTS + _HELD_BACK:
                yield from self._add_batch(batch[:_BATCH_DOCUMENTS])
                batch = batch[_BATCH_DOCUMENTS:]
                size = sum(len(content) for _, content in batch)
        half = len(batch) // 2 if len(batch) > _BATCH_DOCUMENTS else 0
        for part in filter(None, (batch[:half], batch[half:])):
            yield from self._add_batch(part)

    def documents(self, *, author: str = "") -> Iterator[Document]:
        request = pb.ListDocumentsRequest(corpus=self.corpus, author=author)
        return self._pages(self._ingest.ListDocuments, request, "documents", Document)

    def authors(self, *, missing_ok: bool = False) -> Iterator[Author]:
        """With `missing_ok`, a corpus that does not exist yet has none."""
        request = pb.ListAuthorsRequest(corpus=self.corpus)
        try:
            yield from self._pages(self._ingest.ListAuthors, request, "authors", Author)
        except QuillprintError as error:
            if not (missing_ok and error.reason is Reason.CORPUS_NOT_FOUND):
                raise

    def text(self, document_id: str) -> str:
        """A stored document's text: what was kept of its file, normalised."""
        request = pb.ReadDocumentRequest(corpus=self.corpus, id=document_id)
        read = self._retried(lambda: self._stream(self._ingest_address, self._ingest.ReadDocument, request))
        return "".join(piece.text for piece in read)

    def remove(self, *, ids: Sequence[str] = (), author: str = "", title: str = "") -> int:
        """Returns how many documents were removed. An author alone means all of theirs."""
        request = pb.RemoveDocumentsRequest(corpus=self.corpus, ids=ids, author=author, title=title)
        return int(self._write(self._ingest.RemoveDocuments, request).removed)

    def erasure(self, revision: int = 0) -> Erasure:
        """Whether what was removed has left the store's files. To follow one removal while others go on, ask again
        with the first answer's `revision`."""
        require(0 <= revision < 2**64, f"{revision} is not a revision.")
        request = pb.GetErasureRequest(corpus=self.corpus, revision=revision)
        response = self._retried(
            lambda: self._call(self._ingest_address, self._ingest.GetErasure, request), Reason.VERSION_RETIRED
        )
        return from_wire(response.erasure, Erasure)

    def relabel(self, document_id: str, *, author: str = "", title: str = "") -> Document:
        """Gives a document another author or title."""
        request = pb.RelabelDocumentRequest(corpus=self.corpus, id=document_id, author=author, title=title)
        return from_wire(self._write(self._ingest.RelabelDocument, request).document, Document)

    def rename(self, author: str, new_name: str, *, merge: bool = False) -> int:
        """Returns how many documents were relabelled."""
        request = pb.RenameAuthorRequest(corpus=self.corpus, author=author, new_name=new_name, merge=merge)
        return int(self._write(self._ingest.RenameAuthor, request).documents)

    def publish(self, on_progress: OnProgress | None = None) -> Corpus:
        """Brings the corpus up to date, and waits for that."""
        return self._watch(self._write(self._ingest.Publish, pb.PublishRequest(corpus=self.corpus)).job_id, on_progress)

    def refit(self, settings: Overrides = NO_OVERRIDES, on_progress: OnProgress | None = None) -> Corpus:
        request = pb.RefitRequest(corpus=self.corpus, profile=overrides_to_wire(settings))
        return self._watch(self._write(self._ingest.Refit, request).job_id, on_progress)

    def _pages(self, method: Callable[..., Any], request: Any, field: str, kind: type[Response]) -> Iterator[Response]:
        while True:
            response = self._read(method, request)
            yield from (from_wire(item, kind) for item in getattr(response, field))
            if not response.next_page_token:
                return
            request.page_token = response.next_page_token

    def _read(self, method: Callable[..., Response], request: Any) -> Response:
        return self._retried(lambda: self._call(self._ingest_address, method, request))

    def _write(self, method: Callable[..., Response], request: Any) -> Response:
        """Made once: a removal or a rename that was done, but whose answer was lost, would fail the second time."""
        request.precondition = self._given_precondition or self.precondition()
        return self._call(self._ingest_address, method, request)

    def _send(
        self, method: Callable[..., Response], part: Any, files: list[tuple[pb.DocumentHeader, bytes]]
    ) -> Response:
        """Every attempt has the first one's precondition, so that none undoes what came between them."""
        precondition = self._given_precondition or self.precondition()
        for header, _ in files:
            header.precondition = precondition

        def attempt() -> Response:
            return self._call(self._ingest_address, method, (piece for file in files for piece in pieces(part, *file)))

        return self._retried(attempt)

    def _upload(self, header: DocumentHeader, text: Source) -> tuple[pb.DocumentHeader, bytes]:
        message, content = to_wire(header, pb.DocumentHeader), as_bytes(text)
        message.corpus, message.size = self.corpus, len(content)
        message.file_name = name_of(text, header.file_name)
        return message, content

    def _add_batch(self, batch: list[tuple[pb.DocumentHeader, bytes]]) -> list[AddResult]:
        response = self._send(self._ingest.AddDocuments, pb.AddDocumentsRequest, batch)
        return [from_wire(result, AddResult) for result in response.results]

    def _watch(self, job_id: str, on_progress: OnProgress | None) -> Corpus:
        with translated(self._ingest_address):  # no deadline: a refit takes as long as its corpus needs
            for update in self._ingest.WatchJob(
                pb.WatchJobRequest(job_id=job_id), metadata=self._options()["metadata"]
            ):
                if on_progress and update.stage:
                    on_progress(update.stage, update.done, update.total)
        return from_wire(update.corpus, Corpus)
