"""Commands that show or change a stored corpus."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.cli.commands.export import export
from quillprint.cli.confirming import Yes, confirm_erasure, show_done
from quillprint.cli.options import Fitting, Target
from quillprint.cli.output import progress_bar, say, show, show_json, show_table
from quillprint.cli.session import connected
from quillprint.corpus.values import Corpus, CorpusState
from quillprint.errors import QuillprintError, Reason, require
from quillprint.report.numbers import counted
from quillprint.report.ordering import reading_order
from quillprint.system.data_folder import data_folder

if TYPE_CHECKING:
    from quillprint.client import Client


def publish(client: "Client", target: Target, *, with_notes: bool = True) -> None:
    before = client.info().version.generation
    with progress_bar() as progress:
        corpus = client.publish(progress)
    _summarise(corpus, target, with_notes=with_notes and corpus.version.generation != before)


@contextmanager
def _then_publishing(client: "Client", target: Target) -> Iterator[None]:
    """Also when what is named is gone: the same command may have been killed between its commit and its refit.

    The fit's notes name other people than the command did, so they are left to `info`.
    """
    try:
        yield
    except QuillprintError as error:
        if error.reason in (Reason.AUTHOR_NOT_FOUND, Reason.DOCUMENT_NOT_FOUND):
            with progress_bar() as progress, suppress(QuillprintError):  # it must not hide the error
                client.publish(progress)
        raise
    publish(client, target, with_notes=False)


def _summarise(corpus: Corpus, target: Target, *, with_notes: bool) -> None:
    sizes = {"author": corpus.authors, "document": corpus.documents, "word": corpus.words}
    state = "Ready for questions." if corpus.state is CorpusState.READY else "Questions need at least two authors."
    summary = f"Corpus {corpus.name}: {', '.join(counted(size, noun) for noun, size in sizes.items())}. {state}"
    (say if target.json else show)(summary)
    for note in corpus.notes if with_notes else ():
        say(note, style="yellow")


def list_documents(
    target: Target, author: Annotated[str, typer.Option(help="Only this author's.", show_default=False)] = ""
) -> None:
    """List the stored documents."""
    with connected(target) as client:
        documents = client.documents(author=author)
        if target.json:
            for document in documents:
                show_json(document, corpus=client.corpus)
        else:
            ordered = sorted(documents, key=lambda one: (reading_order(one.author), reading_order(one.title)))
            rows = ([document.author, document.title, document.words, document.id] for document in ordered)
            show_table(["Author", "Title", ">Words", "Id"], rows)


def info(target: Target) -> None:
    """Show a corpus's size, state and settings."""
    with connected(target) as client:
        corpus = client.info()
    if target.json:
        show_json(corpus, corpus=corpus.name)
        return
    facts = {
        "name": corpus.name,
        "stored": target.ingest_server or target.server or target.qdrant_url or data_folder(target.data),
        "state": f"{corpus.state}{', due for a refit' if corpus.stale else ''}",
        **{
            name: getattr(corpus, name) for name in ("language", "authors", "unpublished_authors", "documents", "words")
        },
        "cases kept": counted(corpus.retention_days, "day") if corpus.retention_days else "for good",
        **asdict(corpus.version),
        "dimensions": corpus.dimensions,
        **{"profile" if name == "name" else name: value for name, value in asdict(corpus.profile).items()},
        "percentiles": "{:g} to {:g}".format(*corpus.profile.percentiles),
        "lsh_preset": "yes" if corpus.profile.lsh_preset else "no",
    }
    show_table(["", ""], ([name.replace("_", " "), value] for name, value in facts.items()))
    for note in corpus.notes:
        show(note)


def remove(
    target: Target,
    author: Annotated[str | None, typer.Option(help="Without --title: all of this author's.")] = None,
    title: Annotated[str | None, typer.Option(help="The one document that has this title.")] = None,
    id: Annotated[
        list[str] | None, typer.Option(help="An id from `list`. May be repeated.", show_default=False)
    ] = None,
) -> None:
    """Erase documents, or an author with all their documents, submissions and cases."""
    require("" not in (author, title), "--author or --title is empty, so nothing was removed.")
    require(bool(id) != bool(author or title), "Say what to remove: --id, or else --author, --title or both.")
    with connected(target) as client, _then_publishing(client, target):
        if author and not title:
            gone = client.remove_author(author)
            casework = f", {counted(gone.submissions, 'submission')} and {counted(gone.cases, 'case')}"
            also = casework if gone.submissions or gone.cases else ""
            show_done(target, f"Removed {counted(gone.removed, 'document')}{also}.", **vars(gone))
        else:
            removed = client.remove(ids=id or (), author=author or "", title=title or "")
            show_done(target, f"Removed {counted(removed, 'document')}.", removed=removed)


def erasure(
    target: Target,
    revision: Annotated[
        int,
        typer.Option(
            min=0, help="Only removals up to this revision, as an earlier answer gave it.", show_default=False
        ),
    ] = 0,
) -> None:
    """Tell whether everything that was removed has left the store's files. Exits with 1 if not."""
    with connected(target) as client:
        found = client.erasure(revision)
    remains = ["texts or labels"] * found.texts_remain + ["what a fit learned from them"] * found.learned_remains
    state = "is complete" if found.complete else f"is not complete. Still stored: {', and '.join(remains)}"
    show_done(target, f"The erasure of what was removed up to revision {found.revision} {state}.", **asdict(found))
    if found.server_snapshots:
        say(
            f"Qdrant also has {counted(found.server_snapshots, 'snapshot')} of the whole server. Any from before the "
            "erasure still holds the texts, until Qdrant's operator deletes it.",
            style="yellow",
        )
    if not found.complete:
        say("A running server finishes it by itself. Without one, `quillprint refit` erases what is due.")
        raise typer.Exit(1)


def rename(
    target: Target,
    author: Annotated[str, typer.Argument(help="The author's present name.")],
    new_name: Annotated[str, typer.Argument()],
    merge: Annotated[bool, typer.Option("--merge", help="Allow NEW_NAME to be another stored author's.")] = False,
) -> None:
    """Rename an author, or merge one into another."""
    with connected(target) as client, _then_publishing(client, target):
        moved = client.rename(author, new_name, merge=merge)
        show_done(target, f"{counted(moved, 'document')} now under {new_name}.", author=new_name, documents=moved)


def refit(target: Target, fitting: Fitting) -> None:
    """Fit the corpus again from its stored texts, optionally with other settings."""
    with connected(target) as client, progress_bar() as progress:
        corpus = client.refit(fitting.overrides(), progress)
    if target.json:
        show_json(corpus, corpus=corpus.name)
    _summarise(corpus, target, with_notes=True)


def list_corpora(target: Target) -> None:
    """List the corpora."""
    with connected(target, announce=False) as client:
        corpora = list(client.corpora())
    if target.json:
        for corpus in corpora:
            show_json(corpus, corpus=corpus.name)
    elif corpora:
        rows = (
            [
                listed.name,
                listed.profile.label.removesuffix(" profile"),
                listed.state,
                listed.authors,
                listed.documents,
                listed.words,
            ]
            for listed in corpora
        )
        show_table(["Corpus", "Profile", "State", ">Authors", ">Documents", ">Words"], rows)
    else:
        say("There are no corpora. `quillprint ingest` makes one.")


def delete_corpus(
    target: Target,
    name: Annotated[str | None, typer.Argument(help="Default: the one named by --corpus.")] = None,
    yes: Yes = False,
) -> None:
    """Delete a corpus with all its documents, submissions and cases."""
    target = replace(target, corpus=target.corpus if name is None else name)
    with connected(target) as connection:
        client = connection.as_of(connection.precondition())  # the question below may stay open for long
        try:
            corpus = client.info()
        except QuillprintError as error:
            if error.reason not in (Reason.CORPUS_NOT_FOUND, Reason.VERSION_RETIRED):
                raise
            require(yes, f"Corpus {target.corpus!r} is partly deleted. Add --yes to delete the rest.")
            client.delete_corpus()
            show_done(target, f"Deleted corpus {target.corpus}.", deleted=True)
            return
        casework = ", with all its submissions and cases," if not yes and client.has_casework() else ""
        confirm_erasure(f"corpus {corpus.name!r} and its {counted(corpus.documents, 'document')}{casework}", yes=yes)
        client.delete_corpus()
    show_done(target, f"Deleted corpus {corpus.name}.", deleted=True)


COMMANDS: dict[str, Callable[..., None]] = {
    "list": list_documents,
    "info": info,
    "remove": remove,
    "erasure": erasure,
    "rename": rename,
    "refit": refit,
    "export": export,
}
