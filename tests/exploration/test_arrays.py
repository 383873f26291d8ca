"""The numerical parts, against scikit-learn and against plain Python."""

import math
import re
import statistics
from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_distances, manhattan_distances
from sklearn.preprocessing import normalize

from quillprint.exploration.deltas import components, deltas, profiles, z_scores
from quillprint.exploration.frequencies import TermCounts, frequencies
from quillprint.exploration.method import Delta, Method
from quillprint.exploration.reading import untagged_tokens
from quillprint.exploration.trees import Tree, consensus, ward
from tests.texts import known


@pytest.mark.parametrize("culling", [0, 100])
@pytest.mark.parametrize("distance", list(Delta))
def test_distances_from_the_words_up(distance, culling):
    texts = [re.findall("[a-z]+", text.lower()) for _, text in known("Grant", "Reagan", "Wilson", count=3)]
    counts = [Counter(text) for text in texts]
    shared = [word for word in set().union(*counts) if not culling or all(word in own for own in counts)]
    totals = {word: sum(own[word] for own in counts) for word in shared}
    words = [word for word in shared if totals[word] >= 60]
    scale = math.sqrt if distance is Delta.ROOT else float
    columns = [
        [scale(own[word] / own.total()) for own in counts]
        for word in words
        if sum(word in own for own in counts) > (distance is Delta.ROOT)
    ]
    scores = np.array(
        [[(rate - statistics.mean(rates)) / statistics.stdev(rates) for rate in rates] for rates in columns]
    ).T
    if distance is Delta.ROOT:
        weighted = normalize(scores * np.count_nonzero(columns, axis=1) ** 0.25)
        left, sizes, _ = np.linalg.svd(weighted, full_matrices=False)
        scores = left * sizes**0.7
    expected = manhattan_distances(scores) / len(columns) if distance is Delta.DELTA else cosine_distances(scores)

    counted = [TermCounts.of(untagged_tokens(" ".join(text), "en"), "en") for text in texts]
    table = frequencies(counted, Method(distance=distance, mfw=len(columns), culling=culling))
    assert table.words[0] == "the"
    assert squareform(deltas(profiles(table.rates, distance), distance)) == pytest.approx(expected)


def test_only_the_default_counts_marks():
    texts = [TermCounts.of(untagged_tokens(text, "en"), "en") for _, text in known("Grant", count=3)]
    assert ["," in frequencies(texts, Method(distance=distance)).words for distance in Delta] == [True, False, False]


def test_components():
    scores = z_scores(np.random.default_rng(0).random((12, 40)), Delta.DELTA)
    places, correlations, shares = components(scores, Delta.DELTA)
    expected = PCA(2).fit(scores)
    assert np.abs(places) == pytest.approx(np.abs(expected.transform(scores)))
    assert shares == pytest.approx(expected.explained_variance_ratio_)
    assert correlations[5, 1] == pytest.approx(np.corrcoef(scores[:, 5], places[:, 1])[0, 1])


def test_a_consensus_keeps_what_most_trees_have():
    forks = ((0, 1), (2, 3), (4, 5)), ((0, 1), (4, 2), (5, 3)), ((0, 1), (4, 3), (5, 2)), ((2, 3), (4, 1), (5, 0))
    agreed = consensus([Tree(4, children, (1, 2, 3)) for children in forks])
    assert [set(children) for children in agreed.children] == [{0, 1}, {2, 3, 4}]
    assert agreed.support == (0.75, 1)


def test_the_top_of_a_tree_keeps_every_leaf_in_order():
    tree = Tree.of(ward(pdist(np.random.default_rng(0).normal(size=(50, 3)))))
    top, nodes = tree.top(7)
    assert top.leaves == 7
    assert [leaf for branch in top.below(top.root) for leaf in tree.below(nodes[branch])] == tree.below(tree.root)
