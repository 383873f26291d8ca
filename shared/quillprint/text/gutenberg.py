"""What Project Gutenberg and its volunteers add to a book: headers, licences, credits, notes and captions."""

import re

_START = re.compile(
    r"^ *(?:\*{3} ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,300}\*{3}|.*)"
    r"|\*+ ?END\W*THE SMALL PRINT.*)",
    re.M | re.I,
)
_END = re.compile(
    r"^[ *]*(?:(?:The )?E(?i:nd (?:of )?(?:the |this )?(?:copyrighted )?(?:e-?text of )?project gutenberg)"
    r"|START: FULL LICENSE|THE FULL PROJECT GUTENBERG\S* LICENSE)",
    re.M,
)
_SMALL_PRINT = re.compile(r"^ *\*+ ?START\W*THE SMALL PRINT", re.M)
_LONGEST_HEADER = 30_000
_EDGE = 4000
"""Credits and notes lie within so many characters of the start."""
_PARAGRAPH = re.compile(r"(?:[^\n]*\S[^\n]*(?:\n|$))+")
_CREDIT = re.compile(
    r"\A[\s\[(*_]*(?:(?:this |the )?(?:e-?text|e-?book|file) (?:was )?(?:\w+ ){1,3}by|updated editions will replace"
    r"|(?:produced|prepared|scanned|transcribed|digiti[sz]ed|typed|proofed|credits:) (?:by|from|and)\b)"
    r"|gutenberg|pgdp\.net|proofreading\s+team|archive\.org|internet\s+archive|\w@\w+\.\w",
    re.I,
)
_BARE_CREDIT = re.compile(r"\A\s*(?:Produced|E-?text prepared) by(?: [A-Z][\w.'-]*| and|,)+ *\n\s*\n")
_NOTE = r"^[ \[*_|]*Transcriber'?s?'? (?:Notes?|Corrections|Changes)\b"
_CLOSING_NOTE = re.compile(_NOTE + r"[\W_]*?(?:$|:)", re.M | re.I)
_OPENING_NOTE = re.compile(_NOTE + r"[\W_]*(?:[^\n]+\n){1,12}(?= *\n)", re.M | re.I)
_BRACKETED = re.compile(r"\[(?:Illustration|Transcriber'?s?'? [Nn]ote)(?:[^\[\]]|\[[^\[\]]*\]){0,1500}+\]")


def is_gutenberg(text: str) -> bool:
    return "PROJECT GUTENBERG EBOOK" in text


def without_gutenberg(text: str) -> str:
    """A normalised text that only mentions the project stays whole."""
    size = len(text)
    ends = text[:_LONGEST_HEADER] + text[-_LONGEST_HEADER:]
    if "Gutenberg" in ends or "GUTENBERG" in ends or "SMALL PRINT" in ends:
        text = _between_markers(text)
    if len(text) < size or "Proofreading" in text[:300]:
        text = _without_credits(text)
    text = _BARE_CREDIT.sub("", text[:300]) + text[300:]
    if "[" in text:
        text = _BRACKETED.sub("", text)
    if "ranscriber" in (edges := text[:_EDGE] + text[-3 * _EDGE :]) or "RANSCRIBER" in edges:
        text = _without_notes(text)
    return text


def _between_markers(text: str) -> str:
    if end := _END.search(text):
        text = text[: end.start()]
    if (small := _SMALL_PRINT.search(text, _LONGEST_HEADER)) and len(text) - small.start() < _LONGEST_HEADER:
        text = text[: small.start()]
    starts = [start.end() for start in _START.finditer(text, 0, _LONGEST_HEADER)]
    return text[max(starts, default=0) :]


def _without_credits(text: str) -> str:
    def kept(paragraph: re.Match[str]) -> str:
        return "" if paragraph.end() < _EDGE and _CREDIT.search(paragraph[0]) else paragraph[0]

    text = _without_notes(text)
    return _PARAGRAPH.sub(kept, text[:_EDGE]) + text[_EDGE:]


def _without_notes(text: str) -> str:
    if note := _CLOSING_NOTE.search(text, max(len(text) - 3 * _EDGE, len(text) * 2 // 3)):
        text = text[: note.start()]
    return _OPENING_NOTE.sub("", text[:_EDGE]) + text[_EDGE:]
