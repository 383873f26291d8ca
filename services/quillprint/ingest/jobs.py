"""Long work that callers can watch, run one job at a time."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from quillprint.errors import QuillprintError, Reason
from quillprint.pipeline.progress import Progress
from quillprint.results import Corpus
from quillprint.rpc.logs import log
from quillprint.rpc.server import internal_error

_REMEMBERED = 1000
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
        self._lock = threading.Lock()
        self._stopping = False

    def start(self, corpus: str, work: Callable[[Progress], Corpus]) -> str:
        job_id, job = uuid.uuid4().hex, Job()
        with self._lock:
            self._jobs[job_id] = job
            if len(self._jobs) > _REMEMBERED:
                del self._jobs[next(iter(self._jobs))]
        self._thread.submit(self._run, corpus, job, work)
        return job_id

    def get(self, job_id: str) -> Job:
        if (job := self._jobs.get(job_id)) is None:
            raise QuillprintError(Reason.JOB_NOT_FOUND, f"There is no job {job_id!r}. Jobs are forgotten at a restart.")
        return job

    def stop(self) -> None:
        """Ends the running job at its next step. The live generation is not affected."""
        self._stopping = True
        self._thread.shutdown()

    def _run(self, corpus: str, job: Job, work: Callable[[Progress], Corpus]) -> None:
        def report(stage: str, done: int, total: int) -> None:
            if self._stopping:
                raise QuillprintError(Reason.SERVICE_UNAVAILABLE, "The server stopped during the refit. Run it again.")
            job.progress = stage, done, total

        started = time.perf_counter()
        try:
            job.outcome = work(report)
        except Exception as error:
            job.outcome = error if isinstance(error, QuillprintError) else internal_error(error)
        job.ended.set()
        status = job.outcome.reason.name if isinstance(job.outcome, QuillprintError) else "OK"
        log("job", corpus=corpus, status=status, seconds=round(time.perf_counter() - started, 3))
