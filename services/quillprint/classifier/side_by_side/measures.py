"""The lengths of sentences and words, the variety of words, and the rates of marks."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from quillprint.answers.values import Example, Measure, Quantity, Span
from quillprint.classifier.side_by_side.samples import Sample
from quillprint.languages import BY_CHARACTER
from quillprint.text.tokens import Shape

Values = Mapping[tuple[Quantity, str], float]
"""This holds one text's values, by quantity and mark. A mark that it lacks has no entry."""
_STRETCH = 100
_MOST_MARKS, _MARKS_QUOTED = 5, 1
_REDUNDANT_MARKS = frozenset(".。।)]}」』》〉】")
"""They would only repeat the length of sentences, or the rate of an opening mark."""
_FEW_LOWER_CASE_STARTS = 3


def values_of(sample: Sample) -> Values:
    tokens, words = sample.tokens, sample.tokens.word_indices()
    forms, terms = tokens.forms[words], sample.terms
    opens = np.diff(sample.sentences[words], prepend=-1) > 0
    sentences, openers = int(opens.sum()), forms[opens & ~sample.resumes[words]].tolist()
    size = min(_STRETCH, len(forms))
    stretches = np.sort(tokens.keys[forms[: len(forms) // size * size]].reshape(-1, size), axis=1)
    lower_case = sum(terms[form][0].islower() and not tokens.shapes[form, Shape.UPPER] for form in openers)
    marks = Counter(terms[form] for form in tokens.forms[~sample.is_word].tolist())
    return {
        (Quantity.SENTENCE_LENGTH, ""): len(words) / sentences,
        (Quantity.WORD_LENGTH, ""): float(tokens.shapes[forms, Shape.LENGTH].mean()),
        (Quantity.DISTINCT_WORDS, ""): 100 * float(1 + (np.diff(stretches) != 0).sum(axis=1).mean()) / size,
        (Quantity.LOWER_CASE_STARTS, ""): 100 * lower_case / max(len(openers), 1),
        **{(Quantity.MARK, mark): 1000 * count / len(words) for mark, count in marks.items()},
    }


def measures(questioned: Sample, known: Sequence[Sample]) -> tuple[Measure, ...]:
    """The marks are those that the two sides use most, whether or not they agree on them."""
    ours, own, sizes = values_of(questioned), list(map(values_of, known)), [sample.words for sample in known]
    keys = dict.fromkeys(key for values in (ours, *own) for key in values)
    usual = {key: float(np.average([values.get(key, 0) for values in own], weights=sizes)) for key in keys}
    marks = [key for key in keys if key[0] is Quantity.MARK and key[1] not in _REDUNDANT_MARKS]
    marks = sorted(marks, key=lambda key: (-ours.get(key, 0) - usual[key], key))[:_MOST_MARKS]
    quoted = sorted(marks, key=lambda key: -abs(ours.get(key, 0) ** 0.5 - usual[key] ** 0.5))[:_MARKS_QUOTED]
    hidden = {Quantity.MARK, *([Quantity.WORD_LENGTH] if questioned.language in BY_CHARACTER else [])}
    if max(values[Quantity.LOWER_CASE_STARTS, ""] for values in (ours, usual)) < _FEW_LOWER_CASE_STARTS:
        hidden.add(Quantity.LOWER_CASE_STARTS)

    def example(key: tuple[Quantity, str], samples: Sequence[Sample], value: float) -> Example | None:
        if key[0] is Quantity.SENTENCE_LENGTH:
            return _typical_sentence(max(samples, key=lambda sample: sample.words), value)
        return _use_of_mark(samples, key[1]) if key in quoted else None

    return tuple(
        Measure(
            quantity=key[0],
            mark=key[1],
            questioned=ours.get(key, 0),
            known=usual[key],
            known_range=_span(own, key) if len(own) > 1 else None,
            questioned_example=example(key, [questioned], ours.get(key, 0)),
            known_example=example(key, known, usual[key]),
        )
        for key in [*(key for key in keys if key[0] not in hidden), *marks]
    )


def _span(texts: Sequence[Values], key: tuple[Quantity, str]) -> Span:
    found = [values.get(key, 0) for values in texts]
    return Span(min(found), max(found))


def _typical_sentence(sample: Sample, length: float) -> Example:
    """Of those nearest to this length, the one nearest to the middle of the text."""
    lengths = np.bincount(sample.sentences[sample.is_word])
    off_centre = np.abs(np.linspace(-0.4, 0.4, len(lengths)))
    return sample.sentence(int(np.where(lengths, np.abs(lengths - round(length)) + off_centre, np.inf).argmin()))


def _use_of_mark(samples: Sequence[Sample], mark: str) -> Example | None:
    for sample in samples:
        if len(uses := np.flatnonzero(np.array([term == mark for term in sample.terms])[sample.tokens.forms])):
            return sample.example(*[int(uses[len(uses) // 2])] * 2)
    return None
