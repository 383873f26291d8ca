"""The embedded store as Windows has it: with files that have no holes, and without a write-ahead log."""

import os
import shutil
from contextlib import closing

import numpy as np
import pytest

from quillprint.store import edge, padding
from quillprint.store.edge import EdgeQdrant
from quillprint.store.qdrant import Point, Where

FLUSHED_IN_TURN = (
    "vector_storage-*",
    "mutable_id_tracker.mappings",
    "payload_index",
    "payload_storage",
    "mutable_id_tracker.versions",
    "segment.json",
)


@pytest.fixture(autouse=True)
def as_on_windows(monkeypatch):
    monkeypatch.setattr(edge, "WRITE_AHEAD_LOG", False)
    monkeypatch.setattr(padding, "space_taken", lambda file: file.st_size)


def write(folder, points, revision):
    with closing(EdgeQdrant(folder)) as qdrant:
        qdrant.create("c", dimensions=2, indexed=("revision",))
        for point in points:
            qdrant.upsert("c", [Point(point, {"revision": revision}, np.array([point, 0], np.float32))])


def read(folder):
    with closing(EdgeQdrant(folder)) as qdrant:
        found = {point: payload["revision"] for point, payload in qdrant.scroll("c", Where(above={"revision": 0}))}
        assert qdrant.vectors("c", list(found)).tolist() == [[point, 0] for point in found]
        return found


def size_of(folder):
    return sum(file.stat().st_size for file in folder.rglob("*"))


def test_a_closed_shard_is_small_and_opens_whole(tmp_path):
    write(tmp_path, [1, 2], 1)
    assert size_of(tmp_path) < 2 * 2**20
    write(tmp_path, [2, 3], 2)
    assert read(tmp_path) == {1: 1, 2: 2, 3: 2}
    assert size_of(tmp_path) < 2 * 2**20


def test_cutting_that_stops_half_way_loses_nothing(tmp_path, monkeypatch):
    cut, truncate = [], os.truncate

    def once(file, size):
        if cut:
            raise PermissionError
        cut.append(truncate(file, size))

    with monkeypatch.context() as patch:
        patch.setattr(os, "truncate", once)
        write(tmp_path, [1], 1)
    assert size_of(tmp_path) > 32 * 2**20
    write(tmp_path, [2], 2)
    assert read(tmp_path) == {1: 1, 2: 2}


@pytest.mark.parametrize("reached", range(1, len(FLUSHED_IN_TURN)))
def test_a_kill_during_a_flush_harms_neither_earlier_writes_nor_later_ones(tmp_path, reached):
    data, before = tmp_path / "data", tmp_path / "before"
    write(data, [1, 2], 1)
    (segment,) = data.glob("collections/c/segments/*")
    shutil.copytree(segment, before)
    write(data, [3, 4, 5, 2], 2)
    for (old,) in map(before.glob, FLUSHED_IN_TURN[reached:]):
        if old.is_dir():
            shutil.copytree(old, segment / old.name, dirs_exist_ok=True)
        else:
            shutil.copy(old, segment)
    assert read(data)[1] == 1
    write(data, [2, 5, 4, 3, 6], 3)
    assert read(data) == {1: 1, 2: 3, 3: 3, 4: 3, 5: 3, 6: 3}
