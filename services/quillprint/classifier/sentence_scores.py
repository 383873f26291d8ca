"""Each sentence's scores for the authors whom some stretch of the text resembles. They only find where it changes."""

from dataclasses import dataclass

import numpy as np

from quillprint.arrays import Floats, offsets, unit
from quillprint.attribution.author_match import damped
from quillprint.attribution.changes import ENOUGH_AUTHORS, standardised
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.stored_writers import sequence_profile
from quillprint.corpus.values import Filter
from quillprint.features.sequences import count_each
from quillprint.model.layout import Layout
from quillprint.runtime.calls import current_call
from quillprint.space.sequences import SequenceProfile
from quillprint.space.spaces import LearnedSpace
from quillprint.text.chunking import Chunks, even_bounds
from quillprint.text.tokens import Tokens

_STRETCH = 16
"""So many sentences together choose the authors."""
_BATCH = 256
_SEQUENCE_WEIGHT = 0.5


@dataclass(frozen=True)
class SentenceScores:
    authors: list[str]
    scores: Floats
    """(sentences, authors) both views together, `standardised`."""
    kinds: Floats
    """(sentences, features) the commonest tokens and the tags, `standardised`."""


def sentence_scores(scorer: LearnedScorer, layout: Layout) -> SentenceScores:
    space, sizes = scorer.view.space, layout.sentences.sizes
    batches = [
        (layout.tokens_of(numbers), Chunks(offsets(sizes[numbers])[:-1], np.cumsum(sizes[numbers])))
        for numbers in np.split(np.arange(len(sizes)), even_bounds(len(sizes), _BATCH)[1:-1])
    ]
    vectors, kinds = map(np.vstack, zip(*(_placed(space, *batch) for batch in batches), strict=True))
    stretches = unit(np.add.reduceat(vectors, even_bounds(len(sizes), _STRETCH)[:-1]))
    rows = scorer.dense_scores(stretches, limit=ENOUGH_AUTHORS)
    highest = dict(sorted((pair for row in rows for pair in row.items()), key=lambda pair: pair[1]))
    authors = sorted(highest, key=lambda name: (-highest[name], name))[:ENOUGH_AUTHORS]
    # The dense score is linear, so the scores of the space's axes give those of every sentence.
    axes = scorer.dense_scores(np.eye(space.dimensions, dtype=np.float32), Filter(authors=tuple(authors)))
    dense = vectors @ np.array([[row[name] for name in authors] for row in axes], np.float32)
    sequences = _sequence_scores(space, batches, [sequence_profile(scorer.view, name) for name in authors])
    joined = (1 - _SEQUENCE_WEIGHT) * standardised(dense) + _SEQUENCE_WEIGHT * standardised(damped(sequences))
    return SentenceScores(authors, standardised(joined), standardised(kinds))


def _placed(space: LearnedSpace, tokens: Tokens, sentences: Chunks) -> tuple[Floats, Floats]:
    """The direction in which each sentence would move a chunk of the usual size: in the space, and among kinds of text.

    The space takes the roots of counts, so one more use of a frequent feature moves a chunk less than a rare one does.
    """
    current_call().check_wanted()
    scaled, rates = space.scaling.scaled(space.vocabulary.count(tokens, sentences)), space.scaling.rates
    size = float(space.projection.typical_size)
    scaled *= np.pad(1 / np.sqrt(1 + 2.5 * size * rates), (0, scaled.shape[1] - len(rates))).astype(np.float32)
    scaled *= (size / sentences.sizes).astype(np.float32)[:, None]
    coordinates = space.projection.coordinates(scaled, np.full(len(scaled), size))
    return unit(coordinates), unit(scaled[:, space.vocabulary.kind_features])


def _sequence_scores(
    space: LearnedSpace, batches: list[tuple[Tokens, Chunks]], profiles: list[SequenceProfile]
) -> Floats:
    """(sentences, profiles)"""
    from scipy.sparse import vstack

    known = vstack([profile.row for profile in profiles]).T.tocsr()
    corrections, scores = np.array([profile.corrections for profile in profiles]), []
    for tokens, sentences in batches:
        current_call().check_wanted()
        pieces = np.split(space.vocabulary.sequence_keys(tokens), sentences.starts[1:])
        rows, own = space.sequences.each(count_each(pieces))
        scores.append((rows @ known).toarray() - own @ corrections.T)
    return np.vstack(scores)
