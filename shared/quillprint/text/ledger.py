"""What is noted while a file is read: the words that are left out, and what the file says about itself."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto

from quillprint.text.facts import NO_FACTS, FileFacts
from quillprint.text.left_out import FEWEST_DISGUISED, LeftOut, Omission, TextPart

_WORTH_COUNTING = 0.04
"""A smaller share of the characters does not hold a tenth of the words."""
_WORTH_SAYING = 0.1
_FEWEST_HIDDEN_LETTERS = 3
"""People hide a page number, or a full stop that holds a line open, with nothing to conceal."""
_FORM_MARK = re.compile("(?:Top|Bottom) of Form")
"""Word hides these around text that is pasted from a web page."""
_UNSPACED_WORD = "[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]|[ก-๛]{1,4}"


def word_count(text: str) -> int:
    """Runs between white space. A Chinese or Japanese character counts as a word, and so do four Thai ones."""
    rest, unspaced = (text, 0) if text.isascii() else re.subn(_UNSPACED_WORD, " ", text)
    return unspaced + (sum(map(str.isalnum, (run[0] for run in rest.split()))) if unspaced else len(rest.split()))


class Concealed(Enum):
    """Text that is in a file, but that is set so that a reader does not see it."""

    HIDDEN = auto()
    """It takes no room, or next to none."""
    WHITE = auto()
    """It has the colour of what lies behind it, and so looks like a space."""


Part = TextPart | Concealed


@dataclass
class Ledger:
    picture_pages: int = 0
    disguised_words: int = 0
    facts: FileFacts = NO_FACTS
    _cuts: list[tuple[TextPart, str, str]] = field(default_factory=list)
    _concealed: list[str] = field(default_factory=list)

    def omit(self, part: Part, text: str) -> None:
        if isinstance(part, Concealed):
            self._concealed.append(text)
        self.cut(TextPart.HIDDEN if isinstance(part, Concealed) else part, text, "")

    def cut(self, part: TextPart, before: str, after: str) -> str:
        """Notes what `after` lacks, and gives it back."""
        if len(after) < len(before):
            self._cuts.append((part, before, after))
        return after

    def left_out(self, kept: str) -> LeftOut | None:
        """None unless more than a tenth of the words went, a page was not read, or words were disguised or hidden."""
        disguised = self.disguised_words if self.disguised_words >= FEWEST_DISGUISED else 0
        concealed = _FORM_MARK.sub("", " ".join(self._concealed))
        hidden = word_count(concealed) if sum(map(str.isalpha, concealed)) >= _FEWEST_HIDDEN_LETTERS else 0
        notable = self.picture_pages or disguised or hidden
        characters = sum(len(before) - len(after) for _, before, after in self._cuts)
        if characters <= _WORTH_COUNTING * len(kept) and not notable:
            return None
        words: Counter[TextPart] = Counter()
        for part, before, after in self._cuts:
            words[part] += word_count(before) - word_count(after)
        words, kept_words = +words, word_count(kept)
        if words.total() <= _WORTH_SAYING * (words.total() + kept_words) and not notable:
            return None
        omissions = tuple(Omission(*counted) for counted in words.most_common())
        return LeftOut(kept_words, omissions, self.picture_pages, disguised, hidden)
