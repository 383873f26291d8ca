"""The parts of an answer that every kind of question prints."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from quillprint.answers.values import Attribution, Comparison, Evidence, Segmentation, Verification
from quillprint.cli.advice import reason_with_advice
from quillprint.cli.batch import say_left_out
from quillprint.cli.options import Target
from quillprint.cli.output import show, show_json, show_table
from quillprint.corpus_files.files import File
from quillprint.report import references, side_by_side, wording
from quillprint.report.case_wording import KEY, errors_in_words
from quillprint.report.file_wording import facts_in_words, remarks_in_words
from quillprint.report.habits import habit_table
from quillprint.report.sections import Section

if TYPE_CHECKING:
    from quillprint.report.overview import Overview

Answer = TypeVar("Answer", bound=Attribution | Segmentation | Verification)


def wants_detail(files: Sequence[File], report: Path | None, target: Target) -> bool:
    """Whether the evidence will be shown in full."""
    return bool(report) or (len(files) == 1 and not target.json)


def collect(answered: Iterable[tuple[File, Answer]], target: Target) -> list[tuple[File, Answer]]:
    """Gathers the answers into a list and, with --json, prints each as it comes."""
    collected = []
    for file, answer in answered:
        collected.append((file, answer))
        say_left_out(file.path, answer.left_out)
        if target.json:
            show_json(answer, file=file.path, corpus=target.corpus)
    return collected


def show_heading(file: File, answer: wording.Answer) -> None:
    show(f"{file.path} ({answer.words:,} words): {wording.verdict_in_words(answer)}", style="bold")
    ratio = [wording.ratio_in_words(answer)] if isinstance(answer, wording.Judged) and answer.error_rates else []
    for line in (
        reason_with_advice(answer.reason, answer.reasons),
        *ratio,
        *wording.borrowing_in_words(answer),
    ):
        show(line)
    if isinstance(answer, Verification):
        for line in filter(None, [facts_in_words(answer), *remarks_in_words(answer)]):
            show(line)


def show_grounds(answer: wording.Answer, *, closed_set: bool = False) -> None:
    if answer.error_rates:
        show()
        show(
            errors_in_words(answer, None)
            if isinstance(answer, Comparison)
            else wording.rates_in_words(answer.error_rates, closed_set=closed_set)
        )
        if rows := wording.rate_rows(answer.error_rates, closed_set=closed_set):
            show_table(wording.RATE_HEADINGS, rows)
    if habits := habit_table(answer):
        show()
        show(f"{habits.title}:")
        show_table([habits.headings[0], *(f">{heading}" for heading in habits.headings[1:])], habits.rows())
        show(habits.lead)
    if not isinstance(answer, wording.Judged):
        _show_passages(answer.evidence)
        return
    for table in (tables := side_by_side.tables(answer)):
        show()
        show_table(table.headings, table.rows())
    if tables and answer.evidence.side_by_side:
        show(side_by_side.note(answer.evidence.side_by_side))
    if answer.evidence.reference:
        show()
        show(references.extent(answer))
    if habits or tables:
        show(f"For examples{' and the text part by part' * bool(habits)}, add --report FILE.html.")


def show_verifications(overview: "Overview") -> None:
    """A row for each text with its notes below it, and then whatever was not checked."""
    rows: list[list[object]] = []
    for one in overview.answered:
        answer = one.answer
        name = f"{answer.author}/{one.name}" if overview.stored else one.name
        rows.append([name, answer.words, wording.verdict_in_words(answer), wording.odds(answer)])
        rows += (["", "", f"  {note}", ""] for note in overview.notes(one))
    if rows:
        show_table(["Text" if overview.stored else "File", ">Words", "Verdict", ">Likelihood ratio"], rows)
        show()
        for word, meaning in KEY.items():
            show(f"{word}: {meaning}", style="dim")
        show()
    unweighed = [
        answer for _, _, answer in overview.answered if not (answer.error_rates or answer.evidence.matched_share)
    ]
    for reason in dict.fromkeys(reason_with_advice(answer.reason, answer.reasons) for answer in unweighed):
        show(reason)
    unchecked, others = overview.not_checked()
    if unchecked:
        show_table(["Not checked", "File", "Why"], unchecked)
        show()
    if others:
        show(others)


def show_sections(sections: Sequence[Section]) -> None:
    for section in sections:
        if section.report_only:
            continue
        show()
        show(section.title, style="bold")
        if section.rows:
            show_table(section.headings, section.rows)
        for line in section.lines:
            show(line)


def _show_passages(evidence: Evidence) -> None:
    if evidence.passages:
        show()
        show("Nearest known passages:")
    for passage in evidence.passages:
        place = (
            f"{passage.document.author}, {passage.document.title}, words {passage.start_word:,} to {passage.end_word:,}"
        )
        show(f"  {place}: {' '.join(passage.text.split()[:14])} …")
