"""`quillprint screen`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.answers.values import FLAG_RATE, Screening
from quillprint.cli.batch import Failures, given_files
from quillprint.cli.candidates import say_matches, stored_authors
from quillprint.cli.options import AssignmentName, FlagRate, LabelTable, ReportFile, Target
from quillprint.cli.output import progress_bar, say, show, show_json
from quillprint.cli.report_file import Report
from quillprint.cli.session import connected
from quillprint.cli.showing import show_verifications
from quillprint.corpus.values import DocumentHeader
from quillprint.corpus_files.files import File
from quillprint.corpus_files.labels import Labelled, label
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
    assignment: AssignmentName = None,
    flag_rate: FlagRate = FLAG_RATE,
    report: ReportFile = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the overview as CSV and SVG, and a page for each case.")
    ] = None,
) -> None:
    """Check a class's texts against the authors they claim, ranked for review.

    Submissions are labelled as for ingest. With --assignment they are stored, and the answer is for all that has been
    handed in for it. With neither PATH nor --assignment, each stored text is checked against its author's others.
    """
    require(paths or labels is None, "--labels needs files to label. Give a PATH.")
    require(assignment != "", "--assignment is empty. Give its name.")
    failures, page = Failures(target.json), Report.at(report, "Screening" if paths or assignment else "Portfolio", out)
    if paths:
        given = given_files(paths, failures)
        labelled, rule = label(given, author, failures, table=labels, stored=lambda: stored_authors(target))
        say_matches(labelled)
        say(f"Claimed authors are taken from {rule}.", style="dim")
        _submissions(labelled, assignment or "", {"claimed authors": rule}, flag_rate, target, page, failures)
    elif assignment:
        _again(assignment, author, flag_rate, target, page, failures)
    else:
        _stored(author, flag_rate, target, page)
    failures.finish()


def _submissions(
    labelled: Sequence[Labelled],
    assignment: str,
    asked: dict[str, object],
    flag_rate: float,
    target: Target,
    page: Report,
    failures: Failures,
) -> None:
    files, submissions = [], []
    failures.owners |= {submission.file.path: submission.author for submission in labelled}
    for one in labelled:
        try:
            header = DocumentHeader(author=one.author, id=one.id, metadata=one.metadata, file_name=one.file.name)
            submissions.append((header, page.read(one.file)))
            files.append(one.file)
        except QuillprintError as error:
            failures.report(one.file.path, error)
    if not submissions:
        return
    with connected(target) as client:
        with progress_bar() as progress:
            progress("Screening", 0, len(submissions))
            screening = client.screen(submissions, flag_rate=flag_rate, detailed=page.wanted, assignment=assignment)
        overview = _shown(screening, files, flag_rate, target, page, failures)
        page.write_overview(client, overview, asked | _asked(assignment, flag_rate))


def _again(
    assignment: str, author: str | None, flag_rate: float, target: Target, page: Report, failures: Failures
) -> None:
    with connected(target) as client:
        only = [one.id for one in client.submissions(assignment=assignment, author=author)] if author else []
        require(only or author is None, f"Nothing was handed in for {assignment!r} by {author!r}.")
        with progress_bar() as progress:
            progress("Screening", 0, 1)
            screening = client.screen_assignment(assignment, only=only, flag_rate=flag_rate)
        page.write_overview(
            client, _shown(screening, [], flag_rate, target, page, failures), _asked(assignment, flag_rate)
        )


def _asked(assignment: str, flag_rate: float) -> dict[str, object]:
    return {**({"assignment": assignment} if assignment else {}), "flag rate asked for": flag_rate}


def _shown(
    screening: Screening, files: Sequence[File], flag_rate: float, target: Target, page: Report, failures: Failures
) -> "Overview":
    """`files` are those that were sent. An assignment's earlier submissions go by their stored names."""
    from quillprint.report.overview import Overview
    from quillprint.report.unchecked import Unchecked

    refused = [
        Unchecked(failures.owners.get(path, ""), str(path), str(error))
        for path, error in zip(failures.paths, failures.errors, strict=True)
    ]
    names, digests = [str(file.path) for file in files], list(map(page.digest, files))
    overview = Overview.of(screening, names, digests, flag_rate, refused=refused, passed_over=failures.others)
    for result in screening.results:
        path = files[result.position].path if result.position < len(files) else Path(result.name or "")
        if result.failure and not result.accepted:
            failures.report(path, result.failure.as_error())
        elif target.json and result.verification:
            stored = (
                {"submission_id": result.submission_id, "accepted": result.accepted} if result.submission_id else {}
            )
            show_json(result.verification, file=path, corpus=target.corpus, **stored)
    no_texts = set(map(str, {*failures.others} - {*failures.paths}))
    for unchecked in overview.unchecked:
        if unchecked.file in no_texts:
            failures.report(Path(unchecked.file), unreadable(unchecked.cause))
    _sum_up(overview, target)
    if any(result.submission_id for result in screening.results):
        say("Each answer is stored as a case: `quillprint cases` lists them.", style="dim")
    return overview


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
    """The overview names classmates. With --json it goes to standard error, so that the output holds only answers."""
    if target.json:
        for one in overview.answered:
            for note in overview.notes(one):
                say(f"{one.answer.author}, {one.name}: {note}")
        unchecked, others = overview.not_checked()
        for line in filter(None, [*(f"{one.author}: {one.cause}" for one in unchecked if not one.file), others]):
            say(line)
    else:
        show_verifications(overview)
    for number, line in enumerate(overview.sentences()):
        (say if target.json else show)(line, style="" if number else "bold")
