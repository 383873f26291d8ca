"""`quillprint features`"""

from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.cli.batch import Failures, answers, given_files
from quillprint.cli.options import Paths, Target, setting
from quillprint.cli.output import say, show, show_json, show_table
from quillprint.cli.session import connected
from quillprint.corpus.settings import Overrides, profile_named
from quillprint.corpus.values import CorpusState, TextFeatures
from quillprint.corpus_files.files import File
from quillprint.names.rules import printable
from quillprint.report.numbers import counted

if TYPE_CHECKING:
    from quillprint.client import Client

_MOST_ROWS = 56


def features(
    paths: Paths,
    target: Target,
    profile: Annotated[str | None, setting("profile", "Use a paper's features, which need no corpus.")] = None,
    text: Annotated[bool, typer.Option("--text", help="Show the text that is kept of each file instead.")] = False,
) -> None:
    """Show what is measured in a text. With --json: every feature, for the whole text and for each chunk."""
    failures = Failures(target.json)
    files = given_files(paths, failures)
    with connected(target, announce=not text) as client:
        if text:
            _show_texts(client, files, failures)
        else:
            _show_features(client, files, profile, failures)
    failures.finish()


def _show_texts(client: "Client", files: list[File], failures: Failures) -> None:
    def ask(file: File) -> str:
        return client.kept_text(file.read(), file_name=file.name)

    for file, text in answers(files, ask, "Reading", failures):
        if failures.json:
            show_json(file=file.path, text=text)
        else:
            if len(files) > 1:
                show(f"==> {file.path} <==", style="bold")
            print(printable(text.replace("\f", " "), but="\n\t").strip("\n"))


def _show_features(client: "Client", files: list[File], profile: str | None, failures: Failures) -> None:
    settings = _settings(client, profile)

    def ask(file: File) -> TextFeatures:
        return client.features(file.read(), file_name=file.name, settings=settings)

    for file, found in answers(files, ask, "Measuring", failures):
        means = [fmean(column) for column in zip(*(chunk.values for chunk in found.chunks), strict=True)]
        if failures.json:
            chunks = [{key: getattr(chunk, key) for key in _CHUNK_KEYS} for chunk in found.chunks]
            named = dict(zip(found.names, means, strict=True))
            show_json(file=file.path, corpus=None if settings else client.corpus, features=named, chunks=chunks)
        else:
            _show(file, found, means)


_CHUNK_KEYS = ("start_word", "end_word", "fragment", "values")


def _settings(client: "Client", profile: str | None) -> Overrides | None:
    """None for the corpus's own features."""
    if profile:
        return None if profile_named(profile).learned else Overrides(profile=profile)
    corpora = {corpus.name: corpus.state for corpus in client.corpora()}
    if client.corpus == "default" and corpora.get("default") is not CorpusState.READY:
        say("No corpus has been fitted yet, so these are the features of the s3 profile.")
        return Overrides(profile="s3")
    return None


def _show(file: File, found: TextFeatures, means: list[float]) -> None:
    show(f"{file.path}: means over {counted(len(found.chunks), 'chunk')}", style="bold")
    scaled = [fmean(column) for column in zip(*(chunk.scaled for chunk in found.chunks), strict=True)]
    rows: list[list[object]] = [[name, f"{mean:,.3f}"] for name, mean in zip(found.names, means, strict=True)]
    if not scaled:
        show_table([">No.", "Feature", ">Value"], ([number, *row] for number, row in enumerate(rows, 1)))
        return
    order = list(range(len(rows)))
    if len(rows) > _MOST_ROWS:
        order = sorted(order, key=lambda index: -abs(scaled[index]))[:30]
        show(f"The 30 of {len(rows):,} features that depart most from the corpus. Counts are per 1,000 tokens.")
    show_table(["Feature", ">Value", ">Scaled"], ([*rows[index], f"{scaled[index]:.2f}"] for index in order))
