"""Noticing that writers take turns in a stretch of text, too quickly for their parts to be marked off."""

import numpy as np

from quillprint.arrays import Bools, Floats, Ints

_NEIGHBOURS = 4
_RIVALS = 2
_LEAST_SHARE, _FEWEST_WORDS = 0.25, 600


def rivals_turns(scores: Floats, words: Ints, author: int) -> list[tuple[int, Bools]]:
    """The rivals who may have written a good part of these sentences, each with the sentences that would be theirs.

    `scores` is (sentences, authors). In any text, some sentences are more like somebody else by chance. So a sentence
    is chosen by its neighbours' scores and never by its own, and the chosen ones can then be tested afresh.
    """
    weighted = scores * np.sqrt(words)[:, None]
    rivals = [rival for rival in np.argsort(-weighted.sum(axis=0)).tolist() if rival != author][:_RIVALS]
    around, fewest = np.arange(-_NEIGHBOURS, _NEIGHBOURS + 1) != 0, max(_LEAST_SHARE * words.sum(), _FEWEST_WORDS)
    gaps = (np.convolve(weighted[:, rival] - weighted[:, author], around)[_NEIGHBOURS:-_NEIGHBOURS] for rival in rivals)
    return [(rival, gap > 0) for rival, gap in zip(rivals, gaps, strict=True) if words[gap > 0].sum() >= fewest]
