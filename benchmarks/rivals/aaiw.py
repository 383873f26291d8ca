"""AAIW and AAIWE, as appendix B of the 2018 paper has them: cosines between counts of character 4-grams.

AAIW may answer "don't know". Here it always names its best author, as every method does in a closed set.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks.rivals.cases import Case, text_of_chunk
from benchmarks.rivals.contest import Rival
from benchmarks.rivals.grams import Matrix, character_grams, counted, most_frequent, summed
from quillprint.arrays import Floats, Ints, offsets
from quillprint.attribution.pknn import vote
from quillprint.corpus.settings import PROFILES

_FEATURES = 250_000
_ROUNDS = 100
_PAPER = PROFILES["s3"]


class Weighing(NamedTuple):
    sample: str
    """What one known vector stands for: a chunk, a work or an author."""
    idf: bool
    sublinear: bool


class Aaiw(NamedTuple):
    weighing: Weighing
    share: float
    """Of the features, in each round."""


class Aaiwe(NamedTuple):
    weighing: Weighing
    k: int
    kappa: float


def _counts(case: Case) -> tuple[Matrix, Matrix]:
    """Of each known chunk, and of each questioned one."""
    vocabulary = most_frequent([(character_grams(text.content) for text in case.known)], _FEATURES)
    known, questioned = (
        counted(
            (chunk for text in texts for chunk in np.array_split(character_grams(text.content), text.chunks)),
            vocabulary,
        )
        for texts in (case.known, case.questioned)
    )
    return known, questioned


def _vectors(case: Case, weighing: Weighing, questioned: Matrix) -> tuple[Floats, Ints, Matrix]:
    """The (features, samples) known vectors, their authors, and the vectors of these counts. All have length 1."""
    works = text_of_chunk(case.known)
    samples = {"chunk": np.arange(len(works)), "work": works, "author": case.owners[works]}[weighing.sample]
    known, owners = (
        summed(case.derived(_counts)[0], samples),
        case.owners[works[np.unique(samples, return_index=True)[1]]],
    )
    weights = TfidfTransformer(use_idf=weighing.idf, sublinear_tf=weighing.sublinear).fit(known)
    return weights.transform(known).T.toarray(order="C"), owners, weights.transform(questioned)


def _aaiw(case: Case, settings: Sequence[Aaiw]) -> Iterator[Ints]:
    whole = summed(case.derived(_counts)[1], text_of_chunk(case.questioned))
    for setting in settings:
        known, owners, questioned = _vectors(case, setting.weighing, whole)
        subsets = (np.random.default_rng(0).random((len(known), _ROUNDS)) < setting.share).astype(np.float32)
        lengths = np.sqrt(subsets.T @ np.square(known)) + 1e-9
        answer = []
        for start, end in pairwise(questioned.indptr):
            features, values = questioned.indices[start:end], questioned.data[start:end]
            nearest = ((subsets[features] * values[:, None]).T @ known[features] / lengths).argmax(axis=1)
            answer.append(np.bincount(owners[nearest]).argmax())
        yield np.array(answer)


def _distances(case: Case, weighing: Weighing) -> tuple[Floats, Ints]:
    known, owners, chunks = _vectors(case, weighing, case.derived(_counts)[1])
    return np.sqrt(np.maximum(2 - 2 * (chunks @ known), 0)), owners


def _aaiwe(case: Case, settings: Sequence[Aaiwe]) -> Iterator[Ints]:
    bounds = offsets([text.chunks for text in case.questioned])
    for setting in settings:
        distances, owners = case.derived(_distances, setting.weighing)
        nearest = np.argsort(distances, axis=1)[:, : setting.k]
        found = [(owners[columns], row[columns]) for row, columns in zip(distances, nearest, strict=True)]
        texts = (found[start:end] for start, end in pairwise(bounds))
        yield np.array(
            [vote(chunks, len(case.authors), beta=_PAPER.beta, kappa=setting.kappa).pmf.argmax() for chunks in texts]
        )


_WEIGHINGS = [
    Weighing(sample, idf, sublinear)
    for sample in ("chunk", "work", "author")
    for idf, sublinear in product((False, True), repeat=2)
]
AAIW = Rival("AAIW", [Aaiw(*setting) for setting in product(_WEIGHINGS, (0.1, 0.4))], _aaiw)
AAIWE = Rival("AAIWE", [Aaiwe(*setting) for setting in product(_WEIGHINGS, (2, _PAPER.k), (_PAPER.kappa, 100))], _aaiwe)
