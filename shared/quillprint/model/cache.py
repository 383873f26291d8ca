"""The models that a process has read."""

import threading

from cachetools import LRUCache, cached

from quillprint.model.fitted import Model
from quillprint.model.stored_form import model_from_arrays
from quillprint.runtime.calls import unhurried
from quillprint.store.generations import GenerationStore
from quillprint.store.snapshot import Snapshot

_KEPT = 8


class Models:
    """Keeps those used most recently. Callers of one that is being read wait for it, and all others go on."""

    def __init__(self) -> None:
        self._kept: LRUCache[tuple[str, str], Model] = LRUCache(_KEPT)
        self._changed = threading.Condition()
        self.of = cached(self._kept, key=_key, condition=self._changed)(_read)

    def corpora_in_use(self) -> set[str]:
        with self._changed:
            return {corpus for corpus, _ in self._kept}

    def preload(self, snapshot: Snapshot, store: GenerationStore) -> None:
        self.of(store)


def _key(store: GenerationStore) -> tuple[str, str]:
    return store.manifest.name, store.collection


def _read(store: GenerationStore) -> Model:
    with unhurried():
        return model_from_arrays(store.model())
