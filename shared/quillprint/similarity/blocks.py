"""Rows for many fragments, held in blocks so that adding a document copies little."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quillprint.arrays import Ints, offsets

BLOCK_POINTS = 4096


@dataclass(frozen=True)
class Block:
    rows: NDArray[Any]
    """One for each point of some whole fragments. Stored by column, which both kinds of search read quickest."""
    bounds: Ints

    def __len__(self) -> int:
        return len(self.bounds) - 1


def with_fragments(blocks: tuple[Block, ...], rows: NDArray[Any], sizes: Ints) -> tuple[Block, ...]:
    """The blocks followed by fragments of these sizes, whose rows come one after another."""
    if blocks and len(blocks[-1].rows) < BLOCK_POINTS:
        rows, sizes = np.concatenate([blocks[-1].rows, rows]), np.concatenate([np.diff(blocks[-1].bounds), sizes])
        blocks = blocks[:-1]
    bounds = offsets(sizes)
    while len(bounds) > 1:
        end = min(int(np.searchsorted(bounds, bounds[0] + BLOCK_POINTS)), len(bounds) - 1)
        blocks += (Block(rows[bounds[0] : bounds[end]].copy("F"), bounds[: end + 1] - bounds[0]),)
        bounds = bounds[end:]
    return blocks
