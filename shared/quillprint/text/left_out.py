"""What was left out of a file as not its writer's running text, and what in it was disguised or hidden.

Each value mirrors a message in common.proto.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from quillprint.errors import QuillprintError, Reason

FEWEST_DISGUISED = 3
"""Words. One or two come from a slip of the keyboard or from pasting, and could disguise nothing."""


class TextPart(StrEnum):
    REFERENCES = "references"
    QUOTATIONS = "quotations"
    NOTES = "notes"
    CAPTIONS = "captions"
    FRONT_AND_BACK_MATTER = "front_and_back_matter"
    PAGE_FURNITURE = "page_furniture"
    TEXT_BOXES = "text_boxes"
    CODE = "code"
    HIDDEN = "hidden"
    SPEAKERS = "speakers"
    STRUCK_THROUGH = "struck_through"
    SIGNATURES = "signatures"


_WORDING = {
    TextPart.REFERENCES: "lists of references",
    TextPart.QUOTATIONS: "set-off quotations",
    TextPart.NOTES: "notes",
    TextPart.CAPTIONS: "captions",
    TextPart.FRONT_AND_BACK_MATTER: "front and back matter",
    TextPart.PAGE_FURNITURE: "running heads, navigation, and page and line numbers",
    TextPart.TEXT_BOXES: "text boxes and sidebars",
    TextPart.CODE: "code",
    TextPart.HIDDEN: "hidden text and placeholders",
    TextPart.SPEAKERS: "speakers' names",
    TextPart.STRUCK_THROUGH: "struck-through text",
    TextPart.SIGNATURES: "mail signatures",
}


@dataclass(frozen=True)
class Omission:
    part: TextPart
    words: int


@dataclass(frozen=True)
class LeftOut:
    kept_words: int
    omissions: tuple[Omission, ...]
    """The largest first."""
    picture_pages: int = 0
    """Pages of a PDF that hold only pictures, which may be of text."""
    disguised_words: int = 0
    """Words that held look-alike letters or invisible characters. They are kept, as a reader sees them."""
    hidden_words: int = 0
    """Words in hidden, white or tiny type. They are left out, and are among the omissions too."""

    @property
    def disguised(self) -> bool:
        """Whether the file holds other characters or words than those that a reader sees in it."""
        return bool(self.disguised_words or self.hidden_words)

    @classmethod
    def of_all(cls, parts: Sequence["LeftOut"], kept_words: int) -> "LeftOut | None":
        """Adds up what was left out of several files that are taken as one text."""
        totals: Counter[TextPart] = Counter()
        for part in parts:
            totals.update({omission.part: omission.words for omission in part.omissions})
        omissions = tuple(Omission(*pair) for pair in totals.most_common())
        counts = zip(*((part.picture_pages, part.disguised_words, part.hidden_words) for part in parts), strict=True)
        return cls(kept_words, omissions, *map(sum, counts)) if parts else None

    def sentence(self) -> str:
        said = []
        if self.disguised_words:
            said.append(
                f"{self.disguised_words:,} words are disguised by look-alike letters or invisible characters, and were "
                "read as they look."
            )
        if self.hidden_words:
            hidden = "1 word that was" if self.hidden_words == 1 else f"{self.hidden_words:,} words that were"
            said.append(f"The file holds hidden, white or tiny text: {hidden} left out.")
        if (words := sum(omission.words for omission in self.omissions)) > self.hidden_words:
            causes = "; ".join(f"{omission.words:,} in {_WORDING[omission.part]}" for omission in self.omissions)
            said.append(f"{words:,} of the file's {words + self.kept_words:,} words were left out: {causes}.")
        if self.picture_pages:
            said.append(f"Pages that hold only pictures were not read: {self.picture_pages:,}.")
        return " ".join(said)


@contextmanager
def saying_what_was_left_out(left_out: LeftOut | None) -> Iterator[None]:
    """A text that is refused as too short may be so only because of what was left out."""
    try:
        yield
    except QuillprintError as error:
        if left_out and error.reason is Reason.TEXT_TOO_SHORT:
            raise QuillprintError(error.reason, f"{error} {left_out.sentence()}", error.remedy) from None
        raise
