"""What each snapshot of a corpus sees of a generation's table. A view is made from another, and the change."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache

from quillprint.arrays import Bools, Floats, Ints
from quillprint.corpus.values import Filter
from quillprint.model.fitted import Model
from quillprint.search.author_table import AuthorTable
from quillprint.search.fragment_table import FragmentTable
from quillprint.similarity.author_means import author_means
from quillprint.store.contents import listing_order
from quillprint.store.generations import GenerationStore
from quillprint.store.lineage import Lineage
from quillprint.store.records import Document
from quillprint.store.snapshot import Snapshot

_KEPT_VIEWS = 4
_LOAD_DOCUMENTS = 256


@dataclass(frozen=True)
class _View:
    authors: Ints
    """The author id of each document that the table had then, or 0 where the snapshot lacks the document."""
    means: AuthorTable


class Views:
    """Not safe for several threads. What it gives is never changed afterwards."""

    def __init__(self, store: GenerationStore, model: Callable[[], Model]) -> None:
        """The model is asked for when it is needed, since even a tiny corpus's takes 20 MiB once it has been used."""
        self._store, self._model = store, model
        self.table = FragmentTable(np.empty((0, model().space.dimensions), np.float32))
        self._views: LRUCache[Lineage, _View] = LRUCache(_KEPT_VIEWS)
        self._last_made: tuple[Lineage, _View] | None = None
        self._pooled: set[int] = set()
        """Documents without a row, met by a load that its caller's deadline cut short."""

    def authors(self, snapshot: Snapshot, which: Filter) -> Ints:
        """The author id of each of the table's documents, or 0 where it is not admitted. The table may grow."""
        authors = self._padded(self._view(snapshot).authors)
        if which.authors or which.excluded_authors:
            authors[~_admitted(authors, *_author_ids(snapshot, which))] = 0
        if which.document_ids or which.excluded_document_ids:
            wanted, unwanted = (
                _array(snapshot.document(document_id).number for document_id in ids)
                for ids in (which.document_ids, which.excluded_document_ids)
            )
            authors[~_admitted(self.table.documents, wanted, unwanted)] = 0
        return authors

    def means(self, snapshot: Snapshot, which: Filter) -> AuthorTable:
        """Of the authors who are admitted, over their documents that are."""
        view = self._view(snapshot)
        means, (wanted, unwanted) = view.means, _author_ids(snapshot, which)
        if which.document_ids or which.excluded_document_ids:
            documents = Filter(document_ids=which.document_ids, excluded_document_ids=which.excluded_document_ids)
            means = self._means_after(view, self.authors(snapshot, documents))
        means = means.only(wanted) if len(wanted) else means
        return means.without(unwanted) if len(unwanted) else means

    def _view(self, snapshot: Snapshot) -> _View:
        if snapshot.lineage not in self._views:
            view = self._views[snapshot.lineage] = self._made(snapshot)
            self._last_made = snapshot.lineage, view
        return self._views[snapshot.lineage]

    def _made(self, snapshot: Snapshot) -> _View:
        if self._last_made and (numbers := snapshot.lineage.differences(self._last_made[0])) is not None:
            before = self._last_made[1]
        else:
            nobody = np.empty(0, np.int64)
            numbers, before = set(snapshot.records), _View(nobody, AuthorTable.of(nobody, self.table.means[:0]))
        documents = {number: record.document for number in numbers if (record := snapshot.records.get(number))}
        unseen = np.setdiff1d(_array(documents), self.table.documents, assume_unique=True).tolist()
        self._load(sorted((documents[number] for number in unseen if number not in self._pooled), key=listing_order))
        authors, rows = self._padded(before.authors), np.flatnonzero(np.isin(self.table.documents, _array(numbers)))
        authors[rows] = [
            documents[number].author_id if number in documents else 0 for number in self.table.documents[rows].tolist()
        ]
        return _View(authors, self._means_after(before, authors))

    def _load(self, documents: list[Document]) -> None:
        """If the caller's deadline passes, the next call goes on from there."""
        for start in range(0, len(documents), _LOAD_DOCUMENTS):
            page = documents[start : start + _LOAD_DOCUMENTS]
            leads = [document.number for document in self._store.leads(page)]
            if leads:
                self.table = self.table.extended(leads, self._store.summaries(leads))
            self._pooled |= {document.number for document in page}.difference(leads)
        self._pooled = set()

    def _means_after(self, before: _View, authors: Ints) -> AuthorTable:
        """Only those are worked out again whose authors have gained or lost a document, and still have one."""
        earlier = self._padded(before.authors)
        differing = earlier != authors
        changed = np.union1d(earlier[differing], authors[differing])
        changed = changed[changed > 0]
        if not len(changed):
            return before.means
        return before.means.changed(changed, *self._means_of(np.isin(authors, changed), authors))

    def _means_of(self, documents: Bools, authors: Ints) -> tuple[Ints, Floats]:
        rows = np.flatnonzero(documents & (self.table.chunks > 0))
        author_ids, groups = np.unique(authors[rows], return_inverse=True)
        means = author_means(self.table.means[rows], self.table.chunks[rows], groups)
        return author_ids, self._model().prototypes(author_ids, means)

    def _padded(self, authors: Ints) -> Ints:
        """A copy, with the rows that the table has gained since."""
        return np.pad(authors, (0, len(self.table.documents) - len(authors)))


def _array(numbers: Iterable[int]) -> Ints:
    return np.fromiter(numbers, np.int64)


def _author_ids(snapshot: Snapshot, which: Filter) -> tuple[Ints, Ints]:
    return _array(map(snapshot.author_id, which.authors)), _array(map(snapshot.author_id, which.excluded_authors))


def _admitted(values: Ints, wanted: Ints, unwanted: Ints) -> Bools:
    admitted = ~np.isin(values, unwanted)
    return admitted & np.isin(values, wanted) if len(wanted) else admitted
