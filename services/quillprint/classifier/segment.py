"""Who wrote which part of this text?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from quillprint.answers.reasons import ReasonCode, VerdictReason, because, in_words, other_stored_texts
from quillprint.answers.values import Segment, Segmentation
from quillprint.arrays import Bools, Ints, offsets
from quillprint.attribution.changes import runs_of
from quillprint.classifier.explain import explain
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.parts import Dividing, Portion
from quillprint.classifier.sentence_scores import sentence_scores
from quillprint.classifier.text_reuse import OwnWords, own_words
from quillprint.model.cutting import cutting_of
from quillprint.model.layout import Layout
from quillprint.store.describing import version_of
from quillprint.text.tokens import Tokens

_LONG_BORROWING = 80
"""Fewer borrowed words in a row are not marked. A stored text that is copied in one place may happen to share two stock
phrases in another, and those can cover up to 76, with the words between and around them."""
_SLIVER = 30
"""Fewer words than this between borrowed stretches, or between one and an end of the text, are taken as borrowed."""
_OWN, _SHARED = -2, -1


def segment(
    scorer: LearnedScorer,
    tokens: Tokens,
    *,
    layout: Layout,
    closed_set: bool,
    candidates: Sequence[str],
    outsider_rate: float,
    detailed: bool,
) -> Segmentation:
    """Marks the borrowed stretches, finds where the writer of the rest changes, and then names each part."""
    which = scorer.view.candidates(candidates)
    cutting_of(scorer.profile).check_length(tokens.runs, int(layout.words.sum()))
    found = sentence_scores(scorer, layout)
    own = own_words(scorer, tokens, suspects=found.authors, always_cited=_LONG_BORROWING)
    origins = _origins(layout, own)
    rest = np.flatnonzero(origins == _OWN)
    parts = Dividing(scorer, layout, found, which, outsider_rate, closed_set, rest).parts()
    segments = tuple(_segments(layout, own, origins, parts))
    reasons = list(_summary(segments, tokens.runs))
    if own.objection and own.objection.code is ReasonCode.MOSTLY_SHARED:
        reasons.insert(0, own.objection)
    if len(parts) > 1 and not all(part.author for part in parts):
        reasons.append(because(ReasonCode.STYLE_CHANGES, parts=len(parts)))
    named = sorted((part for part in parts if part.author), key=lambda part: -layout.words[part.sentences].sum())
    if closed_set and named:
        reasons.append(because(ReasonCode.CLOSED_SET_PARTS, authors=len(which.authors or scorer.view.snapshot.authors)))
    if own.objection and parts:
        own = replace(own, ranking=scorer.rank(scorer.question(layout.tokens_of(rest))), objection=None)
    authors = list(dict.fromkeys(part.likeliest for part in named))
    shown = list(dict.fromkeys([*authors, *own.ranking.authors]))[: max(len(authors), 3)]
    return Segmentation(
        segments=segments,
        reason=in_words(reasons),
        reasons=tuple(reasons),
        error_rates=named[-1].rates if named else None,
        evidence=explain(scorer, own, shown, detailed=detailed),
        words=tokens.runs,
        version=version_of(scorer.view.snapshot),
    )


def _origins(layout: Layout, own: OwnWords) -> Ints:
    """For each sentence: the place of its source among `own.sources`, or `_SHARED`, or `_OWN`."""
    firsts, origins = offsets(layout.words), np.full(len(layout.words), _OWN)

    def mostly(words: Bools) -> Bools:
        sizes = np.array([end - start for start, end, _ in runs_of(words.astype(np.int8))])
        long = words & np.repeat(sizes >= _LONG_BORROWING, sizes)
        return 2 * np.diff(np.append(0, long.cumsum())[firsts]) > layout.words

    origins[mostly(own.prompt)] = _SHARED
    for place, source in reversed(list(enumerate(own.sources))):  # the largest comes first, and so prevails
        origins[mostly(source.words)] = place
    for start, end, origin in runs_of(origins):
        if origin == _OWN and firsts[end] - firsts[start] < _SLIVER:
            origins[start:end] = origins[start - 1 if start else end]
    return origins


def _segments(layout: Layout, own: OwnWords, origins: Ints, parts: Sequence[Portion]) -> Iterator[Segment]:
    """A part gives several segments if borrowed stretches interrupt it."""
    labels = origins.copy()
    for place, part in enumerate(parts, len(own.sources)):
        labels[part.sentences] = place
    for start, end, label in runs_of(labels):
        span = Segment(int(layout.places[start]), int(layout.places[end]), None, first_words=layout.first_words[start])
        if label >= len(own.sources):
            part = parts[label - len(own.sources)]
            yield replace(span, author=part.author, mixed=part.mixed, reason=in_words(part.reasons))
        elif label >= 0:
            yield replace(span, source_author=own.sources[label].author, source_title=own.sources[label].title)
        else:
            yield replace(span, shared=label == _SHARED)


def _summary(segments: Sequence[Segment], words: int) -> Iterator[VerdictReason]:
    """What share of the text is copied, mixed, by each author, and by nobody who can be named."""
    copied: Counter[tuple[str, str]] = Counter()
    shares: Counter[str | None] = Counter()
    for part in segments:
        if part.source_author:
            copied[part.source_author, part.source_title or ""] += part.end_word - part.start_word
        elif not part.mixed:
            shares[part.author] += part.end_word - part.start_word
    if copied:
        (author, title), others = copied.most_common()[0][0], other_stored_texts(len(copied) - 1)
        yield because(
            ReasonCode.REPEATS_STORED_TEXT, share=copied.total() / words, title=title, author=author, others=others
        )
    if mixed := words - copied.total() - shares.total():
        yield because(ReasonCode.MIXED_AUTHORS, share=mixed / words)
    for name, size in shares.most_common():
        share = size / words
        yield (
            because(ReasonCode.AUTHORS_SHARE, author=name, share=share)
            if name
            else because(ReasonCode.UNNAMED_SHARE, share=share)
        )
