"""Other people's words in an essay, where plain text shows them: quoted lines and the list of references."""

import re

_QUOTED_LINE = re.compile(r"^>+(?: .*)?$\n?", re.M)
_HEADINGS = (
    *("references", "reference list", "list of references", "references cited", "bibliography", "sources"),
    *("selected bibliography", "works cited", "work cited", "works consulted", "literature cited"),
    *("literatur", "literaturverzeichnis", "quellenverzeichnis", "bibliographie", "références", "bibliografía"),
    *("bibliografia", "referencias", "referências", "literatura", "список литературы", "литература"),
    *("บรรณานุกรม", "เอกสารอ้างอิง", "รายการอ้างอิง", "อ้างอิง"),
)
_HEADING = re.compile(rf"\n[ \t\f#*_\d.]{{0,80}}+(?![a-z])(?i:{'|'.join(_HEADINGS)})[ \t:*_]*\n")
_NEXT_PART = re.compile(r"\n[ \t\f#*_]{0,80}+(?:(?:Appendix|APPENDIX|Appendices|Chapter|CHAPTER)\b|ภาคผนวก).{0,60}\n")
_CITATION = re.compile(r"(?<!\d)(?:1[5-9]|2[05]|๒๕)\d\d(?!\d)|https?://|\bn\.d\.")
_LONGEST_LIST = 60_000
_LONGEST_ENTRY = 350


def without_quotations(text: str) -> str:
    """Without the lines marked by `>`, as in mail and Markdown. Text in quotation marks stays."""
    return _QUOTED_LINE.sub("", text) if ">" in text else text


def without_references(text: str) -> str:
    """A heading alone is not enough: what follows must have a year or an address for every few lines."""
    for heading in _HEADING.finditer(text, max(len(text) - _LONGEST_LIST, len(text) // 5)):
        following = _NEXT_PART.search(text, heading.end())
        end = following.start() if following else len(text)
        entries = " ".join(text[heading.end() : end].split())
        if len(_CITATION.findall(entries)) * _LONGEST_ENTRY >= len(entries):
            return text[: heading.start() + 1] + text[end:]
    return text
