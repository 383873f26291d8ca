"""Matches and calibrations that are drawn at random, for testing the way from scores to verdicts on arrays."""

from dataclasses import replace

import numpy as np

from quillprint.attribution.author_match import Matches
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.general import general_for
from quillprint.attribution.reference import Kind, ReferencePool
from quillprint.attribution.trials import RIVALS, Trials


def matches(scores, **others):
    """Of texts of 1,000 words, with ordinary authors among 50."""
    usual = {"words": 1000, "slope": 1, "subject": 0, "authors": 50, "classmates": 0, "distinctness": 4}
    usual |= {"feature_distance": -0.85, "isolation": 1, "strangeness": -0.5}
    columns = {name: np.broadcast_to(value, len(scores)).astype(float) for name, value in (usual | others).items()}
    return Matches(score=np.asarray(scores, float), **columns)


def varied(random, count, authors):
    """Matches that differ in every input."""
    return matches(
        random.normal(1.5, 2.5, count),
        authors=authors,
        words=np.exp(random.uniform(4.6, 11, count)),
        distinctness=random.uniform(0.5, 9, count),
        feature_distance=random.normal(-0.6, 0.4, count),
        isolation=random.uniform(0.4, 2, count),
        strangeness=random.normal(-0.3, 0.7, count),
    )


def trials(random, authors, level=3.5, stranger_spread=1.0):
    """Eight passages by each author, of which half are tried as a stranger's."""
    count, insider = 8 * authors, np.tile([True, False], 4 * authors)
    scores = random.normal(size=(count, authors)) * np.where(insider, 1, stranger_spread)[:, None]
    scores[:, 0] += insider * level * random.lognormal(0, 0.25, count)
    top = np.pad(-np.sort(-scores)[:, :RIVALS], ((0, 0), (0, max(RIVALS - authors, 0))), constant_values=-np.inf)
    best = matches(top[:, 0], authors=authors)
    return Trials(
        documents=np.arange(count) // 2,
        authors=np.arange(count) // 8,
        insider=insider,
        right=insider & (scores.argmax(axis=1) == 0),
        gaps=top[:, :1] - top,
        best_match=best,
        own_match=replace(best, score=scores[:, 0]),
        stranger_variance=np.square(scores[:, 1:]).mean(axis=1),
    )


def calibration(random, authors, **how):
    pool = ReferencePool(Kind(np.zeros((authors, 1)), np.zeros(authors)), np.ones(authors))
    return Calibration(general_for("learned"), pool, 1500, 0.35).with_trials(trials(random, authors, **how))
