"""The side-by-side measures as tables, for the terminal and the report alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from quillprint.answers.values import Example, Measure, Quantity, SideBySide, Span, Spelling, Usage
from quillprint.report.habits import known_side, times
from quillprint.report.numbers import counted
from quillprint.report.wording import Judged

_QUANTITIES = {
    Quantity.SENTENCE_LENGTH: "Words in a sentence",
    Quantity.WORD_LENGTH: "Letters in a word",
    Quantity.DISTINCT_WORDS: "Different words in 100",
    Quantity.LOWER_CASE_STARTS: "Lower-case starts in 100 sentences",
}
_MARKS = {
    ",": "Commas",
    ";": "Semicolons",
    ":": "Colons",
    "!": "Exclamation marks",
    "?": "Question marks",
    '"': "Quotation marks",
    "(": "Brackets",
    "[": "Square brackets",
    "—": "Dashes",
    "…": "Ellipses",
    "/": "Slashes",
}


@dataclass(frozen=True)
class Line:
    label: str
    questioned: str
    known: str
    questioned_example: Example | None
    known_example: Example | None


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    """The title, and then the two sides."""
    lines: Sequence[Line]

    def rows(self) -> list[list[str]]:
        return [[line.label, line.questioned, line.known] for line in self.lines]


def note(found: SideBySide) -> str:
    what = (
        "These describe the texts and weigh nothing"
        if found.measures
        else "Spelling variants may be worth asking about"
    )
    ranges = " In brackets: the lowest and highest known text." * bool(found.measures and found.known_texts > 1)
    return (
        f"{what}, and two texts by one writer can differ in them too. Counted in {found.questioned_words:,} questioned "
        f"words, and {found.known_words:,} words of {counted(found.known_texts, 'known text')}.{ranges}"
    )


def tables(answer: Judged) -> list[Table]:
    if not (found := answer.evidence.side_by_side):
        return []
    parts = {
        "Sentences and marks": list(map(_measure, found.measures)),
        "Spelling variants": list(map(_spelling, found.spellings)),
        "Favourite phrases": list(map(_phrase, found.phrases)),
    }
    return [Table([title, "Questioned text", known_side(answer)], lines) for title, lines in parts.items() if lines]


def _measure(measure: Measure) -> Line:
    def number(value: float) -> str:
        return f"{value:.{0 if measure.quantity is Quantity.DISTINCT_WORDS else 1}f}"

    def span(values: Span) -> str:
        return " to ".join(dict.fromkeys(map(number, (values.low, values.high))))

    marks = _MARKS.get(measure.mark, f"“{measure.mark}”")
    own = span(measure.known_range) if measure.known_range else ""
    return Line(
        _QUANTITIES.get(measure.quantity) or f"{marks} in 1,000 words",
        number(measure.questioned),
        number(measure.known) + f" ({own})" * (" to " in own),
        measure.questioned_example,
        measure.known_example,
    )


def _spelling(spelling: Spelling) -> Line:
    variants = [usage for usage in spelling.variants if usage.questioned or usage.known]
    if len(variants) == 1:  # what else they could have written
        variants.append(next(usage for usage in spelling.variants if usage is not variants[0]))
    return Line(
        " or ".join(f"“{usage.form}”" for usage in variants),
        ", ".join(f"“{usage.form}” {times(usage.questioned)}" for usage in variants if usage.questioned),
        ", ".join(f"“{usage.form}” {times(usage.known)}" for usage in variants if usage.known),
        max(variants, key=lambda usage: usage.questioned).questioned_example,
        max(variants, key=lambda usage: usage.known).known_example,
    )


def _phrase(usage: Usage) -> Line:
    counts = times(usage.questioned), times(usage.known)
    return Line(f"“{usage.form}”", *counts, usage.questioned_example, usage.known_example)
