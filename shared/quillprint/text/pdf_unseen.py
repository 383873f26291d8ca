"""Taking white, tiny, invisible and struck-through text off a PDF's page, before its lines are read.

A PDF does not say what lies behind its text. So a page with pale text is drawn with that text and without it, and the
text is white if the two pictures are the same.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from ctypes import c_float, c_uint
from typing import TYPE_CHECKING, Any, NamedTuple

import pypdfium2
from pypdfium2 import PdfMatrix, raw

from quillprint.text.ledger import Concealed, Ledger, Part
from quillprint.text.left_out import TextPart
from quillprint.text.looks import SAME_SHADE, SMALLEST_TYPE, is_pale

if TYPE_CHECKING:
    from numpy.typing import NDArray

_DEEPEST_FORM = 15
_THICKEST_RULE, _SMALLEST_WATERMARK = 3, 40
"""Points."""
_LONGEST_SIDE = 1200
"""Pixels of a page that is drawn."""


class _Drawn(NamedTuple):
    """An object of the page, with its bounds in points."""

    handle: Any
    kind: int
    left: float
    bottom: float
    right: float
    top: float
    size: float = 0
    """If the object is text, this is the size of its type."""
    baseline: float | None = None
    """None unless it is level text."""


def leave_out_unseen(page: pypdfium2.PdfPage, ledger: Ledger) -> None:
    """Switches such text off in the page that is in memory."""
    drawn = list(_objects(page.raw, None, 0))
    texts, pictures, paths = (
        [one for one in drawn if one.kind == kind]
        for kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)
    )
    parts: dict[int, Part] = dict.fromkeys(_struck(texts, paths), TextPart.STRUCK_THROUGH)
    parts |= dict.fromkeys(_white(page, texts, pictures), Concealed.WHITE)
    parts |= {at: Concealed.HIDDEN for at in _tiny(texts) if not _is_over(texts[at], pictures)}
    if not parts:
        return
    for part in set(parts.values()):
        _show_only(texts, {at for at in parts if parts[at] is part})
        with closing(page.get_textpage()) as shown:
            ledger.omit(part, shown.get_text_range(errors="replace"))
    _show_only(texts, set(range(len(texts))) - parts.keys())


def _objects(holder: Any, outer: PdfMatrix | None, depth: int) -> Iterator[_Drawn]:
    """`holder` is the page or, with its matrix, a form on it."""
    count, get = (
        (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
        if depth
        else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )
    edges, size, own = [c_float() for _ in range(4)], c_float(), raw.FS_MATRIX()
    for index in range(count(holder)):
        kind = raw.FPDFPageObj_GetType(handle := get(holder, index))
        raw.FPDFPageObj_GetBounds(handle, *edges)
        left, bottom, right, top = (edge.value for edge in edges)
        if outer:
            left, bottom, right, top = outer.on_rect(left, bottom, right, top)
        if kind not in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM):
            yield _Drawn(handle, kind, left, bottom, right, top)
            continue
        raw.FPDFPageObj_GetMatrix(handle, own)
        matrix = PdfMatrix.from_raw(own).multiply(outer) if outer else own
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            raw.FPDFTextObj_GetFontSize(handle, size)
            points = abs(size.value * complex(matrix.c, matrix.d))
            yield _Drawn(handle, kind, left, bottom, right, top, points, None if matrix.b else matrix.f)
        elif depth < _DEEPEST_FORM:
            yield from _objects(handle, matrix if outer else PdfMatrix.from_raw(own), depth + 1)


def _show_only(objects: Sequence[_Drawn], places: Iterable[int]) -> None:
    shown = set(places)
    for at, one in enumerate(objects):
        raw.FPDFPageObj_SetIsActive(one.handle, at in shown)


def _tiny(texts: Sequence[_Drawn]) -> list[int]:
    """A font may have a scale of its own, so a size counts as tiny only if nothing of that size is drawn taller."""
    small = [at for at, text in enumerate(texts) if text.size < SMALLEST_TYPE - 0.05]
    scaled = {
        text.size
        for text in map(texts.__getitem__, small)
        if min(text.top - text.bottom, text.right - text.left) > 1.5 * SMALLEST_TYPE
    }
    return [at for at in small if texts[at].size not in scaled]


def _struck(texts: Sequence[_Drawn], paths: Sequence[_Drawn]) -> Iterator[int]:
    """The rule runs through the small letters, and starts and ends with them, unlike the lines of ruled paper."""
    rules = [path for path in paths if path.top - path.bottom < min(_THICKEST_RULE, path.right - path.left)]
    middles = sorted(
        (text.baseline + 0.32 * text.size, at) for at, text in enumerate(texts) if rules and text.baseline is not None
    )
    for rule in rules:
        height = (rule.bottom + rule.top) / 2
        near = middles[bisect_left(middles, (height - 4,)) : bisect_right(middles, (height + 4,))]
        crossed = {
            at: text
            for middle, at in near
            if abs(middle - height) < 0.17 * (text := texts[at]).size
            and rule.left - 0.3 * text.size < text.left < (text.left + text.right) / 2 < rule.right
            and text.right < rule.right + 0.5 * text.size
        }
        if crossed:
            left, right = min(text.left for text in crossed.values()), max(text.right for text in crossed.values())
            if max(left - rule.left, rule.right - right) < max(text.size for text in crossed.values()):
                yield from crossed


def _white(page: pypdfium2.PdfPage, texts: Sequence[_Drawn], pictures: Sequence[_Drawn]) -> list[int]:
    """Text over a picture stays: it is a title, or what OCR read there. So does invisible text over drawn letters."""
    pale, invisible = [], []
    channels = [c_uint() for _ in range(4)]
    for at, text in enumerate(texts):
        if text.size >= _SMALLEST_WATERMARK:
            continue
        mode = raw.FPDFTextObj_GetTextRenderMode(text.handle)
        known = raw.FPDFPageObj_GetFillColor(text.handle, *channels)
        red, green, blue, opacity = (channel.value for channel in channels)
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or (known and opacity <= SAME_SHADE):
            invisible.append(at)
        elif known and is_pale((red, green, blue)):
            pale.append(at)
    pale, invisible = ([at for at in group if not _is_over(texts[at], pictures)] for group in (pale, invisible))
    if not pale and not invisible:
        return []
    _show_only(pictures, ())  # they are slow to draw
    _show_only(texts, ())
    backdrop = _Picture(page)
    _show_only(texts, pale)
    shown = _Picture(page)
    _show_only(pictures, range(len(pictures)))
    _show_only(texts, range(len(texts)))
    return [
        *(at for at in pale if _is_even(abs(shown.around(texts[at]) - backdrop.around(texts[at])), 0)),
        *(at for at in invisible if _is_even(patch := backdrop.around(texts[at]), patch[:1, :1])),
    ]


def _is_over(text: _Drawn, pictures: Sequence[_Drawn]) -> bool:
    x, y = (text.left + text.right) / 2, (text.bottom + text.top) / 2
    return any(one.left <= x <= one.right and one.bottom <= y <= one.top for one in pictures)


def _is_even(patch: "NDArray[Any]", level: Any) -> bool:
    """An empty patch is that of a space, or lies off the page."""
    return bool(patch.size) and bool(abs(patch - level).max() <= SAME_SHADE)


class _Picture:
    """The page as it is drawn with the objects that are switched on."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._bitmap = page.render(scale=min(1.5, _LONGEST_SIDE / max(page.get_size())), draw_annots=False)
        self._pixels, self._places = self._bitmap.to_numpy(), self._bitmap.get_posconv(page)

    def around(self, text: _Drawn) -> "NDArray[Any]":
        corners = self._places.to_bitmap(text.left, text.bottom), self._places.to_bitmap(text.right, text.top)
        (left, right), (top, bottom) = (sorted(max(end, 0) for end in ends) for ends in zip(*corners, strict=True))
        patch: NDArray[Any] = self._pixels[top:bottom, left:right, :3].astype("int16")
        return patch
