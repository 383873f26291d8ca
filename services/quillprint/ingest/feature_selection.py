"""The feature selection of the 2018 paper, section IV-A3."""

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.attribution.pknn import vote
from quillprint.corpus.settings import Profile
from quillprint.similarity.scan import ScanIndex
from quillprint.space.spaces import MeasuredSpace
from quillprint.text.chunking import fragment_bounds

SIZES = (35, 40, 45, 50)
_FOLDS = 10
_MOST_QUESTIONS = 400


def subspaces(scaled: Floats) -> dict[int, Ints]:
    """The columns of each size's subspace. It uses no labels: it drops, again and again, the feature that varies least
    once the others are known, so constant and redundant ones go first."""
    covariance = np.cov(scaled, rowvar=False) + 1e-9 * np.eye(scaled.shape[1])
    columns = np.arange(scaled.shape[1])
    found: dict[int, Ints] = {}
    while len(columns) > min(SIZES):
        columns = np.delete(columns, np.diag(np.linalg.inv(covariance[np.ix_(columns, columns)])).argmax())
        if len(columns) in SIZES:
            found[len(columns)] = columns
    return found


def select_columns(measures: list[Floats], authors: Ints, profile: Profile) -> tuple[Ints, dict[int, float]]:
    """The subspace that attributes most documents rightly in ten folds, the smallest if several do, and each size's
    accuracy. Scaling and subspaces are fitted again in each fold. Without an author who has two documents nothing can
    be judged: then the accuracies are empty and the size is 40, as in the paper."""
    folds = np.argsort(np.argsort(authors, kind="stable")) % _FOLDS  # an author's documents go to different folds
    questioned = np.flatnonzero(np.bincount(authors)[authors] > 1)
    questioned = questioned[:: max(1, len(questioned) // _MOST_QUESTIONS)]
    right = dict.fromkeys(SIZES, 0)
    for fold in np.unique(folds[questioned]):
        known = np.flatnonzero(folds != fold)
        pooled = np.concatenate([measures[document] for document in known])
        sizes = [np.diff(fragment_bounds(len(measures[i]), profile.fragment_chunks, even=False)) for i in known]
        owners = np.repeat(authors[known], [len(size) for size in sizes])
        for size, columns in subspaces(_scaled(pooled)).items():
            space = MeasuredSpace.fit(pooled, columns)
            index = ScanIndex().extended(space.embed_features(pooled).vectors, np.concatenate(sizes))
            for document in questioned[folds[questioned] == fold]:
                answer = _first_candidate(space.embed_features(measures[document]).vectors, index, owners, profile)
                right[size] += int(answer == authors[document])
    accuracies = {size: count / len(questioned) for size, count in right.items()} if len(questioned) else {}
    best = max(accuracies, key=accuracies.__getitem__, default=40)
    return subspaces(_scaled(np.concatenate(measures)))[best], accuracies


def _scaled(measures: Floats) -> Floats:
    return MeasuredSpace.fit(measures, np.arange(measures.shape[1])).embed_features(measures).vectors


def _first_candidate(vectors: Floats, index: ScanIndex, owners: Ints, profile: Profile) -> int:
    fragments = np.split(vectors, fragment_bounds(len(vectors), profile.fragment_chunks, even=False)[1:-1])
    everything = np.ones(len(owners), np.bool_)
    results = [index.search(query, everything, k=profile.k, percentiles=profile.percentiles) for query in fragments]
    neighbours = [(owners[result.fragments], result.distances) for result in results]
    return int(vote(neighbours, int(owners.max()) + 1, beta=profile.beta, kappa=profile.kappa).pmf.argmax())
