"""Calls to the search service."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from quillprint.client.connection import Connection
from quillprint.errors import QuillprintError, Reason, require
from quillprint.results import AuthorScores, Filter, FragmentSearch, PointSet, Version
from quillprint.rpc.wire import from_wire, overrides_to_wire, to_wire
from quillprint.settings import NO_OVERRIDES, Overrides
from quillprint.v1 import common_pb2
from quillprint.v1 import search_pb2 as pb
from quillprint.v1.search_pb2_grpc import SearchServiceStub

_EVERYTHING = Filter()
_BATCH_BYTES = 2 * 2**20
_BATCH_RESULTS = 1000


class SearchClient(Connection):
    """Queries come from `features(text).fragments()`. Pass the version that came with them."""

    @cached_property
    def _search(self) -> SearchServiceStub:
        return SearchServiceStub(self._channels[self._search_address])

    def search(
        self,
        queries: Sequence[PointSet],
        *,
        version: Version | None = None,
        settings: Overrides = NO_OVERRIDES,
        filter: Filter = _EVERYTHING,
    ) -> FragmentSearch:
        """The stored fragments nearest to each query."""
        request = pb.SearchFragmentsRequest(settings=overrides_to_wire(settings).search)
        most = _BATCH_RESULTS // (settings.k or 20)
        responses = self._in_batches(self._search.SearchFragments, request, queries, most, version, filter)
        parts = [from_wire(response, FragmentSearch) for response in responses]
        work = sum((part.work for part in parts[1:]), parts[0].work)
        return FragmentSearch(tuple(result for part in parts for result in part.results), parts[0].version, work)

    def score_authors(
        self,
        queries: Sequence[PointSet],
        *,
        version: Version | None = None,
        filter: Filter = _EVERYTHING,
        limit: int = 100,
        sequences: pb.SparseVector | None = None,
    ) -> list[AuthorScores]:
        """The authors whose means are nearest to the mean of each query. `sequences` goes with a single query."""
        request = pb.ScoreAuthorsRequest(limit=limit, sequences=[] if sequences is None else [sequences])
        most = 10 * _BATCH_RESULTS // (limit or 100)
        responses = self._in_batches(self._search.ScoreAuthors, request, queries, most, version, filter)
        return [from_wire(result, AuthorScores) for response in responses for result in response.results]

    def _name_corpus(self, request: Any) -> None:
        request.corpus = self.corpus

    def _in_batches(
        self, method: Any, request: Any, queries: Sequence[PointSet], most: int, version: Version | None, which: Filter
    ) -> Iterator[Any]:
        """The responses, all of one version. A batch whose response would be too large is halved."""
        self._name_corpus(request)
        request.filter.CopyFrom(to_wire(which, pb.Filter))
        if version:
            request.version.CopyFrom(to_wire(version, common_pb2.Version))
        batches = deque(_batches(queries, most))
        while batches:
            request.queries.clear()
            request.queries.extend(batch := batches.popleft())
            try:
                response = self._retried(lambda: self._call(self._search_address, method, request))
            except QuillprintError as error:
                if error.reason is not Reason.FILE_TOO_LARGE or len(batch) == 1:
                    raise
                batches.extendleft([batch[len(batch) // 2 :], batch[: len(batch) // 2]])
            else:
                request.version.CopyFrom(response.version)
                yield response


def _batches(queries: Sequence[PointSet], most: int) -> Iterator[list[pb.PointSet]]:
    """Small enough that no request, and hardly any response, nears gRPC's limit of 4 MiB."""
    require(queries, "Give at least one query.")
    batch: list[pb.PointSet] = []
    size = 0
    for query in queries:
        if batch and (len(batch) >= most or size + len(query.values) > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(to_wire(query, pb.PointSet))
        size += len(query.values)
    yield batch
