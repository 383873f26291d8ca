"""Ingesting files and folders in one call."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from os import PathLike
from pathlib import Path

from quillprint.answers.display import Displayed
from quillprint.client.casework import CaseworkClient
from quillprint.client.casework_file import restore_casework
from quillprint.client.new_corpus import corpus_to_fill
from quillprint.corpus.settings import NO_OVERRIDES, Overrides
from quillprint.corpus.values import AddResult, Corpus, DocumentHeader, Outcome
from quillprint.corpus_files.files import File, Problems
from quillprint.corpus_files.finding import find_files
from quillprint.corpus_files.labels import Labelled, check_titles_differ, label
from quillprint.errors import QuillprintError, require

Location = str | PathLike[str]


@dataclass(frozen=True)
class IngestedFile:
    file: Path
    outcome: Outcome
    author: str | None = None
    title: str | None = None
    """With the author and the words, of the stored document. For a near-copy that is the one that it copies."""
    words: int | None = None
    error: str | None = None
    """Why it was not stored, as for a refusal or a near-copy."""
    note: str | None = None
    """How its author's name was matched, where that is not the stored one."""


@dataclass(frozen=True)
class Ingested(Displayed, rows="files"):
    corpus: Corpus
    files: tuple[IngestedFile, ...] = field(repr=False)


@dataclass
class _Outcomes(Problems):
    files: list[IngestedFile] = field(default_factory=list)

    def report(self, path: Path, error: QuillprintError) -> None:
        self.files.append(IngestedFile(path, Outcome.REFUSED, error=str(error)))

    def require_any(self, found: object) -> None:
        first = f" {self.files[0].file}: {self.files[0].error}" if self.files else ""
        require(found, f"No file could be ingested.{first}")


class FolderClient(CaseworkClient):
    def ingest(
        self,
        *paths: Location,
        author: str | None = None,
        labels: Location | None = None,
        replace: bool = False,
        language: str = "",
        settings: Overrides = NO_OVERRIDES,
    ) -> Ingested:
        """Makes the corpus unless it exists, stores the texts in these files, folders, archives and tables of
        messages, and publishes.

        The author is `author`, else that in the table `labels`, else told by a message's row, or a file's folder or
        name. A file or row that is refused is listed in the result. It raises only if all are.
        """
        outcomes = _Outcomes()
        files = find_files(list(map(Path, paths)), outcomes)
        authors = partial(self.authors, missing_ok=True)
        labelled, _ = label(files, author, outcomes, table=Path(labels) if labels else None, stored=authors)
        outcomes.require_any(labelled)
        if replace:
            check_titles_differ(labelled)
        with corpus_to_fill(self, settings, language=language):
            for known, result in self.add_labelled(labelled, outcomes, replace=replace):
                path, stored = known.file.path, result.document
                if result.failure:
                    outcomes.report(path, result.failure.as_error())
                elif stored:
                    error, labelling = result.error(), (stored.author, stored.title, stored.words)
                    outcomes.files.append(
                        IngestedFile(
                            path, result.outcome, *labelling, str(error) if error else None, known.note or None
                        )
                    )
        outcomes.require_any(any(file.outcome is not Outcome.REFUSED for file in outcomes.files))
        return Ingested(self.publish(), tuple(outcomes.files))

    def add_labelled(
        self, labelled: Iterable[Labelled], problems: Problems, *, replace: bool = False
    ) -> Iterator[tuple[Labelled, AddResult]]:
        """Stores labelled files as `add_many` does, and yields each with its result. A file that cannot be opened is
        reported. Each table goes in calls of its own, since the short texts of one call are taken to share a language.
        An export's casework is stored last."""
        sent: deque[Labelled] = deque()
        casework: dict[File, None] = {}

        def documents(run: Iterable[Labelled]) -> Iterator[tuple[DocumentHeader, bytes]]:
            for known in run:
                try:
                    content = known.file.read()
                except QuillprintError as error:
                    problems.report(known.file.path, error)
                else:
                    sent.append(known)
                    if known.file.table and known.file.table.casework:
                        casework[known.file.table.casework] = None
                    labels = {name: getattr(known, name) for name in ("author", "title", "id", "metadata")}
                    yield DocumentHeader(**labels, replace=replace, file_name=known.sent_as), content

        for _, run in groupby(labelled, lambda known: known.file.message and known.file.message.table):
            for result in self.add_many(documents(run)):
                yield sent.popleft(), result
        for file in casework:
            try:
                restore_casework(self, file)
            except QuillprintError as error:
                if error.reason.status != "INVALID_ARGUMENT":
                    raise
                problems.report(file.path, error)
