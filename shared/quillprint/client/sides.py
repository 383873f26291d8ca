"""Files, folders and archives as the sides of a comparison."""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quillprint.answers.values import FLAG_RATE, Comparison, FileNote, ReferenceText
from quillprint.corpus_files.class_exports import submissions_of
from quillprint.corpus_files.files import File, Problems
from quillprint.errors import QuillprintError, Reason
from quillprint.names.rules import name_key
from quillprint.text.messages.one_writer import as_one_message

_MOST_MESSAGES, _MOST_LOOSE_ROWS = 3000, 300
_A_REFERENCE = 10


@dataclass(frozen=True)
class Given:
    file: File
    content: bytes

    @property
    def upload(self) -> tuple[str, bytes]:
        return self.file.name, self.content


def read_side(
    files: Sequence[File], problems: Problems, side: str, to_join: str = "give each folder as a path of its own"
) -> list[Given]:
    """Returns the texts of those files of one side that can be read. If none can, it fails. Only a reference may have
    texts by several authors.

    `to_join` says how this front end takes several folders that are one person's.
    """
    files = _unwrapped(files)
    if side == "reference":
        _check_several_writers(files)
    else:
        _check_one_writer(files, side, to_join)
    given = []
    for file in files:
        try:
            given.append(Given(file, file.read()))
        except QuillprintError as error:
            problems.report(file.path, error)
    if not given:
        raise QuillprintError(Reason.UNREADABLE_FILE, f"No {side} text could be read.")
    return _bundled(_longest_rows(given), loose=False) if side == "reference" else _bundled(given, loose=True)


def _unwrapped(files: Sequence[File]) -> Sequence[File]:
    """Without any folder that only lies around the others, as `texts` does in `texts/Ann` and `texts/Bo`. A stray
    file beside it makes no difference."""
    while True:
        nested = [file.below for file in files if file.below and not file.message]
        inner = {below for below in nested if below[1:]}
        strays = sum(len(file.below) < 2 for file in files if not file.message)
        if len({below[0] for below in nested}) != 1 or len(inner) <= strays:
            return files
        files = [file if file.message else replace(file, below=file.below[1:]) for file in files]


def _check_several_writers(files: Sequence[File]) -> None:
    """Many files in one folder may be one writer's or one each, and a guess could pass one person off as a crowd."""
    folders = {file.below[:1] for file in files}
    if len(files) >= _A_REFERENCE and len(folders) == 1 and files[0].below and not files[0].message:
        raise QuillprintError(
            Reason.INVALID_REQUEST,
            f"All the reference's texts lie in the folder {files[0].below[0]!r}, so they would count as one writer's. "
            "If each is by another writer, give that folder itself. Otherwise make a folder for each writer.",
        )


def _longest_rows(texts: list[Given]) -> list[Given]:
    """In a reference, each row without an author is another writer's, so a long table is thinned and not bundled."""
    loose = [text for text in texts if text.file.message and not text.file.below]
    dropped = set(map(id, sorted(loose, key=lambda text: -len(text.content))[_MOST_LOOSE_ROWS:]))
    return [text for text in texts if id(text) not in dropped]


def _check_one_writer(files: Sequence[File], side: str, to_join: str) -> None:
    """Refuses files that would have several authors as known texts: by their rows, an export's names, or folders."""

    def check(names: Iterable[str], held: str, way_out: str) -> None:
        if len(people := list({name_key(name): name for name in names if name}.values())) > 1:
            raise QuillprintError(
                Reason.INVALID_REQUEST,
                f"The {side} texts count as one writer's, and they hold {held} {people[0]!r} and {people[1]!r}. "
                f"{way_out}",
            )

    check(
        (file.message.author or "" for file in files if file.message),
        "messages by",
        "Keep one author's messages or, if they are one person, give them one name.",
    )
    documents = [file for file in files if not file.message]
    exported = submissions_of(documents)
    check(
        (
            submission.number if submission.blind else submission.name
            for submission in exported.values()
            if submission.likely
        ),
        "a class's submissions by",
        "Give one student's files.",
    )
    check(
        (file.below[0] for file in documents if file.below and file not in exported),
        "the folders",
        f"Give one person's folder or, if one person wrote them all, {to_join}.",
    )


def _bundled(texts: list[Given], *, loose: bool) -> list[Given]:
    """A call takes only so many files, so in a long table an author's messages go several to a file. With
    `loose`, so do rows without an author."""
    rows: dict[tuple[Path, tuple[str, ...]], list[Given]] = {}
    apart = []
    for text in texts:
        if not text.file.message or not (loose or text.file.below):
            apart.append(text)
        else:
            rows.setdefault((text.file.message.table, text.file.below), []).append(text)
    if (size := math.ceil(sum(map(len, rows.values())) / _MOST_MESSAGES)) < 2:
        return texts
    bundles = (own[start : start + size] for own in rows.values() for start in range(0, len(own), size))
    return apart + [Given(bundle[0].file, as_one_message(text.content for text in bundle)) for bundle in bundles]


def by_writer(reference: Sequence[Given]) -> dict[str, list[Given]]:
    """By the first folder that holds each, or a message's author. Under the empty name, each counts as one writer's."""
    writers: dict[str, list[Given]] = {}
    for text in reference:
        writers.setdefault("".join(text.file.below[:1]).encode(errors="replace").decode(), []).append(text)
    return writers


def compare_sides(
    compare: Callable[..., Comparison],
    known: Sequence[Given],
    questioned: Sequence[Given],
    reference: Sequence[Given],
    *,
    flag_rate: float = FLAG_RATE,
    language: str = "",
    features: str = "",
) -> tuple[Comparison, list[tuple[Path, FileNote]]]:
    """The answer of a client's `compare`, and the file that each of its notes is about. The files of its
    reference have their paths, and the SHA-256 of their bytes."""
    writers = by_writer(reference)
    answer = compare(
        [text.upload for text in known],
        [text.upload for text in questioned],
        reference={name: [text.upload for text in texts] for name, texts in writers.items()},
        flag_rate=flag_rate,
        language=language,
        features=features,
    )
    sent = [*known, *questioned, *(text for texts in writers.values() for text in texts)]
    if listed := answer.evidence.reference:
        listed = replace(listed, texts=tuple(_as_given(text, sent) for text in listed.texts))
        answer = replace(answer, evidence=replace(answer.evidence, reference=listed))
    return answer, [(sent[note.position].file.path, note) for note in answer.files]


def _as_given(text: ReferenceText, sent: Sequence[Given]) -> ReferenceText:
    if text.position is None:
        return text
    ((_, name, digest),) = sources_of("", [sent[text.position]])
    return replace(text, name=name, digest=digest)


def sources_of(side: str, texts: Sequence[Given]) -> list[tuple[str, str, str]]:
    """For a report: the side, and each file's name and SHA-256. A table stands for its messages."""
    digests = dict(
        (message.source, message.digest)
        if (message := text.file.message)
        else (text.file.path, hashlib.sha256(text.content).hexdigest())
        for text in texts
    )
    return [(side, str(path), digest) for path, digest in digests.items()]
