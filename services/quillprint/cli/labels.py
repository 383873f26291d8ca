"""Who wrote each known file, and what it is called."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Annotated

import typer

from quillprint.cli.class_exports import Submission, submission_of, with_namesakes
from quillprint.cli.files import EXPORT_TABLE, Failures, File
from quillprint.errors import QuillprintError, Reason, require
from quillprint.names import checked_name, name_key
from quillprint.text.reading import DOCUMENT_EXTENSIONS

LabelTable = Annotated[
    Path | None,
    typer.Option(
        "--labels", metavar="TABLE", help="A CSV, TSV or xlsx with the columns file and author.", show_default=False
    ),
]
_NOBODY = re.compile(
    r"(?:anon|anonym|anonyme|anonymous|unknown|disputed|unattributed|questioned|ไม่ทราบ|นิรนาม)(?:authors?)?\d*|"
    r"authorunknown|"
)


@dataclass(frozen=True)
class Labelled:
    file: File
    author: str
    title: str
    id: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)


def label(
    files: Sequence[File], author: str | None, failures: Failures, *, table: Path | None = None
) -> tuple[list[Labelled], str]:
    """The files with their labels, and the rule used, in words. Files that no rule fits are reported."""
    if author is not None:
        require(table is None, "Give --author or --labels, not both.")
        author = checked_name(author, "author's name")
        return _checked(
            [Labelled(file, author, _title(*file.below, file.name)) for file in files], failures
        ), "--author"
    labelled: list[Labelled] = []
    rules: dict[str, None] = {}
    groups: dict[File | None, list[File]] = {}
    for file in files:
        groups.setdefault(File(table, ()) if table else file.table, []).append(file)
    for source, group in groups.items():
        found, rule = _by_table(group, source, failures) if source else _by_layout(group, failures)
        # An export's authors were all accepted once.
        labelled += found if source and source.name == EXPORT_TABLE else _by_somebody(found, failures)
        rules[rule] = None
    return _checked(labelled, failures), " and ".join(rules)


def _refuse(file: File, message: str, failures: Failures) -> None:
    failures.report(file.path, QuillprintError(Reason.INVALID_REQUEST, message))


def _title(*parts: str) -> str:
    name = PurePath(parts[-1])
    return "/".join([*parts[:-1], name.stem if name.suffix.lower() in DOCUMENT_EXTENSIONS else parts[-1]])


def _by_table(files: Sequence[File], table: File, failures: Failures) -> tuple[list[Labelled], str]:
    from quillprint.cli.matching import match_rows
    from quillprint.cli.tables import read_table

    texts = [file for file in files if file.path.absolute() != table.path.absolute()]
    labelled = []
    for file, row in match_rows(texts, read_table(table), table.path, failures).items():
        submission = submission_of(file)
        title = row.title or (_title(*submission.within) if submission else _title(file.name))
        labelled.append(Labelled(file, row.author, title, row.id, row.metadata))
    return labelled, f"the table {table.path}"


def _by_layout(files: Sequence[File], failures: Failures) -> tuple[list[Labelled], str]:
    submissions = {file: one for file in files if (one := submission_of(file))}
    # Canvas's pattern also fits essay_1_20240131_final.txt, which must not overrule an author's folder.
    sure = [
        one
        for file, one in submissions.items()
        if one.system == "Moodle" or not file.below or (one.name and len(one.number) >= 3)
    ]
    if 2 * len(sure) >= len(files) or any(one.system == "Moodle" for one in sure):
        return _by_submissions(files, submissions, failures), f"the names in a {sure[0].system} export"
    if any(file.below for file in files):
        return _by_folders(files, failures), "the folder that holds each file"
    return [_by_name(file) for file in files], "the first part of each file's name"


def _by_submissions(files: Sequence[File], found: Mapping[File, Submission], failures: Failures) -> list[Labelled]:
    way_out = "Give --labels with a table whose column `file` holds each student's number, and `author` their name."
    require(
        not all(one.blind for one in found.values()),
        f"This is a blind export: its names do not say who wrote what, so nothing was done. {way_out}",
    )
    labelled, namesakes = [], with_namesakes(found)
    for file in files:
        if file not in found or found[file].blind:
            _refuse(file, "Its name does not say which student handed it in. Give --labels, or --author.", failures)
        elif file in namesakes:
            _refuse(file, f"More than one student is named {found[file].name!r}. {way_out}", failures)
        else:
            labelled.append(Labelled(file, found[file].name, _title(*found[file].within)))
    return labelled


def _by_folders(files: Sequence[File], failures: Failures) -> list[Labelled]:
    for file in files:
        if not file.below:
            _refuse(file, "It lies in no author's folder. Move it into one, or give it alone with --author.", failures)
    return [Labelled(file, file.below[0], _title(*file.below[1:], file.name)) for file in files if file.below]


def _by_name(file: File) -> Labelled:
    stem = _title(file.path.name)
    author, _, title = stem.partition("_-_" if "_-_" in stem else "_")
    require(
        author.strip() and title.strip(),
        f"Nothing says who wrote {file.path}, so nothing was stored. Give --author or --labels, or put the files in "
        "one folder for each author, or name them all Author_Title.txt.",
    )
    return Labelled(file, author, title)


def _by_somebody(labelled: Sequence[Labelled], failures: Failures) -> list[Labelled]:
    kept = []
    for one in labelled:
        if _NOBODY.fullmatch(re.sub(r"[\s._?()\[\]<>—–-]|^n/a$", "", name_key(one.author))):
            label = repr(one.author) if one.author else "An empty cell"
            _refuse(
                one.file, f"{label} is not taken for an author. To name one, give the file with --author.", failures
            )
        else:
            kept.append(one)
    return kept


def _checked(labelled: Sequence[Labelled], failures: Failures) -> list[Labelled]:
    """Each author is spelled as in their first file."""
    valid = []
    spellings: dict[str, str] = {}
    for one in labelled:
        try:
            author = spellings.setdefault(name_key(one.author), checked_name(one.author, "author's name"))
            valid.append(replace(one, author=author, title=checked_name(one.title, "title")))
        except QuillprintError as error:
            failures.report(one.file.path, error)
    return valid
