"""Adding, replacing, removing and relabelling documents."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import count, permutations

from quillprint.casework.doubts import Doubts
from quillprint.casework.drafts import NEAR_COPY, are_drafts, share_of
from quillprint.casework.register import Register
from quillprint.casework.values import Erased, Removal
from quillprint.corpus.roster import identifying
from quillprint.corpus.settings import FEWEST_WORDS
from quillprint.corpus.values import AddResult, DocumentHeader, Failure, Outcome
from quillprint.errors import QuillprintError, Reason, Remedy, require
from quillprint.ingest.casework.erasing import erase_student, follow_rename, is_mentioned, students_work
from quillprint.ingest.copies import Copies
from quillprint.ingest.enrolment import Enrolment
from quillprint.languages.detection import check_same_language
from quillprint.model.cache import Models
from quillprint.model.extraction import StorableText
from quillprint.model.text_languages import languages_of
from quillprint.model.workers import Workers
from quillprint.names.rules import checked_name, name_key, same_name, storage_key
from quillprint.runtime.calls import current_call
from quillprint.store.describing import describe_document
from quillprint.store.generations import GenerationStore
from quillprint.store.preconditions import Changes, changes_since
from quillprint.store.records import Document
from quillprint.store.snapshot import EXACT_NAME, Snapshot
from quillprint.store.transaction import Transaction
from quillprint.store.writer import Writer
from quillprint.text.facts import FileFacts

_KEPT_CORPORA = 16
_NEAR_COPY_OF_ANOTHERS = 0.7
"""Higher, since classmates repeat a prompt or a cover sheet."""


def refused(error: QuillprintError) -> AddResult:
    return AddResult(Outcome.REFUSED, failure=Failure.of(error))


@dataclass(frozen=True)
class Editor:
    writer: Writer
    workers: Workers
    models: Models
    _copies: dict[str, Copies] = field(default_factory=dict, init=False)
    """By corpus, for the few that were last written to."""

    def add(
        self,
        corpus: str,
        uploads: Sequence[tuple[DocumentHeader, StorableText]],
        precondition: str = "",
        own: set[int] | None = None,
        *,
        accepting: bool = False,
    ) -> list[AddResult]:
        """One commit for them all. With a live generation, their vectors are part of it.

        A call that makes several commits passes one set as `own`, which gathers their revisions. Only in
        `accepting` can a submission that is in doubt become known work.
        """
        results, added, own = [], [], set() if own is None else own
        with self.writer.transaction(corpus) as transaction:
            changes = changes_since(self.writer.catalog, transaction.manifest, precondition, own=own)
            language, found = self._languages(transaction.snapshot, [text for _, text in uploads])
            copies = self._copies.pop(transaction.manifest.uid, None) or Copies()
            copies.catch_up(transaction.snapshot)
            doubts = Doubts(Register(transaction.snapshot))
            for (header, text), written_in in zip(uploads, found, strict=True):
                try:
                    check_same_language(written_in, language)
                    if not (accepting or text.restored):
                        doubts.check(header.author, text.digest, text.sketch)
                    first_new = transaction.manifest.next_number
                    outcome, document = _add(transaction, copies, changes, header, text)
                except QuillprintError as error:
                    if error.reason in (Reason.STORE_UNAVAILABLE, Reason.DEADLINE_EXCEEDED):
                        raise
                    results.append(refused(error))
                    continue
                beside = (
                    header.replace and outcome is Outcome.ADDED and transaction.titled(header.author, header.title)[1:]
                )
                described = describe_document(document, with_facts=True)
                results.append(AddResult(outcome, described, left_out=text.left_out, same_title=bool(beside)))
                if document.number >= first_new:
                    copies.add([document])
                    added.append(document)
            if added:
                transaction.set_language(language)
                self._enrol(transaction, [document for document in added if document.number in transaction.records])
            transaction.after_commit.append(lambda: self._keep(transaction.manifest.uid, copies))
        own |= {transaction.manifest.revision} - {transaction.snapshot.revision}
        return results

    def _enrol(self, transaction: Transaction, documents: Sequence[Document]) -> None:
        if generation := transaction.snapshot.usable_generation:
            transaction.send()
            store = GenerationStore(self.writer.catalog.qdrant, transaction.manifest, generation.number)
            enrolment = Enrolment(self.writer.catalog, self.workers, store, self.models.of(store), generation)
            enrolment.add(transaction.snapshot, documents)

    def _keep(self, uid: str, copies: Copies) -> None:
        self._copies[uid] = copies
        for oldest in list(self._copies)[:-_KEPT_CORPORA]:
            self._copies.pop(oldest, None)

    def _languages(self, snapshot: Snapshot, texts: Sequence[StorableText]) -> tuple[str, list[str]]:
        """The corpus's, and each text's. A corpus has none only while what it holds is too little to tell."""
        language = snapshot.manifest.language
        earlier = (
            self.writer.catalog.packed_texts(snapshot, snapshot.documents) if not language and snapshot.records else []
        )
        commonest, found = languages_of(texts, earlier)
        return language or commonest, found

    def remove(self, corpus: str, *, ids: Sequence[str], author: str, title: str, precondition: str = "") -> Removal:
        require(bool(ids) != bool(author or title), "Name what to remove: ids, or else an author, a title or both.")
        with self.writer.transaction(corpus) as transaction:
            snapshot, is_student = transaction.snapshot, bool(author and not title)
            changes = changes_since(self.writer.catalog, snapshot.manifest, precondition)
            work = students_work(Register(snapshot), author) if is_student else []
            documents = [snapshot.document(document_id) for document_id in dict.fromkeys(ids)]
            has_no_texts = is_student and not snapshot.spellings(snapshot.spelled(author))
            if not (documents or (has_no_texts and (work or is_mentioned(snapshot, author)))):
                documents = _matching(snapshot, author, title)
            changes.check_stored([*documents, *work])
            erased = erase_student(transaction, self.writer.catalog, author, work) if is_student else Erased(0, 0)
            for document in documents:
                transaction.remove(document)
            _protect_namesakes(transaction, documents)
        current_call().touched += [document.id for document in documents]
        return Removal(**vars(erased), removed=len(documents))

    def relabel(self, corpus: str, document_id: str, *, author: str, title: str, precondition: str = "") -> Document:
        require(author or title, "Give the document's new author or title.")
        with self.writer.transaction(corpus) as transaction:
            old = transaction.snapshot.document(document_id)
            author, title = (
                checked_name(author or old.author, "author's name"),
                checked_name(title or old.title, "title"),
            )
            changes_since(self.writer.catalog, transaction.manifest, precondition).check(id=old.id, author=author)
            if transaction.known_author(author) == old.author_id:
                return transaction.relabel(old, title=title)
            Doubts(Register(transaction.snapshot)).check(author, old.digest, old.sketch)
            # The fit learned the text as its old author's, so it leaves as one document and comes as another.
            packed = self.writer.catalog.packed_text(transaction.snapshot, old)
            metadata = {key: old.metadata[key] for key in old.metadata.keys() - identifying(old.metadata).keys()}
            transaction.remove(old)
            same = {"id": old.id, "digest": old.digest, "sketch": old.sketch}
            new = transaction.add(packed, author=author, title=title, words=old.words, metadata=metadata, **same)
            self._enrol(transaction, [new])
            _protect_namesakes(transaction, [old], but=new.author_id)
        return new

    def rename(self, corpus: str, author: str, new_name: str, *, merge: bool, precondition: str = "") -> int:
        new_name = checked_name(new_name, "new name")
        with self.writer.transaction(corpus) as transaction:
            snapshot = transaction.snapshot
            documents = snapshot.documents_by(author)
            changes = changes_since(self.writer.catalog, snapshot.manifest, precondition)
            changes.check_stored(documents)
            changes.check(author=new_name)
            old = documents[0].author_id
            new = snapshot.find_author(new_name) or old
            if new != old and not merge:
                raise QuillprintError(
                    Reason.AUTHOR_EXISTS,
                    f"{snapshot.authors[new]!r} is already an author of corpus {snapshot.name!r}. To make the two one "
                    "author, which cannot be undone, ask for a merge.",
                    Remedy.MERGE,
                )
            if new != old:
                new_name = snapshot.authors[new]
                _check_no_doubt_between(snapshot, author, new_name)
            for document in documents:
                transaction.relabel(document, author_id=new, author=new_name)
            follow_rename(transaction, snapshot.authors[old], new_name)
            _protect_namesakes(transaction, documents, but=new)
        current_call().touched += [document.id for document in documents]
        return len(documents)


def _check_no_doubt_between(snapshot: Snapshot, *merged: str) -> None:
    """A text that is in doubt as one author's may be stored as the other's."""
    doubts = Doubts(Register(snapshot))
    for holder, claimant in permutations(merged):
        for document in snapshot.documents_by(holder):
            doubts.check(claimant, document.digest, document.sketch)


def _protect_namesakes(transaction: Transaction, gone: Sequence[Document], *, but: int = 0) -> None:
    """Where a corpus holds two spellings of a name as two people and one goes, that spelling would come to mean the
    other, and a repeated removal would erase them. So the other's documents are marked."""
    snapshot = transaction.snapshot
    for name in {document.author for document in gone}:
        for spelling, author_id in snapshot.spellings(name).items():
            if spelling != name and author_id != but and same_name(spelling, name):
                for number in (document.number for document in snapshot.contents.by_author[author_id]):
                    if (record := transaction.records.get(number)) and EXACT_NAME not in record.document.metadata:
                        transaction.relabel(record.document, metadata={**record.document.metadata, EXACT_NAME: "yes"})


def _add(
    transaction: Transaction, copies: Copies, changes: Changes, header: DocumentHeader, text: StorableText
) -> tuple[Outcome, Document]:
    if text.restored:  # an earlier release took O'Brien with either apostrophe for two people
        transaction.keep_apart(header.author)
    twin, old = copies.twin(transaction, text, header.author), transaction.by_id.get(header.id)
    author_id = transaction.known_author(header.author)
    if header.id and text.words < FEWEST_WORDS:  # the ids tell a repeated message from one that is sent again
        twin = old if old and old.digest == text.digest else None
    if twin and twin is not old:
        if twin.author_id == author_id and not header.id:
            return _sent_again(transaction, changes, _with_facts(transaction, twin, header, text), header)
        raise QuillprintError(
            Reason.DUPLICATE_TEXT,
            f"This text, sent as {header.title!r} by {header.author!r}, is already stored as {twin.title!r} by "
            f"{twin.author!r} (id {twin.id}). If that label is wrong, remove that document first.",
        )
    if twin and twin.author_id == author_id:
        twin = _with_facts(transaction, twin, header, text)
        metadata = FileFacts.from_metadata(twin.metadata).to_metadata() | dict(header.metadata)
        if (twin.title, twin.metadata) == (header.title, metadata):
            return Outcome.UNCHANGED, twin
        changes.check_stored([twin])
        return Outcome.REPLACED, transaction.relabel(twin, title=header.title, metadata=metadata)
    if header.replace and not old:
        old = _earlier_draft(transaction, header, text)
    if not twin and (original := _original(transaction, copies, header, text, but=old)):
        return Outcome.NEAR_COPY, original
    document_id = header.id or _new_id(transaction, header, text)
    require(old or document_id not in transaction.by_id, f"The id {document_id} is taken. Give the document another.")
    changes.check(id=document_id, author=header.author, title=header.title, digest=text.digest)
    if old:
        changes.check_stored([old])
        transaction.remove(old)
    document = transaction.add(
        text.packed,
        id=document_id,
        author=header.author,
        title=header.title,
        digest=text.digest,
        words=text.words,
        sketch=text.sketch,
        metadata=text.facts.to_metadata() | dict(header.metadata),
    )
    return Outcome.REPLACED if old else Outcome.ADDED, document


def _with_facts(transaction: Transaction, stored: Document, header: DocumentHeader, text: StorableText) -> Document:
    """A document that was stored without its file's facts learns them. One that has some keeps those."""
    facts = text.facts or FileFacts.from_metadata(header.metadata)
    metadata = facts.to_metadata() | dict(stored.metadata)
    if metadata == stored.metadata or FileFacts.from_metadata(stored.metadata):
        return stored
    return transaction.relabel(stored, metadata=metadata)


def _sent_again(
    transaction: Transaction, changes: Changes, stored: Document, header: DocumentHeader
) -> tuple[Outcome, Document]:
    """The document learns its student's ids, if it was stored without them. Other metadata changes only if asked."""
    known = identifying(header.metadata) | dict(stored.metadata)
    metadata = known | dict(header.metadata) if header.replace and header.title == stored.title else known
    if metadata != stored.metadata:
        replace(header, metadata=metadata).checked()
        changes.check_stored([stored])
        stored = transaction.relabel(stored, metadata=metadata)
    return Outcome.UNCHANGED if metadata == known else Outcome.REPLACED, stored


def _new_id(transaction: Transaction, header: DocumentHeader, text: StorableText) -> str:
    """That of a short text depends on its author too, whose name may have been another's."""
    if text.words >= FEWEST_WORDS:
        return text.digest[:16]
    ids = (
        sha256(f"{text.digest} {storage_key(header.author)} {attempt}".encode()).hexdigest()[:16] for attempt in count()
    )
    return next(free for free in ids if free not in transaction.by_id)


def _original(
    transaction: Transaction,
    copies: Copies,
    header: DocumentHeader,
    text: StorableText,
    *,
    but: Document | None,
) -> Document | None:
    """The author's own document of which the text is a near-copy. A near-copy of another author's is refused.

    A corpus may hold a text and an excerpt of it, if the excerpt came first. So a text from an export is held back only
    by one that it could not have stood beside in any order.
    """
    own = None
    for document, share in copies.overlaps(transaction, text):
        if document is but:
            continue
        if text.restored and min(share, share_of(document.sketch, text.sketch)) < _NEAR_COPY_OF_ANOTHERS:
            continue
        if document.author_id == transaction.known_author(header.author):
            own = own or (document if share >= NEAR_COPY else None)
        elif share >= _NEAR_COPY_OF_ANOTHERS:
            raise QuillprintError(
                Reason.DUPLICATE_TEXT,
                f"This text, sent as {header.title!r} by {header.author!r}, is a near-copy of {document.title!r} by "
                f"{document.author!r} (id {document.id}). If that label is wrong, remove that document first.",
            )
    return own


def _earlier_draft(transaction: Transaction, header: DocumentHeader, text: StorableText) -> Document | None:
    """The author's document of this title that the text revises. A title alone says nothing, as with Essay."""
    found = [one for one in transaction.titled(header.author, header.title) if are_drafts(text.sketch, one.sketch)]
    _check_unambiguous(found)
    return found[0] if found else None


def _matching(snapshot: Snapshot, author: str, title: str) -> list[Document]:
    documents = snapshot.documents_by(author) if author else snapshot.documents
    if not title:
        return documents
    found = [document for document in documents if name_key(document.title) == name_key(title)]
    if not found:
        raise QuillprintError(
            Reason.DOCUMENT_NOT_FOUND,
            f"No document{f' by {author!r}' if author else ''} has the title {title!r}.",
            Remedy.LIST_DOCUMENTS,
        )
    _check_unambiguous(found)
    return found


def _check_unambiguous(found: Sequence[Document]) -> None:
    """The message names no author, since all but one are other people than the caller meant."""
    if len(found) > 1:
        examples = ", ".join(document.id for document in found[:5])
        raise QuillprintError(
            Reason.AMBIGUOUS_TITLE,
            f"{len(found):,} documents have the title {found[0].title!r} (ids {examples}). "
            "Remove the one that you mean by its id.",
            Remedy.REMOVE_BY_ID,
        )
