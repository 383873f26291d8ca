"""Pooling an author's short documents into *known texts*, so that it does not matter how they were filed."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

import numpy as np

from quillprint.corpus.settings import FEWEST_WORDS, UNPOOLED_WORDS


class Counted(Protocol):
    @property
    def words(self) -> int: ...


Item = TypeVar("Item", bound=Counted)
_POOL_WORDS = 1200
_TEXTS_WANTED = 4
"""Cross-validation needs several texts of an author, so one who wrote little gets smaller pools."""


def pooled(documents: Sequence[Item]) -> list[tuple[Item, ...]]:
    """The known texts of one author: none, if all the documents together are too short.

    Neighbours are pooled, since they share subjects. The first of each pool, its *lead*, stands for it in the store.
    It is a document that is long enough by itself, or else the latest.
    """
    total = sum(document.words for document in documents)
    size = int(np.clip(total / _TEXTS_WANTED, FEWEST_WORDS, _POOL_WORDS))
    texts: list[tuple[Item, ...]] = [
        (document,) for document in documents if document.words >= min(size, UNPOOLED_WORDS)
    ]
    short = [document for document in documents if document.words < min(size, UNPOOLED_WORDS)]
    left = sum(document.words for document in short)
    if left < FEWEST_WORDS:
        return [*texts[:-1], (*texts[-1], *short)] if texts else []
    aim, words = left / max(left // size, 1), 0
    pools: list[tuple[Item, ...]] = []
    pool: list[Item] = []
    for document in short:
        pool.append(document)
        words, left = words + document.words, left - document.words
        if pool[-1] is short[-1] or (words >= max(0.9 * aim, FEWEST_WORDS) and left >= max(aim / 2, FEWEST_WORDS)):
            pools.append((pool[-1], *pool[:-1]))
            pool, words = [], 0
    return [*texts, *pools]
