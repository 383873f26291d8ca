"""`quillprint explore` and `quillprint contrast`"""

from pathlib import Path
from typing import Annotated

import typer

from quillprint.cli.batch import Failures, given_files
from quillprint.cli.options import Json, LabelTable, Language, Paths, Workers
from quillprint.cli.output import progress_bar, show, show_json
from quillprint.cli.report_file import OutFolder, Report, StudyReport
from quillprint.cli.showing import show_sections
from quillprint.exploration.method import USUAL_MFW, Delta, Method

_USUAL_MFW = ", ".join(f"{words} for {distance}" for distance, words in USUAL_MFW.items())


def explore(
    paths: Paths,
    groups: Annotated[int | None, typer.Option(help="How many groups. Default: those that stand apart.")] = None,
    distance: Annotated[
        Delta,
        typer.Option(help="wurzburg: Cosine Delta. delta: Burrows's. root: a weighted Cosine Delta."),
    ] = Delta.ROOT,
    mfw: Annotated[int | None, typer.Option(help=f"How many most frequent words. Default: {_USUAL_MFW}.")] = None,
    culling: Annotated[float, typer.Option(help="The percentage of the texts in which a word must occur.")] = 0,
    labels: LabelTable = None,
    language: Language = "",
    report: StudyReport = None,
    out: OutFolder = None,
    json: Json = False,
    workers: Workers = 0,
) -> None:
    """Group texts by style, with no corpus and no labels.

    Nothing is stored. The report has a dendrogram, a consensus tree, a map and each text's nearest neighbours. Labels,
    where the files have them, only colour the marks. --out also writes the trees as Newick.
    """
    from quillprint.exploration.explore import explore_files
    from quillprint.exploration.reading import Reader
    from quillprint.report.studies import present_exploration

    method, failures = Method(distance=distance, mfw=mfw, culling=culling, groups=groups), Failures(json)
    page, files = Report.at(report, "Exploration", out), given_files(paths, failures)
    page.spare(files)
    with progress_bar() as progress:
        found = explore_files(files, method, Reader(failures, language, workers, progress), labels=labels)
    study = present_exploration(found)
    if json:
        for text in found.texts:
            show_json(text)
    else:
        show_sections(study.sections)
        if not report:
            show()
            show("For the trees, the map and each text's nearest neighbours, add --report FILE.html.")
    page.write_study(study)
    failures.finish()


def contrast(
    first: Annotated[Path, typer.Argument(metavar="A", help="A file, folder or archive.", readable=False)],
    second: Annotated[Path, typer.Argument(metavar="B", help="Another.", readable=False)],
    segment_words: Annotated[
        int | None, typer.Option(help="Words in a segment. Default: 2000, or fewer where a side is short.")
    ] = None,
    language: Language = "",
    report: StudyReport = None,
    out: OutFolder = None,
    json: Json = False,
    workers: Workers = 0,
) -> None:
    """Show the words that each of two sides prefers and avoids (Craig's Zeta)."""
    from quillprint.exploration.contrast import contrast_sides
    from quillprint.exploration.reading import Reader
    from quillprint.report.studies import present_contrast

    failures, page = Failures(json), Report.at(report, "Contrast", out)
    sides = [(path, given_files([path], failures)) for path in (first, second)]
    page.spare(file for _, files in sides for file in files)
    with progress_bar() as progress:
        found = contrast_sides(sides, Reader(failures, language, workers, progress), segment_words)
    study = present_contrast(found)
    if json:
        for marker in found.markers:
            show_json(marker, chance=found.chance)
    else:
        show_sections(study.sections)
    page.write_study(study)
    failures.finish()
