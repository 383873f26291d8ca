"""Who wrote which part of this text?"""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from quillprint.answers import ErrorRates, Segment, Segmentation
from quillprint.arrays import Bools, Floats, Ints
from quillprint.attribution.open_set import LEAST_PROBABILITY, error_rates, judge
from quillprint.attribution.smoothing import best_path, runs_of
from quillprint.pipeline.attributing import unpublished_objection
from quillprint.pipeline.borrowing import own_words
from quillprint.pipeline.describing import version_of
from quillprint.pipeline.explaining import explain
from quillprint.pipeline.questions import Question
from quillprint.text.anchors import without_words

_WINDOW_WORDS = 400
_PENALTY = 7.0
"""What a change of author costs, in scores summed over windows."""
_STRANGER = 0.4
"""A stranger's score, as a share of a typical window's best."""
_SAGGING = 0.55
"""A stretch that scores less than this share of its author's clearer stretches is taken for a stranger's too."""
_ODDNESS_ALLOWED, _ODDNESS_WEIGHT = 0.4, 8.0
_CLEAR_LEAD = math.log(LEAST_PROBABILITY / (1 - LEAST_PROBABILITY))
_BLOCK_WINDOWS = 6
_MOST_STATES = 40
_NOBODY = -1
_LONG_BORROWING = 100


def segment(whole: Question, *, outsider_rate: float, detailed: bool) -> Segmentation:
    """Smooths the scores of short windows into runs, then names an author only if all their runs together would be
    attributed to them."""
    whole.check_length()
    leaders = _leaders(whole.in_windows(_WINDOW_WORDS))
    own = own_words(whole, suspects=leaders)
    objection = unpublished_objection(len(whole.snapshot.unpublished_authors))
    labels, rates = np.full(whole.words, _NOBODY), None
    if not objection and (~own.set_aside).sum() >= whole.profile.fewest_words:
        question = replace(whole, tokens=without_words(whole.tokens, own.set_aside))
        own = replace(own, question=question, objection="")
        leaders, labels[~own.set_aside], rates = _label(question, outsider_rate)
        _bridge(labels, own.set_aside)
    places = whole.tokens.places()[whole.tokens.word_indices()]
    bounds = np.r_[0, places[1:], whole.tokens.runs]
    segments = tuple(
        Segment(int(bounds[start]), int(bounds[end]), None if label == _NOBODY else leaders[label])
        for start, end, label in runs_of(labels)
        if bounds[start] < bounds[end]
    )
    shares: Counter[str | None] = Counter()
    for one in segments:
        shares[one.author] += one.end_word - one.start_word
    named = [name for name, _ in shares.most_common() if name]
    summary = ", ".join(
        f"{name or 'nobody who can be named'} {size / shares.total():.0%}" for name, size in shares.most_common()
    )
    return Segmentation(
        segments=segments,
        reason=objection or own.objection or f"Share of the text: {summary}.",
        error_rates=rates,
        evidence=explain(own, list(dict.fromkeys([*named, *whole.scores]))[: max(len(named), 3)], detailed=detailed),
        words=whole.tokens.runs,
        version=version_of(whole.snapshot),
    )


def _blocks(rows: Floats) -> Floats:
    """The means of overlapping runs of windows."""
    starts = range(0, max(len(rows) - _BLOCK_WINDOWS // 2, 1), _BLOCK_WINDOWS // 2)
    return np.array([rows[start : start + _BLOCK_WINDOWS].mean(axis=0) for start in starts])


def _leaders(windows: Question) -> list[str]:
    """The authors who come first in some stretch, the most often first."""
    vectors = windows.vectors
    blocks = _blocks(vectors)
    firsts = Counter(name for scores in windows.score([vectors.mean(axis=0), *blocks], limit=1) for name in scores)
    return [name for name, _ in firsts.most_common(_MOST_STATES)]


def _label(question: Question, rate: float) -> tuple[list[str], Ints, ErrorRates | None]:
    """The authors considered, each word's index among them or _NOBODY, and the rates for the least of those named."""
    windows = question.in_windows(_WINDOW_WORDS)
    leaders = _leaders(windows)
    scores = np.array([[row[name] for name in leaders] for row in windows.score(windows.vectors, leaders)])
    stranger = _STRANGER * float(np.median(scores.max(axis=1)))
    # Among few authors any window scores high for somebody, so one whose habits are far from theirs loses that.
    scores -= _ODDNESS_WEIGHT * np.maximum(
        np.column_stack(list(map(windows.chunk_oddness, leaders))) - _ODDNESS_ALLOWED, 0
    )
    path = best_path(np.column_stack([scores, np.full(len(scores), stranger)]), _PENALTY)
    for state in set(path.tolist()) - {len(leaders)}:
        own = np.flatnonzero(path == state)
        floor = _SAGGING * float(np.quantile(_blocks(scores[own, state]), 0.75))
        sagging = best_path(np.column_stack([scores[own, state], np.full(len(own), floor)]), _PENALTY)
        path[own[sagging == 1]] = len(leaders)
    sizes = np.diff(np.searchsorted(question.tokens.word_indices(), np.append(0, windows.chunks.ends)))
    labels = np.repeat(np.where(path == len(leaders), _NOBODY, path), sizes)
    rates = None
    for state in sorted(set(labels.tolist()) - {_NOBODY}, key=lambda state: -(labels == state).sum()):
        part = replace(question, tokens=without_words(question.tokens, labels != state))
        standing = part.standing(leaders[state])
        judgement = judge(question.calibration, standing, rate)
        clear = standing.score - standing.rival_score >= _CLEAR_LEAD / question.calibration.sharpness(part.words)
        if judgement.passes and clear and not question.outdated(leaders[state]):
            rates = error_rates(question.calibration, part.words, judgement, rate)
        else:
            labels[labels == state] = _NOBODY
    return leaders, labels, rates


def _bridge(labels: Ints, set_aside: Bools) -> None:
    """A few borrowed words, such as a stock phrase, go with the words before them."""
    for start, end, aside in runs_of(set_aside.astype(np.int8)):
        if aside and end - start < _LONG_BORROWING:
            labels[start:end] = labels[start - 1 if start else min(end, len(labels) - 1)]
