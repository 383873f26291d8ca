"""`quillprint verify` and `quillprint screen`"""

from collections.abc import Sequence
from typing import Annotated

import typer

from quillprint.answers import FLAG_RATE, Verification
from quillprint.cli.files import Failures, File, answers, find_files
from quillprint.cli.labels import LabelTable, label
from quillprint.cli.options import FlagRate, Paths, ReportFile, Target
from quillprint.cli.output import progress_bar, say, show, show_table
from quillprint.cli.report import Report
from quillprint.cli.session import connected
from quillprint.cli.showing import collect, show_grounds, show_heading, wants_detail
from quillprint.cli.wording import summary_in_words, verdict_in_words
from quillprint.errors import QuillprintError


def verify(
    paths: Paths,
    target: Target,
    author: Annotated[str, typer.Option(help="The claimed author.", show_default=False)],
    flag_rate: FlagRate = FLAG_RATE,
    report: ReportFile = None,
) -> None:
    """Check whether each text is by the claimed author, against the corpus's other authors."""
    failures = Failures(target.json)
    files, page = find_files(paths, failures), Report.at(report, "Verification")
    with connected(target) as client:

        def ask(file: File) -> Verification:
            content = page.read(file)
            return client.verify(
                content,
                author=author,
                file_name=file.name,
                flag_rate=flag_rate,
                detailed=wants_detail(files, report, target),
            )

        answered = collect(answers(files, ask, "Verifying", failures), target)
        if not target.json and len(answered) == 1:
            show_heading(*answered[0])
            show_grounds(answered[0][1])
        elif not target.json and answered:
            _show_table(answered)
            show(
                "A flag is a reason to look, not proof. For error rates, ask about one file or add --report FILE.html."
            )
        page.write(client, answered, failures, {"claimed author": author, "flag rate": flag_rate})
    failures.finish()


def screen(
    paths: Paths,
    target: Target,
    author: Annotated[str | None, typer.Option(help="Who claims all the files.", show_default=False)] = None,
    labels: LabelTable = None,
    flag_rate: FlagRate = FLAG_RATE,
    report: ReportFile = None,
) -> None:
    """Check a class's submissions against the authors they claim, ranked for review. Labelled as for `ingest`."""
    failures = Failures(target.json)
    labelled, rule = label(find_files(paths, failures), author, failures, table=labels)
    say(f"Claimed authors are taken from {rule}.", style="dim")
    page, files, submissions = Report.at(report, "Screening"), [], []
    for one in labelled:
        try:
            submissions.append((one.author, one.file.name, page.read(one.file)))
            files.append(one.file)
        except QuillprintError as error:
            failures.report(one.file.path, error)
    if submissions:
        with connected(target) as client:
            with progress_bar() as progress:
                progress("Screening", 0, len(submissions))
                screening = client.screen(submissions, flag_rate=flag_rate, detailed=bool(report))
            results = [(files[one.position], one) for one in screening.results]
            answered = collect([(file, one.verification) for file, one in results if one.verification], target)
            if answered and not target.json:
                _show_table(answered)
            for file, result in results:
                if result.failure:
                    failures.report(file.path, QuillprintError(result.failure.reason, result.failure.message))
            summary = summary_in_words(screening.summary, flag_rate)
            for line in summary:
                (say if target.json else show)(line)
            page.write(client, answered, failures, {"claimed authors": rule, "flag rate": flag_rate}, summary=summary)
    failures.finish()


def _show_table(answered: Sequence[tuple[File, Verification]]) -> None:
    rows = (
        [
            file.path,
            answer.words,
            verdict_in_words(answer),
            f"{answer.log10_likelihood_ratio:+.2f}" * bool(answer.error_rates),
        ]
        for file, answer in answered
    )
    show_table(["File", ">Words", "Verdict", ">log10 ratio"], rows)
    show()
    for reason in dict.fromkeys(answer.reason for _, answer in answered if not answer.error_rates):
        show(reason)
