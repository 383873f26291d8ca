"""Work that goes on while people leave its page, and its results. Both are held in memory alone."""

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

from cachetools import TTLCache

from quillprint.calls import unwanted
from quillprint.errors import QuillprintError, Reason
from quillprint.logs import log_fault
from quillprint.names import name_key
from quillprint.progress import Progress

KEPT_HOURS = 12
MOST_RESULTS = 200
MOST_UNFINISHED = 8
_AT_ONCE = 4


@dataclass
class Job:
    title: str
    visitor: str
    view: str
    """The endpoint that shows its result."""
    back: str
    """The page on which it can be tried again. Its address names the corpus and assignment that the job is about."""
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    progress: tuple[str, int, int] = ("Waiting for other work", 0, 0)
    result: object = None
    error: QuillprintError | None = None
    ended: threading.Event = field(default_factory=threading.Event)
    is_forgotten: bool = False

    def is_about(self, corpus: str, assignment: str = "") -> bool:
        named = {key: name_key(name) for key, name in parse_qsl(urlsplit(self.back).query)}
        return named.get("corpus") == name_key(corpus) and name_key(assignment) in ("", named.get("assignment"))


class Jobs:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_AT_ONCE, "job")
        self._unfinished: dict[str, Job] = {}
        self._finished: TTLCache[str, Job] = TTLCache(MOST_RESULTS, KEPT_HOURS * 3600)
        self._lock = threading.Lock()
        self._closed = False

    def start(self, job: Job, work: Callable[[Progress], object]) -> None:
        with self._lock:
            if len(self._unfinished) >= MOST_UNFINISHED:
                message = f"{MOST_UNFINISHED} jobs are under way, which is the limit. Try again when one has ended."
                raise QuillprintError(Reason.OVERLOADED, message)
            self._unfinished[job.id] = job
        self._pool.submit(self._run, job, work)

    def get(self, job_id: str) -> Job:
        with self._lock:
            if job := self._unfinished.get(job_id) or self._finished.get(job_id):
                return job
        raise QuillprintError(
            Reason.JOB_NOT_FOUND,
            f"This result is no longer here. Results are kept for {KEPT_HOURS} hours, until Quillprint stops, or "
            "until something that they may tell of is erased. Assignments and cases are on their corpus's page.",
        )

    def of(self, visitor: str) -> list[Job]:
        """The newest first."""
        with self._lock:
            self._finished.expire()
            jobs = [*self._unfinished.values(), *self._finished.values()]
        return sorted((job for job in jobs if job.visitor == visitor), key=lambda job: job.started, reverse=True)

    def forget(self, job_id: str) -> None:
        with self._lock:
            self._finished.pop(job_id, None)

    def forget_about(self, corpus: str, assignment: str = "") -> None:
        """Everybody's, after an erasure. A job that is under way goes on, but leaves no result."""
        with self._lock:
            for job in [*self._unfinished.values(), *self._finished.values()]:
                if job.is_about(corpus, assignment):
                    job.is_forgotten = True
                    self._finished.pop(job.id, None)

    def close(self) -> None:
        """Each job ends at its next step, or when the client is closed under it."""
        self._closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            if self._closed:
                raise unwanted()
            job.progress = stage, done, total

        try:
            progress("Starting", 0, 0)
            job.result = work(progress)
        except QuillprintError as error:
            job.error = QuillprintError(error.reason, error.message, error.remedy)  # its traceback holds the texts
        except Exception as error:
            if not self._closed:
                log_fault(error)
            job.error = QuillprintError(Reason.INTERNAL, "Quillprint failed by a fault of its own. Its log says where.")
        with self._lock:
            del self._unfinished[job.id]
            if not job.is_forgotten:
                self._finished[job.id] = job
        job.ended.set()
