"""Storing submissions, cases and notes."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, cached_property, partial

from quillprint.casework.labels import checked_assignment, checked_labels
from quillprint.casework.register import Register
from quillprint.casework.stored_form import Bulk
from quillprint.casework.values import Case, Note, Submission
from quillprint.corpus.roster import identifying
from quillprint.errors import QuillprintError, Reason, require, version_retired
from quillprint.ingest.casework.mentions import mentions_in
from quillprint.names.rules import checked_name, name_key, printable
from quillprint.runtime.calls import current_call
from quillprint.store.preconditions import Changes, changed_since
from quillprint.store.records import Document, Filing, Shelf
from quillprint.store.transaction import Transaction
from quillprint.text.facts import FileFacts
from quillprint.text.normalising import content_digest
from quillprint.text.sketches import sketch_of

MOST_SUBMISSIONS = 5000
_MOST_NOTES, _LONGEST_NOTE, _LONGEST_OUTCOME = 100, 4000, 100
_WITHDRAWN = Note(text="The submission had been put under the wrong name.", outcome="withdrawn")


def timestamp(moment: datetime) -> str:
    """Writes a time in UTC, in a form that sorts as the times do."""
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%f}Z"


@dataclass(frozen=True)
class Received:
    """A submission or a case that a caller has sent to be stored."""

    labels: Submission | Case
    bulk: Bulk
    notes: Sequence[Note]
    renamed: Mapping[str, str]
    """For each person whom a case names and who has since been renamed, this holds their present name."""


@dataclass(frozen=True)
class Clerk:
    """Does one call's writes. With `restoring`, an item keeps its id, time and caller, and replaces nothing."""

    transaction: Transaction
    changes: Changes
    """This is what has changed since the writes were decided."""
    restoring: bool = False

    def store(self, items: Sequence[Received]) -> list[str]:
        """Stores the items and returns their ids. The id is empty for a case whose submission has gone."""
        ids = []
        handed_in: defaultdict[str, list[tuple[Submission, str]]] = defaultdict(list)
        for item in items:
            given = item.labels
            ids.append(self._case(given, item) if isinstance(given, Case) else self._submission(given, item.bulk))
            if isinstance(given, Submission) and not self.restoring:
                handed_in[self._assignment(given.assignment)].append((given, ids[-1]))
        for assignment, new in handed_in.items():
            self._replace_earlier(assignment, new)
            held = len(self.transaction.casework.by_id(Shelf.SUBMISSION, assignment))
            require(held <= MOST_SUBMISSIONS, f"An assignment holds at most {MOST_SUBMISSIONS:,} submissions.")
        return ids

    def note(self, case: Document, note: Note) -> None:
        outcome = note.outcome.strip() and checked_name(note.outcome, "outcome", longest=_LONGEST_OUTCOME)
        text = printable(note.text.replace("\r\n", "\n").strip(), but="\n\t")
        require(text or outcome, "Give a note, an outcome or both.")
        require(
            len(text) <= _LONGEST_NOTE, f"The note has {len(text):,} characters, and the limit is {_LONGEST_NOTE:,}."
        )
        said, earlier = {"text": text, "outcome": outcome}, self._register.notes_on(case)
        require(len(earlier) < _MOST_NOTES, f"A case takes at most {_MOST_NOTES} notes.")
        lately = [*earlier[-1:], *(one for one in earlier if one.number in self.changes.casework)]
        if said not in (one.metadata for one in lately):
            filing = self._filing(Shelf.NOTE, case.filed.assignment, note.written_at, note.caller, about=case.id)
            labels = {"id": secrets.token_hex(8), "author": "", "title": "", "digest": "", "words": 0}
            self.transaction.file(b"", filing, metadata=said, **labels)

    def relabel(self, submission: Document, author: str) -> None:
        """Puts a submission under another name."""
        snapshot = self.transaction.snapshot
        author = snapshot.spelled(checked_name(author, "author's name"))
        if author == snapshot.spelled(submission.author):
            return
        self.changes.check_stored([submission])
        if self._register.accepted_as(submission):
            message = "This submission has been accepted as known work. Undo that before you change its name."
            raise QuillprintError(Reason.SETTINGS_CONFLICT, message)
        for case in self._register.of_student(self._register.cases_of(submission), submission.author):
            self.note(case, _WITHDRAWN)
        self._follow_correction(submission, author)
        others = submission.metadata.keys() - identifying(submission.metadata).keys()
        self.transaction.relabel(submission, author=author, metadata={key: submission.metadata[key] for key in others})

    def _follow_correction(self, submission: Document, author: str) -> None:
        """Classmates' cases may have the misspelling, which must go when its bearer is removed."""
        snapshot = self.transaction.snapshot
        if not snapshot.spellings(snapshot.spelled(submission.author)):
            for case in self.transaction.casework.by_id(Shelf.CASE, submission.filed.assignment).values():
                if changed := {then: author for then, now in case.filed.mentions.items() if now == submission.author}:
                    filing = replace(case.filed, mentions={**case.filed.mentions, **changed})
                    self.transaction.relabel(case, filing=filing)

    @cached_property
    def _register(self) -> Register:
        return Register(self.transaction.snapshot)

    @cached_property
    def _now(self) -> str:
        return timestamp(datetime.now(UTC))

    def _assignment(self, name: str) -> str:
        name = checked_assignment(name)
        return self.transaction.casework.spelling(name) or name

    def _filing(self, shelf: Shelf, assignment: str, at: str, caller: str, about: str = "") -> Filing:
        try:
            at = timestamp(datetime.fromisoformat(at)) if self.restoring else self._now
        except ValueError:
            raise QuillprintError(Reason.INVALID_REQUEST, f"{at!r} is not a time such as {self._now}.") from None
        caller = checked_name(caller, "caller's name") if caller else current_call().caller
        return Filing(shelf=shelf, assignment=assignment, at=at, caller=caller, about=about)

    def _submission(self, given: Submission, bulk: Bulk) -> str:
        given, digest = checked_labels(given), content_digest(bulk.text)
        assignment = self._assignment(given.assignment)
        stored = self.transaction.casework.by_id(Shelf.SUBMISSION, assignment)
        if not self.restoring:
            self._register.check_id(given, digest)
        item_id = given.id or self._ids(assignment).get((given.author, digest))
        item_id = item_id or secrets.token_hex(8)
        labels = {"author": given.author, "title": given.file_name, "digest": digest, "metadata": given.metadata}
        if old := stored.get(item_id):
            same = old.filed.file_digest == given.file_sha256 and all(getattr(old, at) == labels[at] for at in labels)
            if same or self.restoring:
                return item_id
            if old.author != given.author:
                self._follow_correction(old, given.author)
            self.transaction.remove(old)
        self.changes.check(author=given.author)
        if (assignment, given.id or name_key(given.author)) in self._overtaken:
            raise changed_since("The student's submission was handed in, changed or removed")
        filing = self._filing(Shelf.SUBMISSION, assignment, given.handed_in_at, given.caller)
        filing = replace(filing, file_digest=given.file_sha256[:64])
        sketch = sketch_of(bulk.text)
        self.transaction.file(bulk.packed(), filing, id=item_id, words=given.words, sketch=sketch, **labels)
        return item_id

    @cached_property
    def _overtaken(self) -> set[tuple[str, str]]:
        """For each submission that changed after the writes were decided: its assignment, with its id and with the key
        of its author's name."""
        changed = (one for one in self.changes.casework.values() if one.filed.shelf is Shelf.SUBMISSION)
        return {(one.filed.assignment, key) for one in changed for key in (one.id, name_key(one.author))}

    @cached_property
    def _ids(self) -> Callable[[str], dict[tuple[str, str], str]]:
        """An assignment's ids, by author and digest. A text that is handed in again keeps its own, and so its cases."""
        snapshot = self.transaction.snapshot
        stored = partial(snapshot.casework.on, Shelf.SUBMISSION)
        return cache(lambda name: {(snapshot.spelled(one.author), one.digest): one.id for one in stored(name)})

    def _replace_earlier(self, assignment: str, new: Sequence[tuple[Submission, str]]) -> None:
        """A text that came under a misspelt name gives way too, or it would match its own correction."""
        snapshot, stored = self.transaction.snapshot, self.transaction.casework.by_id(Shelf.SUBMISSION, assignment)
        ids = {item_id for _, item_id in new}
        students = {name_key(stored[item_id].author) for given, item_id in new if not given.id}
        authors = {one.digest: one.author for one in map(stored.__getitem__, ids) if snapshot.spellings(one.author)}
        for old in (one for one in stored.values() if one.id not in ids):
            if old.digest in authors and self._register.is_misnamed(old, authors[old.digest], old.digest):
                self._follow_correction(old, authors[old.digest])
                self.transaction.remove(old)
            elif name_key(snapshot.spelled(old.author)) in students:
                self.transaction.remove(old)

    def _case(self, given: Case, item: Received) -> str:
        bulk, snapshot = item.bulk, self.transaction.snapshot
        case_id = checked_name(given.id or secrets.token_hex(8), "case's id", longest=64)
        if self.transaction.casework.case(case_id):
            return case_id
        require(bulk.has_grounds == bool(given.assignment), "A case has an assignment unless it is a kept page.")
        assignment = given.assignment and self._assignment(given.assignment)
        mentions = mentions_in(bulk, self._register)
        if assignment and not self.restoring:
            submission = self.transaction.casework.by_id(Shelf.SUBMISSION, assignment).get(given.submission_id)
            if given.submission_id and not (submission and submission.digest == given.text_sha256):
                return ""  # The text may have been erased while it was judged, and its case would bring it back.
            self._check_nobody_removed(assignment, given, bulk, submission)
        filing = replace(
            self._filing(Shelf.CASE, assignment, given.asked_at, given.caller, about=given.submission_id),
            verdict=given.verdict or "",
            log10_ratio=given.log10_likelihood_ratio,
            matches_text=given.matches_text,
            mentions=mentions | dict(item.renamed),
        )
        case = self.transaction.file(
            bulk.packed(),
            filing,
            id=case_id,
            author=given.author and snapshot.spelled(checked_name(given.author, "author's name")),
            title=checked_name(given.title[:300], "title"),
            digest=given.text_sha256[:64],
            sketch=sketch_of(bulk.text) if given.in_doubt else "",
            words=bulk.words_judged or len(bulk.text) // 6,
        )
        for note in item.notes[:_MOST_NOTES]:
            self.note(case, note)
        return case_id

    def _check_nobody_removed(self, assignment: str, case: Case, bulk: Bulk, submission: Document | None) -> None:
        """Refuses a case that would bring back the name of a student who was removed while it was being judged. The
        name may stand in the answer, or in the file's name or properties."""
        snapshot, named = self.transaction.snapshot, bulk.names_in_answer() | {case.author}
        if any(not snapshot.spellings(name) and name not in self._claimants(assignment) for name in named):
            raise version_retired(snapshot.name)
        if submission:
            facts = FileFacts.from_metadata(submission.metadata)
            if case.title != submission.title or bulk.names_in_file() - {facts.author, facts.last_editor}:
                raise version_retired(snapshot.name)
        self._register.assignment(assignment)

    def _claimants(self, assignment: str) -> set[str]:
        return {one.author for one in self.transaction.casework.by_id(Shelf.SUBMISSION, assignment).values()}
