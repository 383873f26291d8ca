"""Scoring a text's sequences against the few authors whom the dense view has put in the running."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from operator import attrgetter

import numpy as np
from cachetools import Cache, LRUCache

from quillprint.arrays import Floats
from quillprint.features.sequences import COLUMNS
from quillprint.runtime.calls import current_call
from quillprint.runtime.cores import core_count
from quillprint.search.postings import Postings
from quillprint.space.sequences import SequenceProfile, SequenceSpace, SparseVector, corrected_scores, profile_documents
from quillprint.store.generations import GenerationStore
from quillprint.store.records import Document

_LOAD_AUTHORS = 32
_COST_OF_POSTING = 20
"""Making a profile's postings takes about as long as this many products with it."""
_Key = tuple[str, tuple[int, ...]]


class SequenceProfiles:
    """Profiles are made from Qdrant's documents when first needed, and the least recently used go. So memory does not
    grow with the number of authors."""

    def __init__(self, budget: int) -> None:
        """`budget` is in bytes, over all corpora."""
        self._postings_budget = budget // 4
        self._kept: LRUCache[_Key, SequenceProfile] = LRUCache(budget - budget // 4, getsizeof=attrgetter("size"))
        self._postings: Postings | None = None
        self._unposted = 0
        """The bytes of profiles that had no postings and were gone through, since the postings were made."""
        self._lock = threading.Lock()
        self._zeros: deque[Floats] = deque(maxlen=core_count() + 1)

    def scores(
        self, store: GenerationStore, space: SequenceSpace, query: SparseVector, authors: Sequence[Sequence[Document]]
    ) -> list[float]:
        """Returns the query's score for each author, who is given as a list of documents."""
        keys = [(store.collection, tuple(document.number for document in own)) for own in authors]
        corrections, query, postings = space.corrections(query), space.ranked(query), self._postings
        products, scores, unposted = postings.products(query, keys) if postings else {}, [], 0
        with (
            self._spread_out(query) if any(key not in products for key in keys) else nullcontext(query.values) as dense
        ):
            for page in (slice(start, start + _LOAD_AUTHORS) for start in range(0, len(keys), _LOAD_AUTHORS)):
                current_call().check_wanted()
                profiles = self._profiles(store, space, keys[page], authors[page])
                pairs = list(zip(keys[page], profiles, strict=True))
                plain = [products[key] if key in products else profile.product(dense) for key, profile in pairs]
                scores += corrected_scores(profiles, plain, corrections)
                unposted += sum(profile.size for key, profile in pairs if not (postings and key in postings.places))
        self._post_if_due(store.collection, unposted)
        return scores

    def _post_if_due(self, collection: str, unposted: int) -> None:
        """Makes postings for this generation's profiles, if they fit, once they would have paid for themselves."""
        with self._lock:
            self._unposted += unposted
            if self._unposted < _COST_OF_POSTING * (min(self._kept.currsize, self._postings_budget) + 4 * COLUMNS):
                return
            self._unposted, own = (
                0,
                [(key, Cache.__getitem__(self._kept, key)) for key in self._kept if key[0] == collection],
            )
        if 0 < sum(profile.size for _, profile in own) <= self._postings_budget:
            self._postings = Postings.of(dict(own))

    @contextmanager
    def _spread_out(self, query: SparseVector) -> Iterator[Floats]:
        """The query with a value for every rank. Making such an array takes longer than scoring, so they are kept."""
        try:
            dense = self._zeros.pop()
        except IndexError:
            dense = np.zeros(COLUMNS, np.float32)
        dense[query.columns] = query.values
        yield dense
        dense[query.columns] = 0
        self._zeros.append(dense)

    def _profiles(
        self, store: GenerationStore, space: SequenceSpace, keys: Sequence[_Key], authors: Sequence[Sequence[Document]]
    ) -> list[SequenceProfile]:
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
