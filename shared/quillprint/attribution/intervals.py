"""How far a standard score might move with other writers in the reference, and other known texts."""

from collections.abc import Sequence

import numpy as np

from quillprint.arrays import Floats
from quillprint.attribution.author_match import peer_moments

_COVERAGE = 0.95
_DRAWS = 1000
_PRIOR_TEXTS = 3
"""The variation within all the writers counts as much as that between so many more of the claimed writer's texts."""


def score_interval(lead: float, peers: Floats, known: Sequence[Floats], *, usual: float, classmates: int = 0) -> Floats:
    """(2,) how far below and above the score its interval ends. The same input always gives the same interval.

    `peers` has the text's scores for the reference's writers, whose variance is shrunk toward the `usual` one, and
    `lead` is how far its score for the claimed writer lies above their mean. All are in the units of a standard score.
    `known` has the text's likeness to each known text, on any scale: first the claimed writer's, then each peer's.
    The submissions of so many `classmates` set the zero of the score too.
    """
    random, everybody = np.random.default_rng(0), np.ones(len(peers), np.bool_)
    mean, spread = peer_moments(peers, everybody, usual)
    means, spreads = peer_moments(random.choice(peers, (_DRAWS, len(peers))), everybody, usual)
    leads = (lead + _with_other_texts(known, random) + mean - means) * spread / spreads
    if classmates:
        leads += random.standard_normal(_DRAWS) / np.sqrt(classmates)
    return np.asarray(np.quantile(leads, [(1 - _COVERAGE) / 2, (1 + _COVERAGE) / 2]) - lead)


def _with_other_texts(known: Sequence[Floats], random: np.random.Generator) -> Floats:
    """(draws,) how the score moves when the claimed writer's texts are resampled.

    Two or three texts say little about how a writer's texts vary, and one says nothing. So their resamples are blended
    with the variation within all the writers. The variance between the peers, which is 1 in a standard score, gives the
    scale. Where nobody has two texts, all of it is put down to the choice of texts.
    """
    own, sizes = known[0], np.array(list(map(len, known)))
    within = sum(texts.var() * len(texts) for texts in known) / max((sizes - 1).sum(), 1)
    if not within:
        return random.standard_normal(_DRAWS)
    between = max(np.var([texts.mean() for texts in known[1:]]), within * np.mean(1 / sizes[1:]), within / len(own))
    # The variance of each of these two is an estimate of the score's, times the degrees of freedom of that estimate.
    resampled = random.choice(own - own.mean(), (_DRAWS, len(own))).mean(axis=1) * np.sqrt(len(own))
    pooled = random.standard_normal(_DRAWS) * np.sqrt(within / len(own) * _PRIOR_TEXTS)
    return np.asarray((resampled + pooled) / np.sqrt((len(own) - 1 + _PRIOR_TEXTS) * between))
