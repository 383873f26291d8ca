"""Calls to the search service."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from quillprint.client.connection import Connection
from quillprint.errors import require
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
        return SearchServiceStub(self._channel)

    def search(
        self,
        queries: Sequence[PointSet],
        *,
        version: Version | None = None,
        settings: Overrides = NO_OVERRIDES,
        filter: Filter = _EVERYTHING,
    ) -> FragmentSearch:
        """The stored fragments nearest to each query."""
        parts: list[FragmentSearch] = []
        for batch in _batches(queries, _BATCH_RESULTS // (settings.k or 20)):
            request = pb.SearchFragmentsRequest(
                corpus=self.corpus,
                version=to_wire(version, common_pb2.Version) if version else None,
                queries=batch,
                settings=overrides_to_wire(settings).search,
                filter=to_wire(filter, pb.Filter),
            )
            parts.append(from_wire(self._call(self._search.SearchFragments, request), FragmentSearch))
            version = parts[0].version
        work = sum((part.work for part in parts[1:]), parts[0].work)
        return FragmentSearch(tuple(result for part in parts for result in part.results), parts[0].version, work)

    def score_authors(
        self,
        queries: Sequence[PointSet],
        *,
        version: Version | None = None,
        filter: Filter = _EVERYTHING,
        limit: int = 100,
    ) -> list[AuthorScores]:
        """The authors whose means are nearest to the mean of each query."""
        results: list[AuthorScores] = []
        for batch in _batches(queries, 10 * _BATCH_RESULTS // max(limit, 1)):
            request = pb.ScoreAuthorsRequest(
                corpus=self.corpus,
                version=to_wire(version, common_pb2.Version) if version else None,
                queries=batch,
                filter=to_wire(filter, pb.Filter),
                limit=limit,
            )
            response = self._call(self._search.ScoreAuthors, request)
            results += [from_wire(result, AuthorScores) for result in response.results]
            version = from_wire(response.version, Version)
        return results


def _batches(queries: Sequence[PointSet], most: int) -> Iterator[list[pb.PointSet]]:
    """Small enough that neither a request nor its response nears gRPC's limit of 4 MiB."""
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
