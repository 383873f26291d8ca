import math

import numpy as np
import pytest

from quillprint.similarity import best_first as best_first_module
from quillprint.similarity import blocks
from quillprint.similarity.best_first import best_first, nearest_bounds
from quillprint.similarity.distances import exact_distance, ranks, set_distance
from quillprint.similarity.scan import ScanIndex

SHD, MHD, PHD, MEAN = (100, 100), (50, 100), (50, 75), (0, 100)


def brute_distance(query, fragment, percentiles):
    nearest = sorted(min(math.dist(point, other) for other in fragment) for point in query)
    count, (low, high) = len(nearest), percentiles
    inside = [gap for rank, gap in enumerate(nearest) if (rank + 1) / count > low / 100 and rank / count < high / 100]
    return sum(inside) / len(inside) if inside else nearest[-1]


def brute_force(query, fragments, allowed, k, percentiles):
    found = sorted((brute_distance(query, fragments[index], percentiles), index) for index in np.flatnonzero(allowed))
    return [(gap, index) for gap, index in found if gap <= found[:k][-1][0]]


class InMemory:
    def __init__(self, fragments):
        self.fragments, self.read = fragments, []

    def sizes(self, fragments):
        return np.array([len(self.fragments[index]) for index in fragments], int)

    def nearest(self, query, fragments, limit):
        points = np.vstack([self.fragments[index] for index in fragments])
        owners = np.repeat(np.arange(len(fragments)), self.sizes(fragments))
        gaps = np.linalg.norm(query[:, None] - points, axis=2)
        return [(owners[order], row[order]) for row, order in zip(gaps, np.argsort(gaps)[:, :limit], strict=True)]

    def points(self, fragment):
        self.read.append(fragment)
        return self.fragments[fragment]


def case(seed):
    """Clustered fragments of 1 to 8 points, some of them twins."""
    random = np.random.default_rng(seed)
    dimensions = random.choice([1, 3, 40])

    def fragment():
        points = random.normal(size=dimensions) + 0.4 * random.normal(size=(random.integers(1, 9), dimensions))
        return points.astype(np.float32)

    fragments = [fragment() for _ in range(random.integers(1, 60))]
    fragments += [fragments[index].copy() for index in random.integers(0, len(fragments), 15)]
    query = fragments[0] if seed % 5 == 0 else np.vstack([fragment() for _ in range(1 + seed % 3)])
    return (
        query,
        fragments,
        random.random(len(fragments)) < random.choice([0, 0.5, 1, 1]),
        random.choice([1, 3, 10, 99]),
    )


@pytest.mark.parametrize("percentiles", [SHD, MHD, PHD, MEAN, (10, 11)])
def test_both_strategies_return_what_brute_force_returns(percentiles, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_POINTS", 32)
    monkeypatch.setattr(best_first_module, "HITS", (3, 20))
    for seed in range(60):
        query, fragments, allowed, k = case(seed)
        index = ScanIndex()
        for part in fragments[:7], fragments[7:]:
            index = index.extended(np.vstack(part), np.array([len(one) for one in part]))
        source = InMemory(fragments)
        scanned = index.search(query, allowed, k=k, percentiles=percentiles)
        ranged = best_first(query, np.flatnonzero(allowed), source, k=k, percentiles=percentiles)
        expected = brute_force(query, fragments, allowed, k, percentiles)
        assert scanned.fragments.tolist() == ranged.fragments.tolist() == [index for _, index in expected]
        assert scanned.distances.tolist() == ranged.distances.tolist() == pytest.approx([gap for gap, _ in expected])
        assert ranged.exact_distances == len(source.read) == len(set(source.read))


@pytest.mark.parametrize("percentiles", [SHD, MHD, PHD])
def test_no_bound_exceeds_its_distance(percentiles):
    for seed in range(60):
        query, fragments, _, limit = case(seed)
        hits = InMemory(fragments).nearest(query, range(len(fragments)), limit)
        bounds = set_distance(nearest_bounds(hits, [gaps[-1] for _, gaps in hits], len(fragments)), percentiles)
        assert (bounds <= [exact_distance(query, one, percentiles) + 1e-5 for one in fragments]).all()


def test_table_1():
    """Four query points with a range of 4. Where the paper prints "> x", the bound is x."""
    owners, gaps = [[0, 1, 2, 3], [0, 1, 2], [0, 1], [0]], [[2, 2, 1, 2], [2, 2, 1], [2, 3], [3]]
    bounds = nearest_bounds(list(zip(owners, gaps, strict=True)), [4] * 4, 4)
    assert set_distance(bounds, SHD).tolist() == [3, 4, 4, 4]
    assert set_distance(bounds, MHD).tolist() == [2.5, 3.5, 4, 4]
    assert set_distance(bounds, PHD).tolist() == [2, 3, 4, 4]


def test_distances_are_directed():
    one, two = np.array([[0.0]]), np.array([[0.0], [5.0]])
    assert (exact_distance(one, two, SHD), exact_distance(two, one, SHD)) == (0, 5)


def test_percentile_ranges():
    assert [ranks(40, one) for one in (SHD, MHD, PHD)] == [slice(39, 40), slice(20, 40), slice(20, 30)]
    assert {ranks(1, one).indices(1) for one in (SHD, MHD, PHD, (0, 1))} == {(0, 1, 1)}
