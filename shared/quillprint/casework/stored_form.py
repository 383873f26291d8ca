"""The stored form of a submission's or a case's bulk, which is a compressed `Casework` message.

Only this module reads or edits that message. It converts just the fields that are asked for, because a case's grounds
are large and most callers need only its text or a few names.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Self

from quillprint.answers.reasons import VerdictReason, in_words
from quillprint.casework.values import Grounds
from quillprint.rpc.wire import from_wire
from quillprint.store.catalog import Catalog
from quillprint.store.parts import pack_bytes, unpack_bytes
from quillprint.store.records import Document
from quillprint.store.snapshot import Snapshot
from quillprint.text.left_out import LeftOut
from quillprint.v1.casework_pb2 import Casework
from quillprint.v1.provenance_pb2 import REMARK_CODE_OTHER_STUDENTS_NAME

REMOVED = "[removed]"
"""This stands in a case in place of the name of somebody who has been erased."""
_BATCH_ITEMS, _BATCH_WORDS = 256, 1_000_000


@dataclass(frozen=True)
class Bulk:
    """What is stored of a submission or a case beside its record: the text, and the grounds or what was left out."""

    _message: Casework

    @classmethod
    def taken_from(cls, message: Casework) -> Self:
        """Takes over a whole item's message, and clears from it the fields that the item's record holds."""
        for name in ("item", "notes", "renamed"):
            message.ClearField(name)
        return cls(message)

    def as_message(self) -> Casework:
        """Returns a copy of the message, which a servicer completes from the item's record."""
        return deepcopy(self._message)

    def packed(self) -> bytes:
        return pack_bytes(self._message.SerializeToString())

    @property
    def text(self) -> str:
        """This is the questioned text or, for a kept page, its HTML."""
        return self._message.text

    @property
    def left_out(self) -> LeftOut | None:
        return from_wire(self._message.left_out, LeftOut) if self._message.HasField("left_out") else None

    @property
    def has_grounds(self) -> bool:
        """A case has grounds unless it is a kept page. A submission has none."""
        return self._message.HasField("grounds")

    def grounds(self) -> Grounds:
        return from_wire(self._message.grounds, Grounds)

    @property
    def claimed_author(self) -> str:
        """This is the claimed author's name as it was when the answer was given."""
        return self._message.grounds.answer.author

    @property
    def words_judged(self) -> int:
        return self._message.grounds.answer.words

    def names_in_answer(self) -> set[str]:
        """Returns the names of everybody whom the answer speaks of, except the claimed author."""
        answer = self._message.grounds.answer
        names = {answer.other_author, *(match.author for match in self._message.grounds.matches)}
        names |= {repeat.document.author for repeat in answer.evidence.repeats}
        return (names | {reason.names.get("author", "") for reason in answer.reasons}) - {"", REMOVED, answer.author}

    def names_in_file(self) -> set[str]:
        """Returns the names that the questioned file's properties give as its author and its last editor."""
        facts = self._message.grounds.answer.file_facts
        return {facts.author, facts.last_editor} - {""}

    def with_text(self, text: str) -> "Bulk":
        message = self.as_message()
        message.text = text
        return Bulk(message)

    def without_name(self, name: str) -> "Bulk":
        """Returns a copy whose grounds hold neither this name nor the titles of its bearer's texts."""
        message = self.as_message()
        answer = message.grounds.answer
        for field in ("author", "last_editor"):
            if getattr(answer.file_facts, field) == name:
                setattr(answer.file_facts, field, "")
        for remark in answer.file_remarks:
            if remark.name == name:
                remark.name, remark.code = "", REMARK_CODE_OTHER_STUDENTS_NAME
        if answer.other_author == name:
            answer.other_author = REMOVED
        for match in message.grounds.matches:
            if match.author == name:
                match.author, match.title = REMOVED, match.title and REMOVED
        for repeat in answer.evidence.repeats:
            if repeat.document.author == name:
                repeat.ClearField("document")
        for reason in answer.reasons:
            if reason.names.get("author") == name:
                reason.names.update(dict.fromkeys({"author", "title"} & {*reason.names}, REMOVED))
                answer.reason = in_words([from_wire(one, VerdictReason) for one in answer.reasons])
        return Bulk(message)


def bulk_of(catalog: Catalog, snapshot: Snapshot, items: Sequence[Document]) -> Iterator[Bulk]:
    """Reads the bulk of each of these submissions or cases, in order and a batch at a time."""
    batch: list[Document] = []
    words = 0
    for count, item in enumerate(items, 1):
        batch.append(item)
        if (words := words + item.words) >= _BATCH_WORDS or len(batch) == _BATCH_ITEMS or count == len(items):
            yield from (Bulk(Casework.FromString(unpack_bytes(one))) for one in catalog.packed_texts(snapshot, batch))
            batch, words = [], 0
