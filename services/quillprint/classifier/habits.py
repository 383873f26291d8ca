"""The habits and phrases that add most to a score, and take most from it, with their rates and examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from quillprint.answers.values import Example, Habit, Split
from quillprint.arrays import Floats, Ints
from quillprint.attribution.contributions import Contributions, Writer
from quillprint.classifier.side_by_side.samples import Sample
from quillprint.features.vocabulary import Uses, Vocabulary
from quillprint.runtime.lazy import lazy

_WITH_THE_LEAD, _AGAINST_THE_LEAD = 8, 3
_MOST_TRIED = 40


@dataclass(frozen=True)
class Quoted:
    """The texts from which examples are taken. Any of them may be missing."""

    questioned: Sequence[Sample] = ()
    first: Sequence[Sample] = ()
    second: Sequence[Sample] = ()


def telling_habits(
    found: Contributions, names: tuple[str, str], quoted: Quoted, *, scale: float = 1, score: float | None = None
) -> tuple[tuple[Habit, ...], Split]:
    """Those for the first name, then those for the second, each from the strongest on. Of "going to" and
    "am going to", only the stronger is shown.

    The contributions are multiplied by `scale`. `score` is what they are part of, if that is more than their lead.
    """
    habits, score = _Habits(found, quoted), scale * found.lead if score is None else score
    shares = scale * habits.contributions

    def strongest(sign: int, name: str) -> Iterator[Habit]:
        tried = np.argpartition(-sign * shares, min(_MOST_TRIED, len(shares) - 1))[:_MOST_TRIED]
        named: list[str] = []
        for number in sorted(tried.tolist(), key=lambda number: (-sign * shares[number], number)):
            habit = habits.described(number) if sign * shares[number] > 0 else None
            if habit and not any(_nested(habit.feature, other) for other in named):
                named.append(habit.feature)
                yield replace(habit, favours=name, contribution=float(shares[number]))

    counts = (_WITH_THE_LEAD, _AGAINST_THE_LEAD)[:: 1 if score >= 0 else -1]
    shown = (*islice(strongest(1, names[0]), counts[0]), *islice(strongest(-1, names[1]), counts[1]))
    total = float(shares.sum())
    rest, others = total - sum(habit.contribution for habit in shown), np.count_nonzero(shares) - len(shown)
    return shown, Split(score=score, other_habits=int(others), rest=rest, adjustment=score - total)


@dataclass(frozen=True)
class _Finder:
    """Finds an example of a feature or of a sequence in one text."""

    sample: Sample
    vocabulary: Vocabulary

    @lazy
    def _uses(self) -> list[Uses]:
        return self.vocabulary.uses(self.sample.tokens)

    @lazy
    def _keys(self) -> Ints:
        return self.vocabulary.sequence_keys(self.sample.tokens)

    def feature(self, feature: int) -> Example | None:
        found = ((family.starts[family.features == feature], family.length) for family in self._uses)
        return next((self._example(starts, length) for starts, length in found if len(starts)), None)

    def sequence(self, keys: Ints) -> Example | None:
        return self._example(_starts_of(keys, self._keys), len(keys))

    def _example(self, starts: Ints, length: int) -> Example | None:
        """The middle use, which is seldom in a heading. One that reaches over a passage that was set aside would quote
        that passage."""
        gaps, ends = np.cumsum(self.sample.resumes), np.minimum(starts + max(length, 1), len(self.sample.tokens)) - 1
        whole = np.flatnonzero(gaps[starts] == gaps[ends])
        if not len(whole):
            return None
        found = self.sample.example(*(int(tokens[whole[len(whole) // 2]]) for tokens in (starts, ends)))
        return found if length else Example(found.before + found.found + found.after, "", "")


@dataclass(frozen=True)
class _Habits:
    """They are numbered through the features, and then through the text's sequences."""

    found: Contributions
    quoted: Quoted

    @lazy
    def contributions(self) -> Floats:
        """A word, or a pair of words, that both views count is one habit."""
        found = self.found
        features, sequences = found.by_feature.copy(), found.by_sequence.copy()
        for family in found.uses[:2] if len(sequences) else ():
            (starts, lengths), twins = found.first_uses, np.full(len(found.tokens), -1)
            twins[family.starts] = np.where(found.space.vocabulary.literal[family.features], family.features, -1)
            same = np.flatnonzero((lengths == family.length) & (twins[starts] >= 0))
            np.add.at(features, twins[starts[same]], sequences[same])
            sequences[same] = 0
        return np.append(features, sequences)

    def described(self, number: int) -> Habit | None:
        features = len(self.found.by_feature)
        return self._feature(number) if number < features else self._sequence(number - features)

    def _feature(self, feature: int) -> Habit:
        found, counted = self.found, feature < len(self._counts)
        rates = float(self._values[feature]), *_first_and_others([writer.values[feature] for writer in found.writers])
        examples = (next(filter(None, (one.feature(feature) for one in side)), None) for side in self._finders)
        uses = int(self._counts[feature]) if counted else 0
        return Habit(found.space.names[feature], "", *rates, uses, 0, *examples)

    def _sequence(self, place: int) -> Habit | None:
        """None if the first writer seems to use it but no use can be shown, since two phrases may share a column."""
        found, column = self.found, self.found.sequences.columns[[place]]
        start, length = (int(values[place]) for values in found.first_uses)
        keys = self._keys[start : start + length]
        examples = [next(filter(None, (one.sequence(keys) for one in side)), None) for side in self._finders]
        rates = _first_and_others([_rate(writer, column) for writer in found.writers])
        if any(
            rate and side and not shown
            for rate, side, shown in zip(rates, self._finders[1:], examples[1:], strict=True)
        ):
            return None
        name, uses = (
            found.space.vocabulary.sequence_terms(found.tokens, slice(start, start + length)),
            len(_starts_of(keys, self._keys)),
        )
        return Habit(" ".join(name), "", 1000 * uses / len(found.tokens), *rates, uses, 0, *examples)

    @lazy
    def _finders(self) -> list[list[_Finder]]:
        sides = self.quoted.questioned, self.quoted.first, self.quoted.second
        return [[_Finder(one, self.found.space.vocabulary) for one in side if len(one.tokens)] for side in sides]

    @lazy
    def _keys(self) -> Ints:
        return self.found.space.vocabulary.sequence_keys(self.found.tokens)

    @lazy
    def _counts(self) -> Ints:
        return np.asarray(self.found.counts.counts.sum(axis=0))

    @lazy
    def _values(self) -> Floats:
        return self.found.counts.mean_values()


def _nested(first: str, second: str) -> bool:
    """Whether one phrase is part of the other, and is more than a mark."""
    shorter, longer = sorted((first, second), key=len)
    return f" {shorter} " in f" {longer} " and any(map(str.isalpha, shorter))


def _starts_of(run: Ints, keys: Ints) -> Ints:
    starts = np.flatnonzero(keys[: max(len(keys) - len(run) + 1, 0)] == run[0])
    return starts.compress((keys[starts[:, None] + np.arange(len(run))] == run).all(axis=1))


def _rate(writer: Writer, column: Ints) -> float:
    assert writer.phrasing
    return float(writer.phrasing.rates.at(column)[0])


def _first_and_others(rates: Sequence[float]) -> tuple[float, float]:
    return float(rates[0]), float(np.mean(rates[1:]))
