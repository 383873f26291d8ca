"""Spreading NumPy's work over the cores.

BLAS's own threads spin while they wait for one another, which makes small products many times slower once requests and
workers compete for the cores. So the services keep NumPy's BLAS to one thread, and divide work with plain threads.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from itertools import islice
from typing import TypeVar
from weakref import WeakKeyDictionary

from quillprint.runtime.calls import Call, current_call, while_wanted

Item = TypeVar("Item")
Result = TypeVar("Result")
_BATCH = 32
_WORTH_A_THREAD = 0.002  # seconds
_pools: WeakKeyDictionary[Call, ThreadPoolExecutor] = WeakKeyDictionary()


@cache
def core_count() -> int:
    """The cores that this process may use: no more than its container's CPU limit, rounded up."""
    import loky

    return int(loky.cpu_count())


def _threads() -> ThreadPoolExecutor:
    """Each call has its own, which end with it, so that a search does not queue behind the long steps of a fit."""
    call = current_call()
    return _pools.get(call) or _pools.setdefault(call, ThreadPoolExecutor(core_count()))


def on_all_cores(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Like `map`. The function should release the GIL for most of its time, and must not call this in turn."""
    function = while_wanted(function)
    return _threads().map(function, items) if len(items) > 1 else map(function, items)


def in_batches(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `on_all_cores`, but a few at a time, so that few results wait.

    This thread does the first item of each batch, and if that is quick, the others too. On short texts, threads spend
    longer handing over the GIL than they spend working.
    """
    function, rest = while_wanted(function), iter(items)
    while batch := list(islice(rest, _BATCH)):
        started = time.perf_counter()
        first = function(batch.pop(0))
        others = (map if time.perf_counter() - started < _WORTH_A_THREAD else on_all_cores)(function, batch)
        yield first
        yield from others


def on_another_core(function: Callable[[Item], Result], item: Item) -> Future[Result]:
    """The caller may use `on_all_cores` meanwhile, and the function may not."""
    return _threads().submit(while_wanted(function), item)


def one_blas_thread() -> AbstractContextManager[object]:
    import numpy  # noqa: F401 (loads its BLAS)
    from threadpoolctl import threadpool_limits

    limit: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limit
