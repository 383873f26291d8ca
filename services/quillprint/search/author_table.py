"""The authors' means that a text is scored against."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Bools, Floats, Ints

_QUERIES = 64
_FEWEST_FOLDED = 256
_FOLDED_SHARE = 1 / 16


@dataclass(frozen=True)
class _Part:
    ids: Ints
    """0 for a row that no longer counts."""
    means: Floats

    def __getitem__(self, rows: Bools) -> "_Part":
        return _Part(self.ids[rows], self.means[rows])

    def __add__(self, other: "_Part") -> "_Part":
        return _Part(np.concatenate([self.ids, other.ids]), np.concatenate([self.means, other.means]))


@dataclass(frozen=True)
class AuthorTable:
    """Never changed. The few authors who have changed lately are held apart, so that the rest are not copied."""

    settled: _Part
    recent: _Part

    @classmethod
    def of(cls, ids: Ints, means: Floats) -> "AuthorTable":
        return cls(_Part(ids, means), _Part(ids[:0], means[:0]))

    def changed(self, dropped: Ints, ids: Ints, means: Floats) -> "AuthorTable":
        """Without the authors who are dropped, and then with these."""
        settled = _Part(np.where(np.isin(self.settled.ids, dropped), 0, self.settled.ids), self.settled.means)
        recent = self.recent[~np.isin(self.recent.ids, dropped)] + _Part(ids, means)
        if len(recent.ids) <= max(_FEWEST_FOLDED, _FOLDED_SHARE * len(settled.ids)):
            return AuthorTable(settled, recent)
        whole = settled[settled.ids > 0] + recent
        return self.of(whole.ids, whole.means)

    def only(self, ids: Ints) -> "AuthorTable":
        return AuthorTable(*(part[np.isin(part.ids, ids)] for part in (self.settled, self.recent)))

    def without(self, ids: Ints) -> "AuthorTable":
        return self.changed(ids, ids[:0], self.recent.means[:0])

    def best(self, queries: Floats, limit: int) -> Iterator[tuple[Ints, Floats]]:
        """For each, the ids and scores of the best authors, descending. Of equals, the lower id comes first."""
        parts = self.settled, self.recent
        ids = np.concatenate([part.ids for part in parts])
        present = np.flatnonzero(ids)
        for page in (queries[start : start + _QUERIES] for start in range(0, len(queries), _QUERIES)):
            # Not a matrix product, whose last bits depend on a row's position: equal authors must tie.
            table = np.hstack([np.einsum("kj,ij->ki", page, part.means) for part in parts])[:, present]
            last = min(limit, len(present))
            least = np.partition(table, -last, axis=1)[:, -last] if last else np.zeros(len(page))
            for scores, rows in zip(table, map(np.flatnonzero, table >= least[:, None]), strict=True):
                rows = rows[np.lexsort((ids[present[rows]], -scores[rows]))[:limit]]
                yield ids[present[rows]], scores[rows]
