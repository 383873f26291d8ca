import numpy as np
import pytest

from quillprint.attribution.intervals import score_interval


@pytest.mark.parametrize(("texts", "peers", "chance"), [(1, 10, 0.9), (2, 24, 0.8), (2, 24, 0.2), (12, 10, 0.3)])
def test_the_interval_holds_the_score_that_endless_texts_and_writers_would_give(texts, peers, chance):
    """`chance` is the share of the variance between the peers that comes from their having so few texts."""
    random, truth, held = np.random.default_rng(1), 2.5, []
    for _ in range(200):
        writers = np.append(truth, random.normal(0, np.sqrt(1 - chance), peers))
        known = random.normal(writers[:, None], np.sqrt(chance * texts), (peers + 1, texts))
        scores = known.mean(axis=1)
        lead = scores[0] - scores[1:].mean()
        low, high = lead + score_interval(lead, scores[1:], list(7 * known), usual=1)
        held.append(low < truth < high)
    assert 0.92 <= np.mean(held) <= 0.995


def test_it_widens_with_known_texts_that_disagree_and_with_few_classmates():
    peers = np.linspace(-2, 2, 20)

    def width(own, **options):
        known = [np.array(own), *(peer + np.array([-0.5, 0.5]) for peer in peers)]
        return np.ptp(score_interval(2, peers, known, usual=1, **options))

    assert width([2, 2, 2]) < min(width([0, 2, 4]), width([2, 2, 2], classmates=5))
