"""`quillprint segments`"""

from typing import Annotated

import typer

from quillprint.answers.values import OUTSIDER_RATE, Segmentation
from quillprint.cli.batch import Failures, answers, given_files
from quillprint.cli.candidates import Candidates, candidate_names
from quillprint.cli.options import OutsiderRate, Paths, ReportFile, Target
from quillprint.cli.output import show, show_table
from quillprint.cli.report_file import OutFolder, Report
from quillprint.cli.session import connected
from quillprint.cli.showing import collect, show_grounds, show_heading, wants_detail
from quillprint.corpus_files.files import File
from quillprint.report.wording import part_in_words


def segments(
    paths: Paths,
    target: Target,
    closed_set: Annotated[bool, typer.Option("--closed-set", help="Assert that a candidate wrote each part.")] = False,
    candidates: Candidates = None,
    outsider_rate: OutsiderRate = OUTSIDER_RATE,
    report: ReportFile = None,
    out: OutFolder = None,
) -> None:
    """Say who wrote which part of each text. Parts by nobody known stay unnamed."""
    failures = Failures(target.json)
    files, page = given_files(paths, failures), Report.at(report, "Segments", out)
    with connected(target) as client:
        names = candidate_names(client, candidates or [])

        def ask(file: File) -> Segmentation:
            content = page.read(file)
            return client.segments(
                content,
                file_name=file.name,
                closed_set=closed_set,
                candidates=names,
                outsider_rate=outsider_rate,
                detailed=wants_detail(files, report or out, target),
            )

        answered = collect(answers(files, ask, "Segmenting", failures), target)
        for file, answer in () if target.json else answered:
            show_heading(file, answer)
            rows = (
                [part.start_word, part.end_word, part_in_words(part), f"{part.first_words} …"]
                for part in answer.segments
            )
            show_table([">From word", ">To word", "Author", "First words"], rows)
            if len(answered) == 1:
                show_grounds(answer, closed_set=closed_set)
            show()
        asked = {"closed set": closed_set, "candidates": ", ".join(names) or "all", "outsider rate": outsider_rate}
        page.write(client, answered, failures, asked)
    failures.finish()
