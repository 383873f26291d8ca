"""`quillprint compare`"""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.answers.values import FLAG_RATE
from quillprint.cli.batch import Failures, say_left_out
from quillprint.cli.options import FlagRate, Language, ReportFile, Target, setting
from quillprint.cli.output import progress_bar, say, show_json
from quillprint.cli.questioned import as_one_name
from quillprint.cli.report_file import Report
from quillprint.cli.session import connected
from quillprint.cli.showing import show_grounds, show_heading
from quillprint.corpus_files.files import File
from quillprint.corpus_files.finding import find_files
from quillprint.report.numbers import counted
from quillprint.system.data_folder import data_folder

if TYPE_CHECKING:
    from quillprint.client import Client


def compare(
    known: Annotated[Path, typer.Argument(help="One writer's texts: a file, folder or archive.", readable=False)],
    questioned: Annotated[Path, typer.Argument(help="The texts in question, judged as one.", readable=False)],
    target: Target,
    also_known: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="More known texts. May be repeated.", readable=False)
    ] = None,
    also_questioned: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="More questioned texts. May be repeated.", readable=False)
    ] = None,
    reference: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="Other people's texts of the same kind, in a folder each or one file each. Default: the corpus.",
            readable=False,
        ),
    ] = None,
    language: Language = "",
    features: Annotated[
        str,
        setting(
            "features",
            "learned, or function-words, which is blind to the subject. Default: the corpus's if it is the reference.",
            show_default=False,
        ),
    ] = "",
    flag_rate: FlagRate = FLAG_RATE,
    report: ReportFile = None,
) -> None:
    """Say whether two sets of texts are by one writer. Nothing is stored."""
    from quillprint.client.sides import by_writer, compare_sides, read_side

    failures, page = Failures(target.json), Report.at(report, "Comparison")
    paths = {"known": [known, *(also_known or ())], "questioned": [questioned, *(also_questioned or ())]}
    names = {side: as_one_name(own) for side, own in paths.items()}
    ours, asked = (
        read_side(find_files(own, failures), failures, side, f"give one folder and add each other with --also-{side}")
        for side, own in paths.items()
    )
    others = read_side(find_files([reference], failures), failures, "reference") if reference else []
    page.list_sources("Known", ours)
    page.list_sources("Questioned", asked)
    page.spare(text.file for text in others)
    if writers := by_writer(others):
        loose = len(writers.pop("", ()))
        kinds = [counted(len(writers), "named writer")] * bool(writers)
        kinds += [f"{counted(loose, 'text')} taken to be by one writer each"] * bool(loose)
        say(f"Reference: {' and '.join(kinds)}.", style="dim")
    with _client(target, needs_corpus=not others) as client, progress_bar() as progress:
        if not others and target.corpus != Target.corpus:
            client.info()  # a misspelt name must not pass for a missing reference
        progress("Comparing", 0, 1)
        answer, notes = compare_sides(
            client.compare, ours, asked, others, flag_rate=flag_rate, language=language, features=features
        )
    for path, note in notes:
        if note.failure:
            failures.report(path, note.failure.as_error())
        say_left_out(path, note.left_out)
    if target.json:
        show_json(answer, known=known, questioned=questioned, reference=reference)
    else:
        show_heading(File(names["questioned"], ()), answer)
        show_grounds(answer)
    of_reference = [path for path in failures.paths if reference and path.is_relative_to(reference)]
    corpus = f"corpus {target.corpus}" if answer.evidence.reference else "none"
    settings = {"reference": reference or corpus, "features": answer.features, "flag rate asked for": flag_rate}
    settings |= {"files of the reference that were refused": len(of_reference)} if of_reference else {}
    failed = [path for path in failures.paths if path not in of_reference]
    page.write_comparison(f"{names['questioned']} against {names['known']}", answer, settings, failed)
    failures.finish()


def _client(target: Target, *, needs_corpus: bool) -> AbstractContextManager["Client"]:
    """The data folder is neither made nor locked, unless it may hold the reference."""
    from quillprint.cli.scratch import scratch_client

    stored = needs_corpus and (target.qdrant_url or any(data_folder(target.data).glob("*")))
    if target.server or target.ingest_server or stored:
        return connected(target, announce=needs_corpus)
    return scratch_client(target, target.corpus)
