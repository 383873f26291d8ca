"""Holding a call to its caller's rights. The protos state the right that each call needs on the corpus it names."""

import threading
from functools import cache
from typing import Any

from cachetools import LRUCache
from google.protobuf import descriptor_pool

from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.rpc.withholding import error_for_asker, withhold
from quillprint.runtime.rights import Right, Rights
from quillprint.v1 import classifier_pb2, common_pb2, features_pb2, ingest_pb2

_REMEMBERED_JOBS = 4000


@cache
def needed_right(method: str) -> Right:
    """`method` is as in `/quillprint.v1.IngestService/Refit`. It is NONE where the protos state no right."""
    options: Any = descriptor_pool.Default().FindMethodByName(method[1:].replace("/", ".")).GetOptions()
    return Right(options.Extensions[common_pb2.right])


class JobCorpora:
    """The corpus of each job whose id a server has given out, since a request to watch one names only the id."""

    def __init__(self) -> None:
        self._corpora: LRUCache[str, str] = LRUCache(_REMEMBERED_JOBS)
        self._lock = threading.Lock()

    def add(self, job_id: str, corpus: str) -> None:
        with self._lock:
            self._corpora[job_id] = corpus

    def get(self, job_id: str) -> str | None:
        with self._lock:
            return self._corpora.get(job_id)


class Permit:
    """What one call is permitted to do and to see. Each of its requests passes `admit`, and each reply or error passes
    `shown` or `told`."""

    def __init__(self, method: str, rights: Rights, jobs: JobCorpora) -> None:
        self._method, self._rights, self._jobs = method, rights, jobs
        self.corpus: str | None = None
        """This is the corpus of the call's first request. It is empty if that draws on none."""
        self._only_asks = False
        self._files = 0

    def admit(self, request: Any) -> None:
        """Raises unless the caller may make the request."""
        if not (needed := needed_right(self._method)):
            raise QuillprintError(Reason.INTERNAL, "The protos state no right for this call, so nobody may make it.")
        header = getattr(request, "header", request)
        self._files += header is not request and request.HasField("header")
        if isinstance(header, classifier_pb2.CompareHeader) and header.corpus and not self._rights.on(header.corpus):
            header.corpus = ""  # a comparison does without a corpus that is absent
        if self.corpus is None and _needs_no_corpus(header):
            self.corpus = ""
        elif isinstance(header, ingest_pb2.WatchJobRequest):
            self._require(needed, self._corpus_of_job(header.job_id), header)
        elif self.corpus is None or header.corpus:  # a stream's later messages need not name it again
            self._require(needed, header.corpus, header)

    def shown(self, reply: Any) -> Any:
        """The reply, less what the caller may not see. None if they may see nothing of it."""
        if job_id := getattr(reply, "job_id", ""):
            self._jobs.add(job_id, self.corpus or "")
        if self._only_asks:
            result = getattr(reply, "result", None)
            if (
                isinstance(result, classifier_pb2.Screened)
                and reply.HasField("result")
                and result.position >= self._files
            ):
                return None  # it is about a stored text, and not one that the caller sent
            withhold(reply)
        elif isinstance(reply, ingest_pb2.ListCorporaResponse):
            for corpus in reply.corpora:
                if self._rights.on(corpus.name) < Right.READ:
                    withhold(corpus)
        return reply

    def told(self, error: QuillprintError) -> QuillprintError:
        return error_for_asker(error) if self._only_asks else error

    def _corpus_of_job(self, job_id: str) -> str:
        if (corpus := self._jobs.get(job_id)) is None or not self._rights.on(corpus):
            raise QuillprintError(Reason.JOB_NOT_FOUND, f"There is no job {job_id!r}. Jobs are forgotten at a restart.")
        return corpus

    def _require(self, needed: Right, corpus: str, header: Any) -> None:
        """The store is not consulted, so no refusal can tell whether the corpus exists."""
        if self.corpus is None:
            self.corpus = corpus
        held = self._rights.on(corpus)
        if held >= needed:
            self._only_asks |= held is Right.ASK
        elif held:
            may = "read" if held is Right.READ else "ask questions of"
            raise QuillprintError(
                Reason.READ_ONLY if needed is Right.WRITE else Reason.ASK_ONLY,
                f"This token may only {may} corpus {corpus!r}. Use one with the right to {needed.name.lower()} it.",
            )
        elif isinstance(header, ingest_pb2.CreateCorpusRequest):
            message = f"This token may not make a corpus named {corpus!r}. Choose a name that it may write."
            raise QuillprintError(Reason.READ_ONLY, message)
        else:
            raise QuillprintError(Reason.CORPUS_NOT_FOUND, f"There is no corpus {corpus!r}.", Remedy.LIST_CORPORA)


def _needs_no_corpus(header: Any) -> bool:
    """Any caller may make these requests. Ingest lists only the corpora on which the caller has a right."""
    if isinstance(header, features_pb2.ExtractFeaturesHeader):
        return header.text or header.HasField("profile")
    if isinstance(header, classifier_pb2.CompareHeader):
        return not header.corpus
    return isinstance(header, ingest_pb2.ListCorporaRequest)
