"""The texts of a reference, and those that were left out of it, in words."""

from collections import Counter

from quillprint.answers.values import Comparison, Exclusion, ReferenceText
from quillprint.report.numbers import counted
from quillprint.report.wording import Judged

_CAUSES = {
    Exclusion.REFUSED: "could not be used",
    Exclusion.DUPLICATE: "given twice",
    Exclusion.PARTY: "by a writer who has some of the known or questioned texts",
    Exclusion.TOO_SHORT: "by a writer with too few words",
    Exclusion.OTHER_KIND: "by a writer of another kind of text",
    Exclusion.SPARE: "beyond the number of writers or texts that is used",
}
_USED = "Used."
_MOST_NAMED = 10


def extent(answer: Judged) -> str:
    """How many texts the reference had, and how many were left out for each cause."""
    assert answer.evidence.reference
    counts = {tally.exclusion: tally.texts for tally in answer.evidence.reference.tallies}
    used = counts.pop(None, 0)
    left_out = "; ".join(f"{count:,} {_CAUSES[cause]}" for cause, count in counts.items() if cause)
    return f"The reference has {counted(used, 'text')}. " + (
        f"Left out: {left_out}." if counts else "None was left out."
    )


def rows(answer: Judged) -> list[tuple[str, str, str]]:
    """Each file's name, its digest, and what became of it, with those that were left out first. A table has one row
    for its messages that fared alike."""
    assert answer.evidence.reference
    files = answer.files if isinstance(answer, Comparison) else ()
    refusals = {note.position: note.failure.message for note in files if note.failure}

    def fate(text: ReferenceText) -> str:
        if text.position in refusals:
            return f"Left out. {refusals[text.position]}"
        return f"Left out: {_CAUSES[text.exclusion]}." if text.exclusion else _USED

    texts = sorted(answer.evidence.reference.texts, key=lambda text: [*Exclusion, None].index(text.exclusion))
    found = Counter((text.name, text.digest, fate(text)) for text in texts)
    return [
        (name, digest, f"{said} ({count:,} texts)" if count > 1 else said)
        for (name, digest, said), count in found.items()
    ]


def left_out(listed: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """The first few of these `rows` that were not used. They are said before the whole list."""
    return [row for row in listed if not row[2].startswith(_USED)][:_MOST_NAMED]
