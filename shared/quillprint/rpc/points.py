"""Point sets and sparse vectors on the wire."""

import numpy as np

from quillprint.arrays import Floats
from quillprint.corpus.values import PointSet
from quillprint.errors import require
from quillprint.features.sequences import COLUMNS
from quillprint.space.sequences import SparseVector
from quillprint.v1 import search_pb2


def point_set(points: Floats) -> PointSet:
    return PointSet(points.shape[-1], points.astype("<f4").tobytes())


def points_of(wire: PointSet, dimensions: int) -> Floats:
    require(wire.dimensions == dimensions, f"This space has {dimensions} dimensions, not {wire.dimensions}.")
    require(wire.values and not len(wire.values) % (4 * dimensions), "A query must hold one or more whole points.")
    points = np.frombuffer(wire.values, "<f4").reshape(-1, dimensions)
    require((np.abs(points) < 1e6).all(), "A query's values must be finite, and below a million.")
    return points


def sparse_to_wire(vector: SparseVector) -> search_pb2.SparseVector:
    columns, values = vector.columns.astype("<i4").tobytes(), vector.values.astype("<f4").tobytes()
    return search_pb2.SparseVector(columns=columns, values=values)


def sparse_from_wire(wire: search_pb2.SparseVector) -> SparseVector:
    size = len(wire.columns)
    require(size == len(wire.values) and not size % 4, "A sparse vector needs one value for each column.")
    columns, values = np.frombuffer(wire.columns, "<i4"), np.frombuffer(wire.values, "<f4")
    ascending = (np.diff(columns.astype(np.int64), prepend=-1, append=COLUMNS) > 0).all()
    require(ascending, f"A sparse vector's columns must ascend from 0, and stay below {COLUMNS:,}.")
    require((np.abs(values) < 1e6).all(), "A query's values must be finite, and below a million.")
    return SparseVector(columns, values)
