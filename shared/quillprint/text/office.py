"""The running text of DOCX and ODT documents. Tracked changes are read as if accepted."""

import posixpath
import re
from zipfile import ZipFile

from quillprint.errors import unreadable
from quillprint.text.ledger import Ledger, word_count
from quillprint.text.left_out import TextPart
from quillprint.text.office_looks import odf_looks, word_looks
from quillprint.text.paragraphs import PARAGRAPH
from quillprint.text.properties import docx_facts, odt_facts
from quillprint.text.style_names import parts_by_style
from quillprint.text.trees import Edge, Element, Restyle, parse_xml, running_text
from quillprint.text.zips import read_part

_WORD_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "oMath", "oMathPara", "rt"}
_WORD_MARKS = {"p": PARAGRAPH, "br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_WORD_HEADER = re.compile(r"word/header\d*\.xml")
_ON = ("on", "1", "true")
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_ODF_UNSEEN = {
    *("tracked-changes", "annotation", "ruby-text", "forms", "note-citation", "title", "desc", "binary-data"),
    *("object", "number"),
}
_ODF_PARTS = {
    "note": TextPart.NOTES,
    "bibliography": TextPart.REFERENCES,
    "placeholder": TextPart.HIDDEN,
    **dict.fromkeys(
        (
            "table-of-content",
            *(f"{kind}-index" for kind in ("illustration", "table", "object", "user", "alphabetical")),
        ),
        TextPart.FRONT_AND_BACK_MATTER,
    ),
}
_ODF_MARKS = {"p": PARAGRAPH, "h": PARAGRAPH, "line-break": "\n", "s": " ", "tab": " "}


def docx_text(package: ZipFile, ledger: Ledger) -> str:
    """Also of templates, of documents with macros, and of Strict OOXML, which differs only in its namespaces."""
    parts = _related(package, "")
    main, ledger.facts = parts["officeDocument"], docx_facts(package, parts)
    related, document = _related(package, main), parse_xml(read_part(package, main))
    word = str(document.tag).removesuffix("document")
    if next(document.iter(f"{word}altChunk"), None) is not None:
        raise unreadable("The document holds text that Word converts only on opening it. Open it and save it again.")

    def value(element: Element | None, *path: str, attribute: str = "val") -> str:
        for step in path:
            element = None if element is None else next(element.iterchildren(word + step), None)
        return "" if element is None else element.get(word + attribute, "on")

    defined = parse_xml(read_part(package, related["styles"])).findall(f"{word}style") if "styles" in related else []
    headers = [parse_xml(read_part(package, name)) for name in package.namelist() if _WORD_HEADER.fullmatch(name)]
    restyle = word_looks(word, defined, [document, *headers])
    styles = parts_by_style(
        {style.get(f"{word}styleId", ""): (value(style, "name"), value(style, "basedOn")) for style in defined}
    )
    in_instruction: list[bool] = []  # for each open field. Only its result is shown.
    after_drop_cap = False

    def edge(element: Element, name: str) -> TextPart | str | None:
        nonlocal after_drop_cap
        if name == "r":
            if (mark := element.find(f"{word}fldChar")) is not None:
                _follow_field(in_instruction, mark.get(f"{word}fldCharType", ""))
            return None if any(in_instruction) else ""
        if name == "p":
            in_instruction.clear()  # a field that is never closed must not take the rest
            joined = after_drop_cap
            after_drop_cap = value(element, "pPr", "framePr", attribute="dropCap") in ("drop", "margin")
            return styles.get(value(element, "pPr", "pStyle")) or (
                "" if joined else "\n" if after_drop_cap else PARAGRAPH
            )
        if name == "sdt" and value(element, "sdtPr", "showingPlcHdr") in _ON:
            return TextPart.HIDDEN
        return None if name in _WORD_UNSEEN else _WORD_MARKS.get(name, "")

    for notes in filter(None, map(related.get, ("footnotes", "endnotes"))):
        ledger.omit(
            TextPart.NOTES, running_text(parse_xml(read_part(package, notes)), edge, ledger, only_in="t").strip()
        )
    return _with_or_without_boxes(document, edge, restyle, "txbxContent", ledger, only_in="t")


def _follow_field(in_instruction: list[bool], mark: str) -> None:
    if mark == "begin":
        in_instruction.append(True)
    elif in_instruction:
        in_instruction[-1:] = [False] if mark == "separate" else []


def _related(package: ZipFile, part: str) -> dict[str, str]:
    """The parts that a part refers to, by the kind of reference. Those that are missing are passed over."""
    folder, name = posixpath.split(part)
    listing, names = posixpath.join(folder, "_rels", f"{name}.rels"), set(package.namelist())
    links = parse_xml(read_part(package, listing)).iter("{*}Relationship") if listing in names else ()
    paths = ((link.get("Type", ""), posixpath.join("/", folder, link.get("Target", ""))) for link in links)
    found = ((kind.rpartition("/")[2], posixpath.normpath(path).lstrip("/")) for kind, path in paths)
    return {kind: path for kind, path in found if path in names}


def odt_text(package: ZipFile, ledger: Ledger) -> str:
    style, text, names = _ODF % "style", _ODF % "text", package.namelist()
    if "META-INF/manifest.xml" in names and b"encryption-data" in read_part(package, "META-INF/manifest.xml"):
        raise unreadable("The document is encrypted. Save a copy without its password.")
    ledger.facts = odt_facts(package)
    parts = [parse_xml(read_part(package, name)) for name in ("content.xml", "styles.xml") if name in names]
    defined = {entry.get(f"{style}name", ""): entry for part in parts for entry in part.iter(f"{style}style")}
    parents = {name: entry.get(f"{style}parent-style-name", "") for name, entry in defined.items()}
    # A built-in style may be used without being defined.
    used = {paragraph.get(f"{text}style-name", "") for paragraph in parts[0].iter(f"{text}p")}
    styles = parts_by_style(
        {name: (_unescaped(name), parents.get(name, "")) for name in {*parents, *parents.values(), *used}}
    )

    def edge(element: Element, name: str) -> TextPart | str | None:
        if name == "p":
            return styles.get(element.get(f"{text}style-name", ""), PARAGRAPH)
        unseen = name in _ODF_UNSEEN and element.tag != f"{text}title"  # a field that shows the document's title
        return None if unseen else _ODF_PARTS.get(name) or _ODF_MARKS.get(name, "")

    body = next(parts[0].iter(_ODF % "office" + "body"))
    return _with_or_without_boxes(body, edge, odf_looks(parts, style), "text-box", ledger)


def _unescaped(style_name: str) -> str:
    """ODF spells "Block Text" as "Block_20_Text"."""
    return re.sub("_([0-9a-f]{2,4})_", lambda code: chr(int(code[1], 16)), style_name)


def _with_or_without_boxes(
    body: Element, edge: Edge, restyle: Restyle, box: str, ledger: Ledger, *, only_in: str = ""
) -> str:
    """Text boxes hold labels and pull quotes. But where they hold most of the words, they are the text."""

    def without_boxes(element: Element, name: str) -> TextPart | str | None:
        return TextPart.TEXT_BOXES if name == box else edge(element, name)

    def words(chosen: Edge) -> int:
        return word_count(running_text(body, chosen, Ledger(), restyle=restyle, only_in=only_in))

    boxed = next(body.iter("{*}" + box), None) is not None and words(edge) > 2 * words(without_boxes)
    return running_text(body, edge if boxed else without_boxes, ledger, restyle=restyle, only_in=only_in)
