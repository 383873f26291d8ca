"""Scaled counts, on one scale for chunks of any length.

The square root of a count has about the same noise whatever the length of its chunk. Its mean does depend on the
length, and not in proportion where a word is rare, so each count is compared with what a Poisson law expects at that
length. Otherwise shortness itself would look like a style.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.features.vocabulary import Counts
from quillprint.text.chunking import chunk_blocks

CLIP = 1.6
"""One use of a rare word, or a burst of a topic's word, must not outweigh a habit."""
NOISE_FLOOR = 0.7
"""Added in quadrature to each count's deviation, which a few chunks would underestimate."""
_HABIT_RATE = 1e-3
_LENGTH_STEPS = 100  # for each factor of e


def _poisson_table() -> tuple[Floats, Floats]:
    """Means of Poisson laws, and the mean square root under each."""
    small, large, counts = np.geomspace(1e-6, 60, 400), np.geomspace(61, 1e6, 400), np.arange(200)
    log_factorials = np.cumsum(np.log(np.maximum(counts, 1)))
    chances = np.exp(np.log(small)[:, None] * counts - small[:, None] - log_factorials)
    return np.r_[0, small, large], np.r_[0, chances @ np.sqrt(counts), np.sqrt(large - 0.25)]


_MEANS, _ROOTS = _poisson_table()


@dataclass(frozen=True)
class Scaling:
    rates: Floats
    """For each count, the Poisson rate per token that gives its observed mean square root."""
    measure_means: Floats
    """These are the means of the measures' square roots."""
    deviations: Floats
    """There is a deviation for each count, and then one for each measure."""
    _expected: dict[int, bytes] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def fit(cls, documents: Sequence[Counts]) -> "Scaling":
        sizes = np.concatenate([document.sizes for document in documents])
        roots = np.sum([np.sqrt(document.counts, dtype=np.float32).sum(axis=0) for document in documents], axis=0)
        measures = np.sqrt(np.concatenate([document.measures for document in documents]))
        draft = cls(_rates(roots / len(sizes), sizes), np.average(measures, axis=0, weights=sizes), np.empty(0))
        variances = np.zeros(len(roots) + measures.shape[1])
        for document in documents:
            centred = draft._centred(document)
            variances += np.einsum("ij,ij->j", centred, centred) / len(sizes)
        floors = np.r_[np.full(len(roots), NOISE_FLOOR), np.maximum(draft.measure_means, 0.01) * NOISE_FLOOR]
        return cls(draft.rates, draft.measure_means, np.sqrt(variances + floors**2).astype(np.float32))

    def scaled(self, features: Counts) -> Floats:
        """(chunks, features) as float32."""
        scaled = self._centred(features)
        scaled /= self.deviations
        return np.clip(scaled, -CLIP, CLIP, out=scaled)

    @cached_property
    def habits(self) -> Ints:
        """The features that occur often enough for one chunk to show a rate, and the measures."""
        frequent = self.rates >= min(_HABIT_RATE, self.rates.max())
        return np.flatnonzero(np.append(frequent, np.ones(len(self.measure_means), np.bool_)))

    def _centred(self, features: Counts) -> Floats:
        counted = len(self.rates)
        centred = np.empty((len(features), counted + len(self.measure_means)), np.float32)
        np.sqrt(features.counts, out=centred[:, :counted], dtype=np.float32)
        for rows in chunk_blocks(len(features)):
            steps = (round(math.log(size) * _LENGTH_STEPS) for size in features.sizes[rows].tolist())
            expected = b"".join(map(self._expected_roots, steps))  # NumPy would yield the GIL for each row
            centred[rows, :counted] -= np.frombuffer(expected, np.float32).reshape(-1, counted)
        centred[:, counted:] = (np.sqrt(features.measures) - self.measure_means) * np.sqrt(features.sizes)[:, None]
        return centred

    def _expected_roots(self, step: int) -> bytes:
        if step not in self._expected:
            means = self.rates * math.exp(step / _LENGTH_STEPS)
            self._expected[step] = np.interp(means, _MEANS, _ROOTS).astype(np.float32).tobytes()
        return self._expected[step]


def _rates(mean_roots: Floats, sizes: Ints) -> Floats:
    """The rates at which chunks of these sizes would have these mean square roots."""
    typical = np.quantile(sizes, (np.arange(32) + 0.5) / 32)
    rates = _MEANS / typical.mean()
    roots = np.interp(np.outer(rates, typical), _MEANS, _ROOTS).mean(axis=1)
    return np.asarray(np.interp(mean_roots, roots, rates))
