"""Who wrote each known file, and what it is called."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from quillprint.corpus.roster import NAME_CHECK, Claimant, Origin, Roster, fits, ids_in, name_check
from quillprint.corpus.values import Author
from quillprint.corpus_files.class_exports import blind_files, submissions_of, with_namesakes
from quillprint.corpus_files.export_names import Submission
from quillprint.corpus_files.files import EXPORT_TABLE, File, Message, Problems
from quillprint.corpus_files.whole_class import check_folder_rule, check_name_rule
from quillprint.errors import QuillprintError, Reason, Remedy, require
from quillprint.names.rules import checked_name, name_key, same_name
from quillprint.text.reading import AS_STORED, DOCUMENT_EXTENSIONS

_BY_FOLDER = "the folder that holds each file"
_MOODLES_ID = "id number"
"""The heading of a student's lasting id in Moodle's grading worksheet."""
_NOBODY = re.compile(
    r"(?:anon|anonym|anonyme|anonymous|unknown|disputed|unattributed|questioned|ไม่ทราบ|นิรนาม)(?:authors?)?\d*|"
    r"authorunknown|deleted|"
)


@dataclass(frozen=True, slots=True)
class Labelled:
    file: File
    author: str
    title: str
    id: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)
    origin: Origin = Origin.PERSON
    """This says where the author's name came from."""
    note: str = ""
    """Says how the name was matched, where the author is not the one that the file names."""

    @property
    def sent_as(self) -> str:
        """The file's name for ingest, which tells an export's text by its extension."""
        is_exported = self.origin is Origin.CORPUS and self.file.path.suffix == ".txt"
        return self.file.name + AS_STORED * is_exported


def label(
    files: Sequence[File],
    author: str | None,
    problems: Problems,
    *,
    table: Path | None = None,
    stored: Callable[[], Iterable[Author]] = tuple,
) -> tuple[list[Labelled], str]:
    """The files with their labels, and the rule used, in words. Files that no rule fits are reported.

    `stored` gives the authors of the corpus, to whom the names are matched. It is called last, if any file has a name.
    """
    if author is not None:
        require(table is None, "Give one author or a label table, not both.", Remedy.GIVE_AUTHORS)
        author = checked_name(author, "author's name")
        _check_one_author(files)
        return _matched([_by(author, file) for file in files], stored, problems), "the name given"
    labelled: list[Labelled] = []
    rules: dict[str, None] = {}
    groups: dict[File | None, list[File]] = {}
    for file in files:
        if not file.message:
            groups.setdefault(File(table, ()) if table else file.table, []).append(file)
    for source, group in groups.items():
        found, rule = _by_table(group, source, problems) if source else _by_layout(group, problems)
        if source and source.name == EXPORT_TABLE:  # its authors were all accepted once
            labelled += [replace(known, origin=Origin.CORPUS) for known in found]
        else:
            labelled += _by_somebody(found, problems)
        rules[rule] = None
    for file in files:
        if file.message:
            labelled += _by_somebody([_by_row(file, file.message)], problems)
            rules[_BY_FOLDER if file.message.author is None else "each message's sender"] = None
    return _matched(labelled, stored, problems), " and ".join(rules)


def _by(author: str, file: File, origin: Origin = Origin.PERSON) -> Labelled:
    if file.message:
        return Labelled(file, author, file.message.title, metadata=file.message.metadata, origin=origin)
    return Labelled(file, author, _title(*file.below, file.name))


def _by_row(file: File, message: Message) -> Labelled:
    if not file.below:
        raise QuillprintError(
            Reason.INVALID_REQUEST,
            f"{message.table} has no column of authors, so nothing was done. Head that column `author` or, if one "
            "person wrote every row, give their name.",
        )
    return _by(file.below[0], file, Origin.MESSAGE)


def _check_one_author(files: Sequence[File]) -> None:
    first: dict[Path, str] = {}
    for message in (file.message for file in files):
        if message and message.author:
            other = first.setdefault(message.table, message.author)
            require(
                same_name(other, message.author),
                f"{message.table} has messages by {other!r} and by {message.author!r}, so nothing was done. Give no "
                "author, and each message keeps its own.",
            )


def _refuse(file: File, message: str, problems: Problems) -> None:
    problems.report(file.path, QuillprintError(Reason.INVALID_REQUEST, message, Remedy.GIVE_AUTHORS))


def _title(*parts: str) -> str:
    name = PurePath(parts[-1])
    return "/".join([*parts[:-1], name.stem if name.suffix.lower() in DOCUMENT_EXTENSIONS else parts[-1]])


def _by_table(files: Sequence[File], table: File, problems: Problems) -> tuple[list[Labelled], str]:
    from quillprint.corpus_files.matching import match_rows
    from quillprint.corpus_files.tables import read_table

    texts = [file for file in files if file.path.absolute() != table.path.absolute()]
    labelled, submissions = [], {} if table.name == EXPORT_TABLE else submissions_of(texts)
    for file, row in match_rows(texts, read_table(table), table.path, problems).items():
        submission, metadata = submissions.get(file), row.metadata
        title = row.title or (_title(*submission.within) if submission else _title(file.name))
        # A name that is only like Canvas's, as essay_1_20240131_final.txt is, holds no student's id.
        if submission and (submission.certain or row.file == submission.number or fits(submission.name, row.author)):
            metadata = _student(submission) | dict(metadata)
            for heading in row.metadata:
                if name_key(heading).replace("_", " ") == _MOODLES_ID:
                    metadata.setdefault("student_id", row.metadata[heading])
        labelled.append(Labelled(file, row.author, title, row.id, metadata))
    return labelled, f"the table {table.path}"


def _by_layout(files: Sequence[File], problems: Problems) -> tuple[list[Labelled], str]:
    submissions = submissions_of(files)
    # Canvas's pattern also fits essay_1_20240131_final.txt, which must not overrule an author's folder.
    sure = [
        submission
        for file, submission in submissions.items()
        if submission.certain or not file.below or (submission.name and submission.likely)
    ]
    if 2 * len(sure) >= len(files) or any(submission.certain for submission in sure):
        return _by_submissions(files, submissions, problems), f"the names in a {sure[0].system} export"
    if any(file.below for file in files):
        check_folder_rule(files)
        return _by_folders(files, problems), _BY_FOLDER
    labelled = [_by_name(file) for file in files]
    check_name_rule([known.author for known in labelled])
    return labelled, "the first part of each file's name"


def _by_submissions(files: Sequence[File], found: Mapping[File, Submission], problems: Problems) -> list[Labelled]:
    way_out = (
        "Give a label table whose column `file` holds each student's number or user name, and `author` their name."
    )
    blind = blind_files(found)
    require(
        len(blind) < len(found),
        f"This is a blind export: its names do not say who wrote what, so nothing was done. {way_out}",
        Remedy.GIVE_AUTHORS,
    )
    labelled, namesakes = [], with_namesakes(found)
    for file in files:
        if file not in found or file in blind:
            _refuse(file, "Its name does not say which student handed it in.", problems)
        elif found[file].by_group:
            _refuse(file, f"It was handed in for a group, {found[file].name!r}, which is not one writer.", problems)
        elif file in namesakes:
            _refuse(file, f"More than one student is named {found[file].name!r}. {way_out}", problems)
        else:
            labelled.append(handed_in(file, found[file]))
    return labelled


def handed_in(file: File, submission: Submission) -> Labelled:
    """A file of a class's download, labelled as its name says."""
    title = _title(*submission.within)
    return Labelled(file, submission.name, title, metadata=_student(submission), origin=Origin.PLATFORM)


def _student(submission: Submission) -> dict[str, str]:
    """The metadata by which the student is known in the platform's later downloads."""
    if not submission.has_lasting_id:
        return {}
    return {f"{submission.system.lower()}_id": submission.number, NAME_CHECK: name_check(submission.name)}


def _by_folders(files: Sequence[File], problems: Problems) -> list[Labelled]:
    for file in files:
        if not file.below:
            _refuse(
                file, "It lies in no author's folder. Move it into one, or give it alone with its author.", problems
            )
    return [Labelled(file, file.below[0], _title(*file.below[1:], file.name)) for file in files if file.below]


def _by_name(file: File) -> Labelled:
    stem = _title(file.path.name)
    author, _, title = stem.partition("_-_" if "_-_" in stem else "_")
    require(
        author.strip() and title.strip(),
        f"Nothing says who wrote {file.path}, so nothing was stored. Give an author or a label table, or put the "
        "files in one folder for each author, or name them all Author_Title.txt.",
        Remedy.GIVE_AUTHORS,
    )
    return Labelled(file, author, title)


def _by_somebody(labelled: Sequence[Labelled], problems: Problems) -> list[Labelled]:
    kept = []
    for known in labelled:
        if _NOBODY.fullmatch(re.sub(r"[\s._?()\[\]<>—–-]|^n/a$", "", name_key(known.author))):
            label = repr(known.author) if known.author else "An empty cell"
            if known.file.message:
                message = f"{label} is not taken for an author. Put a name in the row."
                problems.report(known.file.path, QuillprintError(Reason.INVALID_REQUEST, message))
            else:
                way_out = "To name one, give the file with its author."
                _refuse(known.file, f"{label} is not taken for an author. {way_out}", problems)
        else:
            kept.append(known)
    return kept


def _matched(
    labelled: Sequence[Labelled], stored: Callable[[], Iterable[Author]], problems: Problems
) -> list[Labelled]:
    """Each under the author whom its name means, among the stored ones and those of the other files."""
    valid = []
    for known in labelled:
        try:
            author, title = checked_name(known.author, "author's name"), checked_name(known.title, "title")
            valid.append(
                known if (author, title) == (known.author, known.title) else replace(known, author=author, title=title)
            )
        except QuillprintError as error:
            problems.report(known.file.path, error)
    claimants = _claimants(valid)
    matches = Roster(stored() if valid else ()).match(claimants)
    matched = []
    for known, claimant in zip(valid, claimants, strict=True):
        match = matches[claimant]
        if not match.author:
            _refuse(known.file, match.note, problems)
        elif match.note:
            matched.append(replace(known, author=match.author, note=match.note, metadata=_with_name_check(known)))
        else:
            matched.append(known if match.author == known.author else replace(known, author=match.author))
    return matched


def _claimants(labelled: Sequence[Labelled]) -> list[Claimant]:
    """An author of an exported corpus is one person, with the ids of all their documents."""
    exported: defaultdict[str, set[str]] = defaultdict(set)
    for known in labelled:
        if known.origin is Origin.CORPUS:
            exported[known.author] |= ids_in(known.metadata)
    ids = (exported[known.author] if known.origin is Origin.CORPUS else ids_in(known.metadata) for known in labelled)
    return [
        Claimant(_displayed(known), tuple(sorted(own)), known.origin) for known, own in zip(labelled, ids, strict=True)
    ]


def _displayed(known: Labelled) -> str:
    """Without the address that tells a sender from a namesake. The roster adds it again, to whichever needs it."""
    message = known.file.message
    return known.author.removesuffix(f" ({message.sender_id})") if message else known.author


def _with_name_check(known: Labelled) -> dict[str, str]:
    checks = {*known.metadata.get(NAME_CHECK, "").split(), name_check(known.author)}
    return {**known.metadata, NAME_CHECK: " ".join(sorted(checks))}


def check_titles_differ(labelled: Sequence[Labelled]) -> None:
    """For replacing: of two drafts that come together, nothing says which is the newer."""
    first: dict[tuple[str, str], Labelled] = {}
    for known in labelled:
        other = first.setdefault((known.author, known.title), known)
        require(
            other is known,
            f"{known.file.path} has the author and title of {other.file.path}, so one would replace the other if it is "
            "a draft of it. Rename one of them, or give the earlier first, by itself.",
        )
