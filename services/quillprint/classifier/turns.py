"""Noticing that writers take turns in a stretch of text, too quickly for their parts to be marked off."""

import numpy as np

from quillprint.arrays import Bools
from quillprint.attribution.odds import LEAST_PROBABILITY
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.results import Filter
from quillprint.text.shingles import without_words
from quillprint.text.tokens import Tokens

_WINDOW_WORDS = 250
_RIVALS = 3
_LEAST_SHARE = 0.2
_FEWEST_WINDOWS = 3


def takes_turns(scorer: LearnedScorer, tokens: Tokens, author: str, rate: float) -> bool:
    """Whether another known author wrote a good part of a stretch that would otherwise go to this one.

    In any text, some windows are more like somebody else by chance. So a window is chosen by its neighbours' scores,
    and never by its own. The chosen ones, taken together, must then go to the other author.
    """
    windows = scorer.question(tokens, _WINDOW_WORDS)
    if len(windows.chunks) < 3 * _FEWEST_WINDOWS:
        return False
    (best,) = scorer.dense_scores([windows.vectors.mean(axis=0)], limit=_RIVALS + 1)
    rivals = [name for name in best if name != author][:_RIVALS]
    rows = scorer.dense_scores(windows.vectors, Filter(authors=(author, *rivals)))
    sizes = np.diff(np.searchsorted(tokens.word_indices(), np.append(0, windows.chunks.ends)))

    def goes_to(rival: str, chosen: Bools) -> bool:
        ranking = scorer.rank(scorer.question(without_words(tokens, np.repeat(~chosen, sizes))))
        return ranking.likeliest == rival and ranking.probabilities.max() >= LEAST_PROBABILITY

    for rival in rivals:
        gaps = np.array([row[rival] - row[author] for row in rows])
        chosen = np.convolve(gaps, [1, 0, 1], "same") > 0
        if chosen.sum() >= max(_LEAST_SHARE * len(chosen), _FEWEST_WINDOWS) and goes_to(rival, chosen):
            return True
    return False
