"""Large symmetric matrices, of which only the lower triangle counts, worked on in tiles by all cores.

SciPy's routines for these hold the GIL, so that a server would answer nobody for most of a second at a time. NumPy's
Cholesky factor doubles the precision, and with it the time and the memory.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from quillprint.arrays import Floats
from quillprint.cores import core_count, on_all_cores

_TILE = 256


def _tiles(width: int) -> list[slice]:
    return [slice(start, min(start + _TILE, width)) for start in range(0, width, _TILE)]


def _shares(start: int, end: int) -> list[slice]:
    """One for each core, as far as they are worth a thread."""
    count = max(min(core_count(), 2 * (end - start) // _TILE), 1)
    return [
        slice(start + (end - start) * at // count, start + (end - start) * (at + 1) // count) for at in range(count)
    ]


def add_products(total: Floats, rows: Floats, weight: float) -> None:
    """Add `weight * rows.T @ rows`, in place."""

    def add(tile: slice) -> None:
        total[tile, : tile.stop] += (weight * rows[:, tile]).T @ rows[:, : tile.stop]

    list(on_all_cores(add, _tiles(len(total))[::-1]))


@dataclass(frozen=True)
class Whitening:
    """The inverse of a covariance's Cholesky factor."""

    factor: Floats
    """Its tiles on the diagonal are inverted."""

    @classmethod
    def of(cls, covariance: Floats) -> "Whitening":
        """Overwrites it."""
        lower = covariance

        def eliminate(tile: slice, rows: slice) -> None:
            lower[rows, tile] -= lower[rows, : tile.start] @ lower[tile, : tile.start].T
            lower[rows, tile] = lower[rows, tile] @ lower[tile, tile].T

        for tile in _tiles(len(lower)):
            rest = lower[tile, tile] - lower[tile, : tile.start] @ lower[tile, : tile.start].T
            lower[tile, tile] = np.linalg.inv(np.linalg.cholesky(rest))
            list(on_all_cores(partial(eliminate, tile), _shares(tile.stop, len(lower))))
        return cls(lower)

    def whitened(self, columns: Floats) -> Floats:
        lower, solved = self.factor, columns.astype(np.float32, order="C")

        def solve(share: slice) -> None:
            for tile in _tiles(len(lower)):
                rest = solved[tile, share] - lower[tile, : tile.start] @ solved[: tile.start, share]
                solved[tile, share] = lower[tile, tile] @ rest

        list(on_all_cores(solve, _shares(0, solved.shape[1])))
        return solved

    def directions(self, axes: Floats) -> Floats:
        """Those along which plain vectors have the coordinates that whitened ones have along these axes."""
        lower, solved = self.factor, axes.astype(np.float32, order="C")

        def solve(share: slice) -> None:
            for tile in reversed(_tiles(len(lower))):
                rest = solved[tile, share] - lower[tile.stop :, tile].T @ solved[tile.stop :, share]
                solved[tile, share] = lower[tile, tile].T @ rest

        list(on_all_cores(solve, _shares(0, solved.shape[1])))
        return solved
