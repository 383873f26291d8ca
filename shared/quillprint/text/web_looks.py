"""How the text of a web page is set, by its own style sheets and attributes. Nothing outside the page is read."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color3 import parse_color

from quillprint.text.looks import SMALLEST_TYPE, Look, is_pale
from quillprint.text.trees import Element, Restyle

_USUAL_SIZE = 12
_POINTS = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835, "rem": _USUAL_SIZE}
_SHARES = {"em": 1, "%": 0.01}
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background", "background": "background-image"}
_NO_BACKDROP = {"none", "transparent", "inherit", "initial", "unset"}
_Declarations = dict[str, list[Any]]
"""Each property's tokens, less white space."""


def web_looks(root: Element, *, scripted: bool) -> Restyle:
    """In a `scripted` page, what is not displayed may be a menu that opens, and is not taken as concealed."""
    by_sheets = _by_sheets(root)
    sheets = (link for link in root.iter("link") if "stylesheet" in link.get("rel", "").lower())
    paper = Look() if next(sheets, None) is None else Look(backdrop=None)
    declared = cache(_declarations)

    def restyle(element: Element, name: str, look: Look) -> Look:
        if name in ("s", "strike"):
            look = look | {"struck": True}
        elif name == "a" and element.get("href"):
            look = look | {"colour": None}
        elif name == "html":
            look = look | paper
        if not element.attrib and element not in by_sheets:
            return look
        implied = "".join(f"{_ATTRIBUTES[key]}:{value};" for key, value in element.items() if key in _ATTRIBUTES)
        implied += "" if element.get("hidden") is None else "display:none"
        own = declared(implied) | by_sheets.get(element, {}) | declared(element.get("style", ""))
        return _restyled(look, own, scripted=scripted)

    return restyle


def _declarations(source: Any) -> _Declarations:
    return {
        found.lower_name: tokens
        for found in tinycss2.parse_blocks_contents(source, skip_comments=True)
        if found.type == "declaration"
        if (tokens := [token for token in found.value if token.type != "whitespace"])
    }


def _by_sheets(root: Element) -> dict[Element, _Declarations]:
    """Matching selectors is slow, so it is done only in a page that may set some text so that it is left out."""
    sheets = (sheet.text or "" for sheet in root.iter("style") if "print" not in sheet.get("media", ""))
    rules = [(rule.prelude, _declarations(rule.content)) for rule in _rules(sheets)]
    inline = map(_declarations, {element.get("style", "") for element in root.iterfind(".//*[@style]")})
    fonts = root.find(".//*[@color]") is not None
    if not rules or not (fonts or any(map(_may_conceal, [*(own for _, own in rules), *inline]))):
        return {}
    matcher = cssselect2.Matcher()
    for selectors, own in rules:
        with suppress(cssselect2.SelectorError):  # a browser too passes over a rule that it cannot parse
            for selector in cssselect2.compile_selector_list(selectors):
                if not selector.pseudo_element:
                    matcher.add_selector(selector, own)
    return {
        element.etree_element: {name: tokens for *_, own in matched for name, tokens in own.items()}
        for element in cssselect2.ElementWrapper.from_html_root(root).iter_subtree()
        if (matched := matcher.match(element))
    }


def _rules(sheets: Iterable[str]) -> Iterator[Any]:
    """Those under a condition, such as `@media`, are passed over."""
    for sheet in sheets:
        yield from (rule for rule in tinycss2.parse_stylesheet(sheet) if rule.type == "qualified-rule")


def _may_conceal(own: _Declarations) -> bool:
    look = _restyled(Look(), own, scripted=False)
    pale = (colour := look.get("colour")) is not None and is_pale(colour)
    return bool(pale or look.get("hidden") or look.get("struck") or look.get("size", _USUAL_SIZE) < SMALLEST_TYPE)


def _restyled(outer: Look, own: _Declarations, *, scripted: bool) -> Look:
    look, unseen = outer.copy(), False
    for name, tokens in own.items():
        first, words = tokens[0], {token.lower_value for token in tokens if token.type == "ident"}
        if name == "color" and "inherit" not in words:
            colour = parse_color(first)
            look["colour"] = _opaque(colour)
            unseen |= isinstance(colour, tuple) and not colour[3] and "background-clip" not in " ".join(own)
        elif name in ("background", "background-color", "background-image") and not words & _NO_BACKDROP:
            look["backdrop"] = _opaque(parse_color(first)) if len(tokens) == 1 else None
        elif name == "position" and words & {"absolute", "fixed"}:  # it may lie over anything
            look["backdrop"] = None
        elif name == "font-size":
            look["size"] = _size(first, outer.get("size", _USUAL_SIZE))
        elif name == "font":
            look["size"] = _USUAL_SIZE
        elif name in ("text-decoration", "text-decoration-line") and "line-through" in words:
            look["struck"] = True
        else:
            unseen |= (name == "display" and "none" in words) or (name == "visibility" and "hidden" in words)
            unseen |= name == "opacity" and first.type == "number" and first.value < 0.05
    return look | {"hidden": True} if unseen and not scripted else look


def _opaque(colour: Any) -> tuple[int, int, int] | None:
    if not isinstance(colour, tuple) or colour[3] < 1:
        return None
    red, green, blue = (round(255 * min(max(channel, 0), 1)) for channel in colour[:3])
    return red, green, blue


def _size(token: Any, outer: float) -> float:
    unit = token.lower_unit if token.type == "dimension" else "%" if token.type == "percentage" else ""
    if unit in _POINTS or unit in _SHARES:
        return float(token.value * (_POINTS.get(unit) or _SHARES[unit] * outer))
    if token.type == "ident" and token.lower_value == "inherit":
        return outer
    return 0 if token.type == "number" and not token.value else _USUAL_SIZE
