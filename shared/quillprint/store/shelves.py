"""A corpus's visible submissions, cases and notes, in maps that share with their earlier states."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from rpds import HashTrieMap

from quillprint.names.rules import name_key
from quillprint.store.records import Document, Record, Shelf

_Place = tuple[Shelf, str]


def filing_order(item: Document) -> tuple[str, int]:
    return item.filed.at, item.number


@dataclass(frozen=True, eq=False)
class Shelves:
    records: HashTrieMap[int, Record] = field(default_factory=HashTrieMap)
    """The records are kept under their items' numbers."""
    _items: HashTrieMap[_Place, HashTrieMap[str, Document]] = field(default_factory=HashTrieMap)
    """By shelf and the key of their assignment's name, and then by id."""

    def changed(self, changes: Mapping[int, Record | None]) -> Shelves:
        """Returns a copy in which these records replace those with the same numbers. None removes an item."""
        records, items = self.records, self._items
        for item in (self.records[number].document for number in changes if number in self.records):
            records, rest = records.remove(item.number), items[_place(item)].remove(item.id)
            items = items.insert(_place(item), rest) if rest else items.remove(_place(item))
        for record in filter(None, changes.values()):
            item = record.document
            records = records.insert(item.number, record)
            items = items.insert(_place(item), items.get(_place(item), HashTrieMap()).insert(item.id, item))
        return Shelves(records, items)

    def by_id(self, shelf: Shelf, assignment: str) -> Mapping[str, Document]:
        return self._items.get((shelf, name_key(assignment)), HashTrieMap())

    def on(self, shelf: Shelf, assignment: str = "") -> list[Document]:
        """Those of one assignment or, without a name, of all. The oldest comes first."""
        groups = [self.by_id(shelf, assignment)] if assignment else self._groups(shelf)
        return sorted((item for group in groups for item in group.values()), key=filing_order)

    def case(self, case_id: str) -> Document | None:
        return next((group[case_id] for group in self._groups(Shelf.CASE) if case_id in group), None)

    def assignments(self) -> list[str]:
        """Returns the assignments' names, sorted by their keys."""
        names = {key: next(iter(group.values())).filed.assignment for (_, key), group in self._items.items() if key}
        return [names[key] for key in sorted(names)]

    def spelling(self, assignment: str) -> str | None:
        """The name as its items have it, if there is such an assignment."""
        items = (item for shelf in Shelf for item in self.by_id(shelf, assignment).values())
        return next((item.filed.assignment for item in items), None) or None

    def _groups(self, shelf: Shelf) -> list[Mapping[str, Document]]:
        return [group for (held, _), group in self._items.items() if held is shelf]


def _place(item: Document) -> _Place:
    return item.filed.shelf, name_key(item.filed.assignment)
