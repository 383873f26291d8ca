"""Finding the stored documents that a new text repeats, without looking at them all."""

from collections.abc import Iterable

from quillprint.corpus.settings import FEWEST_WORDS
from quillprint.model.extraction import StorableText
from quillprint.store.lineage import Lineage
from quillprint.store.records import Document
from quillprint.store.snapshot import Snapshot
from quillprint.store.transaction import Transaction
from quillprint.text.sketches import SketchIndex

_Key = str | tuple[str, int | None]


def _key(digest: str, words: int, author_id: int | None) -> _Key:
    """Two authors may write the same few words."""
    return digest if words >= FEWEST_WORDS else (digest, author_id)


class Copies:
    """Kept between the writes to one corpus, and used only within them. It may remember documents that have gone, so
    whatever it finds is checked against the transaction."""

    def __init__(self) -> None:
        self._lineage = Lineage()
        self._twins: dict[_Key, int] = {}
        self._sketches: SketchIndex[int] = SketchIndex([])
        self._next_number = 0

    def catch_up(self, snapshot: Snapshot) -> None:
        numbers = snapshot.lineage.differences(self._lineage)
        if numbers is None:
            self._twins, self._sketches, self._next_number = {}, SketchIndex([]), 0
        records = filter(None, map(snapshot.records.get, sorted(snapshot.records if numbers is None else numbers)))
        self.add(record.document for record in records)
        self._lineage = snapshot.lineage

    def add(self, documents: Iterable[Document]) -> None:
        """Adds documents to the index, which may be those of an unfinished transaction. If that fails, this index must
        not be used again."""
        first_new, sketches = self._next_number, []
        for document in documents:
            self._twins[_key(document.digest, document.words, document.author_id)] = document.number
            if document.number >= first_new and document.sketch:
                sketches.append((document.number, document.sketch))
                self._next_number = max(self._next_number, document.number + 1)
        self._sketches.extend(sketches)

    def twin(self, transaction: Transaction, text: StorableText, author: str) -> Document | None:
        """The document with this very text: anybody's or, if it is short, this author's."""
        key = _key(text.digest, text.words, transaction.known_author(author))
        record = transaction.records.get(self._twins.get(key, 0))
        twin = record.document if record else None
        return twin if twin and _key(twin.digest, twin.words, twin.author_id) == key else None

    def overlaps(self, transaction: Transaction, text: StorableText) -> list[tuple[Document, float]]:
        """The documents that have some of its wording, each with how much, the most first."""
        found = self._sketches.overlaps(text.sketch, among=transaction.records)
        return [(transaction.records[number].document, share) for number, share in found]
