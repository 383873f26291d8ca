"""From bytes to characters."""

import re
from contextlib import suppress
from itertools import islice

from quillprint.errors import unreadable

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp874"),
    "mac-roman",
    # Unless these are candidates, their bytes pass for Windows-1252 and come out as nonsense.
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "iso8859-2", "koi8-r", "cp866"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949"),
)
_LEAST_CONFIDENCE = 0.02
"""A guessed encoding needs this confidence, if the text is largely beyond ASCII. A dozen characters in their true
encoding score three times this."""
_BEYOND_ASCII = re.compile("[^\0-\x7f]{1,20}")
_JUDGED = 500
"""Runs of such characters."""


def decode(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) or 1, compat_names=False)
    with suppress(UnicodeDecodeError):
        if found["encoding"] and "\0" not in (text := content.decode(found["encoding"])):
            if not found["encoding"].startswith(("ascii", "utf")):
                refuse_if_garbled(text, found["confidence"])
            return text
    raise unreadable("The file is binary, not text in a known encoding. If it is text, save it as UTF-8.")


def refuse_if_garbled(text: str, confidence: float = 1) -> None:
    """One stray byte makes UTF-8 pass for a code page. Then ftfy finds mojibake, or chardet finds no language."""
    from ftfy.badness import badness

    runs = list(islice(_BEYOND_ASCII.finditer(text), _JUDGED))
    mojibake = sum(badness(text[max(run.start() - 2, 0) : run.end() + 2]) for run in runs)
    senseless = confidence < _LEAST_CONFIDENCE and len(text) > max(30, 1.5 * len(text.encode("ascii", "ignore")))
    if senseless or 8 * mojibake > sum(len(run[0]) for run in runs):
        raise unreadable(
            "The file's letters would be garbled: it mixes two encodings, as UTF-8 with a stray byte does, or has one "
            "that is not read. Open it in an editor, mend what looks wrong, and save it as plain text in UTF-8."
        )
