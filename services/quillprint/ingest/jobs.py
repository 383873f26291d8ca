"""Long work that callers can watch, run one job at a time."""

import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from quillprint.corpus.values import Corpus
from quillprint.errors import QuillprintError, Reason
from quillprint.rpc.guard import internal_error
from quillprint.runtime.calls import Call, answering, current_call
from quillprint.runtime.logs import log
from quillprint.runtime.progress import Progress

_REMEMBERED = 1000
_MOST_WAITING = 64
_UPDATE_SECONDS = 0.1


@dataclass
class Job:
    progress: tuple[str, int, int] = ("", 0, 0)
    outcome: Corpus | QuillprintError | None = None
    ended: threading.Event = field(default_factory=threading.Event)

    def updates(self, wanted: Callable[[], bool]) -> Iterator[tuple[str, int, int]]:
        """Each change of progress, until the job ends or the watcher has gone."""
        last = None
        while not self.ended.wait(_UPDATE_SECONDS) and wanted():
            if self.progress != last:
                yield (last := self.progress)


class Jobs:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "job")
        self._jobs: dict[str, Job] = {}
        self._waiting: deque[tuple[Hashable, str]] = deque()
        self._lock = threading.Lock()
        self._stopping = False

    def start(self, corpus: str, work: Callable[[Progress], Corpus], *, task: Hashable) -> str:
        """A caller joins the last job in the queue if that has the same `task` and has not begun."""
        with self._lock:
            if self._waiting and self._waiting[-1][0] == task:
                return self._waiting[-1][1]
            if len(self._waiting) >= _MOST_WAITING:
                raise QuillprintError(Reason.OVERLOADED, f"{_MOST_WAITING} jobs are waiting already. Ask again later.")
            job_id = uuid.uuid4().hex
            job = self._jobs[job_id] = Job()
            if len(self._jobs) > _REMEMBERED:
                del self._jobs[next(iter(self._jobs))]
            self._waiting.append((task, job_id))
            self._thread.submit(self._run, corpus, job, work, Call(current_call().request_id))
        return job_id

    @property
    def busy(self) -> bool:
        """Whether work that nobody is waiting for should be held back, to leave room for callers' jobs."""
        return len(self._waiting) >= _MOST_WAITING // 8

    def get(self, job_id: str) -> Job:
        if (job := self._jobs.get(job_id)) is None:
            raise QuillprintError(Reason.JOB_NOT_FOUND, f"There is no job {job_id!r}. Jobs are forgotten at a restart.")
        return job

    def stop(self) -> None:
        """Ends the running job at its next step. The live generation is not affected."""
        self._stopping = True
        self._thread.shutdown()

    def _run(self, corpus: str, job: Job, work: Callable[[Progress], Corpus], call: Call) -> None:
        def report(stage: str, done: int, total: int) -> None:
            if self._stopping:
                raise QuillprintError(Reason.SERVICE_UNAVAILABLE, "The server stopped during the refit. Run it again.")
            job.progress = stage, done, total

        with self._lock:
            self._waiting.popleft()
        started = time.perf_counter()
        with answering(call):
            try:
                report("", 0, 0)
                job.outcome = work(report)
            except Exception as error:
                job.outcome = error if isinstance(error, QuillprintError) else internal_error(error)
            status = job.outcome.reason.name if isinstance(job.outcome, QuillprintError) else "OK"
            call.end()
            job.ended.set()
            log("job", corpus=corpus, status=status, seconds=round(time.perf_counter() - started, 3))
