"""`quillprint evaluate`"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.answers.values import OUTSIDER_RATE
from quillprint.cli.batch import Failures, answers, given_files
from quillprint.cli.candidates import say_matches
from quillprint.cli.options import Fitting, LabelTable, OutsiderRate, Target
from quillprint.cli.output import progress_bar, say, show_json
from quillprint.cli.report_file import OutFolder, Report, StudyReport
from quillprint.cli.session import connected
from quillprint.cli.showing import show_sections
from quillprint.corpus_files.files import File
from quillprint.corpus_files.labels import Labelled, label
from quillprint.errors import require
from quillprint.evaluation.sweeps import Factor, parse_sweeps
from quillprint.report.numbers import counted

if TYPE_CHECKING:
    from quillprint.client import Client
    from quillprint.evaluation.texts import Text
    from quillprint.runtime.progress import Progress


def evaluate(
    target: Target,
    fitting: Fitting,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH...]", help="Labelled files to question.", show_default=False, readable=False),
    ] = None,
    author: Annotated[str | None, typer.Option(help="Who wrote all the files.", show_default=False)] = None,
    labels: LabelTable = None,
    folds: Annotated[int | None, typer.Option(help="Folds of the stored documents. Default: 5.")] = None,
    seed: Annotated[int, typer.Option(help="Decides the folds and every other draw.")] = 0,
    words: Annotated[int, typer.Option(help="Question passages of this length. 0: whole texts.")] = 0,
    passages: Annotated[int, typer.Option(help="The most passages cut from one text.")] = 3,
    sweep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=A,B]", help=f"Vary one of {', '.join(Factor)}, or all. May be repeated.", show_default=False
        ),
    ] = None,
    closed_set: Annotated[
        bool, typer.Option("--closed-set", help="Assert that a candidate wrote each text, and leave no author out.")
    ] = False,
    outsider_rate: OutsiderRate = OUTSIDER_RATE,
    report: StudyReport = None,
    out: OutFolder = None,
) -> None:
    """Measure how often attribution and verification are right on a corpus.

    Without PATH, the stored documents are cross-validated. With it, the files are questioned: they are labelled as for
    ingest, and those by authors who are not in the corpus are outsiders.

    The corpus is only read. Every fit is made afresh in a scratch folder, with the corpus's settings or those given.
    """
    from quillprint.cli.scratch import scratch_client
    from quillprint.evaluation.design import Design
    from quillprint.evaluation.evaluating import Evaluation, given_text, stored_texts
    from quillprint.evaluation.study import Study
    from quillprint.report.studies import present_evaluation

    failures, page, sweeps = Failures(target.json), Report.at(report, "Evaluation", out), parse_sweeps(sweep or [])
    require(paths or (author is None and labels is None), "--author and --labels need files to label. Give a PATH.")
    require(not paths or folds is None, "--folds divides the stored documents, and given files need no folds.")
    with connected(target) as client:
        labelled = _labelled(client, paths, author, labels, failures) if paths else []
        corpus = client.info()
        design = Design(
            profile=corpus.profile.overridden(fitting.overrides()),
            language=corpus.language,
            folds=Design.folds if folds is None else folds,
            seed=seed,
            words=words,
            passages=passages,
            closed_set=closed_set,
            outsider_rate=outsider_rate,
            sweeps=tuple(sweeps),
        )
        with progress_bar() as progress:
            stored = stored_texts(client, corpus, progress)
        if client.info().version.revision != corpus.version.revision:
            say("The corpus changed while it was read. Another run may give other figures.", style="yellow")
    with scratch_client(target) as scratch:
        authors = {known.file: known.author for known in labelled}

        def read(file: File) -> "Text":
            return given_text(scratch, file, page.read(file), authors[file], design)

        given = [text for _, text in answers(list(authors), read, "Reading files", failures)]
        if paths and not given:
            raise typer.Exit(1)
        with progress_bar() as progress:
            study = Study(stored, given, design, progress)
        say(f"Making {counted(study.fits, 'fit')} in a scratch folder.", style="dim")
        with progress_bar() as progress:
            runs = study.run(scratch, progress if sys.stderr.isatty() else _in_lines())
    found = Evaluation(corpus, design, study.makeup(), runs, failures.paths)
    shown = present_evaluation(found)
    if target.json:
        for run in runs:
            facts = {name: value for name, value in vars(run).items() if name != "measures"}
            show_json(run.measures, found.makeup, corpus=corpus.name, **facts, **found.asked)
    else:
        show_sections(shown.sections)
    page.write_study(shown)
    failures.finish()


def _labelled(
    client: "Client", paths: Sequence[Path], author: str | None, table: Path | None, failures: Failures
) -> list[Labelled]:
    labelled, rule = label(given_files(paths, failures), author, failures, table=table, stored=client.authors)
    say(f"Authors are taken from {rule}.", style="dim")
    say_matches(labelled)
    if not labelled:
        raise typer.Exit(1)
    return labelled


def _in_lines() -> "Progress":
    """For a log, where no bar is drawn: a line as each fit starts."""
    seen = set()

    def progress(stage: str, done: int, total: int) -> None:
        if (fit := stage.partition(":")[0]) not in seen:
            seen.add(fit)
            say(fit)

    return progress
