"""`quillprint export`"""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.cli.options import Target
from quillprint.cli.output import progress_bar, show, show_json
from quillprint.cli.session import connected
from quillprint.corpus.values import Corpus, Document
from quillprint.corpus_files.files import EXPORT_CASEWORK, EXPORT_TABLE
from quillprint.errors import QuillprintError, Reason, require
from quillprint.names.rules import name_key, printable, tidy
from quillprint.report.numbers import counted
from quillprint.system.paths import long_path

if TYPE_CHECKING:
    from quillprint.client import Client

_DEVICE = r"(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)"
_UNSAFE = re.compile(rf'[\\/:*?"<>|]|^[\s.~_]+|[\s.]+$|^(?={_DEVICE})', re.I)
_LONGEST_NAME = 120  # bytes


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.", show_default=False)],
    target: Target,
) -> None:
    """Write a corpus's texts, labels, submissions and cases to a folder that `ingest` reads back."""
    try:
        require(not folder.exists() or not any(folder.iterdir()), f"{folder} is not empty. Name a new folder.")
        with connected(target) as client:
            corpus = write_export(client, folder)
    except OSError as error:
        message = f"The export to {folder} is not complete: {error.strerror}. Name a folder that can be written."
        raise QuillprintError(Reason.STORE_UNAVAILABLE, message) from None
    if target.json:
        show_json(corpus=corpus.name, folder=folder, documents=corpus.documents)
    else:
        settings = f"--profile {corpus.profile.name} --features {corpus.profile.features}"
        language = f" --language {corpus.language}" if corpus.language else ""
        show(f"Wrote {counted(corpus.documents, 'document')} and {EXPORT_TABLE} to {folder}.")
        if (folder / EXPORT_CASEWORK).exists():
            show(f"{EXPORT_CASEWORK} holds its submissions and cases.")
        show(f"To read them back: quillprint ingest {folder} {settings}{language}")


def write_export(client: "Client", folder: Path) -> Corpus:
    """Writes one revision of the corpus, even while writes go on, and returns the corpus as it then was."""
    from quillprint.client.casework_file import write_casework
    from quillprint.client.revisions import read_revision
    from quillprint.corpus_files.tables import Row, write_table
    from quillprint.text.normalising import content_digest

    rows: list[Row] = []
    taken: set[str] = set()
    client.info()  # so that no folder is made for a corpus that does not exist
    (folder := long_path(folder)).mkdir(parents=True, exist_ok=True)
    with progress_bar() as progress:
        revision = read_revision(client, progress, partial(write_casework, folder / EXPORT_CASEWORK))
    for document, text in revision.texts():
        file = _free_path(document, taken)
        # An id that is given replaces its namesake, so only one that a caller chose is written.
        chosen = "" if document.id == content_digest(text)[:16] else document.id
        rows.append(Row(file=file, author=document.author, title=document.title, id=chosen, metadata=document.metadata))
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(text.encode())
    write_table(folder / EXPORT_TABLE, rows)
    return revision.corpus


def _free_path(document: Document, taken: set[str]) -> str:
    """Valid and distinct on every common file system. The table holds the true author and title."""
    stem = f"{_safe(document.author)}/{_safe(document.title)}"
    path, copy = f"{stem}.txt", 1
    while name_key(path) in taken:
        copy += 1
        path = f"{stem} ({copy}).txt"
    taken.add(name_key(path))
    return path


def _safe(name: str) -> str:
    return tidy(_UNSAFE.sub("_", printable(name).encode()[:_LONGEST_NAME].decode(errors="ignore")))
