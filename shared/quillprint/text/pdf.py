"""The running text of a PDF's text layer. PDFium is not safe for threads, so each process reads one at a time."""

import math
import re
from contextlib import closing

import pypdfium2

from quillprint.errors import too_large, unreadable
from quillprint.text.hyphens import unhyphenated
from quillprint.text.ledger import Ledger, word_count
from quillprint.text.left_out import TextPart
from quillprint.text.pdf_layout import Page, running_lines
from quillprint.text.pdf_lines import Line, pieces_of
from quillprint.text.pdf_unseen import leave_out_unseen
from quillprint.text.properties import pdf_facts

MOST_PAGES = 10_000
_FEWEST_CHARACTERS = 100
"""A page of pictures with less text than this, and no caption, may be a scan."""
_FILLS_THE_PAGE = 0.75
_COVER_SHEET_WORDS = 150
_CAPTION = re.compile(
    r"(?:fig(?:ure|ura|\.)|abb(?:ildung|\.)|plate|table|photo|image|map|рис\.|[图図圖]|ภาพที่) ?\d+[.:]", re.I
)


def pdf_text(content: bytes, ledger: Ledger) -> str:
    with closing(_opened(content)) as document:
        pages, covered = [], []
        for page in document:
            with closing(page):
                leave_out_unseen(page, ledger)
                pieces = pieces_of(page.get_textpage())
                bare = sum(len(piece.text) for piece in pieces) < _FEWEST_CHARACTERS
                pages.append(_without_captions(pieces, ledger))
                if bare and len(pages[-1]) == len(pieces) and (share := _share_of_pictures(page)):
                    covered.append(share)
        by_tex = "TeX" in _info(document, "Producer") + _info(document, "Creator")
        ledger.facts = pdf_facts(lambda key: _info(document, key), content)
    text = "\n".join(running_lines(pages, ledger))
    scans = (
        len(covered)
        if covered and word_count(text) < _COVER_SHEET_WORDS
        else sum(share > _FILLS_THE_PAGE for share in covered)
    )
    if 2 * scans > len(pages):
        raise unreadable(
            f"The PDF is scanned: {scans:,} of its {len(pages):,} pages are pictures, with no text. Run OCR on it, or "
            "use the original document."
        )
    if not any(pages) and not ledger.left_out(""):
        raise unreadable(
            "The PDF holds no text: it is blank, or its letters are drawn. Run OCR on it, or use the original."
        )
    if 20 * len(re.findall(r"[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]", text)) > len(text):
        raise unreadable("The PDF's fonts do not say which letters they draw. Run OCR on it, or use the original.")
    ledger.picture_pages = len(covered) if 10 * len(covered) > len(pages) else 0
    return unhyphenated(text, typeset=by_tex)


def _opened(content: bytes) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise unreadable("The PDF is encrypted. Save a copy without its password.") from None
        raise
    if len(document) > MOST_PAGES:
        raise too_large(f"The PDF has {len(document):,} pages, and the limit is {MOST_PAGES:,}. Split it.")
    return document


def _info(document: pypdfium2.PdfDocument, key: str) -> str:
    """An entry of the information dictionary. It is empty if it is missing or damaged."""
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _without_captions(pieces: Page, ledger: Ledger) -> Page:
    """A caption is a numbered line with room above and below it, unlike a sentence that ends in "Figure 2."."""
    kept = []
    for piece in pieces:
        if _CAPTION.match(piece.text) and _has_room(piece, pieces):
            ledger.omit(TextPart.CAPTIONS, piece.text)
        else:
            kept.append(piece)
    return kept


def _has_room(caption: Line, page: Page) -> bool:
    gaps = [other.baseline - caption.baseline for other in page]
    above = min((gap for gap in gaps if gap > 0), default=math.inf)
    below = min((-gap for gap in gaps if gap < 0), default=math.inf)
    return above > 4 * caption.size and below > 1.5 * caption.size


def _share_of_pictures(page: pypdfium2.PdfPage) -> float:
    """How much of the page they cover. One inside a form has a scale of its own, and is taken to cover all."""
    width, height = page.get_size()
    share = 0.0
    for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        share += 1 if picture.level else (right - left) * (top - bottom) / (width * height)
    return share
