"""What the readers of marked-up formats share: the breaks between paragraphs, and the gaps that cuts leave."""

import re

from quillprint.text.headings import is_reference_heading
from quillprint.text.ledger import Concealed, Ledger, Part
from quillprint.text.left_out import TextPart

PARAGRAPH = "\n\n"
_LIST_WAS_HERE = "\ufdd0"  # a noncharacter, which no text holds


class Collected:
    """Takes a document's text piece by piece. Pieces that are left out go to the ledger, and neighbours go as one."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._kept: list[str] = []
        self._aside: list[str] = []
        self._part: Part | None = None

    def add(self, text: str, part: Part | None = None) -> None:
        if part is not self._part:
            self._close()
            self._part = part
        (self._aside if part else self._kept).append(text)

    def text(self) -> str:
        self._close()
        return tidied("".join(self._kept))

    def _close(self) -> None:
        if self._part:
            aside = "".join(self._aside)
            self._ledger.omit(self._part, tidied(aside).strip())
            self._kept.append(_gap_for(self._part, aside))
            self._aside.clear()


def _gap_for(part: Part, text: str) -> str:
    """What stands in the place of a part that is left out, until the text is tidied."""
    if part is TextPart.REFERENCES:
        return PARAGRAPH + _LIST_WAS_HERE
    if isinstance(part, Concealed) or part is TextPart.STRUCK_THROUGH:
        if "\n" in text:
            return PARAGRAPH if PARAGRAPH in text else "\n"
        parts_words = part is TextPart.STRUCK_THROUGH and text[:1] == text[-1:] == " "
        return " " if part is Concealed.WHITE or parts_words else ""
    return " " if part in (TextPart.QUOTATIONS, TextPart.CAPTIONS, TextPart.CODE) else ""


def tidied(text: str) -> str:
    """With single spaces and single blank lines, and without the heading of a list of references that has gone."""
    *before_lists, rest = text.split(_LIST_WAS_HERE)
    text = "".join([*map(_without_last_heading, before_lists), rest])
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return re.sub(r"\n{3,}", PARAGRAPH, "\n".join(lines)).strip() + "\n"


def _without_last_heading(text: str) -> str:
    before, _, last = text.rstrip().rpartition("\n")
    return before + PARAGRAPH if is_reference_heading(last.strip()) else text
