"""Scoring a text's sequences against the few authors whom the dense view has put in the running."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from cachetools import LRUCache

from quillprint.arrays import Floats, Ints
from quillprint.calls import current_call
from quillprint.cores import core_count
from quillprint.features.sequences import COLUMNS
from quillprint.space.sequences import SequenceProfile, SequenceSpace, SparseVector, profile_documents
from quillprint.store.generations import GenerationStore
from quillprint.store.records import Document

_FEWEST, _MOST = 6, 150
_BEHIND = 3.0
"""An author whose dense score lies further behind the best is out of the running."""
_LOAD_AUTHORS = 32
_Key = tuple[str, tuple[int, ...]]


def in_the_running(scores: Floats) -> int:
    """How many of these descending dense scores are worth a second view."""
    return int(np.clip((scores >= scores[:1] - _BEHIND).sum(), _FEWEST, _MOST))


class SequenceProfiles:
    """Profiles are made from Qdrant's documents when first needed, and the least recently used go. So memory does not
    grow with the number of authors."""

    def __init__(self, budget: int) -> None:
        """`budget` is in bytes, over all corpora."""
        self._kept: LRUCache[_Key, SequenceProfile] = LRUCache(budget, getsizeof=lambda profile: profile.size)
        self._lock = threading.Lock()
        self._zeros: deque[Floats] = deque(maxlen=core_count() + 1)

    def scores(
        self, store: GenerationStore, space: SequenceSpace, query: SparseVector, authors: Sequence[Sequence[Document]]
    ) -> list[float]:
        """For each author, given by their documents."""
        corrections, scores = space.corrections(query), []
        with self._spread_out(space.ranks(query.columns), query.values) as dense:
            for start in range(0, len(authors), _LOAD_AUTHORS):
                current_call().check_wanted()
                profiles = self._profiles(store, space, authors[start : start + _LOAD_AUTHORS])
                scores += [profile.score(dense, corrections) for profile in profiles]
        return scores

    @contextmanager
    def _spread_out(self, ranks: Ints, values: Floats) -> Iterator[Floats]:
        """The query with a value for every rank. Making such an array takes longer than scoring, so they are kept."""
        try:
            dense = self._zeros.pop()
        except IndexError:
            dense = np.zeros(COLUMNS, np.float32)
        dense[ranks] = values
        yield dense
        dense[ranks] = 0
        self._zeros.append(dense)

    def _profiles(
        self, store: GenerationStore, space: SequenceSpace, authors: Sequence[Sequence[Document]]
    ) -> list[SequenceProfile]:
        keys = [(store.collection, tuple(document.number for document in own)) for own in authors]
        with self._lock:
            found = {key: profile for key in keys if (profile := self._kept.get(key))}
        leads = {key: store.leads(own) for key, own in zip(keys, authors, strict=True) if key not in found}
        missing = {
            key: [own[index].number for index in profile_documents([document.words for document in own])]
            for key, own in leads.items()
        }
        read = iter(store.sequences([number for own in missing.values() for number in own]) if missing else ())
        for key, numbers in missing.items():
            found[key] = space.profile([next(read) for _ in numbers])
            with self._lock:
                if found[key].size <= self._kept.maxsize:
                    self._kept[key] = found[key]
        return [found[key] for key in keys]
