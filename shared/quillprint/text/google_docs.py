"""The comments and footnotes that Google Docs puts at the end of a document that is downloaded as plain text.

It writes "habit[a], but" in the text, and "[a]Say more." on a line after it. Footnotes come first, below a rule.
"""

import re

_COMMENT = re.compile(r"^\[([a-z]{1,2})\](?=\S)", re.M)
_FOOTNOTE = re.compile(r"^\[(\d{1,4})\] ", re.M)
_MARK = re.compile(r"\[([a-z]{1,2}|\d{1,4})\]")
_MARK_AFTER_WORD = re.compile(r"(?<=\S)\[([a-z]{1,2}|\d{1,4})\](?![A-Za-z])")
"""Unlike the "[a]nd" of a quotation whose capital was changed."""


def without_google_notes(text: str) -> str:
    for opening, note in ("\n[a]", _COMMENT), (f"\n{'_' * 16}\n[1] ", _FOOTNOTE):
        if "[" in text and (start := text.rfind(opening) + 1):
            text = _without_notes(text, start, note)
    return text


def _without_notes(text: str, start: int, note: re.Pattern[str]) -> str:
    """They go only if each has its mark in the text."""
    body, labels = text[:start], set(note.findall(text, start))
    if labels.isdisjoint(_MARK_AFTER_WORD.findall(body)) or not labels <= set(_MARK.findall(body)):
        return text
    return _MARK.sub(lambda mark: "" if mark[1] in labels else mark[0], body)
