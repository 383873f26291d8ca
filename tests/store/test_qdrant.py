"""The contract of the `Qdrant` interface."""

from contextlib import closing

import numpy as np
import pytest

from quillprint.errors import Reason
from quillprint.store.edge import EdgeQdrant
from quillprint.store.parts import in_parts, read_values
from quillprint.store.qdrant import MissingCollectionError, Point, Where
from quillprint.store.records import Kind

VECTORS = np.random.default_rng(0).normal(size=(3000, 4)).astype(np.float32)


@pytest.fixture
def qdrant(tmp_path):
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        qdrant.create("c", dimensions=4, indexed=["document"])
        qdrant.upsert("c", [Point(number, {"document": number % 10}, row) for number, row in enumerate(VECTORS)])
        yield qdrant


def test_what_is_written_is_read_back_after_reopening(qdrant, tmp_path):
    qdrant.flush("c")
    qdrant.close()
    with closing(EdgeQdrant(tmp_path)) as again:
        assert np.array_equal(again.vectors("c", range(2999, -1, -1)), VECTORS[::-1])
        assert again.payloads("c", [13, 5000]) == {13: {"document": 3}}
        assert [number for number, _ in again.scroll("c", Where())] == list(range(3000))


def test_nearest_is_exact_and_filtered_first(qdrant):
    (hits,) = qdrant.nearest("c", VECTORS[:1], limit=200, where=Where(among={"document": [3]}))
    gaps = np.linalg.norm(VECTORS[3::10] - VECTORS[0], axis=1)
    assert hits.ids.tolist() == (3 + 10 * np.argsort(gaps)[:200]).tolist()
    assert hits.distances == pytest.approx(np.sort(gaps)[:200], rel=1e-5)


def test_deleting(qdrant):
    qdrant.delete("c", Where(above={"document": 0}))
    qdrant.delete("c", [0])
    assert [number for number, _ in qdrant.scroll("c", Where())] == list(range(10, 3000, 10))
    with pytest.raises(KeyError):
        qdrant.vectors("c", [0])
    qdrant.drop("c")
    qdrant.drop("c")
    assert qdrant.collections() == []
    with pytest.raises(MissingCollectionError):
        qdrant.payloads("c", [10])


def test_a_vector_that_is_not_finite_is_refused(qdrant):
    with pytest.raises(ValueError, match="finite"):
        qdrant.upsert("c", [Point(1, {}, np.full(4, np.nan))])


def test_large_values_go_in_parts(qdrant):
    value = np.random.default_rng(0).bytes(2_500_000)
    qdrant.upsert("c", in_parts(7, Kind.TEXT, value) + in_parts(8, Kind.TEXT, b""))
    assert read_values(qdrant, "c", Kind.TEXT, [8, 7]) == [b"", value]


def test_a_second_opener_is_told_why(qdrant, tmp_path, fails):
    with fails(Reason.STORE_UNAVAILABLE, "Another Quillprint process"):
        EdgeQdrant(tmp_path)
