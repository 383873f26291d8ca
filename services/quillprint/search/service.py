"""`SearchService` of search.proto."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from cachetools import Cache, LRUCache
from grpc import ServicerContext

from quillprint.arrays import Floats
from quillprint.attribution.author_match import in_the_running, scores_from_cosines
from quillprint.corpus.settings import MOST_AUTHORS, Strategy
from quillprint.corpus.values import AuthorScores, Filter, FragmentSearch, PointSet
from quillprint.errors import QuillprintError, Reason, require
from quillprint.model.cache import Models
from quillprint.rpc.points import points_of, sparse_from_wire
from quillprint.rpc.wire import from_wire, overrides_from_wire, to_wire
from quillprint.search.index import GenerationIndex
from quillprint.search.sequence_profiles import SequenceProfiles
from quillprint.space.sequences import SparseVector
from quillprint.space.spaces import LearnedSpace
from quillprint.store.catalog import Catalog
from quillprint.store.describing import version_of
from quillprint.store.generations import GenerationStore
from quillprint.store.snapshot import Snapshot
from quillprint.v1 import common_pb2
from quillprint.v1 import search_pb2 as pb
from quillprint.v1.search_pb2_grpc import SearchServiceServicer

Answer = TypeVar("Answer")
_Request = pb.SearchFragmentsRequest | pb.ScoreAuthorsRequest
_KEPT_INDEXES = 16
_MOST_RESULTS = 10_000


class SearchService(SearchServiceServicer):
    def __init__(self, catalog: Catalog, models: Models, *, memory_budget: int) -> None:
        """`memory_budget` is the bytes of vectors that `auto` may hold for scanning, over all corpora. Authors'
        sequences may take half as much again."""
        self._catalog, self._models, self._budget = catalog, models, memory_budget
        self._indexes: LRUCache[str, GenerationIndex] = LRUCache(_KEPT_INDEXES)
        self._sequences = SequenceProfiles(memory_budget // 2)
        self._lock = threading.Lock()

    def SearchFragments(
        self, request: pb.SearchFragmentsRequest, context: ServicerContext
    ) -> pb.SearchFragmentsResponse:
        snapshot, queries = self._read(request)
        overrides = overrides_from_wire(common_pb2.Profile(search=request.settings))
        profile = snapshot.ready_generation().profile.overridden(overrides)
        require(len(queries) * profile.k <= _MOST_RESULTS, f"Queries times k may be at most {_MOST_RESULTS:,}.")

        def search(index: GenerationIndex) -> FragmentSearch:
            strategy = self._strategy(index, snapshot, profile.strategy)
            if strategy is Strategy.SCAN:
                self._make_room(index, index.bytes_to_scan(snapshot))
            return index.search(
                snapshot, queries, replace(profile, strategy=strategy), from_wire(request.filter, Filter)
            )

        return to_wire(self._with_index(snapshot, search), pb.SearchFragmentsResponse)

    def ScoreAuthors(self, request: pb.ScoreAuthorsRequest, context: ServicerContext) -> pb.ScoreAuthorsResponse:
        snapshot, queries = self._read(request)
        limit, which = request.limit or 100, from_wire(request.filter, Filter)
        require(limit <= MOST_AUTHORS, f"The limit may be at most {MOST_AUTHORS:,}, not {limit:,}.")
        require(len(queries) * limit <= _MOST_RESULTS, f"Queries times the limit may be at most {_MOST_RESULTS:,}.")
        scores = self._with_index(snapshot, lambda index: index.score_authors(snapshot, queries, which, limit))
        if request.sequences:
            require(len(request.sequences) == len(queries), "Give sequences for every query, or for none.")
            pairs = zip(scores, map(sparse_from_wire, request.sequences), strict=True)
            scores = [self._with_sequences(snapshot, which, *pair) for pair in pairs]
        return pb.ScoreAuthorsResponse(
            results=[to_wire(found, pb.AuthorScores) for found in scores],
            version=to_wire(version_of(snapshot), common_pb2.Version),
        )

    def corpora_in_use(self) -> set[str]:
        return {index.store.manifest.name for index in self._all_indexes()}

    def preload(self, snapshot: Snapshot, store: GenerationStore) -> None:
        """The vectors are left to the first search if they would drive out those that questions still need."""
        index = self._index(store)
        strategy = self._strategy(index, snapshot, snapshot.manifest.profile.strategy)
        if strategy is Strategy.SCAN:
            live = [other for other in self._all_indexes() if other.store.collection in store.manifest.live_collections]
            size = index.bytes_to_scan(snapshot)
            if size + sum(other.scan_bytes for other in live if other is not index) > self._budget:
                return
            self._make_room(index, size, sparing=live)
        index.preload(snapshot, strategy)

    def _strategy(self, index: GenerationIndex, snapshot: Snapshot, asked: Strategy) -> Strategy:
        if asked is not Strategy.AUTO:
            return asked
        if index.bytes_to_scan(snapshot) <= self._budget:
            return Strategy.SCAN
        index.release_vectors()
        return Strategy.RANGE

    def _all_indexes(self) -> list[GenerationIndex]:
        """Looking at them does not count as using them."""
        with self._lock:
            return [Cache.__getitem__(self._indexes, name) for name in self._indexes]

    def _with_sequences(
        self, snapshot: Snapshot, which: Filter, dense: AuthorScores, query: SparseVector
    ) -> AuthorScores:
        store = self._store(snapshot)
        space = self._models.of(store).space
        if not isinstance(space, LearnedSpace):
            raise QuillprintError(Reason.SETTINGS_CONFLICT, "Only learned features have sequences.")
        count = len(dense.authors)
        count = (
            count if which.authors else in_the_running(scores_from_cosines(np.array(dense.scores), space.dimensions))
        )
        wanted, excluded = set(which.document_ids), set(which.excluded_document_ids)
        authors = [
            [
                known
                for known in snapshot.documents_by(name)
                if known.id not in excluded and (not wanted or known.id in wanted)
            ]
            for name in dense.authors[:count]
        ]
        scores = self._sequences.scores(store, space.sequences, query, authors)
        return replace(dense, sequence_scores=(*scores, *[0.0] * (len(dense.authors) - len(scores))))

    def _store(self, snapshot: Snapshot) -> GenerationStore:
        return GenerationStore(self._catalog.qdrant, snapshot.manifest, snapshot.ready_generation().number)

    def _read(self, request: _Request) -> tuple[Snapshot, list[Floats]]:
        version = (request.version.generation, request.version.revision) if request.HasField("version") else None
        seen = self._catalog.just_seen(request.corpus, request.corpus_uid, version) if request.keep_removed else None
        snapshot = seen or self._catalog.snapshot(request.corpus, version, keep_removed=request.keep_removed)
        dimensions = snapshot.ready_generation().dimensions
        require(request.queries, "Give at least one query.")
        return snapshot, [points_of(from_wire(query, PointSet), dimensions) for query in request.queries]

    def _with_index(self, snapshot: Snapshot, use: Callable[[GenerationIndex], Answer]) -> Answer:
        store = self._store(snapshot)
        try:
            return use(self._index(store))
        except QuillprintError as error:
            if error.reason is not Reason.VERSION_RETIRED:
                raise
        # The index remembers a document that has since been swept away. A new one knows only this snapshot's.
        with self._lock:
            self._indexes.pop(store.collection, None)
        return use(self._index(store))

    def _index(self, store: GenerationStore) -> GenerationIndex:
        model, manifest = partial(self._models.of, store), store.manifest
        model()  # so that it is not read under the lock
        live = manifest.generation.number if manifest.generation else 0
        with self._lock:
            for name in [name for name in self._indexes if name.startswith(manifest.prefix)]:
                coming = Cache.__getitem__(self._indexes, name).store.number > live
                if name not in manifest.generation_collections and not coming:
                    del self._indexes[name]
            if store.collection not in self._indexes:
                self._indexes[store.collection] = GenerationIndex(store, model)
            return self._indexes[store.collection]

    def _make_room(self, wanted: GenerationIndex, size: int, *, sparing: Sequence[GenerationIndex] = ()) -> None:
        """Let go of the vectors used least recently until this many bytes fit."""
        others = [index for index in self._all_indexes() if index is not wanted]
        others.sort(key=lambda index: (index in sparing, index.last_scanned))
        while others and size + sum(index.scan_bytes for index in others) > self._budget:
            others.pop(0).release_vectors()
