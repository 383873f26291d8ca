"""Removing the characters that draw nothing (Unicode's Default_Ignorable_Code_Point), except where a script needs them.

"fe<U+200C>rry" becomes "ferry". The same joiner stays in Persian "می‌روم", where it changes the letters' shapes.
"""

import regex

from quillprint.text.ledger import Concealed, Ledger, word_count

_SHAPED = (
    r"\p{Arabic}\p{Syriac}\p{Nko}\p{Mandaic}\p{Adlam}\p{Mongolian}\p{Hebrew}\p{Tifinagh}\p{Devanagari}\p{Bengali}"
    r"\p{Gurmukhi}\p{Gujarati}\p{Oriya}\p{Tamil}\p{Telugu}\p{Kannada}\p{Malayalam}\p{Sinhala}\p{Tibetan}\p{Myanmar}"
    r"\p{Khmer}\u0640"
)
"""The scripts in which a joiner is part of the spelling."""
_IGNORABLE = r"[\p{Default_Ignorable_Code_Point}--\u00ad]"  # `normalise` mends the words that soft hyphens break
_NEEDED = (
    rf"(?<=[{_SHAPED}]\p{{M}}{{0,4}})[\u200c\u200d]{{1,2}}|\u200d(?=[{_SHAPED}])",
    r"(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})",
    r"(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]|\ufe0f(?=\u20e3)",
    r"(?<=\U0001f3f4)[\U000e0030-\U000e007a]{3,7}\U000e007f",  # the flag of a region, such as Wales
    r"(?<=[\p{Han}\p{Myanmar}\p{Sm}])[\ufe00-\ufe0d\U000e0100-\U000e01ef]",
    r"(?<=\p{Mongolian})[\u180b-\u180f]",
    r"(?<=\p{Hebrew}\p{M}{0,4})\u034f",
)
_INVISIBLE = regex.compile(rf"(?={_IGNORABLE})(?:(?P<needed>{'|'.join(_NEEDED)})|.)", regex.V1)
_ANY = regex.compile(_IGNORABLE, regex.V1)
_LAYOUT = r"\u200b\u2060-\u2064\ufeff\p{Bidi_Control}"
"""Editors and web pages leave these between words, and inside them in scripts that have no spaces or no capitals."""
_PLANTED = regex.compile(
    rf"[{_IGNORABLE}--[{_LAYOUT}]](?:(?<=[[\p{{L}}\p{{M}}]--[{_SHAPED}{_IGNORABLE}]].)|(?=[\p{{L}}--[{_SHAPED}]]))"
    rf"|(?<=\p{{Cased}}\p{{M}}?)(?!\u2061)[{_LAYOUT}]++(?=\p{{Cased}})",
    regex.V1,
)
_TAGGED_MESSAGE = regex.compile(r"(?<![\U0001f3f4\U000e0020-\U000e007e])[\U000e0020-\U000e007e]{8,}")
"""Tag characters mirror ASCII, so that a whole sentence can be written in them unseen."""
_FIRST_TAG = 0xE0000
_BLANKS = "\u3164\uffa0"
"""The Hangul fillers, which most fonts draw as a space."""
_RUN_WITH_ONE = regex.compile(rf"(?<!\S)[\S--{_IGNORABLE}]*+{_IGNORABLE}\S*", regex.V1)


def without_invisible(text: str, ledger: Ledger) -> tuple[str, int]:
    """Also gives the number of words in which one was planted. Those that programs leave behind do not count."""
    if not _ANY.search(text):
        return text, 0
    words = 0
    for message in _TAGGED_MESSAGE.findall(text):
        ledger.omit(Concealed.HIDDEN, "".join(chr(ord(tag) - _FIRST_TAG) for tag in message))
    for blank in _BLANKS:
        if (blanks := text.count(blank)) > text.count(" "):
            text = text.replace(blank, " ")
            words += blanks

    def cleaned(run: regex.Match[str]) -> str:
        nonlocal words
        kept = _INVISIBLE.sub(r"\g<needed>", run[0])
        if kept != run[0]:
            planted = _PLANTED.findall(_INVISIBLE.sub(lambda found: "." if found["needed"] else found[0], run[0]))
            words += min(len(planted), word_count(kept))
        return kept

    text = _RUN_WITH_ONE.sub(cleaned, text)
    return text, words
