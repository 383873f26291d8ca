"""The likeliest run of authors along a text."""

import numpy as np

from quillprint.arrays import Floats, Ints


def best_path(gains: Floats, penalty: float) -> Ints:
    """From (windows, states) log-likelihoods, each window's state, where a change of state costs `penalty`."""
    totals, came_from = gains[0], np.empty(gains.shape, np.int64)
    for window in range(1, len(gains)):
        stays = totals >= totals.max() - penalty
        came_from[window] = np.where(stays, np.arange(gains.shape[1]), totals.argmax())
        totals = np.maximum(totals, totals.max() - penalty) + gains[window]
    path = np.full(len(gains), totals.argmax())
    for window in range(len(gains) - 1, 0, -1):
        path[window - 1] = came_from[window, path[window]]
    return path


def runs_of(labels: Ints) -> list[tuple[int, int, int]]:
    """The start, end and label of each run of equal labels."""
    starts = np.flatnonzero(np.diff(labels, prepend=labels[0] - 1))
    return list(zip(starts.tolist(), [*starts[1:].tolist(), len(labels)], labels[starts].tolist(), strict=True))
