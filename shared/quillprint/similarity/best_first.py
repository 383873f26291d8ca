"""Top-k search from range queries: lower bounds for every candidate, and exact distances for the few that need one."""

import bisect
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.similarity.distances import Nearest, Percentiles, exact_distance, first_k, ranks, set_distance

HIT_SHARE = 0.1
"""A query point's radius is the one that holds this share of the candidates' points..."""
HITS = (50, 1000)
"""...within these limits."""
_ROUNDING = 1 - 1e-4  # range queries are answered in single precision


class PointSource(Protocol):
    """Where the stored points are. Fragments are named by their indices."""

    def sizes(self, fragments: Ints) -> Ints: ...

    def nearest(self, query: Floats, fragments: Ints, limit: int) -> Sequence[tuple[Ints, Floats]]:
        """For each query point, exactly the `limit` nearest points of these fragments, nearest first: for each of
        those, the position of its fragment in `fragments`, and its distance."""

    def points(self, fragment: int) -> Floats: ...


def nearest_bounds(hits: Sequence[tuple[Ints, Floats]], radii: Floats, fragments: int) -> Floats:
    """(fragments, query points) lower bounds on the distance from each query point to each fragment.

    A fragment with no hit lies at the radius or beyond, provided that the range query missed no point inside it.
    """
    bounds = np.repeat(np.asarray(radii, np.float64)[:, None], fragments, axis=1)
    for row, (owners, distances) in zip(bounds, hits, strict=True):
        np.minimum.at(row, owners, distances)
    return bounds.T


def best_first(query: Floats, candidates: Ints, source: PointSource, *, k: int, percentiles: Percentiles) -> Nearest:
    """Exactly the k nearest of the candidates, and any that tie with the last.

    Each query point's radius is the distance of its last hit. If too many candidates stay unsettled, the queries are
    put again for those alone, which widens every radius.
    """
    found: list[int] = []
    distances: list[float] = []
    ranked: list[float] = []
    hit_count, unsettled = 0, candidates

    def cut_off() -> float:
        return ranked[k - 1] if len(ranked) >= k else np.inf

    def settle(fragment: int) -> None:
        found.append(fragment)
        distances.append(exact_distance(query, source.points(fragment), percentiles))
        bisect.insort(ranked, distances[-1])

    bounds: Floats = np.zeros(len(candidates))
    by_point: Floats = np.zeros((len(candidates), len(query)))
    limit = int(np.clip(HIT_SHARE * source.sizes(candidates).sum(), *HITS))
    open_points = np.arange(len(query))  # those that have not yet had a hit in every fragment
    deciding = 2 * (len(query) - ranks(len(query), percentiles).start)
    asked = open_points
    while len(unsettled) > k:
        hits = source.nearest(query[asked], unsettled, limit)
        hit_count += sum(len(owners) for owners, _ in hits)
        radii = np.array([gaps[-1] for _, gaps in hits])
        by_point[:, asked] = np.maximum(by_point[:, asked], nearest_bounds(hits, radii, len(unsettled)))
        if limit >= source.sizes(unsettled).sum():
            open_points = np.setdiff1d(open_points, asked)
        bounds = _ROUNDING * set_distance(by_point, percentiles)
        order = np.lexsort((by_point.mean(axis=1), bounds))  # under SHD, most bounds are the same largest radius
        first, rest = np.split(order, [max(k - len(found), 0)])
        for fragment in unsettled[first].tolist():
            settle(fragment)
        rest = rest[bounds[rest] <= cut_off()]
        stalled = 2 * len(rest) > len(unsettled)
        unsettled, bounds, by_point = unsettled[rest], bounds[rest], by_point[rest]
        if not len(open_points) or len(unsettled) <= 2 * k:
            break
        if 4 * deciding <= len(query):  # only the few remotest points matter, and they need every hit
            asked = open_points[np.argsort(-by_point[:, open_points].mean(axis=0))[:deciding]]
            limit = int(source.sizes(unsettled).sum())
        elif stalled:
            limit *= 3
    for fragment, bound in zip(unsettled.tolist(), bounds.tolist(), strict=True):
        if bound <= cut_off():
            settle(fragment)
    nearest = first_k(np.array(found, np.int64), np.array(distances), k)
    return Nearest(*nearest, candidates=len(candidates), exact_distances=len(found), range_hits=hit_count)
