"""`quillprint screen`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.answers import FLAG_RATE
from quillprint.cli.batch import Failures, given_files
from quillprint.cli.candidates import say_matches, stored_authors
from quillprint.cli.options import FlagRate, LabelTable, ReportFile, Target
from quillprint.cli.output import progress_bar, say, show, show_json
from quillprint.cli.report_file import Report
from quillprint.cli.session import connected
from quillprint.cli.showing import show_verifications
from quillprint.corpus_files.labels import label
from quillprint.errors import QuillprintError, require, unreadable

if TYPE_CHECKING:
    from quillprint.report.overview import Overview


def screen(
    target: Target,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH...]", help="Files, or folders to search.", show_default=False, readable=False),
    ] = None,
    author: Annotated[
        str | None,
        typer.Option(help="Who claims all the files. Without PATH: check only their texts.", show_default=False),
    ] = None,
    labels: LabelTable = None,
    flag_rate: FlagRate = FLAG_RATE,
    report: ReportFile = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the overview as CSV and SVG, and a page for each case.")
    ] = None,
) -> None:
    """Check a class's texts against the authors they claim, ranked for review.

    Submissions are labelled as for ingest. Without PATH, each stored text is checked against its author's others.
    """
    require(paths or labels is None, "--labels needs files to label. Give a PATH.")
    failures, page = Failures(target.json), Report.at(report, "Screening" if paths else "Portfolio", out)
    if paths:
        _submissions(paths, author, labels, flag_rate, target, page, failures)
    else:
        _stored(author, flag_rate, target, page)
    failures.finish()


def _submissions(
    paths: Sequence[Path],
    author: str | None,
    labels: Path | None,
    flag_rate: float,
    target: Target,
    page: Report,
    failures: Failures,
) -> None:
    from quillprint.report.overview import Overview
    from quillprint.report.unchecked import Unchecked

    given = given_files(paths, failures)
    labelled, rule = label(given, author, failures, table=labels, stored=lambda: stored_authors(target))
    say_matches(labelled)
    say(f"Claimed authors are taken from {rule}.", style="dim")
    files, submissions = [], []
    claimed = failures.owners | {submission.file.path: submission.author for submission in labelled}
    for submission in labelled:
        try:
            submissions.append((submission.author, submission.file.name, page.read(submission.file)))
            files.append(submission.file)
        except QuillprintError as error:
            failures.report(submission.file.path, error)
    if not submissions:
        return
    with connected(target) as client:
        with progress_bar() as progress:
            progress("Screening", 0, len(submissions))
            screening = client.screen(submissions, flag_rate=flag_rate, detailed=page.wanted)
        refused = [
            Unchecked(claimed.get(path, ""), str(path), str(error))
            for path, error in zip(failures.paths, failures.errors, strict=True)
        ]
        names, digests = [str(file.path) for file in files], list(map(page.digest, files))
        overview = Overview.of(screening, names, digests, flag_rate, refused=refused, passed_over=failures.others)
        for result in screening.results:
            if result.failure:
                failures.report(files[result.position].path, result.failure.as_error())
            elif target.json:
                show_json(result.verification, file=files[result.position].path, corpus=target.corpus)
        no_texts = set(map(str, {*failures.others} - {*failures.paths}))
        for unchecked in overview.unchecked:
            if unchecked.file in no_texts:
                failures.report(Path(unchecked.file), unreadable(unchecked.cause))
        _sum_up(overview, target)
        page.write_overview(client, overview, {"claimed authors": rule, "flag rate asked for": flag_rate})


def _stored(author: str | None, flag_rate: float, target: Target, page: Report) -> None:
    from quillprint.report.overview import Overview

    with connected(target) as client:
        with progress_bar() as progress:
            progress("Checking the stored texts", 0, 1)
            authors = [] if author is None else [author]
            screening = client.screen_stored(authors=authors, flag_rate=flag_rate, detailed=page.wanted)
        overview = replace(Overview.of(screening, flag_rate=flag_rate), stored=True)
        for result in screening.results if target.json else ():
            file, title = f"{result.author}/{result.name}", result.document and result.document.title
            show_json(result.verification, file=file, title=title, document=result.document, corpus=target.corpus)
        _sum_up(overview, target)
        page.write_overview(client, overview, {"flag rate asked for": flag_rate})


def _sum_up(overview: "Overview", target: Target) -> None:
    """The overview names classmates. With --json it goes to standard error, and each line of output stays one case."""
    if target.json:
        for case in overview.cases:
            for note in overview.notes(case):
                say(f"{case.answer.author}, {case.name}: {note}")
        unchecked, others = overview.not_checked()
        for line in filter(None, [*(f"{one.author}: {one.cause}" for one in unchecked if not one.file), others]):
            say(line)
    else:
        show_verifications(overview)
    for number, line in enumerate(overview.sentences()):
        (say if target.json else show)(line, style="" if number else "bold")
