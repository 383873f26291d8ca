"""Who wrote each known file, and what it is called."""

from collections.abc import Sequence
from dataclasses import dataclass

from quillprint.cli.files import Failures, File
from quillprint.errors import QuillprintError, Reason, require
from quillprint.names import checked_name, name_key
from quillprint.text.reading import DOCUMENT_EXTENSIONS

_NOBODY = frozenset(["anon", "anon.", "anonymous", "unknown", "disputed"])


@dataclass(frozen=True)
class Labelled:
    file: File
    author: str
    title: str


def label(files: Sequence[File], author: str | None, failures: Failures) -> tuple[list[Labelled], str]:
    """The files with their labels, and the rule used, in words. Files that no rule fits are reported."""
    if author is not None:
        author = checked_name(author, "author's name")
        labelled = [Labelled(file, author, "/".join([*file.below, _stem(file)])) for file in files]
        return _checked(labelled, failures), "--author"
    if any(file.below for file in files):
        labelled, rule = _by_folders(files, failures), "the folder that holds each file"
    else:
        labelled, rule = [_by_name(file) for file in files], "the first part of each file's name"
    for one in labelled:
        if name_key(one.author) in _NOBODY:
            message = f"{one.author!r} is not taken for an author. If it really is a name, give it with --author."
            failures.report(one.file.path, QuillprintError(Reason.INVALID_REQUEST, message))
    return _checked([one for one in labelled if name_key(one.author) not in _NOBODY], failures), rule


def _stem(file: File) -> str:
    return file.path.stem if file.path.suffix.lower() in DOCUMENT_EXTENSIONS else file.path.name


def _by_folders(files: Sequence[File], failures: Failures) -> list[Labelled]:
    for file in files:
        if not file.below:
            message = "It lies in no author's folder. Move it into one, or ingest it by itself with --author."
            failures.report(file.path, QuillprintError(Reason.INVALID_REQUEST, message))
    return [Labelled(file, file.below[0], "/".join([*file.below[1:], _stem(file)])) for file in files if file.below]


def _by_name(file: File) -> Labelled:
    author, _, title = _stem(file).partition("_-_" if "_-_" in _stem(file) else "_")
    require(
        author.strip() and title.strip(),
        f"Nothing says who wrote {file.path}, so nothing was stored. Give --author, or put the files in one folder "
        "for each author, or name them all Author_Title.txt.",
    )
    return Labelled(file, author, title)


def _checked(labelled: Sequence[Labelled], failures: Failures) -> list[Labelled]:
    valid = []
    for one in labelled:
        try:
            valid.append(
                Labelled(one.file, checked_name(one.author, "author's name"), checked_name(one.title, "title"))
            )
        except QuillprintError as error:
            failures.report(one.file.path, error)
    return valid
