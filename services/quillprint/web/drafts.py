"""Uploaded files with the authors proposed for them, while a person checks those. They are held in memory alone."""

import secrets
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cachetools import TTLCache

from quillprint.answers.values import FLAG_RATE
from quillprint.corpus.values import Author
from quillprint.corpus_files.export_names import submission_of
from quillprint.corpus_files.files import File
from quillprint.corpus_files.labels import Labelled, handed_in, label
from quillprint.errors import QuillprintError, Reason, Remedy, require
from quillprint.names.rules import checked_name, name_key
from quillprint.report.numbers import counted
from quillprint.web.limits import LARGEST_UPLOAD
from quillprint.web.shares import keep
from quillprint.web.uploads import Refusals, name_of

KEPT_HOURS = 4
_OVERHEAD = 1024
_ROWS_NAMED = 5


@dataclass(frozen=True)
class Entry:
    """One line for a person to check: a file, or all the messages of one author in one table."""

    texts: Sequence[Labelled]
    """A text's author is empty where no rule gave one."""
    doubt: str = ""

    @property
    def author(self) -> str:
        return self.texts[0].author

    @property
    def name(self) -> str:
        file = self.texts[0].file
        return f"{file.message.table}: {counted(len(self.texts), 'message')}" if file.message else str(file.path)

    @property
    def rows(self) -> str:
        """Where its messages stand in their table, as in “row 3, row 7”. Empty for a file."""
        names = [known.file.name for known in self.texts[:_ROWS_NAMED] if known.file.message]
        return ", ".join(names) + f" and {len(self.texts) - _ROWS_NAMED:,} more" * (len(self.texts) > _ROWS_NAMED)

    def under(self, author: str, title: str | None) -> list[Labelled]:
        """Messages keep their titles."""
        require(author, f"{self.name} has no author. Give one, or untick it.")
        try:
            changes = {"author": checked_name(author, "author's name")}
            if title is not None and not self.texts[0].file.message:
                changes["title"] = checked_name(title, "title")
        except QuillprintError as error:
            raise QuillprintError(error.reason, f"{self.name}: {error}") from None
        return [
            replace(known, author=changes["author"], title=changes.get("title", known.title)) for known in self.texts
        ]


@dataclass
class Draft:
    corpus: str
    entries: Sequence[Entry]
    refusals: Refusals
    rule: str
    """How the authors were found, in words. Empty if they were not."""
    visitor: str
    view: str
    """The endpoint on which it is checked."""
    flag_rate: float = FLAG_RATE
    assignment: str = ""
    """What a class's files are handed in for. Without one they are not stored."""
    id: str = field(default_factory=lambda: secrets.token_hex(16))

    def corrected(self, form: Mapping[str, str]) -> list[Labelled]:
        """The texts that the form keeps, with its authors and titles. One in doubt may be left without."""
        kept = []
        for number, entry in enumerate(self.entries):
            author = form.get(f"author-{number}", "").strip() or form.get("author", "").strip()
            if author == entry.author:  # a name that was typed counts for more than a suggestion
                author = form.get(f"meant-{number}") or author
            if f"keep-{number}" in form and (author or not entry.doubt):
                kept += entry.under(author, form.get(f"title-{number}"))
        require(kept, "Tick at least one file, and give it an author.")
        return kept

    def refusals_beside(self, kept: Sequence[Labelled]) -> Refusals:
        """With each file that still has no author, so that the result accounts for it."""
        refusals, taken = self.refusals.copy(), {known.file for known in kept}
        for entry in self.entries:
            if entry.doubt and entry.texts[0].file not in taken:
                for known in entry.texts:
                    refusals.report(known.file.path, QuillprintError(Reason.INVALID_REQUEST, entry.doubt))
        return refusals

    @property
    def name(self) -> str:
        return name_of([known.file for entry in self.entries for known in entry.texts])

    def casework(self) -> set[File]:
        """The files in which the uploaded exports hold their submissions and cases."""
        tables = {known.file.table for entry in self.entries for known in entry.texts}
        return {table.casework for table in tables if table and table.casework}

    def size(self) -> int:
        files = [*(known.file for entry in self.entries for known in entry.texts), *self.casework()]
        return sum(len(file.read()) + _OVERHEAD for file in files)


def propose(
    files: Sequence[File], author: str, refusals: Refusals, stored: Callable[[], Iterable[Author]]
) -> tuple[list[Entry], str]:
    """Proposes an author for each file, and returns the entries and the rule that was used. Where the command line
    would refuse a file for want of an author, a person can give one."""
    doubts = Refusals(paths=[*refusals.paths], others=refusals.others, owners=refusals.owners)
    try:
        labelled, rule = label(files, author or None, doubts, stored=stored)
    except QuillprintError as error:
        if error.remedy is not Remedy.GIVE_AUTHORS:
            raise
        labelled, rule = [], ""
    taken, causes, paths = {known.file for known in labelled}, dict(doubts.causes), {file.path for file in files}
    for path, cause in doubts.causes:
        if path not in paths:  # a table's row that names no text
            refusals.report(path, QuillprintError(Reason.INVALID_REQUEST, cause))
    lines: defaultdict[object, list[Labelled]] = defaultdict(list)
    for known in [*(_unlabelled(file) for file in files if file not in taken), *labelled]:
        message = known.file.message
        lines[(message.table, known.author or message.author) if message else known.file].append(known)
    return [Entry(texts, causes.get(texts[0].file.path, "")) for texts in lines.values()], rule


def _unlabelled(file: File) -> Labelled:
    if file.message:
        return Labelled(file, "", file.message.title, metadata=file.message.metadata)
    if (submission := submission_of(file.path)) and submission.system != "Blackboard":  # whose id is in doubt too
        return replace(handed_in(file, submission), author="")  # its id keeps the answer for the next download
    return Labelled(file, "", file.path.stem)


class Drafts:
    """When they hold too much, the caller who has the most loses their oldest."""

    def __init__(self) -> None:
        self._drafts: TTLCache[str, Draft] = TTLCache(2 * LARGEST_UPLOAD, KEPT_HOURS * 3600, getsizeof=Draft.size)
        self._lock = threading.Lock()

    def add(self, draft: Draft) -> None:
        with self._lock:
            keep(self._drafts, draft)

    def get(self, draft_id: str) -> Draft:
        with self._lock:
            self._drafts.expire()
            if draft := self._drafts.get(draft_id):
                return draft
        raise QuillprintError(
            Reason.JOB_NOT_FOUND,
            f"These files are no longer waiting: they were used or discarded, or more than {KEPT_HOURS} hours have "
            "passed. What came of them is under “Results”.",
        )

    def of(self, visitor: str) -> list[Draft]:
        with self._lock:
            self._drafts.expire()
            return [draft for draft in self._drafts.values() if draft.visitor == visitor]

    def discard_about(self, corpus: str, author: str = "") -> None:
        """Everybody's for this corpus, or those with a file by this author."""
        with self._lock:
            for draft in list(self._drafts.values()):
                authors = {"", *(name_key(entry.author) for entry in draft.entries)}
                if name_key(draft.corpus) == name_key(corpus) and name_key(author) in authors:
                    self._drafts.pop(draft.id, None)

    def discard(self, draft_id: str) -> None:
        with self._lock:
            self._drafts.pop(draft_id, None)
