"""The split of a score in words: the habits that count most, and the text in parts. For the terminal and the report."""

from dataclasses import dataclass

from quillprint.answers.reasons import ReasonCode
from quillprint.answers.values import Comparison, Evidence, Example, Habit, Part
from quillprint.report.features import feature_in_words, value_in_words
from quillprint.report.wording import Answer, Judged, writer_of

_ADJUSTMENT = "This comes from no habit: it sets the zero of the score."
_SHADES = 4
_NEXT_TO_NOTHING = 0.005


@dataclass(frozen=True)
class Line:
    label: str
    adds: str
    rates: tuple[str, ...] = ("", "", "")
    examples: tuple[Example | None, ...] = (None, None, None)
    note: str = ""


@dataclass(frozen=True)
class HabitTable:
    title: str
    lead: str
    headings: tuple[str, ...]
    groups: dict[str, list[Line]]
    """The habits, under whom they speak for."""
    sums: list[Line]

    def rows(self) -> list[list[str]]:
        lines = [*(line for group in self.groups.values() for line in group), *self.sums]
        return [[line.label, line.adds, *line.rates] for line in lines]


def habit_table(answer: Answer) -> HabitTable | None:
    evidence = answer.evidence
    if not evidence.habits:
        return None
    if isinstance(answer, Judged):
        first, against = writer_of(answer), f"Against {writer_of(answer)}"
        title, sides = f"What counts for and against {first}", (known_side(answer), "Other writers")
        unit = "A text by somebody else scores about 0, give or take 1."
    else:
        first, second = str(evidence.first), str(evidence.second)
        title, against, sides = f"Habits that tell {first} from {second}", f"For {second}", (first, second)
        unit = f"The score is how far {first} leads {second}."
    groups = {
        heading: [_line(habit) for habit in evidence.habits if (habit.contribution > 0) == wanted]
        for heading, wanted in ((f"For {first}", True), (against, False))
    }
    lead = (
        f"The score is a sum over thousands of habits, and these count most. {unit} Rates are per 1,000 "
        "words and marks, and square brackets stand for any word of a kind."
    )
    headings = "Habit", "Adds", "This text", *sides
    return HabitTable(title, lead, headings, {name: own for name, own in groups.items() if own}, _sums(evidence))


def known_side(answer: Judged) -> str:
    return "Known texts" if isinstance(answer, Comparison) else "Their other texts"


def signed(contribution: float) -> str:
    return f"{contribution:+.2f}".replace("-", "−") if abs(contribution) >= _NEXT_TO_NOTHING else "0.00"


def times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count:,} times")


def _line(habit: Habit) -> Line:
    ours, *theirs = (value_in_words(habit.feature, rate) for rate in (habit.in_text, habit.in_first, habit.in_second))
    examples = habit.questioned_example, habit.known_example, habit.second_example
    rates = f"{ours} ({times(habit.uses)})" if habit.uses else ours, *theirs
    return Line(feature_in_words(habit.feature), signed(habit.contribution), rates, examples)


def _sums(evidence: Evidence) -> list[Line]:
    if not (split := evidence.split):
        return []
    return [
        Line(f"The other {split.other_habits:,} habits", signed(split.rest)),
        Line("Adjustment", signed(split.adjustment), note=_ADJUSTMENT),
        Line("The score", signed(split.score)),
    ]


@dataclass(frozen=True)
class Shaded:
    part: Part
    side: str
    """Whether it counts "for" or "against" the writer. Empty if it adds nothing."""
    shade: int
    """From 1 to 4, by its contribution for each word."""
    unlike: bool
    """Whether most of it lies in the stretch that the answer calls unlike the rest."""


def shaded_parts(answer: Judged) -> list[Shaded]:
    """The darkest shade starts where a whole text that went on so would score 4.5, or at three quarters of the
    strongest part if that is higher."""
    parts = answer.evidence.parts
    levels = [abs(part.contribution) * parts[-1].end_word / max(part.end_word - part.start_word, 1) for part in parts]
    step = max([6, *levels]) / _SHADES
    stretches = [reason.numbers for reason in answer.reasons if reason.code is ReasonCode.LIKE_IN_ONE_PART]
    return [
        Shaded(
            part,
            "" if abs(part.contribution) < _NEXT_TO_NOTHING else "for" if part.contribution > 0 else "against",
            min(int(level / step) + 1, _SHADES),
            any(one["start_word"] <= (part.start_word + part.end_word) / 2 < one["end_word"] for one in stretches),
        )
        for part, level in zip(parts, levels, strict=True)
    ]
