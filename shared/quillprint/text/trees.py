"""The walk over a tree of markup that HTML, TEI and the office formats share."""

from collections.abc import Callable
from html.entities import html5

from lxml import etree

from quillprint.errors import too_large
from quillprint.text.ledger import Ledger, Part
from quillprint.text.left_out import TextPart
from quillprint.text.looks import Look, part_of
from quillprint.text.paragraphs import PARAGRAPH, Collected

Element = etree._Element
Edge = Callable[[Element, str], TextPart | str | None]
"""Takes an element and its local name. Gives what stands before its text (a paragraph's break stands after it too),
or the part that it is left out as, or None if it holds no words that a reader sees."""
Restyle = Callable[[Element, str, Look], Look]
"""Takes an element, its local name and its parent's look. Gives its own."""
_DEEPEST = 250


def local_name(element: Element) -> str:
    """Empty for comments and the like."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def parse_xml(content: bytes, encoding: str | None = None) -> Element:
    """Nothing outside the document is read, and no entity is expanded."""
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, no_network=True)
    try:
        return etree.fromstring(content, parser)
    finally:
        _check_memory(parser)


def parse_html(page: str) -> Element | None:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        return etree.fromstring(page.encode(), parser)
    finally:
        _check_memory(parser)


def _check_memory(parser: "etree.XMLParser | etree.HTMLParser") -> None:
    """Out of memory, libxml2 reports a fault of syntax, or gives the part of the tree that it has."""
    if any(entry.type_name == "ERR_NO_MEMORY" for entry in parser.error_log):
        raise MemoryError


def running_text(
    root: Element, edge: Edge, ledger: Ledger, *, restyle: Restyle | None = None, only_in: str = ""
) -> str:
    """Line ends in the source are spaces. Only `edge` makes lines and paragraphs.

    With `only_in`, just the elements of that name hold text.
    """

    def walk(element: Element, depth: int, look: Look, unseen: Part | None, into: Collected) -> None:
        """`look` is that of the element's parent, and `unseen` what text with that look is left out as."""
        if depth > _DEEPEST:
            raise too_large(f"The markup is nested deeper than the limit of {_DEEPEST}. Save the text as .txt.")
        if isinstance(element, etree._Entity):
            into.add(html5.get(f"{element.name};", " "), unseen)
        if not (name := local_name(element)) or (mark := edge(element, name)) is None:
            return
        if restyle and (own := restyle(element, name, look)) is not look:
            look, unseen = own, part_of(own)
        if isinstance(mark, TextPart):
            omitted = Collected(ledger)
            # A note or a placeholder that is hidden as a whole conceals nothing.
            inside(element, name, depth, Look(backdrop=None) if unseen else look, None, omitted)
            into.add(f" {omitted.text()}", mark)
            return
        if mark:
            into.add(mark, unseen)
        inside(element, name, depth, look, unseen, into)
        if mark == PARAGRAPH:
            into.add(mark, unseen)

    def inside(element: Element, name: str, depth: int, look: Look, unseen: Part | None, into: Collected) -> None:
        if element.text and only_in in ("", name):
            into.add(element.text if name == "pre" else element.text.replace("\n", " "), unseen)
        for child in element:
            walk(child, depth + 1, look, unseen, into)
            if not only_in and child.tail:
                into.add(child.tail.replace("\n", " "), unseen)

    kept = Collected(ledger)
    walk(root, 0, Look(), None, kept)
    return kept.text()
