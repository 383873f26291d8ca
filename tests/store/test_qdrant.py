"""The contract of the `Qdrant` interface: on Edge, on the stand-in, and on a real server where there is one."""

import os
import uuid
from contextlib import ExitStack, closing

import numpy as np
import pytest

from quillprint.store.edge import EdgeQdrant
from quillprint.store.location import QdrantServer
from quillprint.store.parts import in_parts, read_values
from quillprint.store.qdrant import MissingCollectionError, Point, Where
from quillprint.store.records import Kind
from quillprint.store.remote import RemoteQdrant
from tests.stand_in import stand_in

VECTORS = np.random.default_rng(0).normal(size=(3000, 4)).astype(np.float32)
IMAGE = "qdrant/qdrant:v1.20.2"
C = f"contract-{uuid.uuid4().hex}"


def real_server(stack):
    if url := os.environ.get("TEST_QDRANT_URL"):
        return QdrantServer(url, api_key=os.environ.get("TEST_QDRANT_API_KEY", ""))
    if not os.environ.get("TEST_QDRANT_DOCKER"):
        pytest.skip("needs a Qdrant server: set TEST_QDRANT_URL, or TEST_QDRANT_DOCKER=1 where Docker runs")
    from testcontainers.community.qdrant import QdrantContainer

    return QdrantServer(f"http://{stack.enter_context(QdrantContainer(IMAGE)).grpc_host_address}")


@pytest.fixture(scope="module", params=["edge", "stand-in", "server"])
def opener(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("qdrant")
    with ExitStack() as stack:
        if request.param == "edge":
            yield lambda: EdgeQdrant(folder)
        else:
            ours = request.param == "stand-in"
            server = QdrantServer(stack.enter_context(stand_in(folder))) if ours else real_server(stack)
            yield lambda: RemoteQdrant(server)


@pytest.fixture
def qdrant(opener):
    with closing(opener()) as qdrant:
        qdrant.drop(C)
        qdrant.create(C, dimensions=4, indexed=["document"])
        qdrant.upsert(C, [Point(number, {"document": number % 10}, row) for number, row in enumerate(VECTORS)])
        yield qdrant
    with closing(opener()) as qdrant:
        qdrant.drop(C)


def test_what_is_written_is_read_back_after_reopening(qdrant, opener):
    payload = {"document": 1, "nested": {"ไทย.x": ["a", 2.5, None, True], "": {}}, "large": 2**62, "none": []}
    qdrant.upsert(C, [Point(2**63 - 1, payload)])
    qdrant.flush(C)
    qdrant.close()
    with closing(opener()) as again:
        again.create(C, dimensions=4, indexed=["document"])
        assert np.array_equal(again.vectors(C, range(2999, -1, -1)), VECTORS[::-1])
        assert again.payloads(C, [13, 5000, 2**63 - 1]) == {13: {"document": 3}, 2**63 - 1: payload}
        assert [number for number, _ in again.scroll(C, Where())] == [*range(3000), 2**63 - 1]


def test_a_conditional_write_spares_the_points_that_meet_its_condition(qdrant):
    points = [Point(number, {"document": 100}) for number in (4, 5, 5000)]
    qdrant.upsert(C, points, unless=Where(above={"document": 4}))
    assert [qdrant.payloads(C, [one.id])[one.id]["document"] for one in points] == [100, 5, 100]


def test_nearest_is_exact_and_filtered_first(qdrant):
    (hits,) = qdrant.nearest(C, VECTORS[:1], limit=200, where=Where(among={"document": [3]}))
    gaps = np.linalg.norm(VECTORS[3::10] - VECTORS[0], axis=1)
    assert hits.ids.tolist() == (3 + 10 * np.argsort(gaps)[:200]).tolist()
    assert hits.distances == pytest.approx(np.sort(gaps)[:200], rel=1e-5)
    everything = qdrant.nearest(C, VECTORS[:40], limit=1000, where=Where(among={"document": [3]}))
    assert [len(one.ids) for one in everything] == [300] * 40
    assert not len(qdrant.nearest(C, VECTORS[:1], limit=5, where=Where(among={"document": []}))[0].ids)


def test_deleting(qdrant):
    qdrant.delete(C, Where(above={"document": 0}))
    qdrant.delete(C, [0])
    assert [number for number, _ in qdrant.scroll(C, Where())] == list(range(10, 3000, 10))
    with pytest.raises(KeyError):
        qdrant.vectors(C, [0])
    qdrant.drop(C)
    qdrant.drop(C)
    assert C not in qdrant.collections()
    with pytest.raises(MissingCollectionError):
        qdrant.payloads(C, [10])


def test_a_vector_that_is_not_finite_is_refused(qdrant):
    with pytest.raises(ValueError, match="finite"):
        qdrant.upsert(C, [Point(1, {}, np.full(4, np.nan))])


def test_large_values_go_in_parts(qdrant):
    value = np.random.default_rng(0).bytes(9_500_000)
    qdrant.upsert(C, in_parts(7, Kind.TEXT, value) + in_parts(8, Kind.TEXT, b""))
    assert read_values(qdrant, C, Kind.TEXT, [8, 7]) == [b"", value]
