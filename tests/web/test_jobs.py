import threading
from contextlib import closing

from quillprint.errors import Reason
from quillprint.runtime.logs import listening
from quillprint.web.jobs import MOST_RESULTS, MOST_UNFINISHED, Job, Jobs


def new_job(caller="ann", back="/"):
    return Job("A job", f"browser:{caller}", "view", back)


def test_one_caller_s_jobs_neither_lock_out_nor_hold_up_another_s(fails):
    release, waiting = threading.Event(), [new_job() for _ in range(MOST_UNFINISHED // 2)]
    with closing(Jobs()) as jobs:
        try:
            for job in waiting:
                jobs.start(job, lambda progress: release.wait())
            with fails(Reason.OVERLOADED, "of yours"):
                jobs.start(new_job(), lambda progress: None)
            jobs.start(other := new_job("bo"), lambda progress: None)
            assert other.ended.wait(60)
        finally:
            release.set()
        assert all(job.ended.wait(60) and job.result for job in waiting)
        jobs.start(new_job(), lambda progress: None)
        assert len({job.title for job in jobs.of("browser:ann")}) == len(waiting) + 1


def test_one_caller_s_results_do_not_push_out_another_s():
    with closing(Jobs()) as jobs:
        for job in [new_job("bo"), *(new_job() for _ in range(MOST_RESULTS + 5))]:
            jobs.start(job, lambda progress: None)
            assert job.ended.wait(60)
        assert (len(jobs.of("browser:bo")), len(jobs.of("browser:ann"))) == (1, MOST_RESULTS - 1)


def test_a_job_that_waits_never_begins_once_its_corpus_is_deleted(fails):
    release, begun = threading.Event(), []
    with closing(Jobs()) as jobs:
        for _ in range(4):
            jobs.start(new_job(), lambda progress: release.wait())
        jobs.start(job := new_job(back="/add?corpus=History"), begun.append)
        jobs.stop_about("history")
        release.set()
        assert (job.ended.wait(60), begun) == (True, [])
        with fails(Reason.JOB_NOT_FOUND, "corpus was deleted"):
            jobs.get(job.id)


def test_a_fault_is_logged_and_shown_without_its_text():
    job, events = new_job(), []
    with closing(Jobs()) as jobs, listening(lambda *event: events.append(event)):
        jobs.start(job, lambda progress: int("a student's words"))
        assert job.ended.wait(60)
    assert (job.error.reason, "fault" in dict(events)) == (Reason.INTERNAL, True)
    assert "words" not in f"{job.error} {dict(events)['fault']['error']}"
