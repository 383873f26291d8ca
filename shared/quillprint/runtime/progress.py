"""Reporting how far long work has come."""

from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
from typing import TypeVar

from quillprint.runtime.calls import current_call
from quillprint.runtime.cores import in_batches

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Takes the stage in words, how much of it is done, and of how much."""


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
    """The function's results, on all cores. `total` is for items that have no length."""
    return list(tracked(in_batches(function, items), stage, total or length_hint(items), progress))
