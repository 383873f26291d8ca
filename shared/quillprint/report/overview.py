"""A class, or any several verifications: one table and one chart, and a page for each answer."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from quillprint.answers.display import Row
from quillprint.answers.values import FLAG_RATE, Consistency, Match, Screening, ScreenSummary, Verification
from quillprint.report.answer_charts import row_names
from quillprint.report.exhibits import Exhibits
from quillprint.report.figures import GREY, Chart, Look, legend, look, marks
from quillprint.report.file_wording import remarks_in_words
from quillprint.report.formats import csv_of_rows
from quillprint.report.numbers import counted
from quillprint.report.pages import Answered, Frame, render, verdict_page
from quillprint.report.sections import listed
from quillprint.report.unchecked import Unchecked, unchecked_of
from quillprint.report.wording import (
    borrowing_in_words,
    in_one_part,
    match_in_words,
    summary_in_words,
    verdict_in_words,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMED, _MOST_IN_FULL = 40, 100
_FEW_ABSENT, _MOST_ABSENT_NAMED, _MOST_MATCHES_NAMED = 10, 50, 5
_MATCHED = "matched"
_LOOKS = {
    Consistency.INCONSISTENT: ("Inconsistent: flagged", look(1)),
    _MATCHED: ("Matches another text", Look(look(1).colour, (), "X")),
    Consistency.INCONCLUSIVE: ("Inconclusive", Look(GREY, (), "^")),
    Consistency.CONSISTENT: ("Consistent", look(0)),
}


@dataclass(frozen=True)
class Overview:
    answered: Sequence[Answered[Verification]]
    summary: ScreenSummary | None = None
    flag_rate: float = FLAG_RATE
    """The one that was asked for."""
    unchecked: Sequence[Unchecked] = ()
    stored: bool = False
    """Whether the texts are the corpus's own."""
    matches: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """This says in words whose texts each text matches, under that text's author and name."""

    @classmethod
    def of(
        cls,
        screening: Screening,
        names: Sequence[str] = (),
        digests: Sequence[str] = (),
        flag_rate: float = FLAG_RATE,
        *,
        refused: Iterable[Unchecked] = (),
        passed_over: Iterable[Path] = (),
    ) -> "Overview":
        """The names and SHA-256 digests are in the order of sending. Stored texts need none. `refused` and
        `passed_over` are the class's files that were not sent."""
        results = screening.results
        by_position = sorted(results, key=lambda result: result.position)
        names = [*names, *(result.name or f"Text {result.position + 1}" for result in by_position[len(names) :])]
        digests = [*digests, *(result.file_sha256 or "" for result in by_position[len(digests) :])]
        answered, matches = [], {}
        for result in results:
            if result.verification:
                name = names[result.position]
                answered.append(Answered(name, digests[result.position], result.verification))
                sources = [_source(match, result.author) for match in result.matches]
                matches[result.author, name] = listed(sources, _MOST_MATCHES_NAMED)
        answered.sort(key=lambda one: not _stands_out(one.answer))
        unchecked, stored = unchecked_of(screening, names, refused, passed_over), any(one.document for one in results)
        return cls(answered, screening.summary, flag_rate, unchecked, stored, matches)

    def sentences(self) -> list[str]:
        """The headline comes first, and then how many were not checked."""
        if not self.summary:
            return []
        headline, *rest = summary_in_words(self.summary, self.flag_rate, stored=self.stored)
        if disguised := sum(_is_disguised(one.answer) for one in self.answered):
            headline += f" {disguised:,} {'holds' if disguised == 1 else 'hold'} disguised letters or hidden text."
        if partly := sum(in_one_part(one.answer) for one in self.answered):
            headline += f" {partly:,} {'is' if partly == 1 else 'are'} like the author's work in one part only."
        files = sum(bool(one.file) for one in self.unchecked)
        parts = [f"{counted(files, 'file')} that got no answer"] * bool(files)
        parts += [f"{counted(self._absent, 'author')} of the corpus who handed in nothing"] * bool(self._absent)
        return [headline, *[f"Not checked: {', and '.join(parts)}."] * bool(parts), *rest]

    @property
    def _absent(self) -> int:
        unnamed = self.summary.absent - len(self.summary.absent_authors) if self.summary else 0
        return unnamed + sum(not one.file for one in self.unchecked)

    def not_checked(self) -> tuple[list[Unchecked], str]:
        """The rows of a table, and a sentence to follow it or nothing.

        Where more authors are absent than present, the corpus holds other people than this class. They then share one
        sentence, and only the CSV has a row for each.
        """
        if self._absent <= max(_FEW_ABSENT, len({one.answer.author for one in self.answered})):
            return list(self.unchecked), ""
        absent = listed([one.author for one in self.unchecked if not one.file], _MOST_ABSENT_NAMED)
        said = f"These authors of the corpus handed in nothing, and may not be of this class: {absent}."
        return [one for one in self.unchecked if one.file], f"{said} The table as CSV has a row for each."

    def notes(self, one: Answered[Verification]) -> list[str]:
        """What a reader of the table must know beside the verdict. The first may name a classmate."""
        answer, notes = one.answer, []
        if sources := self.matches.get((answer.author, one.name)):
            notes.append(f"Matches {sources}.")
        elif answer.evidence.matched_share:
            notes.append(match_in_words(answer))
        elif answer.evidence.largely_borrowed and answer.error_rates:
            notes += borrowing_in_words(answer)
        notes += [answer.left_out.sentence()] if answer.left_out else []
        return notes + remarks_in_words(answer)

    def page(self, frame: Frame, links: Sequence[str] | None = None) -> str:
        """Returns the overview alone if each answer has a link. Otherwise the answers' pages follow it, though in a
        large class only those to review."""
        full = [
            number
            for number, (_, _, answer) in enumerate(self.answered if links is None else ())
            if len(self.answered) <= _MOST_IN_FULL or _to_review(answer)
        ]
        return render(
            "overview.html",
            frame,
            notes=self.notes,
            not_checked=self.not_checked(),
            answered=self.answered,
            links={number: f"#text-{number + 1}" for number in full} if links is None else dict(enumerate(links)),
            full=full,
            shortened=links is None and len(full) < len(self.answered),
            among=self.summary,
            summary=self.sentences(),
            chart=self.chart(),
        )

    def verdict_page(self, frame: Frame, number: int) -> str:
        """Returns the page of one answer, counted from 0. It tells nothing of the others but their number."""
        return verdict_page(frame, self.answered[number], self.summary)

    def csv(self) -> str:
        """It starts with a byte order mark, without which Excel misreads names."""
        rows = [_row(one, self.matches.get((one.answer.author, one.name), "")) for one in self.answered]
        for author, file, cause in self.unchecked:
            verdict = "not answered" if file else "nothing handed in"
            rows.append({"text": file, "author": author, "verdict": verdict, "reason": cause})
        return "\ufeff" + csv_of_rows(rows)

    def chart(self) -> Chart | None:
        weighed = [one for one in self.answered if one.answer.error_rates]
        weighed.sort(key=lambda one: one.answer.log10_likelihood_ratio)
        height = 0.3 + 0.14 * min(len(weighed), _MOST_NAMED)
        description = "Each text's likelihood ratio"
        return Chart("overview", description, height, lambda axes: _ratios(weighed, axes), 0.75) if weighed else None

    def exhibits(self, frame: Frame) -> Exhibits:
        yield "overview.csv", self.csv()
        if chart := self.chart():
            yield "overview.svg", chart.svg
        seen: Counter[str] = Counter()
        for number, (name, _, answer) in enumerate(self.answered):
            # Not named by rank: a second run into the folder should replace an answer's page, not leave a stale one.
            title = name if self.stored else PurePath(name).stem
            stem = "-".join(re.sub(r"\W+", "-", part)[:30].strip("-") for part in (answer.author, title))
            seen[stem.casefold()] += 1
            count = f".{seen[stem.casefold()]}" if seen[stem.casefold()] > 1 else ""
            yield f"cases/{stem}{count}.html", self.verdict_page(frame, number)


def _is_disguised(answer: Verification) -> bool:
    return bool(answer.left_out and answer.left_out.disguised)


def _stands_out(answer: Verification) -> bool:
    """Whether the headline counts it."""
    flagged = answer.verdict is Consistency.INCONSISTENT
    return flagged or bool(answer.evidence.matched_share) or _is_disguised(answer) or in_one_part(answer)


def _to_review(answer: Verification) -> bool:
    return (
        _stands_out(answer)
        or answer.evidence.largely_borrowed
        or bool(answer.other_author or answer.left_out or answer.file_remarks)
    )


def _source(match: Match, author: str) -> str:
    if match.position is not None:
        return f"the submission of {match.author} ({match.share:.0%})"
    whose = (
        f"their own stored {match.title!r}"
        if match.author == author
        else f"the stored {match.title!r} by {match.author}"
    )
    return f"{whose} ({match.share:.0%})"


def _kind(answer: Verification) -> str:
    return _MATCHED if answer.evidence.matched_share and answer.verdict is Consistency.INCONCLUSIVE else answer.verdict


def _row(one: Answered[Verification], matches: str) -> Row:
    name, digest, answer = one
    return {
        "text": name,
        "author": answer.author,
        "verdict": str(answer.verdict),
        "matches": matches,
        "log10_likelihood_ratio": answer.log10_likelihood_ratio if answer.error_rates else None,
        "log10_low": answer.log10_interval.low if answer.log10_interval else None,
        "log10_high": answer.log10_interval.high if answer.log10_interval else None,
        "words": answer.words,
        "other_author": answer.other_author,
        "shared_share": answer.evidence.shared_share,
        "repeated_share": answer.evidence.repeated_share,
        "matched_share": answer.evidence.matched_share,
        "left_out": answer.left_out.sentence() if answer.left_out else "",
        "reason": answer.reason,
        "sha256": digest,
        "file_properties": " ".join(remarks_in_words(answer)),
        "case": answer.case,
    }


def _ratios(answered: Sequence[Answered[Verification]], axes: "Axes") -> None:
    entries, ratios = [], [one.answer.log10_likelihood_ratio for one in answered]
    for kind, (label, style) in _LOOKS.items():
        points = [
            (ratios[rank], rank, f"{name}: {verdict_in_words(answer)}")
            for rank, (name, _, answer) in enumerate(answered)
            if _kind(answer) == kind
        ]
        if points:
            entries.append((marks(axes, points, style, s=34 if len(answered) <= _MOST_NAMED else 14), label))
    reach = math.ceil(max(1, *map(abs, ratios)))
    ticks = range(-reach, reach + 1)
    axes.set_xticks(ticks, [f"{10 ** abs(tick):,} to 1" if tick else "even" for tick in ticks])
    named = answered if len(answered) <= _MOST_NAMED else ()
    axes.set_yticks(range(len(named)), row_names([(one.answer.author, one.name) for one in named]), fontsize=8)
    axes.set(xlim=(-reach - 0.1, reach + 0.1), ylim=(len(answered) - 0.3, -0.7))
    axes.set_xlabel("Likelihood ratio: against the claimed author on the left, for them on the right")
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.grid(axis="y")
    legend(axes, entries, below=0.4)
