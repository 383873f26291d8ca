"""Which texts are known and which are questioned in each fit. No work is ever on both sides."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.arrays import Bools, Ints

MOST_DRAWS = 3


@dataclass(frozen=True)
class Split:
    """Texts are given by their positions."""

    known: tuple[int, ...]
    insiders: tuple[int, ...] = ()
    """Questioned, and by an author of known texts."""
    outsiders: tuple[int, ...] = ()


@dataclass(frozen=True)
class Pool:
    """Each array has one value for each text."""

    authors: Ints
    works: Ints
    given: Bools
    """Questioned files, which are never known. Without any, the stored texts are cross-validated."""

    def lone(self) -> Bools:
        """The stored texts of authors who have a single work, and so could not be found if it were held out."""
        authors = np.unique([self.authors[~self.given], self.works[~self.given]], axis=1)[0]
        return np.asarray(~self.given & np.isin(self.authors, np.flatnonzero(np.bincount(authors) == 1)))

    def touching(self, texts: Bools) -> Bools:
        """These texts and their copies."""
        return np.isin(self.works, self.works[texts])

    def questionable(self) -> Bools:
        if self.given.any():
            return self.given & ~self.touching(~self.given)
        return ~self.touching(self.lone())

    def of_stored_authors(self) -> Bools:
        return np.isin(self.authors, self.authors[~self.given])


def document_folds(pool: Pool, folds: int, seed: int) -> list[Split]:
    """Each author's works are shuffled and dealt to the folds in turn. Given files make one split."""
    questioned = pool.questionable()
    if pool.given.any():
        inside = pool.of_stored_authors()
        return [Split(_positions(~pool.given), _positions(questioned & inside), _positions(questioned & ~inside))]
    generator, dealt = np.random.default_rng(seed), dict[int, int]()
    for author in generator.permutation(np.unique(pool.authors)):
        for work in generator.permutation(np.unique(pool.works[questioned & (pool.authors == author)])).tolist():
            dealt.setdefault(work, len(dealt) % folds)
    fold_of = np.array([dealt.get(work, -1) for work in pool.works.tolist()])
    return [Split(_positions(fold_of != fold), _positions(fold_of == fold)) for fold in range(min(folds, len(dealt)))]


def author_folds(pool: Pool, folds: int, seed: int) -> list[Split]:
    """Every author is left out once, whole, and questioned as an outsider. None if that would leave only one author."""
    authors = np.random.default_rng(seed).permutation(np.unique(pool.authors))
    if pool.given.any() or len(authors) < 3:
        return []
    folds = int(np.clip(folds, math.ceil(len(authors) / (len(authors) - 2)), len(authors)))
    left_out = (np.isin(pool.authors, authors[fold::folds]) for fold in range(folds))
    return [Split(_positions(~pool.touching(out)), outsiders=_positions(out)) for out in left_out]


def among_fewer(pool: Pool, splits: Sequence[Split], count: int, seed: int, *, outsiders: bool) -> list[Split]:
    """The document folds again, for random sets of `count` stored authors: enough to question each author, but at most
    `MOST_DRAWS`.

    With `outsiders`, each fit is also asked about texts by authors beyond its set, as many as by those in it.
    """
    generator = np.random.default_rng(seed)
    authors = generator.permutation(np.unique(pool.authors[~pool.given]))
    tried = np.isin(authors, pool.authors[pool.questionable()])
    authors = np.concatenate([authors[tried], authors[~tried]])
    smaller = []
    for draw in range(min(MOST_DRAWS, max(math.ceil(tried.sum() / count), 1))):
        chosen = np.isin(pool.authors, authors.take(range(draw * count, (draw + 1) * count), mode="wrap"))
        for split in splits:
            known, insiders = (tuple(text for text in side if chosen[text]) for side in (split.known, split.insiders))
            narrowed = replace(split, known=known, insiders=insiders)
            if outsiders and not split.outsiders:
                strangers = [text for text in split.insiders if not chosen[text]]
                drawn = generator.permutation(strangers)[: len(insiders)].tolist()
                narrowed = replace(narrowed, outsiders=tuple(sorted(drawn)))
            if narrowed.insiders or narrowed.outsiders:
                smaller.append(narrowed)
    return smaller


def _positions(chosen: Bools) -> tuple[int, ...]:
    return tuple(np.flatnonzero(chosen).tolist())
