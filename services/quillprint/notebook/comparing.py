"""Comparing files, folders and archives. A file that cannot be used gives a warning."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from quillprint.answers.values import FLAG_RATE, Comparison
from quillprint.client import Client
from quillprint.client.classifier import Texts
from quillprint.client.connection import as_bytes, name_of
from quillprint.client.folders import Location
from quillprint.client.sides import compare_sides, read_side
from quillprint.corpus_files.files import File
from quillprint.corpus_files.finding import find_files
from quillprint.notebook.studies import Warnings
from quillprint.serving import serving
from quillprint.system.paths import scratch_folder


def compare(
    known: Location | Sequence[Location],
    questioned: Location | Sequence[Location],
    *,
    reference: Location | None = None,
    flag_rate: float = FLAG_RATE,
    language: str = "",
    features: str = "",
) -> Comparison:
    """Are two sets of texts by one writer? Each is a file, folder or archive, or a list of them. No corpus is used.

    The reference has a folder for each writer, or one file each. Without one there is no likelihood ratio.
    `features="function-words"` makes the comparison blind to the subject.
    """
    with (
        scratch_folder("quillprint-") as folder,
        serving(folder) as address,
        Client(address) as client,
    ):
        others = None if reference is None else Path(reference)
        return compare_with(
            client,
            _paths(known),
            _paths(questioned),
            reference=others,
            flag_rate=flag_rate,
            language=language,
            features=features,
        )


def compare_with(
    client: Client,
    known: Texts,
    questioned: Texts,
    *,
    reference: Mapping[str, Texts] | Texts | None = None,
    flag_rate: float = FLAG_RATE,
    language: str = "",
    features: str = "",
) -> Comparison:
    """As `Client.compare`, but a `Path` may also be a folder or an archive. A string is always a text."""
    problems = Warnings()
    files = partial(_files, problems=problems)
    if isinstance(reference, Mapping):
        others = [replace(file, below=(name,)) for name, texts in reference.items() for file in files(texts)]
    else:
        others = files(reference or ())
    answer, notes = compare_sides(
        partial(Client.compare, client),
        read_side(files(known), problems, "known"),
        read_side(files(questioned), problems, "questioned"),
        read_side(others, problems, "reference") if reference else [],
        flag_rate=flag_rate,
        language=language,
        features=features,
    )
    for path, note in notes:
        if note.failure:
            problems.report(path, note.failure.as_error())
    return answer


def _paths(given: Location | Sequence[Location]) -> list[Path]:
    return list(map(Path, [given] if isinstance(given, str | PathLike) else given))


def _files(texts: Texts, problems: Warnings) -> list[File]:
    files = []
    for text in [texts] if isinstance(texts, str | bytes | PathLike) else texts:
        if isinstance(text, PathLike):
            files += find_files([Path(text)], problems)
        else:
            name, source = text if isinstance(text, tuple) else ("", text)
            files.append(File(Path(name_of(source, name) or f"text {len(files) + 1}"), (), partial(as_bytes, source)))
    return files
