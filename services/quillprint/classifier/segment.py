"""Who wrote which part of this text?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quillprint.answers import ErrorRates, Segment, Segmentation
from quillprint.arrays import Bools, Floats, Ints
from quillprint.attribution.smoothing import best_path, runs_of
from quillprint.classifier.explain import explain
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.question import Question
from quillprint.classifier.scorer import EVERYTHING
from quillprint.classifier.text_reuse import own_words
from quillprint.classifier.turns import takes_turns
from quillprint.reasons import ReasonCode, because, in_words
from quillprint.results import Filter
from quillprint.store.describing import version_of
from quillprint.text.shingles import without_words
from quillprint.text.tokens import Tokens

_WINDOW_WORDS = 400
_PENALTY = 7.0
"""What a change of author costs, in scores summed over windows."""
_STRANGER = 0.4
"""A stranger's score, as a share of a typical window's best."""
_SAGGING = 0.55
"""A stretch that scores less than this share of its author's clearer stretches is taken for a stranger's too."""
_DISTANCE_ALLOWED, _DISTANCE_WEIGHT = 0.4, 8.0
_BLOCK_WINDOWS = 6
_MOST_STATES = 40
_NOBODY, _MIXED = -1, -2
_LONG_BORROWING = 100


def segment(
    scorer: LearnedScorer, tokens: Tokens, *, candidates: Sequence[str], outsider_rate: float, detailed: bool
) -> Segmentation:
    """Smooths the scores of short windows into runs, then names an author only if all their runs together would be
    attributed to them."""
    which = scorer.view.candidates(candidates)
    leaders = _leaders(scorer, scorer.question(tokens, _WINDOW_WORDS))
    own = own_words(scorer, tokens, suspects=leaders)
    reasons = [own.objection] if own.objection else []
    labels, rates = np.full(len(own.set_aside), _NOBODY), None
    if (~own.set_aside).sum() >= scorer.profile.fewest_words:
        rest = without_words(tokens, own.set_aside)
        if own.objection:
            own = replace(own, ranking=scorer.rank(scorer.question(rest)), objection=None)
        leaders, labels[~own.set_aside], rates = _label(scorer, rest, which, outsider_rate)
        _bridge(labels, own.set_aside)
    places = tokens.places()[tokens.word_indices()]
    bounds = np.r_[0, places[1:], tokens.runs]
    segments = tuple(
        Segment(int(bounds[start]), int(bounds[end]), None if label < 0 else leaders[label], label == _MIXED)
        for start, end, label in runs_of(labels)
        if bounds[start] < bounds[end]
    )
    shares: Counter[str | None] = Counter()
    for part in segments:
        shares[part.author] += 0 if part.mixed else part.end_word - part.start_word
    if mixed := tokens.runs - shares.total():
        reasons.append(because(ReasonCode.MIXED_AUTHORS, share=mixed / tokens.runs))
    named = [name for name, _ in shares.most_common() if name]
    reasons += [
        because(ReasonCode.AUTHORS_SHARE, author=name, share=size / tokens.runs)
        if name
        else because(ReasonCode.UNNAMED_SHARE, share=size / tokens.runs)
        for name, size in shares.most_common()
        if size
    ]
    shown = list(dict.fromkeys([*named, *own.ranking.authors]))[: max(len(named), 3)]
    return Segmentation(
        segments=segments,
        reason=in_words(reasons),
        reasons=tuple(reasons),
        error_rates=rates,
        evidence=explain(scorer, own, shown, detailed=detailed),
        words=tokens.runs,
        version=version_of(scorer.view.snapshot),
    )


def _blocks(rows: Floats) -> Floats:
    """The means of overlapping runs of windows."""
    starts = range(0, max(len(rows) - _BLOCK_WINDOWS // 2, 1), _BLOCK_WINDOWS // 2)
    return np.array([rows[start : start + _BLOCK_WINDOWS].mean(axis=0) for start in starts])


def _leaders(scorer: LearnedScorer, windows: Question, which: Filter = EVERYTHING) -> list[str]:
    """The authors who come first in some stretch, the most often first."""
    vectors = windows.vectors
    blocks = _blocks(vectors)
    firsts = Counter(
        name for scores in scorer.dense_scores([vectors.mean(axis=0), *blocks], which, limit=1) for name in scores
    )
    return [name for name, _ in firsts.most_common(_MOST_STATES)]


def _label(
    scorer: LearnedScorer, tokens: Tokens, which: Filter, rate: float
) -> tuple[list[str], Ints, ErrorRates | None]:
    """The authors considered, each word's index among them or _NOBODY or _MIXED,
    and the rates for the least of those named."""
    windows = scorer.question(tokens, _WINDOW_WORDS)
    leaders = _leaders(scorer, windows, which)
    rows = scorer.dense_scores(windows.vectors, Filter(authors=tuple(leaders)))
    scores = np.array([[row[name] for name in leaders] for row in rows])
    stranger = _STRANGER * float(np.median(scores.max(axis=1)))
    # Among few authors any window scores high for somebody, so one whose habits are far from theirs loses that.
    scores -= _DISTANCE_WEIGHT * np.maximum(
        np.column_stack([scorer.chunk_distances(windows, name) for name in leaders]) - _DISTANCE_ALLOWED, 0
    )
    path = best_path(np.column_stack([scores, np.full(len(scores), stranger)]), _PENALTY)
    for state in set(path.tolist()) - {len(leaders)}:
        own = np.flatnonzero(path == state)
        floor = _SAGGING * float(np.quantile(_blocks(scores[own, state]), 0.75))
        sagging = best_path(np.column_stack([scores[own, state], np.full(len(own), floor)]), _PENALTY)
        path[own[sagging == 1]] = len(leaders)
    sizes = np.diff(np.searchsorted(tokens.word_indices(), np.append(0, windows.chunks.ends)))
    labels = np.repeat(np.where(path == len(leaders), _NOBODY, path), sizes)
    rates = None
    for state in sorted(set(labels.tolist()) - {_NOBODY}, key=lambda state: -(labels == state).sum()):
        part = without_words(tokens, labels != state)
        decision, test = scorer.name_author(scorer.rank(scorer.question(part), which), rate)
        if takes_turns(scorer, part, leaders[state], rate):
            labels[labels == state] = _MIXED
        elif decision.author == leaders[state]:
            rates = test.rates if test else None
        else:
            labels[labels == state] = _NOBODY
    return leaders, labels, rates


def _bridge(labels: Ints, set_aside: Bools) -> None:
    """A few borrowed words, such as a stock phrase, go with the words before them."""
    for start, end, aside in runs_of(set_aside.astype(np.int8)):
        if aside and end - start < _LONG_BORROWING:
            labels[start:end] = labels[start - 1 if start else min(end, len(labels) - 1)]
