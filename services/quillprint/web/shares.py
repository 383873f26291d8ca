"""Sharing the page's places and memory between callers, so that none can lock out the rest."""

from collections import Counter
from collections.abc import Mapping
from typing import Protocol, TypeVar

from cachetools import TTLCache


class Owned(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def visitor(self) -> str: ...


Item = TypeVar("Item", bound=Owned)


def caller_of(item: Owned) -> str:
    """A visitor is a browser and a caller, with a colon between them."""
    return item.visitor.partition(":")[2]


def has_room(caller: str, held: Mapping[str, int], places: int) -> bool:
    """Whether the caller may take one more place. They must hold fewer than are still free.

    Of 16 places, the first caller can so take 8, the second 4 and the third 2, and the last place goes only to a
    caller who has none.
    """
    return held.get(caller, 0) < places - sum(held.values())


def keep(cache: TTLCache[str, Item], item: Item) -> None:
    """Stores the item under its id. Where room is needed, whoever would hold the most loses their oldest."""
    cache.expire()
    size = cache.getsizeof(item)
    while cache and cache.currsize + size > cache.maxsize:
        held, oldest_first = Counter({caller_of(item): int(size)}), list(cache.values())
        for other in oldest_first:
            held[caller_of(other)] += int(cache.getsizeof(other))
        del cache[max(oldest_first, key=lambda other: held[caller_of(other)]).id]
    cache[item.id] = item
