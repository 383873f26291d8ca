from math import exp

import numpy as np
import pytest

from quillprint.attribution.pknn import WEIGHT_POWER, aggregate, entropy, frequency_pmf, most_certain, pknn_pmf
from quillprint.attribution.ranking import ranked


def test_equation_8():
    assert frequency_pmf(np.array([0, 0, 0, 2]), 3).tolist() == [0.75, 0, 0.25]


def test_equation_9():
    first, second = exp(6 / 3 * 1), exp(6 / 3 * (1.1**-WEIGHT_POWER + 1.2**-WEIGHT_POWER))
    pmf = pknn_pmf(np.array([0, 2, 2]), np.array([1.0, 1.1, 1.2]), 3, beta=6)
    assert pmf == pytest.approx([first / (first + second), 0, second / (first + second)])


def test_neighbours_at_distance_zero():
    assert pknn_pmf(np.array([0, 1]), np.zeros(2), 2, beta=10).tolist() == [0.5, 0.5]


def test_table_2():
    vote = aggregate(np.array([[0.3, 0.35, 0.35], [0.6, 0.2, 0.2], [0.6, 0.3, 0.1], [0.34, 0.33, 0.33]]), kappa=50)
    assert np.argsort(vote.entropies).tolist() == [2, 1, 0, 3]
    assert vote.used.tolist() == [False, True, True, False]
    assert vote.pmf == pytest.approx([0.6, 0.25, 0.15])


def test_entropy_is_in_bits():
    assert entropy(np.array([[0.25] * 4, [1, 0, 0, 0]])).tolist() == [2, 0]


def test_equally_certain_fragments_all_count():
    assert most_certain(np.array([1.0, 1.0, 2.0]), 1).tolist() == [True, True, False]


def test_ties_share_a_rank():
    candidates = ranked(["c", "b", "a", "d"], np.array([0.4, 0.2, 0.4, 0]))
    assert [(one.author, one.rank) for one in candidates] == [("a", 1), ("c", 1), ("b", 3)]
    assert len(ranked(list("abcdefghijkl"), np.full(12, 1 / 12))) == 12
