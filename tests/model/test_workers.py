import os
import threading
from concurrent.futures import BrokenExecutor, wait
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from quillprint.errors import Reason
from quillprint.model.workers import Workers
from quillprint.runtime.calls import Call, answering
from quillprint.runtime.cores import core_count, on_all_cores
from tests.waiting import until

LARGE = 2**30


def wait_for(path):
    until(path.exists)


def note(path, name):
    with path.open("a") as file:
        file.write(name)


@pytest.fixture(scope="module")
def workers():
    with closing(Workers(1)) as workers:
        yield workers


@pytest.fixture
def held(workers, tmp_path):
    """A large call whose task keeps the only worker until `release` is called."""
    with answering(call := Call()):
        task = workers.submit(wait_for, tmp_path / "go", size=LARGE)
    yield SimpleNamespace(call=call, task=task, release=(tmp_path / "go").touch)
    (tmp_path / "go").touch()
    task.result()
    call.end()


def test_tiny_calls_that_come_one_by_one_start_no_process():
    with closing(Workers(1)) as workers:
        for _ in range(500):
            with answering(Call()):
                assert workers.submit(os.getpid, size=20_000).result() == os.getpid()


def test_a_small_call_does_not_wait_for_a_large_one(workers, held):
    with answering(Call()):
        assert workers.submit(os.getpid, size=1000).result() == os.getpid()
    assert not held.task.done()


def test_calls_take_turns_however_many_tasks_came_first(workers, held, tmp_path):
    tasks = []
    for name, count in ("a", 5), ("b", 2), ("c", 1):
        with answering(Call()):
            tasks += [workers.submit(note, tmp_path / "order", name, size=2**21) for _ in range(count)]
    held.release()
    wait(tasks)
    assert (tmp_path / "order").read_text() == "abcabaaa"


def test_a_call_cannot_pile_up_files_and_leaves_none_when_it_ends(workers, held, fails):
    tasks = []
    with answering(call := Call(seconds=0.3)), fails(Reason.DEADLINE_EXCEEDED):
        tasks.extend(workers.submit(abs, 1, size=2**24) for _ in range(100))
    call.end()
    assert [task.cancelled() for task in tasks] == [True, True]


def test_a_killed_worker_fails_its_task_and_not_those_that_wait(workers):
    with answering(Call()):
        killed, next_one = workers.submit(os._exit, 1, size=2**24), workers.submit(abs, -1, size=2**24)
    assert isinstance(killed.exception(), BrokenExecutor)
    assert next_one.result() == 1


def test_workers_rest_only_when_no_call_needs_them(workers, held):
    with answering(held.call):
        waiting = workers.submit(os.getpid, size=1)
        workers.rest()
        held.release()
        first = waiting.result()
        assert workers.submit(os.getpid, size=1).result() == first
    workers.rest()
    until(lambda: not psutil.pid_exists(first))


def test_small_fits_start_no_process_however_many_there_are():
    with closing(Workers(1)) as workers:
        for _ in range(10):
            with answering(Call()):
                assert workers.submit(os.getpid, size=2**21).result() == os.getpid()
            workers.rest()


def test_one_calls_steps_do_not_queue_behind_anothers():
    released = threading.Event()
    with answering(fit := Call()):
        steps = on_all_cores(lambda _: released.wait(60), range(4 * core_count()))
    with answering(Call()):
        assert list(on_all_cores(abs, [-1, -2])) == [1, 2]
    released.set()
    assert all(steps)
    fit.end()
