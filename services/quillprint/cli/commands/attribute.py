"""`quillprint attribute`"""

from collections.abc import Sequence
from typing import Annotated

import typer

from quillprint.answers.values import OUTSIDER_RATE, Attribution
from quillprint.cli.batch import Failures, answers
from quillprint.cli.candidates import Candidates, candidate_names
from quillprint.cli.options import OutsiderRate, Paths, ReportFile, Target, Tuning
from quillprint.cli.output import show, show_table
from quillprint.cli.questioned import Together, questioned
from quillprint.cli.report_file import OutFolder, Report
from quillprint.cli.session import connected
from quillprint.cli.showing import collect, show_grounds, show_heading, wants_detail
from quillprint.corpus_files.files import File
from quillprint.report.numbers import percent
from quillprint.report.wording import verdict_in_words


def attribute(
    paths: Paths,
    target: Target,
    tuning: Tuning,
    closed_set: Annotated[bool, typer.Option("--closed-set", help="Assert that a candidate wrote each text.")] = False,
    candidates: Candidates = None,
    together: Together = False,
    outsider_rate: OutsiderRate = OUTSIDER_RATE,
    report: ReportFile = None,
    out: OutFolder = None,
) -> None:
    """Say who wrote each text, or that it cannot be told."""
    failures, settings = Failures(target.json), tuning.overrides()
    page = Report.at(report, "Attribution", out)
    files, read = questioned(paths, page, failures, together=together)
    with connected(target) as client:
        names = candidate_names(client, candidates or [])

        def ask(file: File) -> Attribution:
            return client.attribute(
                read(file),
                file_name=file.name,
                closed_set=closed_set,
                candidates=names,
                outsider_rate=outsider_rate,
                detailed=wants_detail(files, report or out, target),
                settings=settings,
            )

        answered = collect(answers(files, ask, "Attributing", failures), target)
        if not target.json:
            _show(answered, closed_set=closed_set)
        asked = {"closed set": closed_set, "candidates": ", ".join(names) or "all", "outsider rate": outsider_rate}
        page.write(client, answered, failures, asked, overrides=settings)
    failures.finish()


def _show(answered: Sequence[tuple[File, Attribution]], *, closed_set: bool) -> None:
    if len(answered) == 1:
        file, answer = answered[0]
        show_heading(file, answer)
        if not answer.evidence.largely_borrowed:
            show()
            show("Probabilities, if one of the candidates wrote it:")
            rows = (
                [candidate.rank, candidate.author, percent(candidate.probability)]
                for candidate in answer.candidates[:5]
            )
            show_table([">Rank", "Candidate", ">Probability"], rows)
        show_grounds(answer, closed_set=closed_set)
    elif answered:
        table = (
            [file.path, answer.words, verdict_in_words(answer), *leading(answer), _nobody(answer)]
            for file, answer in answered
        )
        show_table(
            ["File", ">Words", "Verdict", "First candidate", "Second", ">Nobody known" * (not closed_set)], table
        )
        show()
        show("The candidates' probabilities assume that one of them wrote the text; only the verdict is an answer.")
        show("For reasons, error rates and evidence, ask about one file or add --report FILE.html.")


def _nobody(answer: Attribution) -> str:
    return "" if answer.stranger_probability is None else f"{answer.stranger_probability:.0%}"


def leading(answer: Attribution) -> list[str]:
    """The first two candidates."""
    if answer.evidence.largely_borrowed:
        return ["", ""]
    tie = " (tie)" if len(answer.candidates) > 1 and answer.candidates[1].rank == 1 else ""
    return [*(f"{candidate.author} {percent(candidate.probability)}{tie}" for candidate in answer.candidates[:2]), ""][
        :2
    ]
