"""From the files of a call to stored submissions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from quillprint.answers.values import Screened
from quillprint.casework.labels import checked_labels
from quillprint.casework.register import Register, short_id
from quillprint.casework.values import Casework, Submission
from quillprint.classifier.given_texts import FileHeader, GivenFile, read_all
from quillprint.classifier.ingest_link import IngestLink
from quillprint.corpus.roster import Claimant, Origin, Roster, ids_in
from quillprint.corpus.settings import FEWEST_WORDS
from quillprint.corpus.values import Failure
from quillprint.errors import QuillprintError, Reason, handed_in_twice, submission_gone, too_short
from quillprint.model.extraction import StorableText
from quillprint.model.workers import Workers
from quillprint.runtime.calls import current_call
from quillprint.store.parts import unpack_text
from quillprint.store.preconditions import submission_replaced
from quillprint.store.records import Document, Shelf
from quillprint.store.snapshot import Snapshot
from quillprint.text.left_out import saying_what_was_left_out


@dataclass(frozen=True)
class HandedIn:
    """What became of the files of one call."""

    stored: dict[int, Submission]
    """These are the submissions that were stored, by the position of their headers."""
    refused: list[Screened]

    def still_in(self, snapshot: Snapshot) -> "HandedIn":
        """Returns a copy in which each submission that has since been replaced or removed counts as refused."""
        stored, refused = {}, list(self.refused)
        for position, given in self.stored.items():
            now = snapshot.casework.by_id(Shelf.SUBMISSION, given.assignment).get(given.id)
            if now and now.digest == given.text_sha256:
                stored[position] = given
            else:
                refused.append(Screened(position, failure=Failure.of(submission_gone()), author=given.author))
        return HandedIn(stored, refused)


def hand_in(
    uploads: Iterable[GivenFile],
    assignment: str,
    retry_key: str,
    snapshot: Snapshot,
    workers: Workers,
    ingest: IngestLink,
) -> HandedIn:
    """Reads the files and stores them as submissions, in one commit. A file that is refused replaces nothing."""
    digests: list[str] = []

    def hashed() -> Iterator[GivenFile]:
        for upload in uploads:
            digests.append(upload.digest())
            yield upload

    read = read_all(hashed(), workers, snapshot.manifest.language)
    items: dict[int, tuple[Submission, StorableText]] = {}
    refused, seen, overtaken = [], set(), _overtaken(snapshot, assignment, retry_key)
    authors, register = claimed_authors(snapshot, [header for header, _ in read]), Register(snapshot)
    for position, ((header, text), author) in enumerate(zip(read, authors, strict=True)):
        try:
            for outcome in (text, author):
                if isinstance(outcome, QuillprintError):
                    raise outcome
            assert isinstance(author, str) and not isinstance(text, QuillprintError)
            if text.digest in overtaken:
                raise submission_replaced()
            if text.words < FEWEST_WORDS:
                with saying_what_was_left_out(text.left_out):
                    raise too_short(text.words, FEWEST_WORDS)
            metadata = dict(header.metadata) | text.facts.to_metadata()
            submission = checked_labels(
                Submission(
                    assignment=assignment,
                    id=header.id,
                    author=author,
                    file_name=header.file_name,
                    words=text.words,
                    metadata=metadata,
                )
            )
            register.check_id(submission, text.digest)
            if (key := header.id or (author, text.digest)) in seen:
                raise handed_in_twice(same_id=bool(header.id))
            seen.add(key)
        except QuillprintError as error:
            refused.append(Screened(position, failure=Failure.of(error), author=snapshot.spelled(header.author)))
            continue
        items[position] = replace(submission, caller=current_call().caller, file_sha256=digests[position]), text
    casework = (
        Casework(submission=submission, text=unpack_text(text.packed), left_out=text.left_out or None)
        for submission, text in items.values()
    )
    stored = {
        position: replace(submission, id=made, text_sha256=text.digest)
        for (position, (submission, text)), made in zip(
            items.items(), ingest.store(casework) if items else (), strict=True
        )
    }
    return HandedIn(stored, refused)


def without_unstored(results: Iterable[Screened], snapshot: Snapshot) -> list[Screened]:
    """Puts a failure in place of each answer whose case is not stored, because its submission went meanwhile."""
    failure = Failure.of(submission_gone())
    return [
        replace(one, verification=None, matches=(), failure=failure)
        if one.verification and not snapshot.casework.case(one.verification.case or "")
        else one
        for one in results
    ]


def claimed_authors(snapshot: Snapshot, headers: Sequence[FileHeader]) -> list[str | QuillprintError]:
    """Returns each header's author, spelled as in the corpus if it has them, or the error of a name that is unclear.

    A student's id in the metadata tells namesakes apart.
    """
    claimants = [Claimant(one.author, tuple(sorted(ids_in(one.metadata))), Origin.PLATFORM) for one in headers]
    with_ids = [claimant for claimant in claimants if claimant.ids and claimant.name.strip()]
    matches = Roster(map(snapshot.author, sorted(snapshot.authors))).match(with_ids) if with_ids else {}
    return [
        (match.author or QuillprintError(Reason.AUTHOR_NOT_FOUND, match.note))
        if (match := matches.get(claimant))
        else snapshot.spelled(claimant.name)
        for claimant in claimants
    ]


def case_id(retry_key: str, item: Document) -> str:
    """Returns the id of the case that a call with this retry key makes for a submission. `item` may also be a case,
    whose own id is returned if this call made it."""
    filing = item.filed
    return short_id(retry_key, current_call().caller, filing.assignment, filing.about or item.id, item.digest)


def _overtaken(snapshot: Snapshot, assignment: str, retry_key: str) -> set[str]:
    """The digests of the texts that an earlier attempt at this call handed in, and that have been replaced since."""
    stored, cases = (snapshot.casework.by_id(shelf, assignment) for shelf in (Shelf.SUBMISSION, Shelf.CASE))
    own = [case for case in cases.values() if case.id == case_id(retry_key, case)] if retry_key else []
    return {case.digest for case in own if getattr(stored.get(case.filed.about), "digest", "") != case.digest}
