"""`quillprint verify`"""

from typing import Annotated

import typer

from quillprint.answers.values import FLAG_RATE, Verification
from quillprint.cli.batch import Failures, answers
from quillprint.cli.options import AssignmentName, FlagRate, Paths, ReportFile, Target
from quillprint.cli.output import say, show
from quillprint.cli.questioned import Together, questioned
from quillprint.cli.report_file import Report
from quillprint.cli.session import connected
from quillprint.cli.showing import collect, show_grounds, show_heading, show_verifications, wants_detail
from quillprint.corpus_files.files import File
from quillprint.errors import require
from quillprint.names.rules import same_name


def verify(
    paths: Paths,
    target: Target,
    author: Annotated[str, typer.Option(help="The claimed author.", show_default=False)],
    assignment: AssignmentName = None,
    id: Annotated[str, typer.Option(help="With --assignment: your own id of the submission.", show_default=False)] = "",
    together: Together = False,
    flag_rate: FlagRate = FLAG_RATE,
    report: ReportFile = None,
) -> None:
    """Check whether each text is by the claimed author, against the corpus's other authors."""
    failures, page = Failures(target.json), Report.at(report, "Verification")
    files, read = questioned(paths, page, failures, together=together)
    require(assignment != "", "--assignment is empty. Give its name.")
    require(assignment or not id, "--id names a submission, so it needs --assignment.")
    require(
        not (assignment and (together or files[1:])),
        "With --assignment, give one file. `quillprint screen --assignment` hands in several.",
    )
    with connected(target) as client:

        def ask(file: File) -> Verification:
            return client.verify(
                read(file),
                author=author,
                file_name=file.name,
                flag_rate=flag_rate,
                detailed=wants_detail(files, report, target),
                assignment=assignment or "",
                id=id,
            )

        answered = collect(answers(files, ask, "Verifying", failures), target)
        if answered and not same_name(author, stored := answered[0][1].author):
            say(f"{author!r} is taken for {stored!r}.", style="yellow")
        if not target.json and len(answered) == 1:
            show_heading(*answered[0])
            show_grounds(answered[0][1])
            if case := answered[0][1].case:
                say(f"Stored as case {case}.", style="dim")
        elif not target.json and answered:
            from quillprint.report.overview import Overview

            show_verifications(Overview(page.with_files(answered)))
            show(
                "A flag is a reason to look, not proof. For error rates, ask about one file or add --report FILE.html."
            )
        page.write_verifications(
            client, answered, failures, {"claimed author": author, "flag rate asked for": flag_rate}
        )
    failures.finish()
