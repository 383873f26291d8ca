"""Work that goes on while people leave its page, and its results. Both are held in memory alone."""

import secrets
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from cachetools import TTLCache

from quillprint.errors import QuillprintError, Reason
from quillprint.names.rules import name_key
from quillprint.runtime.calls import unwanted
from quillprint.runtime.logs import log_fault
from quillprint.runtime.progress import Progress
from quillprint.web.shares import caller_of, has_room, keep

KEPT_HOURS = 12
MOST_RESULTS = 200
MOST_UNFINISHED = 16
"""One caller can have half of them."""
_AT_ONCE = 7
"""One caller can have four of them."""
_EXPIRED = (
    f"This result is no longer here. Results are kept for {KEPT_HOURS} hours, until Quillprint stops, or until "
    "something that they may tell of is erased. Assignments and cases are on their corpus's page."
)
_CORPUS_DELETED = "Its corpus was deleted. Any work on that corpus was stopped, and the results went with it."


@dataclass
class Job:
    title: str
    visitor: str
    view: str
    """The endpoint that shows its result."""
    back: str
    """The page on which it can be tried again. Its address names the corpus and assignment that the job is about."""
    outdates: Mapping[str, str] = field(default_factory=dict)
    """The values in the address of any page that the job makes out of date, such as an author's former name."""
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    progress: tuple[str, int, int] = ("Waiting for other work", 0, 0)
    result: object = None
    error: QuillprintError | None = None
    ended: threading.Event = field(default_factory=threading.Event)
    is_forgotten: bool = False

    @property
    def corpus(self) -> str:
        return dict(parse_qsl(urlsplit(self.back).query)).get("corpus", "")

    def is_about(self, corpus: str, assignment: str = "") -> bool:
        named = {key: name_key(name) for key, name in parse_qsl(urlsplit(self.back).query)}
        return named.get("corpus") == name_key(corpus) and name_key(assignment) in ("", named.get("assignment"))


class Jobs:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_AT_ONCE, "job")
        self._unfinished: dict[str, Job] = {}
        self._waiting: dict[str, Callable[[Progress], object]] = {}
        self._finished: TTLCache[str, Job] = TTLCache(MOST_RESULTS, KEPT_HOURS * 3600)
        self._stopped: TTLCache[str, None] = TTLCache(MOST_RESULTS + MOST_UNFINISHED, KEPT_HOURS * 3600)
        """The ids of the jobs whose corpus was deleted."""
        self._lock = threading.RLock()
        self._closed = False

    def check_room(self, caller: str) -> None:
        with self._lock:
            if not has_room(caller, held := _by_caller(self._unfinished.values()), MOST_UNFINISHED):
                whose = "of yours" if held[caller] else "of other people's"
                message = f"Too much work {whose} is under way, so nothing was done. Try again when some has ended."
                raise QuillprintError(Reason.OVERLOADED, message)

    def start(self, job: Job, work: Callable[[Progress], object]) -> None:
        """A title that the visitor has already gets a number."""
        with self._lock:
            self.check_room(caller_of(job))
            taken = {other.title for other in self.of(job.visitor)}
            titles = (job.title + f" ({number})" * (number > 1) for number in count(1))
            job.title = next(title for title in titles if title not in taken)
            self._unfinished[job.id], self._waiting[job.id] = job, work
            self._take_turns()

    def get(self, job_id: str) -> Job:
        with self._lock:
            if job_id in self._stopped:
                raise QuillprintError(Reason.JOB_NOT_FOUND, _CORPUS_DELETED)
            if job := self._unfinished.get(job_id) or self._finished.get(job_id):
                return job
        raise QuillprintError(Reason.JOB_NOT_FOUND, _EXPIRED)

    def outdating(self, caller: str, address: Mapping[str, object]) -> Job | None:
        """The caller's latest job that concerns the page whose address has these values."""
        jobs = (job for job in self._all() if caller_of(job) == caller and job.outdates)
        return next((job for job in jobs if job.outdates.items() <= address.items()), None)

    def of(self, visitor: str) -> list[Job]:
        """The newest first."""
        return [job for job in self._all() if job.visitor == visitor]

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

    def stop_about(self, corpus: str) -> None:
        """Stops the jobs of a corpus that has been deleted. Each job ends at its next step, and one that waits never
        begins."""
        with self._lock:
            self._stopped.update({job.id: None for job in self._all() if job.is_about(corpus)})
            self.forget_about(corpus)

    def close(self) -> None:
        """Each job ends at its next step, or when the client is closed under it."""
        with self._lock:
            self._closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _all(self) -> list[Job]:
        with self._lock:
            self._finished.expire()
            jobs = [
                job for job in (*self._unfinished.values(), *self._finished.values()) if job.id not in self._stopped
            ]
        return sorted(jobs, key=lambda job: job.started, reverse=True)

    def _take_turns(self) -> None:
        """Begins waiting jobs while there is room, first those of the caller who has the fewest running."""
        while self._waiting and not self._closed:
            running = _by_caller(job for job in self._unfinished.values() if job.id not in self._waiting)
            job = min((self._unfinished[job_id] for job_id in self._waiting), key=lambda job: running[caller_of(job)])
            if not has_room(caller_of(job), running, _AT_ONCE):
                return
            self._pool.submit(self._run, job, self._waiting.pop(job.id))

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            with self._lock:
                if self._closed or job.id in self._stopped:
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
                keep(self._finished, job)
            self._take_turns()
        job.ended.set()


def _by_caller(jobs: Iterable[Job]) -> Counter[str]:
    return Counter(map(caller_of, jobs))
