"""A corpus's visible documents, in maps that share with their earlier states all that a commit left alone.

The order in which such a map is iterated is random, and differs from one process to the next.
"""

from __future__ import annotations

from bisect import insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

from rpds import HashTrieMap

from quillprint.names.rules import name_key
from quillprint.store.lineage import Lineage
from quillprint.store.records import Document, Record
from quillprint.store.shelves import Shelves

listing_order = attrgetter("author", "title", "id")
"""It does not depend on the order of ingest."""


@dataclass(frozen=True, eq=False)
class Contents:
    lineage: Lineage = field(default_factory=Lineage)
    records: HashTrieMap[int, Record] = field(default_factory=HashTrieMap)
    """The records are kept under their documents' numbers."""
    by_id: HashTrieMap[str, Document] = field(default_factory=HashTrieMap)
    by_author: HashTrieMap[int, tuple[Document, ...]] = field(default_factory=HashTrieMap)
    """Each author's in `listing_order`."""
    authors: HashTrieMap[int, str] = field(default_factory=HashTrieMap)
    author_ids: HashTrieMap[str, tuple[int, ...]] = field(default_factory=HashTrieMap)
    """The authors' ids are kept under the `name_key` of their names. Nearly always a key has one: see `spelled_as`."""
    words: int = 0
    first_new: int = 0
    """Documents and authors with this number or a higher one came after the fit."""
    fitted: int = 0
    """How many documents came before it."""
    new_authors: HashTrieMap[int, None] = field(default_factory=HashTrieMap)
    casework: Shelves = field(default_factory=Shelves)
    """Submissions, cases and notes. No other field takes any notice of them."""

    def changed(self, changes: Mapping[int, Record | None], revision: int) -> Contents:
        """Returns a copy in which these records replace those with the same numbers. None removes a document."""
        filed = {
            number: record
            for number, record in changes.items()
            if (record.document.filing if record else number in self.casework.records)
        }
        known = self._with_known({number: changes[number] for number in changes if number not in filed}, revision)
        return replace(known, casework=self.casework.changed(filed)) if filed else known

    def _with_known(self, changes: Mapping[int, Record | None], revision: int) -> Contents:
        gone = [self.records[number].document for number in changes if number in self.records]
        come = [record.document for record in changes.values() if record]
        if not gone and not come:
            return self
        records, by_id = self.records, self.by_id
        for document in gone:
            records, by_id = records.remove(document.number), by_id.remove(document.id)
        return replace(
            self._with_authors(self._regrouped(gone, come)),
            lineage=self.lineage.followed_by(tuple(changes), revision) if self.records else Lineage(revision=revision),
            records=records.update((new.document.number, new) for new in changes.values() if new),
            by_id=by_id.update((document.id, document) for document in come),
            words=self.words + sum(document.words for document in come) - sum(document.words for document in gone),
            fitted=self.fitted + self.count_fitted(come) - self.count_fitted(gone),
        )

    def fitted_before(self, first_new: int) -> Contents:
        """Returns the contents as counted against another generation, whose first unfitted number is `first_new`."""
        if first_new == self.first_new:
            return self
        new = [author_id for author_id in self.authors if author_id >= first_new]
        return replace(
            self,
            first_new=first_new,
            fitted=sum(number < first_new for number in self.records),
            new_authors=HashTrieMap(dict.fromkeys(new)),
        )

    def count_fitted(self, documents: Sequence[Document]) -> int:
        return sum(document.number < self.first_new for document in documents)

    def _regrouped(self, gone: Sequence[Document], come: Sequence[Document]) -> dict[int, list[Document]]:
        """All the documents of each author who has lost or gained any."""
        lost: defaultdict[int, set[int]] = defaultdict(set)
        for document in gone:
            lost[document.author_id].add(document.number)
        groups = {
            author_id: [document for document in self.by_author[author_id] if document.number not in numbers]
            for author_id, numbers in lost.items()
        }
        for document in come:
            if document.author_id not in groups:
                groups[document.author_id] = list(self.by_author.get(document.author_id, ()))
            insort(groups[document.author_id], document, key=listing_order)
        return groups

    def _with_authors(self, groups: Mapping[int, Sequence[Document]]) -> Contents:
        by_author, authors, author_ids, new_authors = self.by_author, self.authors, self.author_ids, self.new_authors
        for author_id in filter(self.authors.__contains__, groups):  # first, since a name may pass to another author
            key = name_key(authors[author_id])
            others = tuple(other for other in author_ids[key] if other != author_id)
            author_ids = author_ids.insert(key, others) if others else author_ids.remove(key)
            authors, by_author = authors.remove(author_id), by_author.remove(author_id)
            new_authors = new_authors.discard(author_id)
        for author_id, documents in groups.items():
            if documents:
                name, key = documents[0].author, name_key(documents[0].author)
                authors, by_author = authors.insert(author_id, name), by_author.insert(author_id, tuple(documents))
                author_ids = author_ids.insert(key, (*author_ids.get(key, ()), author_id))
                if author_id >= self.first_new:
                    new_authors = new_authors.insert(author_id, None)
        return replace(self, by_author=by_author, authors=authors, author_ids=author_ids, new_authors=new_authors)
