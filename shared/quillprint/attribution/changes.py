"""Where the writer of a text changes, found from its sentences' scores for some authors.

A stretch by one writer leans one way throughout: toward that writer if they are known, and otherwise toward the same
mixture of known authors. Its *strength* is how far its summed scores reach. Cutting it in two adds little strength,
while cutting between two writers adds much, since their scores no longer cancel.
"""

import math

import numpy as np

from quillprint.arrays import Bools, Floats, Ints, offsets
from quillprint.text.chunking import even_bounds

_COST, _COST_PER_ROOT = 3.0, 0.8
"""The strength that a change must add. Among more authors, chance alone adds more. So it does where there are more
places to choose from, and the cost at each place rises by the log of how unlikely a change is there."""
ENOUGH_AUTHORS = 40
"""Among fewer, two writers often lean the same way, so the features of a text's kind fill in for the missing ones."""
_AT_PARAGRAPHS = 0.8
"""The share of changes that are expected at the start of a paragraph."""
_SAGGING, _BLOCK = 0.55, 50
"""A stretch sags if it scores under this share of what the better runs of so many sentences do."""
_RECENT, _OLDER = 150, 50
"""A part's start is sought among so many of the latest sentences, and so many of the best before those."""


def standardised(scores: Floats) -> Floats:
    """(sentences, authors) scores about each sentence's mean, in units of the noise from one sentence to the next."""
    centred = scores - scores.mean(axis=1, keepdims=True)
    noise = math.sqrt(np.square(np.diff(centred, axis=0)).sum() / (2 * max(centred[1:].size, 1)))
    return np.asarray(centred / max(noise, 1e-6))


def part_bounds(scores: Floats, kinds: Floats, words: Ints, opens_paragraph: Bools, fewest_words: int) -> Ints:
    """The first sentence of each part, and then the number of sentences. Each part has `fewest_words`, if the text has.

    `scores` is (sentences, authors) and `kinds` is (sentences, features), both `standardised`, and `words` has each
    sentence's length. The parts are those with the most strength, less the cost of their changes. Time and memory are
    proportional to the text's length.
    """
    count, authors = scores.shape
    lacking = max(ENOUGH_AUTHORS - authors, 0) if kinds.size else 0
    columns = np.hstack([scores, kinds * math.sqrt(lacking / kinds.shape[1])]) if lacking else scores
    sums, places = np.zeros((count + 1, columns.shape[1])), offsets(words)
    np.cumsum(columns * np.sqrt(words / 1000)[:, None], axis=0, out=sums[1:])
    costs = np.append(0, _COST + _COST_PER_ROOT * math.sqrt(authors + lacking / 2) - _log_chances(opens_paragraph))
    best, came_from, older = np.full(count + 1, -np.inf), np.zeros(count + 1, np.int64), np.empty(0, np.int64)
    best[0], first = 0, 0
    for end, after in enumerate(places.searchsorted(places - fewest_words, "right").tolist()):
        if not len(starts := np.append(older, np.arange(first, after))):
            continue
        totals = best[starts] - costs[starts] + _strength(sums[end] - sums[starts], authors)
        best[end], came_from[end] = totals.max(), starts[totals.argmax()]
        if (excess := after - first - _RECENT) > _OLDER:
            older, first = starts[np.argsort(-totals[:-_RECENT])[:_OLDER]], first + excess
    bounds = [count]
    while bounds[-1]:
        bounds.append(int(came_from[bounds[-1]]))
    return np.array(bounds[::-1])


def sagging(scores: Floats, words: Ints, opens_paragraph: Bools, fewest_words: int) -> Bools:
    """The sentences of long stretches in which one author's scores fall far below those of their clearer stretches.

    Among few authors, a stranger may lean the same way as a known writer does, only less.
    """
    weights, blocks = np.sqrt(words / 1000), even_bounds(len(scores), _BLOCK)[:-1]
    levels = np.add.reduceat(scores * weights, blocks) / np.add.reduceat(words / 1000, blocks)
    excess = scores - _SAGGING * np.quantile(levels, 0.75) * weights
    bounds = part_bounds(np.column_stack([excess, -excess]) / 2, np.empty(0), words, opens_paragraph, fewest_words)
    return np.repeat(np.add.reduceat(excess * weights, bounds[:-1]) < 0, np.diff(bounds))


def _strength(sums: Floats, authors: int) -> Floats:
    """For each row: the best author's sum, which shows a known writer, plus the row's length, which shows any."""
    return np.asarray(sums[:, :authors].max(axis=1) + np.sqrt(np.einsum("ij,ij->i", sums, sums)))


def _log_chances(opens_paragraph: Bools) -> Floats:
    """For each sentence but the first, the log of the chance that a change lies just before it."""
    weights = opens_paragraph[1:] * _AT_PARAGRAPHS / max(opens_paragraph[1:].sum(), 1)
    weights += (1 - _AT_PARAGRAPHS) / len(opens_paragraph)
    return np.asarray(np.log(weights / weights.sum()))


def runs_of(labels: Ints) -> list[tuple[int, int, int]]:
    """The start, end and label of each run of equal labels."""
    starts = np.flatnonzero(np.diff(labels, prepend=labels[0] - 1))
    return list(zip(starts.tolist(), [*starts[1:].tolist(), len(labels)], labels[starts].tolist(), strict=True))
