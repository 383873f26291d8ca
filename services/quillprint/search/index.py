"""Answering searches from one generation, with what has to be in memory loaded on first use."""

import threading
import time
from collections.abc import Callable, Sequence

import numpy as np

from quillprint.arrays import Floats
from quillprint.corpus.settings import Profile, Strategy
from quillprint.corpus.values import AuthorScores, Filter, FragmentSearch, NearestFragments, Neighbour, Work
from quillprint.model.fitted import Model
from quillprint.runtime.calls import current_call
from quillprint.search.fragment_table import FragmentTable, StoredPoints
from quillprint.search.views import Views
from quillprint.similarity.best_first import best_first
from quillprint.similarity.c2lsh import CollisionIndex
from quillprint.similarity.distances import Nearest
from quillprint.similarity.scan import ScanIndex
from quillprint.store.describing import describe_document, version_of
from quillprint.store.generations import GenerationStore
from quillprint.store.snapshot import Snapshot

_LOAD_DOCUMENTS = 64
_LOAD_FRAGMENTS = 128


class GenerationIndex:
    def __init__(self, store: GenerationStore, model: Callable[[], Model]) -> None:
        self.store = store
        self._views = Views(store, model)
        self._scan = ScanIndex()
        self.last_scanned = 0.0
        self._collisions = CollisionIndex(model().hasher)
        self._lock = threading.RLock()

    @property
    def scan_bytes(self) -> int:
        """What the vectors held for scanning take up."""
        return sum(block.rows.nbytes for block in self._scan.blocks)

    def bytes_to_scan(self, snapshot: Snapshot) -> int:
        """What they would take up with this snapshot's documents."""
        with self._lock:
            self._views.authors(snapshot, Filter())
            table = self._views.table
        return int(table.sizes.sum() * (table.means.shape[1] + 1) * 4)

    def release_vectors(self) -> None:
        with self._lock:
            self._scan = ScanIndex()

    def preload(self, snapshot: Snapshot, strategy: Strategy) -> None:
        """Loads all that a search of this snapshot would."""
        with self._lock:
            self._views.authors(snapshot, Filter())
            self._loaded(strategy)

    def search(self, snapshot: Snapshot, queries: Sequence[Floats], profile: Profile, which: Filter) -> FragmentSearch:
        """`profile.strategy` must not be AUTO."""
        with self._lock:
            admitted, table = self._views.authors(snapshot, which) > 0, self._views.table
            scan, collisions = self._loaded(profile.strategy)
        allowed = admitted[table.rows]
        started, found = time.perf_counter(), []
        for query in queries:
            current_call().check_wanted()
            if scan is not None:
                found.append(scan.search(query, allowed, k=profile.k, percentiles=profile.percentiles))
                continue
            candidates = (
                np.flatnonzero(allowed)
                if collisions is None
                else collisions.candidates(query, allowed, k=profile.k, percentiles=profile.percentiles)
            )
            source = StoredPoints(self.store, table)
            found.append(best_first(query, candidates, source, k=profile.k, percentiles=profile.percentiles))
        work = Work(
            strategy=profile.strategy,
            fragments=int(allowed.sum()) * len(queries),
            candidates=sum(nearest.candidates for nearest in found),
            range_hits=sum(nearest.range_hits for nearest in found),
            exact_distances=sum(nearest.exact_distances for nearest in found),
            seconds=time.perf_counter() - started,
        )
        results = [_neighbours(snapshot, table, nearest) for nearest in found]
        return FragmentSearch(tuple(results), version_of(snapshot), work)

    def score_authors(
        self, snapshot: Snapshot, queries: Sequence[Floats], which: Filter, limit: int
    ) -> list[AuthorScores]:
        with self._lock:
            means = self._views.means(snapshot, which)
        found = means.best(np.array([query.mean(axis=0) for query in queries]), limit)
        return [
            AuthorScores(tuple(snapshot.authors[author_id] for author_id in ids.tolist()), tuple(scores.tolist()))
            for ids, scores in found
        ]

    def _loaded(self, strategy: Strategy) -> tuple[ScanIndex | None, CollisionIndex | None]:
        table = self._views.table
        return (
            self._loaded_scan(table) if strategy is Strategy.SCAN else None,
            self._loaded_collisions(table) if strategy is Strategy.RANGE else None,
        )

    def _loaded_scan(self, table: FragmentTable) -> ScanIndex:
        self.last_scanned = time.monotonic()
        for start in range(len(self._scan), len(table.ids), _LOAD_FRAGMENTS):
            page = slice(start, start + _LOAD_FRAGMENTS)
            self._scan = self._scan.extended(self.store.vectors(table.point_ids(page)), table.sizes[page])
        return self._scan

    def _loaded_collisions(self, table: FragmentTable) -> CollisionIndex:
        while (start := len(self._collisions)) < len(table.rows):
            page = slice(start, np.searchsorted(table.rows, table.rows[start] + _LOAD_DOCUMENTS))
            codes = self.store.codes(table.documents[np.unique(table.rows[page])].tolist())
            self._collisions = self._collisions.extended(codes, table.sizes[page])
        return self._collisions


def _neighbours(snapshot: Snapshot, table: FragmentTable, nearest: Nearest) -> NearestFragments:
    owners = table.documents[table.rows[nearest.fragments]]
    rows = zip(owners.tolist(), table.places[nearest.fragments].tolist(), strict=True)
    neighbours = [
        Neighbour(
            document=describe_document(snapshot.records[number].document),
            fragment=position,
            start_word=start,
            end_word=end,
            distance=distance,
        )
        for (number, (position, start, end)), distance in zip(rows, nearest.distances.tolist(), strict=True)
    ]
    neighbours.sort(
        key=lambda neighbour: (neighbour.distance, neighbour.document.author, neighbour.document.id, neighbour.fragment)
    )
    return NearestFragments(tuple(neighbours))
