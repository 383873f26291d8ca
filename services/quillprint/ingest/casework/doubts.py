"""Keeping a flagged submission from becoming known work by being uploaded again."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from quillprint.casework.register import Register
from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.model.extraction import StorableText
from quillprint.results import DocumentHeader
from quillprint.store.records import Document, Shelf


@dataclass(frozen=True)
class Doubts:
    register: Register

    def check(self, header: DocumentHeader, text: StorableText) -> None:
        """Under another name, such as that of its true writer, the text may be stored."""
        for submission in self.register.of_student(found, header.author) if (found := self._texts[text.digest]) else ():
            item = self.register.latest_case(submission)
            if item and self.register.described_case(item).in_doubt and not self.register.accepted_as(submission):
                raise QuillprintError(
                    Reason.NEEDS_CONFIRMATION,
                    f"This text was handed in for {submission.filed.assignment!r} and is in doubt (case {item.id}), so "
                    "it was not stored as known work. If it has been cleared, accept that submission.",
                    Remedy.CONFIRM_ACCEPTANCE,
                )

    @cached_property
    def _texts(self) -> defaultdict[str, list[Document]]:
        by_digest = defaultdict(list)
        for submission in self.register.items(Shelf.SUBMISSION):
            by_digest[submission.digest].append(submission)
        return by_digest
