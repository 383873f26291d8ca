"""The running text of HTML and Markdown."""

import re
from collections.abc import Sequence

from quillprint.errors import too_large
from quillprint.text.gutenberg import is_gutenberg
from quillprint.text.ledger import Ledger
from quillprint.text.left_out import TextPart
from quillprint.text.paragraphs import PARAGRAPH
from quillprint.text.trees import Element, parse_html, running_text
from quillprint.text.web_looks import web_looks

_MOST_MARKDOWN_MARKS = 200_000  # each costs the parser most of a kilobyte
_FRONT_MATTER = re.compile(r"\A(?:---[ \t]*\n[\w-]+:.*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*\n", re.S)
_BLOCKS = {
    *("address", "article", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt", "figure"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "ol", "p", "pre", "section", "summary"),
    *("table", "td", "th", "tr", "ul"),
}
_UNSEEN = {
    *("button", "del", "head", "iframe", "math", "noscript", "rp", "rt", "rtc", "script", "select", "style", "svg"),
    *("template", "textarea", "title"),
}
_ELEMENTS = {
    "aside": TextPart.TEXT_BOXES,
    "figcaption": TextPart.CAPTIONS,
    "footer": TextPart.PAGE_FURNITURE,
    "nav": TextPart.PAGE_FURNITURE,
}


def _by_label(labels: dict[TextPart, str]) -> dict[str, TextPart]:
    return {label: part for part, listed in labels.items() for label in listed.split()}


_CLASSES = _by_label(
    {
        TextPart.PAGE_FURNITURE: "pagenum pageno pagebreak linenum",
        TextPart.NOTES: "noteref fnanchor footnote footnotes footnote-ref endnote endnotes transnote tnote sdfootnote "
        "sdfootnoteanc sdendnote sdendnoteanc msofootnotetext msofootnotereference msoendnotetext msoendnotereference",
        TextPart.REFERENCES: "bibliography csl-bib-body msobibliography",
        TextPart.FRONT_AND_BACK_MATTER: "toc pg-boilerplate bibliographical_information notation_notes",
        TextPart.CAPTIONS: "caption msocaption",
        TextPart.QUOTATIONS: "msoquote msointensequote",
        TextPart.HIDDEN: "msodel msoplaceholdertext msocommenttext msocommentreference",
    }
)
_MEANINGS = _CLASSES | _by_label(  # of `epub:type` and `role`. As classes, these words may mean anything.
    {
        TextPart.NOTES: "rearnote rearnotes",
        TextPart.FRONT_AND_BACK_MATTER: "acknowledgments colophon contributors copyright-page cover credits dedication "
        "halftitlepage imprimatur imprint index landmarks loi lot other-credits seriespage titlepage",
        TextPart.QUOTATIONS: "epigraph",
    }
)
_SCRIPT, _NOT_DISPLAYED = re.compile("<script", re.I), re.compile("display *: *none")
_OF_A_NOVEL = frozenset(["chapter", "fiction", "letter"])
_NOTE_LINK = re.compile(r"#(?:ftnt|cmnt|_ftn|_edn|sdfootnote|sdendnote)\d")  # Google Docs, Word and LibreOffice
_NOTE = re.compile(r"(?:ftn|edn|sdfootnote|sdendnote)\d+")
_LINK_BACK = re.compile(r"#(?:ftnt|cmnt)_ref\d")


def html_text(pages: Sequence[str], ledger: Ledger) -> str:
    # Gutenberg sets a novel's letters and verses as block quotations, and its plain text keeps them.
    gutenberg = any(map(is_gutenberg, pages))
    aozora = any("bibliographical_information" in page and "main_text" in page for page in pages)

    # A script may show what is not displayed, such as a menu. Without one, nothing ever does.
    # Gutenberg's books hide what is meant for another kind of reading device.
    scripted = gutenberg or any(map(_SCRIPT.search, pages))

    def edge(element: Element, name: str) -> TextPart | str | None:
        if name in _UNSEEN:
            return None
        if scripted and (element.get("hidden") is not None or _NOT_DISPLAYED.search(element.get("style", ""))):
            return TextPart.HIDDEN
        if name == "img" and element.get("class") == "gaiji":  # Aozora's picture of a rare character
            return f"※［＃{element.get('alt', '')}］"
        if aozora and element.get("class") in ("metadata", "after_text"):
            return TextPart.FRONT_AND_BACK_MATTER
        if name == "blockquote" and not gutenberg and not _is_of_a_novel(element):
            return TextPart.QUOTATIONS
        return _part(element, name) or (PARAGRAPH if name in _BLOCKS else "\n" if name == "br" else "")

    roots = (parse_html(page) for page in pages if page.strip())
    return "\n".join(
        running_text(root, edge, ledger, restyle=web_looks(root, scripted=scripted))
        for root in roots
        if root is not None
    )


def _part(element: Element, name: str) -> TextPart | None:
    if element.attrib:
        classes = [] if name in ("html", "body") else element.get("class", "").lower().split()
        marked = [*map(_CLASSES.get, classes), *map(_MEANINGS.get, _meanings(element))]
        if part := next(filter(None, marked), None):
            return part
        if name == "div" and element.get("title") in ("header", "footer"):  # LibreOffice
            return TextPart.PAGE_FURNITURE
        if _NOTE_LINK.match(element.get("href", "")) or (name == "div" and _NOTE.fullmatch(element.get("id", ""))):
            return TextPart.NOTES
    if name == "div" and (link := element.find("p[1]/a[1]")) is not None and _LINK_BACK.match(link.get("href", "")):
        return TextPart.NOTES
    return TextPart.FRONT_AND_BACK_MATTER if name == "h1" and _heads_canvas_entry(element) else _ELEMENTS.get(name)


def _meanings(element: Element) -> list[str]:
    words = f"{element.get('epub:type', '')} {element.get('role', '')}".lower().split()
    return [word.removeprefix("doc-").removeprefix("z3998:") for word in words]


def _is_of_a_novel(quotation: Element) -> bool:
    """A chapter's letters and verses are the novelist's own, unless they name a source."""
    labels = [label for element in (quotation, *quotation.iterancestors()) for label in _meanings(element)]
    sourced = quotation.get("cite") or quotation.find(".//cite") is not None
    return not sourced and not _OF_A_NOVEL.isdisjoint([*labels, *quotation.get("class", "").split()])


def _heads_canvas_entry(heading: Element) -> bool:
    """Canvas puts "assignment: student" above a box that holds what the student typed."""
    box = heading.getnext()
    return box is not None and box.get("style", "").startswith("width: 600px; margin: 20px auto;")


def markdown_text(source: str, ledger: Ledger) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    if sum(map(source.count, "*_[<`")) > _MOST_MARKDOWN_MARKS:
        raise too_large(f"The file has more than the limit of {_MOST_MARKDOWN_MARKS:,} Markdown marks. Name it .txt.")
    # People indent paragraphs, so only a fence marks code.
    reader = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    source, notes = re.sub(r"\r\n?", "\n", source), dict[str, object]()
    body = ledger.cut(TextPart.FRONT_AND_BACK_MATTER, source, _FRONT_MATTER.sub("", source))
    tokens = reader.use(footnote_plugin).parse(body, notes)
    ledger.omit(TextPart.CODE, "".join(token.content for token in tokens if token.type == "fence"))
    page = reader.renderer.render([token for token in tokens if token.type != "fence"], reader.options, notes)
    return html_text([page], ledger)
