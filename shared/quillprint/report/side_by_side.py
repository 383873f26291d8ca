"""The side-by-side measures as tables, for the terminal and the report alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from quillprint.answers import Comparison, Example, Measure, Quantity, SideBySide, Span, Spelling, Usage
from quillprint.reasons import ReasonCode
from quillprint.report.numbers import counted
from quillprint.report.wording import Judged

CAVEAT = (
    "These are a few habits that a reader can check. The verdict rests on thousands, and is not computed from these. "
    "Two texts by one writer differ in some of them too, and the spellings and phrases were picked for standing out."
)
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
    reference: str
    questioned_example: Example | None
    known_example: Example | None
    measure: Measure | None = None


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    """The title, the two sides and, if there is one to show, the reference."""
    lines: Sequence[Line]

    def rows(self) -> list[list[str]]:
        return [[line.label, line.questioned, line.known, line.reference][: len(self.headings)] for line in self.lines]


def extent(found: SideBySide) -> str:
    return (
        f"Measured on {found.questioned_words:,} questioned words, and {found.known_words:,} words of "
        f"{counted(found.known_texts, 'known text')}."
    )


def tables(answer: Judged) -> list[Table]:
    """A reference of another kind would mislead, so it is not shown."""
    if not (found := answer.evidence.side_by_side):
        return []
    writers = 0 if ReasonCode.WRONG_REFERENCE in {why.code for why in answer.reasons} else found.reference_writers
    sides = ["Questioned text", "Known texts" if isinstance(answer, Comparison) else "Their other texts"]
    parts = {
        ("Sentences and marks", f"{writers:,} others: usual range"): list(map(_measure, found.measures)),
        ("Spelling variants", f"{writers:,} others: used by"): list(map(_spelling, found.spellings)),
        ("Favourite phrases", f"{writers:,} others: used by"): list(map(_phrase, found.phrases)),
    }
    return [
        Table([title, *sides, *[others] * bool(writers)], lines) for (title, others), lines in parts.items() if lines
    ]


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
        span(measure.reference_range) if measure.reference_range else "",
        measure.questioned_example,
        measure.known_example,
        measure,
    )


def _spelling(spelling: Spelling) -> Line:
    variants = [usage for usage in spelling.variants if usage.questioned or usage.known or usage.reference_writers]
    if len(variants) == 1:  # what else they could have written
        variants.append(next(usage for usage in spelling.variants if usage is not variants[0]))
    return Line(
        " or ".join(f"“{usage.form}”" for usage in variants),
        ", ".join(f"“{usage.form}” {_times(usage.questioned)}" for usage in variants if usage.questioned),
        ", ".join(f"“{usage.form}” {_times(usage.known)}" for usage in variants if usage.known),
        ", ".join(f"“{usage.form}” {usage.reference_writers:,}" for usage in variants),
        max(variants, key=lambda usage: usage.questioned).questioned_example,
        max(variants, key=lambda usage: usage.known).known_example,
    )


def _phrase(usage: Usage) -> Line:
    counts = _times(usage.questioned), _times(usage.known), f"{usage.reference_writers:,}"
    return Line(f"“{usage.form}”", *counts, usage.questioned_example, usage.known_example)


def _times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count:,} times")
