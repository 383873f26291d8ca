"""Does a text's likeness to a writer lie in one part of it only?"""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Floats, Ints

_AUTHORS, _LIMITS = (25, 100), (0.8, 1.0)
_SHORTEST, _LONGEST, _STEPS = 0.4, 0.7, 20
_ALIKE = 2.5
"""A stretch is never unlike the known texts if a whole text that went on in its way would have this score."""
_INSIDE = 0.3
"""What a stretch loses if it reaches neither end of the text, since there are many more of those to try."""


@dataclass(frozen=True)
class Stretch:
    start: int
    end: int
    """The stretch's bounds are counted in tokens."""
    shortfall: float
    """By how many standard errors it adds less than half of its share of the score."""


def greatest_shortfall(authors: int, *, confirmed: bool) -> float:
    """A stretch that falls further short counts as unlike the rest. Genuine texts are less even in a space that was
    fitted on more authors. It takes less to withhold a confirmation than to cast doubt on a text that had none."""
    return float(np.interp(np.log(authors), np.log(_AUTHORS), _LIMITS)) * (1 if confirmed else 2)


def weakest_stretch(contributions: Floats, starts: Ints) -> Stretch | None:
    """From what each token adds to the standard score, and the tokens at which sentences start. None where the
    sentences are too few to leave a stretch of 40% to 70% of the text.

    The writer's own stretch should add its share of the score, and a stranger's nothing, so the line is drawn half way.
    The noise is the text's own, from each sentence to the next, which a change of writer hardly raises.
    """
    size, sums = len(contributions), np.append(0, np.cumsum(contributions))
    sentences, score = np.union1d(starts, [0, size]), sums[-1]
    bounds = np.unique(sentences[np.abs(sentences - np.linspace(0, size, _STEPS + 1)[:, None]).argmin(axis=1)])
    first, last = (bounds[side] for side in np.triu_indices(len(bounds), 1))
    tried = (last - first >= _SHORTEST * size) & (last - first <= _LONGEST * size)
    if not tried.any():
        return None
    first, last = first[tried], last[tried]
    residuals, shares = np.diff(sums[sentences]) - score * np.diff(sentences) / size, (last - first) / size
    errors = np.sqrt(np.square(np.diff(residuals)).sum() / 2 * shares) + 1e-9
    shortfalls = (min(score / 2, _ALIKE) * shares - (sums[last] - sums[first])) / errors
    shortfalls -= _INSIDE * ((first > 0) & (last < size))
    weakest = int(shortfalls.argmax())
    return Stretch(int(first[weakest]), int(last[weakest]), float(shortfalls[weakest]))
