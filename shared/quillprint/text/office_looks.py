"""How the text of a DOCX or an ODT is set: by its own properties, by its styles, and by what lies behind it."""

import re
from collections.abc import Sequence

from quillprint.text.looks import WHITE, Look, colour_of, is_same_shade, with_inheritance
from quillprint.text.trees import Element, Restyle, local_name

_OFF = ("off", "0", "false")
_BEHIND_THE_TEXT = ".//*[@behindDoc='1' or @behindDoc='true'][*[local-name()='wrapNone']]"
_VML_BEHIND_THE_TEXT = ".//*[contains(@style, 'z-index:-')][not(ancestor::*[local-name()='Fallback'])]"
_WORD_PROPERTIES = {"p": "pPr", "r": "rPr", "tbl": "tblPr", "tc": "tcPr"}
_WORD_STYLES = ("pStyle", "rStyle", "tblStyle")
_POINTS = re.compile(r"(\d+(?:\.\d+)?)(?:pt)?")
_ODF_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text"} | {
    name: name for name in ("section", "table", "table-row", "table-cell")
}
_ODF_SHAPES = {"frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "path", "caption"}


def word_looks(word: str, styles: Sequence[Element], pages: Sequence[Element]) -> Restyle:
    """`word` is the namespace, in braces. `pages` are the document and its headers, which may draw behind the text."""
    defined = {style.get(f"{word}styleId", ""): style for style in styles}
    look_of = with_inheritance({key: _word_style(style, word) for key, style in defined.items()})
    usual = next(
        (
            key
            for key, style in defined.items()
            if style.get(f"{word}type") == "paragraph" and style.get(f"{word}default", "0") not in _OFF
        ),
        "",
    )
    paper = Look()
    if (background := pages[0].find(f"{word}background")) is not None:
        paper["backdrop"] = None if len(background) else colour_of(background.get(f"{word}color", "")) or WHITE
    if any(page.xpath(f"{_BEHIND_THE_TEXT} | {_VML_BEHIND_THE_TEXT}") for page in pages):
        paper["backdrop"] = None

    def restyle(element: Element, name: str, look: Look) -> Look:
        if name not in _WORD_PROPERTIES:
            return look | paper if name == "body" else look | {"backdrop": None} if name == "txbxContent" else look
        own = next(element.iterchildren(word + _WORD_PROPERTIES[name]), None)
        named = None if own is None else next(own.iterchildren(*(word + tag for tag in _WORD_STYLES)), None)
        key = named.get(f"{word}val", "") if named is not None else usual if name == "p" else ""
        return look | look_of(key) | (Look() if own is None else _word_look(own, word))

    return restyle


def _word_style(style: Element, word: str) -> tuple[Look, str]:
    look = Look()
    if style.get(f"{word}type") == "table":  # its shading may be for some rows only
        fills = (_word_look(shaded, word).get("backdrop", WHITE) for shaded in style.iter(f"{word}tcPr"))
        look = Look() if all(is_same_shade(WHITE, fill) for fill in fills) else Look(backdrop=None)
    else:
        for properties in style.iterchildren(f"{word}pPr", f"{word}rPr"):
            look |= _word_look(properties, word)
    parent = style.find(f"{word}basedOn")
    return look, "\0" if parent is None else parent.get(f"{word}val", "")


def _word_look(properties: Element, word: str) -> Look:
    look, highlighted = Look(), False
    for setting in properties:
        name = local_name(setting)
        value = setting.get(f"{word}val", "on") if name else ""
        if name == "vanish":
            look["hidden"] = value not in _OFF
        elif name in ("strike", "dstrike"):
            look["struck"] = look.get("struck", False) or value not in _OFF
        elif name == "color":
            look["colour"] = colour_of(value)
        elif name == "sz" and (size := _POINTS.fullmatch(value)) and float(size[1]):
            look["size"] = float(size[1]) / (1 if value.endswith("pt") else 2)
        elif name == "highlight" and value != "none":
            look["backdrop"], highlighted = WHITE if value == "white" else None, True
        elif name == "shd" and not highlighted:
            if value not in ("clear", "nil", "on"):  # a pattern, in a second colour
                look["backdrop"] = None
            elif value != "nil" and (fill := colour_of(setting.get(f"{word}fill", ""))):
                look["backdrop"] = fill
    return look


def odf_looks(parts: Sequence[Element], style: str) -> Restyle:
    """`parts` are the content and the styles, and `style` is the namespace of styles, in braces."""
    look_of = with_inheritance(
        {
            (family := entry.get(f"{style}family", ""), entry.get(f"{style}name", "")): (
                _odf_look(entry),
                (family, entry.get(f"{style}parent-style-name", "\0")),
            )
            for part in reversed(parts)
            for entry in part.iter(f"{style}style")
        }
    )
    papers = {
        _odf_look(layout).get("backdrop", WHITE) for part in parts for layout in part.iter(f"{style}page-layout")
    } or {WHITE}
    behind = {
        entry.get(f"{style}name")
        for part in parts
        for entry in part.iter(f"{style}style")
        if entry.find(f"*[@{style}run-through='background']") is not None
    }
    drawn_behind = any(
        _odf_attributes(shape).get("style-name") in behind
        for part in (parts if behind else ())
        for shape in part.iter(*(f"{{*}}{name}" for name in _ODF_SHAPES))
    )
    paper = Look(backdrop=None if drawn_behind or len(papers) > 1 else papers.pop())

    def restyle(element: Element, name: str, look: Look) -> Look:
        if name in _ODF_SHAPES:
            return look | {"backdrop": None}
        if name not in _ODF_FAMILIES and name != "hidden-text":
            return look | paper if name == "body" else look
        attributes = _odf_attributes(element)
        hidden = attributes.get("display") == "none" or attributes.get("is-hidden") == "true"
        if name == "p" and len(element) and (field := element.find("{*}hidden-paragraph")) is not None:
            hidden = _odf_attributes(field).get("is-hidden") == "true"
        look = look | look_of((_ODF_FAMILIES.get(name, ""), attributes.get("style-name", "")))
        return look | {"hidden": True} if hidden else look

    return restyle


def _odf_attributes(element: Element) -> dict[str, str]:
    return {str(name).rpartition("}")[2]: value for name, value in element.items()}


def _odf_look(style: Element) -> Look:
    look = Look()
    for properties in style.iterchildren("{*}*"):
        values = _odf_attributes(properties)
        if fill := colour_of(values.get("background-color", "")):
            look["backdrop"] = fill
        if values.get("fill", "none") != "none":
            look["backdrop"] = colour_of(values.get("fill-color", "")) if values["fill"] == "solid" else None
        if any(len(picture) or picture.attrib for picture in properties.iterchildren("{*}background-image")):
            look["backdrop"] = None
        if local_name(properties) != "text-properties":
            continue
        if "display" in values:
            look["hidden"] = values["display"] == "none"
        if "text-line-through-style" in values:
            look["struck"] = values["text-line-through-style"] != "none"
        if values.get("use-window-font-color") == "true":
            look["colour"] = None
        elif "color" in values:
            look["colour"] = colour_of(values["color"])
        if size := _POINTS.fullmatch(values.get("font-size", "")):
            look["size"] = float(size[1])
    return look
