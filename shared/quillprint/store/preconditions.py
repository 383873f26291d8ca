"""Preconditions, which make a write safe to repeat however late it arrives.

A precondition names the corpus and the revision at which a write was decided. The write is refused only if something
that it touches has changed since, so other people's writes do not stand in its way. The commit records tell what has
changed. Once the record of a removal has been swept, nothing says whom it concerned, so every write that was decided
before that removal is refused. Nothing is stored for this, and so no trace of a removed person.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from quillprint.errors import QuillprintError, Reason, require
from quillprint.names.rules import name_key
from quillprint.store.catalog import Catalog
from quillprint.store.records import Document, Manifest, Record


def precondition_of(manifest: Manifest) -> str:
    """The precondition of a write that is decided now."""
    return f"{manifest.uid}-{manifest.revision}"


def decided_at(precondition: str, manifest: Manifest) -> int:
    """The revision that the precondition names, which must be one of this very corpus. Without one, the present."""
    if not precondition:
        return manifest.revision
    parts = re.fullmatch(r"([0-9a-f]{32})-([0-9]{1,20})", precondition)
    require(parts, "The precondition is not one that GetPrecondition gave. Send it back unchanged.")
    assert parts
    if parts[1] != manifest.uid or int(parts[2]) > manifest.revision:
        raise changed_since(f"Corpus {manifest.name!r} was deleted and made again, or restored,")
    return int(parts[2])


def submission_replaced() -> QuillprintError:
    return changed_since("The submission was replaced")


def changed_since(what: str) -> QuillprintError:
    return QuillprintError(
        Reason.CHANGED_SINCE,
        f"{what} after this write was decided, so it was not made. Check that it is still wanted, and make it anew.",
    )


@dataclass(frozen=True)
class Changes:
    """What has happened to a corpus since a write was decided. Ask just before changing anything, so that a repeated
    write that has nothing left to do still succeeds."""

    ids: Collection[str] = ()
    """These are the ids of the documents that were added, relabelled or removed."""
    texts: Collection[tuple[str, str]] = ()
    """Of those that were relabelled or removed: the key of the author's name with the digest, and with the title."""
    authors: Collection[str] = ()
    """The keys of the names of those who were removed, renamed or merged into another."""
    casework: Mapping[int, Document] = field(default_factory=dict)
    """The submissions, cases and notes that were stored, relabelled or removed, by their numbers."""
    forgotten: bool = False
    """Whether there were further changes, whose records have been swept."""

    def check(self, *, id: str = "", author: str = "", title: str = "", digest: str = "") -> None:
        """Refuses a write to the document with this id, or one that stores this text or title under this author."""
        key = name_key(author)
        if author and key in self.authors:
            raise changed_since("The author was removed or renamed")
        if id in self.ids or (key, digest) in self.texts or (key, title) in self.texts:
            raise changed_since("The document was stored, changed or removed")
        if self.forgotten:
            raise changed_since("Documents, which can no longer be told from this one, were changed or removed")

    def check_stored(self, documents: Iterable[Document]) -> None:
        """Refuses a write that removes or relabels these."""
        for document in documents:
            if document.number in self.casework:
                raise changed_since("A submission or a case was stored or changed")
            self.check(id="" if document.filing else document.id)


def changes_since(catalog: Catalog, manifest: Manifest, precondition: str, *, own: Collection[int] = ()) -> Changes:
    """Call it inside the write's transaction. `own` are revisions that the same call has committed already."""
    revision = decided_at(precondition, manifest)
    if all(later in own for later in range(revision + 1, manifest.revision + 1)):
        return Changes()
    records = catalog.records(manifest.name)
    added = [record.document for record in records if record.added > revision and record.added not in own]
    closed = [record.document for record in records if record.removed > revision and record.removed not in own]
    casework = {item.number: item for item in (*added, *closed) if item.filing}
    added, closed = ([document for document in changed if not document.filing] for changed in (added, closed))
    return Changes(
        ids={document.id for document in (*added, *closed)},
        texts={(name_key(one.author), label) for one in closed for label in (one.digest, one.title) if label},
        authors=_departed(closed, records),
        casework=casework,
        forgotten=revision < manifest.swept,
    )


def _departed(closed: Sequence[Document], records: Sequence[Record]) -> set[str]:
    """An author who was removed and stored again has a new id, and so counts as departed."""
    names: defaultdict[int, set[str]] = defaultdict(set)
    for document in closed:
        names[document.author_id].add(document.author)
    for record in records if closed else ():
        if not record.removed and record.document.author_id in names:
            names[record.document.author_id].discard(record.document.author)
    return {name_key(name) for gone in names.values() for name in gone}
