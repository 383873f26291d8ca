"""A class as its own reference.

Submissions share a prompt that the known texts lack, which moves all their scores for some students up and for others
down. Each submission is a stranger's text to every other student, so the class itself shows what a stranger scores.
"""

from dataclasses import replace

import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.attribution.author_match import Matches, chance_variance, shrunk_deviation

FEWEST_CLASSMATES = 5
SEQUENCE_WEIGHT = 0.45
"""The sequences' share in a score. It is higher than usual, since this reference takes out the subject."""


def among_classmates(
    matches: Matches, scores: Floats, claimed: Ints, peers: Bools, counted: Bools | None = None
) -> Matches:
    """The same matches, measured against the other submissions wherever enough classmates handed in.

    `scores` is (submissions, authors), `claimed` each submission's author, and `peers[a, b]` whether b is another
    author of a's kind. Only the submissions of an author's peers count for that author. Any rows beyond those of
    `matches` only serve as the reference. A submission that is not `counted` changes no other's result.
    """
    counted = np.ones(len(claimed), np.bool_) if counted is None else counted
    unclaimed = claimed[:, None] != np.arange(scores.shape[1])

    def above_peers(values: Floats, usual: float) -> tuple[Floats, Floats]:
        count, sums, squares = (unclaimed * values**power @ peers.T.astype(np.float64) for power in range(3))
        means = sums / np.maximum(count, 1)
        spreads = shrunk_deviation(np.maximum(squares - sums * means, 0), count, usual)
        return (values - means) / spreads, spreads

    # A student who hands in several texts has one say.
    weights = (peers[:, claimed] & counted).T / np.bincount(claimed)[claimed, None]
    classmates = weights.sum(axis=0).round()
    above, first_spreads = above_peers(scores, chance_variance(int(matches.authors[0])))
    enough = classmates >= FEWEST_CLASSMATES
    if not (usable := (weights > 0) & enough & peers[claimed[counted]].any(axis=0)).any():
        return matches
    centred = above - enough * ((weights * above).sum(axis=0) - weights * above) / np.maximum(classmates - weights, 1)
    deviation = max(np.sqrt(np.average(np.square(centred[usable]), weights=weights[usable])), 0.1)
    # A text that the prompt moves more or less than the others is left with a spread of its own.
    claimed = claimed[: len(matches)]
    (found, spreads), own = above_peers(centred / deviation, 1), (np.arange(len(matches)), claimed)
    return replace(
        matches,
        score=np.where(enough[claimed], found[own], matches.score),
        slope=np.where(enough[claimed], 1 / (first_spreads[own] * deviation * spreads[own]), matches.slope),
        classmates=(classmates * enough)[claimed],
    )
