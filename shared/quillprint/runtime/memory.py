"""Letting go of memory when work is done with it, and not before."""

import atexit
import gc
import sys
from collections.abc import Iterator
from typing import TypeVar

Item = TypeVar("Item")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_NEW_OBJECTS = 10_000


def drained(items: list[Item]) -> Iterator[Item]:
    """The list gives up each item as it is taken."""
    items.reverse()
    while items:
        yield items.pop()


def reuse_freed_memory() -> None:
    """For a process of our own, before it starts threads. glibc would hand each book's arrays back to the kernel and
    fault the pages in again for the next, and would keep what one thread frees from the others."""
    _glibc("mallopt", _M_MMAP_THRESHOLD, 32 * 2**20)
    _glibc("mallopt", _M_TRIM_THRESHOLD, 64 * 2**20)
    _glibc("mallopt", _M_ARENA_MAX, 1)


def collect_garbage_seldom() -> None:
    """For a process of our own, before it imports much. Python would search its growing modules for cycles hundreds
    of times while they load, and once more at the end, when the system is about to free everything anyway."""
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)


def return_freed_memory() -> None:
    """Gives freed memory back to the system, which is worth doing between stages of work that need much."""
    _glibc("malloc_trim", 0)


def _glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        if function := getattr(ctypes.CDLL(None), name, None):
            function(*arguments)
