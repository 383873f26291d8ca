import numpy as np
import pytest

from quillprint.attribution.classmates import among_classmates
from quillprint.attribution.reference import Kind, ReferencePool
from tests.attribution.drawn import matches


def classes(size, level, rounds=150):
    """Scores in which the prompt moves whole rows and columns."""
    random, alone = np.random.default_rng(0), matches(np.zeros(size), authors=size)
    for _ in range(rounds):
        scores = random.normal(size=(size, size)) + random.normal(size=size) + 3 * random.normal(size=(size, 1))
        yield among_classmates(alone, scores + level * np.eye(size), np.arange(size), ~np.eye(size, dtype=bool)).score


@pytest.mark.parametrize("size", [8, 25])
def test_a_strangers_class_score_is_standard_whatever_the_prompt_does(size):
    scores = np.concatenate(list(classes(size, 0)))
    assert scores.mean() == pytest.approx(0, abs=0.08)
    assert scores.std() == pytest.approx(1, abs=0.12)


def test_genuine_submissions_keep_their_level():
    assert np.mean(list(classes(25, 3, 20))) == pytest.approx(3, abs=0.5)


def test_too_few_classmates_leave_the_matches_as_they_are():
    alone = matches(np.arange(5.0), authors=5)
    assert among_classmates(alone, np.eye(5), np.arange(5), ~np.eye(5, dtype=bool)) is alone


def test_peers_are_those_of_ones_own_kind():
    random = np.random.default_rng(0)
    kinds = random.gamma(2, 3, (3, 150))
    rates = np.repeat(kinds, [20, 12, 1], axis=0) * random.gamma(60, 1 / 60, (33, 150))
    pool = ReferencePool.fit(Kind.of(1000 * rates, np.full(33, 10**6)))
    first, second, lone = (pool.neighbourhoods[place] for place in (0, 20, 32))
    assert (first.peers.tolist(), second.peers.tolist()) == (list(range(1, 20)), list(range(21, 32)))
    assert max(first.isolation, second.isolation) < 1.2 < 3 < lone.isolation
