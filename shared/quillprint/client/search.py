"""Calls to the search service."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any

from quillprint.client.connection import Connection
from quillprint.corpus.settings import NO_OVERRIDES, Overrides
from quillprint.corpus.values import AuthorScores, Filter, FragmentSearch, PointSet, Version
from quillprint.errors import QuillprintError, Reason, require
from quillprint.rpc.wire import from_wire, overrides_to_wire, to_wire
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
        sequences: pb.SparseVector | Sequence[pb.SparseVector] = (),
    ) -> list[AuthorScores]:
        """The authors whose means are nearest to the mean of each query. `sequences` has one for each, or none."""
        sequences = [sequences] if isinstance(sequences, pb.SparseVector) else sequences
        require(len(sequences) in (0, len(queries)), "Give sequences for every query, or for none.")
        request, most = pb.ScoreAuthorsRequest(limit=limit), 10 * _BATCH_RESULTS // (limit or 100)
        responses = self._in_batches(self._search.ScoreAuthors, request, queries, most, version, filter, sequences)
        return [from_wire(result, AuthorScores) for response in responses for result in response.results]

    def _name_corpus(self, request: Any) -> None:
        request.corpus = self.corpus

    def _in_batches(
        self,
        method: Any,
        request: Any,
        queries: Sequence[PointSet],
        most: int,
        version: Version | None,
        which: Filter,
        sequences: Sequence[pb.SparseVector] = (),
    ) -> Iterator[Any]:
        """The responses, all of one version. A batch whose response would be too large is halved."""
        self._name_corpus(request)
        request.filter.CopyFrom(to_wire(which, pb.Filter))
        if version:
            request.version.CopyFrom(to_wire(version, common_pb2.Version))
        sizes = [len(query.values) + (own.ByteSize() if own else 0) for query, own in zip_longest(queries, sequences)]
        batches = deque(_batches(sizes, most))
        while batches:
            batch = batches.popleft()
            request.queries.clear()
            request.queries.extend(to_wire(queries[at], pb.PointSet) for at in batch)
            if sequences:
                request.sequences.clear()
                request.sequences.extend(sequences[at] for at in batch)
            try:
                response = self._retried(lambda: self._call(self._search_address, method, request))
            except QuillprintError as error:
                if error.reason is not Reason.FILE_TOO_LARGE or len(batch) == 1:
                    raise
                batches.extendleft([batch[len(batch) // 2 :], batch[: len(batch) // 2]])
            else:
                request.version.CopyFrom(response.version)
                yield response


def _batches(sizes: Sequence[int], most: int) -> Iterator[range]:
    """Runs of queries of these sizes in bytes, such that no request, and hardly any response, nears gRPC's 4 MiB."""
    require(sizes, "Give at least one query.")
    start, total = 0, 0
    for end, size in enumerate(sizes):
        if end > start and (end - start >= most or total + size > _BATCH_BYTES):
            yield range(start, end)
            start, total = end, 0
        total += size
    yield range(start, len(sizes))
