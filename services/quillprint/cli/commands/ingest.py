"""`quillprint ingest`"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.cli.batch import Failures, given_files, left_out_note
from quillprint.cli.candidates import say_matches
from quillprint.cli.commands.manage import publish
from quillprint.cli.options import Fitting, LabelTable, Paths, Target, setting
from quillprint.cli.output import progress_bar, say, show, show_json, show_table
from quillprint.cli.repeats import Repeats
from quillprint.cli.session import connected, is_blank
from quillprint.corpus.values import AddResult, Author, Outcome
from quillprint.corpus_files.labels import Labelled, check_titles_differ, label
from quillprint.report.numbers import counted

if TYPE_CHECKING:
    from quillprint.client import Client


def ingest(
    paths: Paths,
    target: Target,
    fitting: Fitting,
    author: Annotated[str | None, typer.Option(help="Who wrote all the files.", show_default=False)] = None,
    labels: LabelTable = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show who would get what, and store nothing.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Replace earlier drafts of the same title.")] = False,
    language: Annotated[str, setting("language", "A new corpus's language, such as de. Default: its texts'.")] = "",
) -> None:
    """Store texts whose authors are known.

    Reads txt, Markdown, HTML, TEI, EPUB, DOCX, ODT, RTF and PDF, in folders and zip archives too. A table in CSV,
    TSV, xlsx or JSON Lines, with an author and a text column, gives one message for each row.

    The author is --author, else that in --labels, else the student in a class export, else the folder
    (PATH/author/title.txt), else the start of the file's name (Author_Title.txt or Author_-_Title.txt).
    """
    failures = Failures(target.json)
    with ExitStack() as stack:
        client = cache(lambda: stack.enter_context(connected(target)))

        def stored() -> Iterable[Author]:
            return () if dry_run and is_blank(target) else client().authors(missing_ok=True)

        labelled, rule = label(given_files(paths, failures), author, failures, table=labels, stored=stored)
        say(f"Authors are taken from {rule}.", style="dim")
        say_matches(labelled)
        if replace:
            check_titles_differ(labelled)
        if dry_run:
            _show_labels(labelled, target)
        elif labelled:
            from quillprint.client.new_corpus import corpus_exists, corpus_to_fill

            with corpus_to_fill(client(), fitting.overrides(), language=language):
                outcomes = store(client(), labelled, failures, replace=replace)
            if not target.json:
                outcomes[Outcome.REFUSED] = len(failures.paths) - outcomes[Outcome.NEAR_COPY]
                counts = (
                    f"{outcomes[outcome]:,} {outcome.replace('_', '-')}" for outcome in Outcome if outcomes[outcome]
                )
                show(f"{_noun(labelled).title()}s: {', '.join(counts)}.")
            if not failures.paths or corpus_exists(client()):
                publish(client(), target)
    failures.finish()


def store(client: "Client", labelled: Sequence[Labelled], failures: Failures, *, replace: bool) -> Counter[Outcome]:
    outcomes: Counter[Outcome] = Counter()
    notes = Repeats()
    try:
        with progress_bar() as progress:
            progress("Storing texts", 0, len(labelled))
            for known, result in client.add_labelled(labelled, failures, replace=replace):
                outcomes[result.outcome] += 1
                progress("Storing texts", outcomes.total(), len(labelled))
                _tell(known, result, client.corpus, failures, notes)
    finally:
        notes.sum_up()
        failures.sum_up()
    return outcomes


def _tell(known: Labelled, result: AddResult, corpus: str, failures: Failures, notes: Repeats) -> None:
    path, stored, error = known.file.path, result.document, result.error()
    if result.left_out:
        notes.say(path, left_out_note(result.left_out), style="yellow")
    if result.same_title:
        notes.say(path, f"stored beside the other {known.title!r} by {known.author!r}, since it is no draft of that.")
    if error and not stored:
        failures.report(path, error)
        return
    failure: dict[str, object] = {}
    if error and stored:  # a near-copy, whose one line of JSON also has the document that it copies
        cause = f"{error} Use --replace, or `quillprint remove --id {stored.id}`."
        failure = {"error": cause, "code": error.reason}
        failures.paths.append(path)
        notes.say(path, cause, style="red")
    if failures.json:
        show_json(stored, file=path, corpus=corpus, outcome=result.outcome, left_out=result.left_out, **failure)
    elif stored and result.outcome is Outcome.UNCHANGED and stored.title != known.title:
        notes.say(path, f"already stored as {stored.title!r}.")


def _show_labels(labelled: Sequence[Labelled], target: Target) -> None:
    if target.json:
        for known in labelled:
            show_json(
                file=known.file.path,
                corpus=target.corpus,
                author=known.author,
                title=known.title,
                metadata=known.metadata,
            )
    else:
        show_table(["File", "Author", "Title"], _label_rows(labelled))
    say(f"Dry run: {counted(len(labelled), _noun(labelled))} would go to corpus {target.corpus}. Nothing was stored.")


def _label_rows(labelled: Sequence[Labelled]) -> Iterator[list[object]]:
    """One for each file, and one for all of an author's messages in a table."""
    groups: defaultdict[tuple[Path, str], list[str]] = defaultdict(list)
    for known in labelled:
        groups[known.file.message.table if known.file.message else known.file.path, known.author].append(known.title)
    for (path, author), titles in groups.items():
        yield [path, author, f"{titles[0]} and {len(titles) - 1:,} more" if titles[1:] else titles[0]]


def _noun(labelled: Sequence[Labelled]) -> str:
    return "message" if labelled and all(known.file.message for known in labelled) else "file"
