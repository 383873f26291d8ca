"""What Aozora Bunko adds to a Japanese text: ruby, the typist's notes, a header and a colophon."""

import re
from contextlib import suppress

from quillprint.text.ledger import Ledger
from quillprint.text.left_out import TextPart

_LEGEND = re.compile(
    r"^[-—]{5,} *\n(?=.{0,200}?(?:記号について|［表記について］|《》：|［＃］：)).*?^[-—]{5,} *$", re.M | re.S
)
_TITLE = re.compile(r"\A\s*(?:.{1,60}\n){2,6} *\n")
_COLOPHON = re.compile(r"^(?:［＃本文終わり］|(?:翻訳の)?底本[：:])", re.M)
_EDGE = 6000
_NOTE = re.compile(r"※?［＃(?:[^［］\n]|［[^［］\n]*］)*+］")
_CODE_POINT = re.compile(r"U\+([0-9A-F]{4,5})")
_JIS_CELL = re.compile(r"(?:水準|、)([12])-(\d\d?)-(\d\d?)")
_ANY_RUBY = re.compile(r"《[^《》\n]*》|｜")
_KANA = r"《[ぁ-ヿ／″＼ ]+》"
_MARKED_RUBY = re.compile(rf"｜([^｜《》\n]{{1,40}}){_KANA}")
_KANJI_RUBY = rf"(?<=[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff々〆〇ヶ]){_KANA}"  # slow to compile


def without_aozora(text: str, ledger: Ledger) -> str:
    """Ruby and notes are no words of the text, so only the header and the colophon are counted."""
    colophon = _colophon(text)
    legend = _LEGEND.search(text, 0, _EDGE) if "：" in text[:_EDGE] else None
    if not (legend or colophon):
        return _without_ruby(text)
    start, end = header.end() if (header := legend or _TITLE.match(text)) else 0, colophon or len(text)
    ledger.omit(TextPart.FRONT_AND_BACK_MATTER, text[:start] + text[end:])
    return _unmarked(text[start:end])


def _without_ruby(text: str) -> str:
    """Chinese puts titles in 《》. So without Aozora's other marks, only a reading in kana is taken for ruby."""
    if "［＃" in text:
        return _unmarked(text)
    return re.sub(_KANJI_RUBY, "", _MARKED_RUBY.sub(r"\1", text)) if "《" in text else text


def _unmarked(text: str) -> str:
    return _NOTE.sub(_described_character, _ANY_RUBY.sub("", text))


def _colophon(text: str) -> int:
    """Where it starts, or 0."""
    end = text[-_EDGE:]
    found = ("青空文庫" in end or "入力：" in end) and _COLOPHON.search(text, max(len(text) - _EDGE, 0))
    return found.start() if found else 0


def _described_character(note: re.Match[str]) -> str:
    """A note after ※ stands for a character that Shift JIS lacks, and often gives its code."""
    if note[0].startswith("※"):
        with suppress(ValueError):
            if point := _CODE_POINT.search(note[0]):
                return chr(int(point[1], 16)).encode().decode()
            if cell := _JIS_CELL.search(note[0]):
                plane = b"\x8f" if cell[1] == "2" else b""
                return (plane + bytes([0xA0 + int(cell[2]), 0xA0 + int(cell[3])])).decode("euc_jis_2004")
    return ""
