import os
import threading
from contextlib import closing

from quillprint.store.edge import EdgeQdrant
from quillprint.store.parts import in_parts, read_values
from quillprint.store.records import Kind
from tests.systems import linux


@linux
def test_only_a_shard_that_is_much_read_is_read_ahead(tmp_path, monkeypatch):
    values, asked = [os.urandom(20_000) for _ in range(200)], []
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        qdrant.create("c")
        qdrant.upsert("c", [part for at, value in enumerate(values) for part in in_parts(at, Kind.TEXT, value)])
        qdrant.flush("c")
    monkeypatch.setattr(os, "posix_fadvise", lambda file, start, size, advice: asked.append(size))

    def read(qdrant, count):
        assert read_values(qdrant, "c", Kind.TEXT, range(count)) == values[:count]
        for thread in threading.enumerate():
            if thread.name == "read-ahead":
                thread.join()
        return sum(asked)

    with closing(EdgeQdrant(tmp_path)) as qdrant:
        assert read(qdrant, 1) == 0
        assert 4_000_000 < (once := read(qdrant, 20)) < 8_000_000
        assert read(qdrant, 200) == once
