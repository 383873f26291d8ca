"""Point sets on the wire."""

import numpy as np

from quillprint.arrays import Floats
from quillprint.errors import require
from quillprint.results import PointSet


def point_set(points: Floats) -> PointSet:
    return PointSet(points.shape[-1], points.astype("<f4").tobytes())


def points_of(wire: PointSet, dimensions: int) -> Floats:
    require(wire.dimensions == dimensions, f"This space has {dimensions} dimensions, not {wire.dimensions}.")
    require(wire.values and not len(wire.values) % (4 * dimensions), "A query must hold one or more whole points.")
    points = np.frombuffer(wire.values, "<f4").reshape(-1, dimensions)
    require((np.abs(points) < 1e6).all(), "A query's values must be finite, and below a million.")
    return points
