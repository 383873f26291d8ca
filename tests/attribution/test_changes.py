from itertools import combinations, pairwise

import numpy as np
import pytest

from quillprint.attribution import changes
from quillprint.attribution.changes import part_bounds, runs_of, sagging, standardised

NO_KINDS = np.empty(0)


def bounds_of(scores, words, opens):
    return part_bounds(scores, NO_KINDS, words, opens, 100)


def drawn(seed, *parts, authors=10):
    """Sentences of 25 words. A part is their number, and the mean score of the first few authors."""
    means = np.vstack([np.tile(np.pad(mean, (0, authors - len(mean))), (count, 1)) for count, mean in parts])
    scores = means + np.random.default_rng(seed).normal(size=means.shape)
    return scores, np.full(len(means), 25), np.zeros(len(means), bool)


@pytest.mark.parametrize("seed", range(5))
def test_the_parts_are_the_best_of_all(seed):
    chance = np.random.default_rng(seed)
    scores, words, opens = 15 * chance.normal(size=(9, 3)), chance.integers(30, 130, 9), chance.random(9) < 0.3
    weighted = scores * np.sqrt(words / 1000)[:, None]
    costs = changes._COST + changes._COST_PER_ROOT * 3**0.5 - changes._log_chances(opens)

    def worth(bounds):
        if min(words[start:end].sum() for start, end in pairwise(bounds)) < 100:
            return -np.inf
        sums = [weighted[start:end].sum(axis=0) for start, end in pairwise(bounds)]
        return sum(own.max() + np.linalg.norm(own) for own in sums) - sum(costs[at - 1] for at in bounds[1:-1])

    every = [(0, *cuts, 9) for count in range(9) for cuts in combinations(range(1, 9), count)]
    assert tuple(part_bounds(scores, NO_KINDS, words, opens, 100)) == max(every, key=worth)


@pytest.mark.parametrize("seed", range(3))
def test_any_number_of_changes_is_found_in_a_long_text(seed):
    lengths = [900, 60, 400, 80, 70, 1200, 60, 300]
    parts = [(length, np.eye(3)[place % 3] * 2) for place, length in enumerate(lengths)]
    assert bounds_of(*drawn(seed, *parts))[1:] == pytest.approx(np.cumsum(lengths), abs=4)


@pytest.mark.parametrize("seed", range(3))
def test_one_writer_is_one_part_however_strongly_they_show(seed):
    assert bounds_of(*drawn(seed, (300, [1.0]), (300, [3.0]))).tolist() == [0, 600]


def test_a_change_between_two_strangers_is_found():
    lean = np.resize([0.5, -0.5], 10)
    assert bounds_of(*drawn(0, (80, lean), (80, -lean))) == pytest.approx([0, 80, 160], abs=2)


def test_a_change_that_the_scores_leave_open_goes_to_the_paragraph():
    scores, words, opens = drawn(0, (60, [2.0]), (6, [0.0]), (60, [0, 2.0]))
    scores[60:66] = 0
    opens[[20, 63, 100]] = True
    assert part_bounds(scores, NO_KINDS, words, opens, 100).tolist() == [0, 63, 126]


def test_only_a_long_weak_stretch_sags():
    scores, words, opens = drawn(0, (200, [2.0]), (8, [0.0]), (200, [2.0]), (200, [0.4]))
    ((_, end, first), (_, _, second)) = runs_of(sagging(scores[:, 0], words, opens, 100).astype(int))
    assert (first, end, second) == (0, pytest.approx(408, abs=8), 1)


@pytest.mark.parametrize("sentences", [1, 50])
def test_scores_that_never_vary_give_one_part(sentences):
    scores = standardised(np.tile([1.0, 0, 3], (sentences, 1)))
    assert part_bounds(scores, NO_KINDS, np.full(sentences, 120), np.ones(sentences, bool), 100).tolist() == [
        0,
        sentences,
    ]


def test_runs():
    assert runs_of(np.array([-1, -1, 2, -1])) == [(0, 2, -1), (2, 3, 2), (3, 4, -1)]


def test_among_few_authors_another_kind_of_text_is_a_change():
    scores, words, opens = drawn(0, (200, [2.0]), authors=3)
    lean = np.resize([0.8, -0.8], 50)
    kinds, _, _ = drawn(1, (120, lean), (80, -lean), authors=50)
    assert bounds_of(scores, words, opens).tolist() == [0, 200]
    assert part_bounds(scores, kinds, words, opens, 100).tolist() == [0, 120, 200]
