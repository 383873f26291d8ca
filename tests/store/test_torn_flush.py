"""Edge flushes its indexes before its payloads, so a kill between the two leaves the indexes one write ahead."""

import shutil
from contextlib import closing

from quillprint.store.edge import EdgeQdrant
from quillprint.store.qdrant import Point, Where


def test_a_write_that_only_the_index_kept_blocks_no_other(tmp_path):
    def put(revision, *, over):
        with closing(EdgeQdrant(tmp_path / "data")) as qdrant:
            qdrant.create("c", indexed=("revision",))
            qdrant.upsert("c", [Point(1, {"revision": revision})], unless=Where(above={"revision": over}))
            qdrant.flush("c")
            return qdrant.payloads("c", [1])[1]["revision"], dict(qdrant.scroll("c", Where(among={"revision": [2]})))

    put(1, over=0)
    (payloads,) = tmp_path.glob("data/collections/c/segments/*/payload_storage")
    shutil.copytree(payloads, tmp_path / "before")
    put(2, over=1)
    shutil.copytree(tmp_path / "before", payloads, dirs_exist_ok=True)
    assert put(9, over=0) == (1, {1: {"revision": 1}})
    assert put(3, over=1) == (3, {})
