import os
import time
from contextlib import closing

import psutil

from quillprint.model.workers import Workers
from tests.waiting import until

LARGE = 2**30


def test_resting_workers_finish_their_tasks_and_end():
    with closing(Workers(1)) as workers:
        first = workers.submit(os.getpid, size=LARGE).result()
        pending = [workers.submit(time.sleep, 0.2, size=1), workers.submit(os.getpid, size=1)]
        workers.rest()
        assert workers.submit(os.getpid, size=1).result() not in (first, os.getpid())
        assert pending[1].result() == first
        until(lambda: not psutil.pid_exists(first))
