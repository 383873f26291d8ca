import numpy as np

from quillprint.attribution.unevenness import greatest_shortfall, weakest_stretch

LIMIT = greatest_shortfall(25, confirmed=True)
TOKENS, STARTS = 1000, np.arange(0, 1000, 20)


def stretches(levels):
    """Of texts whose fifths would each score so much if they went on, give or take a stranger's noise."""
    random, means = np.random.default_rng(0), np.repeat(levels, TOKENS // 5) / TOKENS
    return [weakest_stretch(random.normal(means, 0.7 / np.sqrt(TOKENS)), STARTS) for _ in range(200)]


def test_an_even_text_is_seldom_called_uneven():
    assert np.mean([found.shortfall > LIMIT for found in stretches([4] * 5)]) < 0.05


def test_a_strangers_part_is_found_wherever_it_lies():
    for levels, middle in ([0, 0, 6, 6, 6], 200), ([6, 0, 0, 6, 6], 400), ([6, 6, 6, 0, 0], 800):
        found = [one for one in stretches(levels) if one.shortfall > LIMIT]
        assert len(found) > 140
        assert all(one.start < middle < one.end for one in found)


def test_a_part_that_is_alike_is_no_strangers_however_much_stronger_the_rest_is():
    assert max(found.shortfall for found in stretches([20, 20, 20, 6, 6])) < LIMIT


def test_one_sentence_has_no_parts():
    assert weakest_stretch(np.ones(200), np.array([200])) is None
