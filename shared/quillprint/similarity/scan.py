"""Exact search by matrix products over vectors held in memory."""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, offsets
from quillprint.runtime.cores import on_all_cores
from quillprint.similarity.blocks import Block, with_fragments
from quillprint.similarity.distances import Nearest, Percentiles, exact_distance, first_k, set_distance

_QUERY_POINTS = 256
_FEW = 0.2
_WORTH_THREADS = 4_000_000  # multiplications


@dataclass(frozen=True)
class ScanIndex:
    """Fragments are numbered in the order of their adding. Never changed, so one may be searched while it grows."""

    blocks: tuple[Block, ...] = ()
    """Each point is followed by minus half its squared length, so that the largest product marks the nearest point."""
    largest_square: float = 0

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def extended(self, points: Floats, sizes: Ints) -> "ScanIndex":
        """With more fragments, of these sizes, whose points follow one another."""
        squares = np.einsum("ij,ij->i", points, points)
        rows = np.column_stack([points, -0.5 * squares]).astype(np.float32)
        return ScanIndex(with_fragments(self.blocks, rows, sizes), max(self.largest_square, float(squares.max())))

    def search(self, query: Floats, allowed: Bools, *, k: int, percentiles: Percentiles) -> Nearest:
        """Single precision picks every fragment that could be among the k nearest, and double precision ranks them."""
        admitted = np.flatnonzero(allowed)
        if len(admitted) > k:
            squares = np.einsum("ij,ij->i", query, query)
            nearest = np.sqrt(np.maximum(squares - 2 * self._best_products(query, admitted), 0))
            rough = set_distance(nearest, percentiles)
            square_error = 1e-6 * np.sqrt(query.shape[1] + 1) * (self.largest_square + float(squares.max()))
            error = square_error / max(float(nearest.min()), np.sqrt(square_error), 1e-30)
            admitted = admitted[rough <= np.partition(rough, k - 1)[k - 1] + 2 * error]
        exact = query.astype(np.float64)
        distances = np.array(
            [exact_distance(exact, self._rows(index)[:, :-1], percentiles) for index in admitted.tolist()]
        )
        count = int(allowed.sum())
        return Nearest(*first_k(admitted, distances, k), candidates=count, exact_distances=count)

    def _best_products(self, query: Floats, fragments: Ints) -> Floats:
        """(fragments, query points) Where the fragments are few among all, the others are not looked at."""
        if few := len(fragments) < _FEW * len(self):
            points = list(map(self._rows, fragments.tolist()))
            blocks: tuple[Block, ...] = (Block(np.concatenate(points), offsets(list(map(len, points)))),)
        else:
            blocks = self.blocks
        rows = np.ones((len(query), query.shape[1] + 1), np.float32)
        rows[:, :-1] = query
        parts = [rows[start : start + _QUERY_POINTS] for start in range(0, len(rows), _QUERY_POINTS)]

        def best(block: Block) -> list[Floats]:
            return [np.maximum.reduceat(part @ block.rows.T, block.bounds[:-1], axis=1).T for part in parts]

        worth_threads = len(query) * sum(block.rows.size for block in blocks) > _WORTH_THREADS
        products = np.block(list((on_all_cores if worth_threads else map)(best, blocks)))
        return products if few else products[fragments]

    def _rows(self, fragment: int) -> Floats:
        for block in self.blocks:
            if fragment < len(block):
                return block.rows[block.bounds[fragment] : block.bounds[fragment + 1]]
            fragment -= len(block)
        raise IndexError(fragment)
