"""`quillprint backup` and `quillprint restore`"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.cli.advice import with_advice
from quillprint.cli.backups import Saved, drafting, finish, saved_in, whole_backups
from quillprint.cli.commands.export import write_export
from quillprint.cli.commands.ingest import ingest
from quillprint.cli.options import Fitting, Target
from quillprint.cli.output import say, show, show_json
from quillprint.cli.session import connected
from quillprint.corpus.values import Corpus
from quillprint.corpus_files.files import EXPORT_CASEWORK, File
from quillprint.errors import QuillprintError, Reason, require
from quillprint.names.rules import storage_key
from quillprint.report.numbers import counted

if TYPE_CHECKING:
    from quillprint.client import Client

Backups = Annotated[Path, typer.Argument(metavar="DIR", help="The folder of backups.", show_default=False)]


def backup(
    folder: Backups,
    target: Target,
    keep: Annotated[int, typer.Option(help="Then delete all but this many backups. 0: delete none.", min=0)] = 0,
) -> None:
    """Export every corpus, each at one revision and with its settings, to a new folder in DIR.

    Writes may go on meanwhile. A backup that fails replaces and deletes no other.
    """
    with _on_disk(folder), connected(target, announce=False) as client, drafting(folder) as draft:
        names = [corpus.name for corpus in client.corpora()]
        outcomes = [_save(client.using(name), Saved(draft / str(number))) for number, name in enumerate(names, 1)]
        if errors := [outcome for outcome in outcomes if isinstance(outcome, QuillprintError)]:
            raise QuillprintError(
                errors[0].reason,
                f"{len(errors):,} of {len(names):,} corpora could not be saved. The others are in {draft} until the "
                "next backup. No earlier backup was changed.",
            )
        saved = [outcome for outcome in outcomes if isinstance(outcome, Corpus)]
        if not saved and whole_backups(folder):  # a store that was lost must not push its own backups out
            message = f"There are no corpora, though {folder} has backups of some. They were left as they are."
            raise QuillprintError(Reason.CORPUS_NOT_FOUND, message)
        written = finish(draft, keep) if saved else None
    documents = sum(corpus.documents for corpus in saved)
    if target.json:
        show_json(folder=written, corpora=len(saved), documents=documents)
    elif written:
        corpora = "1 corpus" if len(saved) == 1 else f"{len(saved):,} corpora"
        show(f"Saved {corpora} with {counted(documents, 'document')} in {written}.")
    else:
        show("There are no corpora to save yet.")


def _save(client: "Client", saved: Saved) -> Corpus | QuillprintError | None:
    """None if the corpus has been deleted since it was listed."""
    try:
        corpus = write_export(client, saved.export)
    except QuillprintError as error:
        if error.reason is Reason.CORPUS_NOT_FOUND:
            return None
        say(f"Corpus {client.corpus} was not saved: {with_advice(error)}", style="red")
        return error
    saved.describe(corpus)
    return corpus


def restore(
    folder: Backups,
    target: Target,
    only: Annotated[
        list[str] | None, typer.Option(metavar="CORPUS", help="Only this corpus. May be repeated.", show_default=False)
    ] = None,
) -> None:
    """Bring back the corpora of the newest backup in DIR, or of the backup that DIR is.

    A corpus that exists is left as it is. Delete it first to go back to its backup.
    """
    with _on_disk(folder):
        source, found = saved_in(folder)
        by_name = {storage_key(corpus.name): (saved, corpus) for saved in found for corpus in [saved.corpus()]}
    for name in only or ():
        require(storage_key(name) in by_name, f"The backup {source} has no corpus {name!r}.")
    chosen = [by_name[key] for key in (dict.fromkeys(map(storage_key, only)) if only else by_name)]
    say(f"Restoring from {source}.")
    failed = 0
    for saved, corpus in chosen:
        try:
            _bring_back(saved, corpus, replace(target, corpus=corpus.name))
        except QuillprintError as error:
            failed += 1
            say(f"Corpus {corpus.name} was not restored: {with_advice(error)}", style="red")
    (say if target.json else show)(f"Corpora restored: {len(chosen) - failed:,} of {len(chosen):,}.")
    raise typer.Exit(bool(failed))


def _bring_back(saved: Saved, corpus: Corpus, target: Target) -> None:
    from quillprint.client.casework_file import restore_casework
    from quillprint.client.new_corpus import corpus_exists

    settings = asdict(corpus.profile)
    fitting = Fitting(profile=settings.pop("name"), **settings)
    with connected(target, announce=False) as client:
        # Joining the two would bring back texts that have been removed since, and overwrite newer ones.
        require(
            not corpus_exists(client),
            "It exists. To replace it, or after a restore that was cut short, delete it first.",
        )
        client.create_corpus(fitting.overrides(), language=corpus.language)
        if not corpus.documents and (casework := saved.export / EXPORT_CASEWORK).exists():  # else `ingest` does it
            restore_casework(client, File(casework, ()))
    whole = True
    try:
        if corpus.documents:
            ingest([saved.export], target, fitting, language=corpus.language)
    except typer.Exit:  # it has named the files that failed
        whole = False
    except QuillprintError as error:
        if not (corpus.stale and error.reason is Reason.TEXT_TOO_SHORT):  # it could not be fitted before either
            raise
    with connected(target, announce=False) as client:
        now = client.info()
    if not whole or (now.authors, now.documents) != (corpus.authors, corpus.documents):
        raise QuillprintError(
            Reason.UNREADABLE_FILE,
            f"Only part of it could be read: it has {now.documents:,} of its {counted(corpus.documents, 'document')}. "
            "Delete it, and use another backup.",
        )


@contextmanager
def _on_disk(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"Cannot use the backups in {folder}: {error.strerror}. Check the folder, and the room on its disk."
        raise QuillprintError(Reason.STORE_UNAVAILABLE, message) from None
