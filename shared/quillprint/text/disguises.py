"""A text as its reader sees it, whatever characters it was typed in."""

import re

from quillprint.text.ledger import Ledger
from quillprint.text.normalising import beyond_ascii, normalise

_SUSPECT = re.compile(
    "[^\0-\u02ff\u0e00-\u0e7f\u1e00-\u1eff\u2010-\u2027\u2030-\u205e\u20a0-\u20c0\u2122\u3000-\u30ff\u4e00-\u9fff"
    "\uff01-\uff20]"
)
"""Anything but Latin, Thai, kana, Han and common marks. Most texts have none, and load none of Unicode's tables."""


def undisguised(text: str, ledger: Ledger) -> str:
    """Without invisible characters and look-alike letters. A text that changes is normalised too."""
    if not _SUSPECT.search(beyond_ascii(text)):
        return text
    from quillprint.text.invisible import without_invisible
    from quillprint.text.look_alikes import without_look_alikes

    seen = without_look_alikes(without_invisible(text, ledger), ledger)
    return text if seen == text else normalise(seen)
