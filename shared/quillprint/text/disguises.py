"""A text as its reader sees it, whatever characters it was typed in."""

import re

from quillprint.text.ledger import Ledger
from quillprint.text.normalising import beyond_ascii, normalise

_SUSPECT = re.compile(
    "[^\0-\u02ff\u0e00-\u0e7f\u1e00-\u1eff\u2010-\u2027\u2030-\u205e\u20a0-\u20c0\u2122\u3000-\u30ff\u4e00-\u9fff"
    "\uff01-\uff20]"
)
"""Anything but Latin, Thai, kana, Han and common marks. Most texts have none, and load none of Unicode's tables."""
_MOST_ROUNDS = 5


def may_be_disguised(text: str) -> bool:
    return bool(_SUSPECT.search(beyond_ascii(text)))


def as_seen(text: str, ledger: Ledger) -> str:
    """The text normalised, and without invisible characters and look-alike letters."""
    if not may_be_disguised(text):
        return normalise(text)
    from quillprint.text.invisible import without_invisible
    from quillprint.text.look_alikes import without_look_alikes

    text, with_invisible = without_invisible(text, ledger)
    text, with_look_alikes = normalise(text), 0
    for _ in range(_MOST_ROUNDS):  # a word that is mended may settle the script of its neighbours
        seen, words = without_look_alikes(text)
        if seen == text:
            break
        text, with_look_alikes = normalise(seen), with_look_alikes + words
    ledger.disguised_words += max(with_invisible, with_look_alikes)  # one word may have both
    return text
