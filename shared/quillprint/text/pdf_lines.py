"""The lines of a PDF's page, each with its place and the size of its type."""

import math
import re
import unicodedata
from collections.abc import Iterator
from ctypes import c_double
from itertools import groupby
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

_PIECE = re.compile(r"[^\s](?:[^\r\n\x02\ufffe]*[^\s\x02\ufffe])?[\x02\ufffe]?")
"""PDFium ends a line with a line break, or else with a mark for the hyphen there."""
_EDGE_NUMBER = re.compile(r"^\d{1,5}(?= )|(?<=[ \D])\d{1,5}$")
_NOTE_MARK = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[.,;:!?\"'”’)])) ?(\d{1,3}(?:[,–-]\d{1,3})*|[*†‡])(?!\w)")
_MAY_BE_NOTED = re.compile(r"[0-9*†‡]")
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_ARABIC, _LAM_ALEF = re.compile("[\u0620-\u064a\u066e-\u06d3]{2,}"), re.compile("\u0644[\u0622\u0623\u0625\u0627]")
_GONE = "\ufdd1"
"""Holds the place of a character that is taken out, so that the others keep their numbers."""


class Line(NamedTuple):
    """Lengths are in points, along and across the direction of the writing."""

    text: str
    left: float = 0
    right: float = 0
    baseline: float = 0
    size: float = 0
    noted: bool = False
    """Whether it had the mark of a note."""


class _Glyphs:
    """Where the characters of a page's text are, by their place in that text."""

    def __init__(self, page: pypdfium2.PdfTextPage) -> None:
        self._page, self._handle = page, page.raw
        self.text: str = page.get_text_range(errors="replace")
        self._x, self._y, self._matrix = c_double(), c_double(), raw.FS_MATRIX()
        self._indices: list[int] | None = None
        if len(self.text) != page.count_chars():  # PDFium counts halves of surrogate pairs, and drops some characters
            self._indices, units = [], 0
            for character in self.text:
                self._indices.append(raw.FPDFText_GetCharIndexFromTextIndex(self._handle, units))
                units += 1 + (character > "\uffff")

    def _index(self, at: int) -> int:
        return max(self._indices[at], 0) if self._indices else at

    def type_at(self, at: int) -> tuple[float, float]:
        """Returns the size and the angle of the character at this place."""
        index, matrix = self._index(at), self._matrix
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        return size, math.atan2(matrix.b, matrix.a)

    def origin(self, at: int, angle: float = 0) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, self._index(at), self._x, self._y)
        x, y = self._x.value, self._y.value
        return (
            (x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)) if angle else (x, y)
        )

    def box(self, at: int) -> tuple[float, float, float, float]:
        left, bottom, right, top = self._page.get_charbox(self._index(at))
        return left, bottom, right, top


def pieces_of(page: pypdfium2.PdfTextPage) -> list[Line]:
    """Lines, or parts of them, in the order of reading. A number that stands apart at either end is a piece too."""
    glyphs = _Glyphs(page)
    characters = _with_ligatures_in_order(glyphs, _with_accents(glyphs))
    pieces = (
        _piece(glyphs, characters, *span) for found in _PIECE.finditer(glyphs.text) for span in _spans(glyphs, found)
    )
    return [piece for piece in pieces if piece.text]


def joined(pieces: list[Line]) -> list[Line]:
    """PDFium breaks a line at a raised mark. Such a mark goes, unless it starts the line, as a note's own does."""
    lines: list[Line] = []
    for piece in pieces:
        last = lines[-1] if lines else None
        size = max(last.size, piece.size) if last else 0
        if not last or abs(piece.baseline - last.baseline) > 0.6 * size or piece.left < last.right - size:
            lines.append(piece)
        elif _is_raised(piece.size, piece.baseline, last) and _NOTE_MARK.fullmatch(
            last.text + piece.text, len(last.text)
        ):
            lines[-1] = last._replace(right=piece.right, noted=True)
        else:
            longer = max(last, piece, key=lambda line: len(line.text))
            space = " " if piece.left - last.right > 0.2 * size or piece.text[0].isalnum() else ""
            text = last.text + space + piece.text
            lines[-1] = longer._replace(text=text, left=last.left, right=piece.right, noted=last.noted or piece.noted)
    return lines


def _spans(glyphs: _Glyphs, found: re.Match[str]) -> Iterator[tuple[int, int]]:
    start, end = found.span()
    if found[0][0].isdigit() or found[0][-1].isdigit():
        for number in _EDGE_NUMBER.finditer(found[0]):
            before = found.start() + (len(found[0][: number.start()].rstrip()) if number.start() else number.end())
            after = found.end() - len(found[0][before - found.start() :].lstrip())
            if start < before and after < end:
                size, angle = glyphs.type_at(before - 1)
                gap = glyphs.origin(after, angle)[0] - glyphs.origin(before - 1, angle)[0]
                if abs(gap) > 1.4 * size:
                    yield start, before
                    start = after
    yield start, end


def _piece(glyphs: _Glyphs, characters: str, start: int, end: int) -> Line:
    middle = (start + end) // 2
    while middle > start and not glyphs.text[middle].isalpha():  # a space or a mark may be in other type
        middle -= 1
    size, angle = glyphs.type_at(middle)
    first, last = glyphs.origin(start, angle)[0], glyphs.origin(end - 1, angle)[0]
    line = Line("", min(first, last), max(first, last) + size / 2, glyphs.origin(middle, angle)[1], size)

    def unless_raised(mark: re.Match[str]) -> str:
        at = start + mark.start(1)
        return "" if _is_raised(glyphs.type_at(at)[0], glyphs.origin(at, angle)[1], line) else mark[0]

    text = characters[start:end]
    kept = _NOTE_MARK.sub(unless_raised, text) if _MAY_BE_NOTED.search(text) else text
    return Line(" ".join(kept.replace(_GONE, "").split()), line.left, line.right, line.baseline, size, kept != text)


def _is_raised(size: float, baseline: float, line: Line) -> bool:
    return size < 0.85 * line.size and baseline > line.baseline + 0.15 * line.size


def _with_ligatures_in_order(glyphs: _Glyphs, text: str) -> str:
    """PDFium turns Arabic round letter by letter, and with it the letters that one glyph stands for, which share a box.

    It does not if the font names its ligatures as presentation forms. Lam-alef, which every font joins, shows which.
    """
    shapes = (list(places) for word in _ARABIC.finditer(text) for _, places in groupby(range(*word.span()), glyphs.box))
    ligatures = [slice(places[0], places[-1] + 1) for places in shapes if len(places) > 1]
    if not ligatures or any(_LAM_ALEF.fullmatch(text[ligature]) for ligature in ligatures):
        return text
    characters = list(text)
    for ligature in ligatures:
        characters[ligature] = text[ligature][::-1]
    return "".join(characters)


def _with_accents(glyphs: _Glyphs) -> str:
    """TeX draws an accent and its letter apart. One that lies over no letter is an apostrophe, and stays."""
    text = glyphs.text
    characters = list(text) if _ACCENT.search(text) else []
    for accent in _ACCENT.finditer(text):
        at = accent.start()
        left, bottom, right, top = glyphs.box(at)
        for near in (at + 1, at + 2, at + 3, *range(at - 1, at - 120, -1)):  # a capital's may come at the line's end
            if 0 <= near < len(text) and text[near].isalpha() and text[near] not in _ACCENTS:
                box = glyphs.box(near)
                if (
                    box[0] <= (left + right) / 2 <= box[2]
                    and max(bottom - box[3], box[1] - top) < (box[3] - box[1]) / 2
                ):
                    letter = unicodedata.normalize("NFC", characters[near].replace("ı", "i") + _ACCENTS[accent[0]])
                    if len(letter) == 1:
                        characters[near], characters[at] = letter, _GONE
                        _close_gaps(glyphs, characters, at)
                    break
    return "".join(characters) or text


def _close_gaps(glyphs: _Glyphs, characters: list[str], accent: int) -> None:
    """PDFium takes the step to an accent, or back from it, for a space."""
    beside = [at for at in (accent - 1, accent + 1) if 0 < at < len(characters) - 1 and characters[at] == " "]
    if beside:
        before, after = min(accent, *beside) - 1, max(accent, *beside) + 1
        if 0 <= before < after < len(characters):
            gap = glyphs.box(after)[0] - glyphs.box(before)[2]
            if abs(gap) < 0.17 * glyphs.type_at(after)[0]:
                characters[before + 1 : after] = _GONE * (after - before - 1)
