"""Removing the differences that come from how a text was typeset or saved, not from who wrote it."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

_SAME_AS: dict[str, Sequence[str]] = {
    "'": "‘’‚‛′ʼ`´‹›",
    '"': "“”„‟″«»",
    "—": "–―‒−⸺⸻",
    "-": "‐‑",
    " ": "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000",
    "\n": "\x85\u2028\u2029",
    "": "\u00ad\x1a",
    "\u0e33": ["\u0e4d\u0e32"],  # Thai sara am, which NFC does not compose
    **{unicodedata.normalize("NFKC", ligature): ligature for ligature in "ﬀﬁﬂﬃﬄﬆ"},
}
_ASCII = bytes(range(128))
_STABLE = re.compile("[\0-\u02ff\u2010-\u2027]*")
"""Characters that NFC never changes or joins."""
_PILED_MARKS = re.compile(r"([^\w\s\0-\u02ff\u2010-\u2027]{30})[^\w\s\0-\u02ff\u2010-\u2027]+")
"""No script needs more on one letter, and NFC takes quadratic time to order them."""
_GLYPH = re.compile("[\u2e80-\u2fd5\ufb50-\ufdcf\ufe80-\ufefc]")
"""A PDF may give a Han character as the radical that it looks like, and an Arabic letter as one of its shapes."""
_HYPHENS, _DOTS = re.compile("--"), re.compile(r"\.\.\.")  # found twice as fast as by str.replace
_BROKEN_AT_HYPHEN = re.compile(r"-(?<=[^\W\d_]-) ?\n[ \t]*(?=[^\W\d_])")


def normalise(text: str) -> str:
    """The text in NFC, with Unix line ends and one spelling each for quotes, apostrophes, dashes and ellipses."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    rare = "`\x1a" + beyond_ascii(text)
    if "\u00ad" in rare:
        text = text.replace("\u00ad\n", "")
    for plain, variants in _SAME_AS.items():
        for variant in variants:
            if variant in rare:
                text = text.replace(variant, plain)
    text = _DOTS.sub("…", _HYPHENS.sub("—", text))
    if not _STABLE.fullmatch(rare):
        text = _GLYPH.sub(lambda glyph: _character_of(glyph[0]), text)
        text = unicodedata.normalize("NFC", _PILED_MARKS.sub(r"\1", text))
    return _BROKEN_AT_HYPHEN.sub("-", text)


def beyond_ascii(text: str) -> str:
    """The text's other characters. Looking among these few is far quicker than looking in a whole book."""
    return "" if text.isascii() else text.encode(errors="replace").translate(None, _ASCII).decode()


@cache
def _character_of(glyph: str) -> str:
    if (plain := unicodedata.normalize("NFKC", glyph)) != glyph:
        return plain
    from quillprint.names.twins import look_alikes

    return next((other for other in look_alikes(glyph) if "\u4e00" <= other <= "\u9fff"), glyph)


def content_digest(text: str) -> str:
    """A hash of a normalised text that ignores white space, so that wrapping does not make a new document."""
    return hashlib.sha256(without_white_space(text)).hexdigest()


def without_white_space(text: str) -> bytes:
    """A normalised text in UTF-8. `bytes.translate` would take three times as long over so many gaps."""
    content = np.frombuffer(text.encode(), np.uint8)
    return content.compress((content != ord(" ")) & (content - ord("\t") > ord("\f") - ord("\t"))).tobytes()
