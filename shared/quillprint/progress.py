"""Reporting how far long work has come."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from operator import length_hint
from typing import TypeVar

from quillprint.calls import current_call
from quillprint.cores import on_all_cores

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Takes the stage in words, how much of it is done, and of how much."""
_BATCH = 32


def unreported(stage: str, done: int, total: int) -> None:
    current_call().check_wanted()


def tracked(items: Iterable[Item], stage: str, total: int, progress: Progress) -> Iterator[Item]:
    progress(stage, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        progress(stage, done, total)


def each(
    function: Callable[[Item], Result], items: Iterable[Item], stage: str, progress: Progress, total: int = 0
) -> list[Result]:
    """The function's results, on all cores. Small batches let searches have their turn. `total` is for items that have
    no length."""
    rest = iter(items)
    batches = (on_all_cores(function, batch) for batch in iter(lambda: list(islice(rest, _BATCH)), []))
    return list(tracked(chain.from_iterable(batches), stage, total or length_hint(items), progress))
