"""What the classifier remembers between questions, within a bound on its memory."""

import sys
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
_BYTES_OF_A_KEY = 500


class Recent:
    """Keeps what was read or worked out for the latest questions, over all corpora, in about so many mebibytes."""

    def __init__(self, mebibytes: int) -> None:
        most = mebibytes * 2**20
        self._kept: LRUCache[Hashable, Any] = LRUCache(most, lambda value: min(_BYTES_OF_A_KEY + _size(value), most))
        self._lock = threading.Lock()

    def all(self, keys: Sequence[Key], make: Callable[[list[Key]], Sequence[Value]]) -> list[Value]:
        """`make` is given the keys that are missing, and no lock is held meanwhile."""
        with self._lock:
            found = {key: self._kept[key] for key in keys if key in self._kept}
        if missing := [key for key in keys if key not in found]:
            made = dict(zip(missing, make(missing), strict=True))
            with self._lock:
                self._kept.update(made.items())
            found |= made
        return [found[key] for key in keys]

    def of(self, key: Hashable, make: Callable[[], Value]) -> Value:
        return self.all([key], lambda keys: [make()])[0]


def _size(value: object) -> int:
    """Returns roughly the bytes of an array, or of the arrays and strings in a sequence or an object's fields."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    parts = value if isinstance(value, list | tuple) else getattr(value, "__dict__", {}).values()
    return sys.getsizeof(value) + sum(map(_size, parts))
