"""The running text of TEI XML, in its author's reading."""

from quillprint.errors import unreadable
from quillprint.text.ledger import Ledger
from quillprint.text.left_out import TextPart
from quillprint.text.paragraphs import PARAGRAPH
from quillprint.text.trees import Element, local_name, parse_xml, running_text

_BLOCKS = {
    *("ab", "cell", "closer", "div", "head", "item", "l", "lg", "opener", "p", "row", "salute", "signed", "sp"),
    *("stage", "trailer"),
}
_UNSEEN = {"teiHeader", "facsimile", "standOff", "sourceDoc", "del", "rdg", "gap", "rt"}
_PARTS = {
    "front": TextPart.FRONT_AND_BACK_MATTER,
    "back": TextPart.FRONT_AND_BACK_MATTER,
    "note": TextPart.NOTES,
    "fw": TextPart.PAGE_FURNITURE,
    "figure": TextPart.CAPTIONS,
    "listBibl": TextPart.REFERENCES,
    "epigraph": TextPart.QUOTATIONS,
    "speaker": TextPart.SPEAKERS,
}
_OF_A_LETTER = ("{*}floatingText", "{*}opener", "{*}closer", "{*}salute", "{*}signed")


def tei_text(source: str, ledger: Ledger) -> str:
    root = parse_xml(source.lstrip().encode(), "utf-8")
    if not local_name(root).lower().startswith("tei"):
        raise unreadable(f"The file is XML, but not TEI: its root is <{local_name(root)[:40]}>. Save the text as .txt.")
    for line_end in root.iterfind(".//*[@break='no']"):  # inside a word
        before, parent = line_end.getprevious(), line_end.getparent()
        line_end.tail = (line_end.tail or "").lstrip()
        if before is not None:
            before.tail = (before.tail or "").rstrip()
        elif parent is not None:
            parent.text = (parent.text or "").rstrip()
    return running_text(root, _edge, ledger)


def _edge(element: Element, name: str) -> TextPart | str | None:
    parent = element.getparent()
    within = "" if parent is None else local_name(parent)
    if name in _UNSEEN or (within == "choice" and name in ("corr", "reg", "expan")):
        return None
    if name in ("quote", "cit") and (within.startswith(("div", "body")) or "block" in element.get("rend", "")):
        return PARAGRAPH if _is_of_a_novel(element) else TextPart.QUOTATIONS
    if element.get("type") == "bibliography":
        return TextPart.REFERENCES
    if name in ("lb", "pb", "cb"):
        return "" if element.get("break") == "no" else "\n"
    return _PARTS.get(name) or (PARAGRAPH if name in _BLOCKS else "")


def _is_of_a_novel(quotation: Element) -> bool:
    """A chapter's letters and verses are the novelist's own, unless they name a source."""
    if local_name(quotation) == "cit" or quotation.get("source") or quotation.find(".//{*}bibl") is not None:
        return False
    kinds = {element.get("type", "").lower() for element in (quotation, *quotation.iterancestors())}
    return bool(kinds & {"chapter", "letter"}) or next(quotation.iter(*_OF_A_LETTER), None) is not None
