"""Files as particular programs and languages save them."""

import pytest
from reportlab.pdfbase.pdfdoc import PDFStream

from quillprint.errors import Reason
from quillprint.text.normalising import normalise
from quillprint.text.reading import read_text
from tests.documents import docx_of, odt_of, pdf_of
from tests.texts import held_back, passage

TEXT = "The boat was slow. We kept it."
ESSAY = passage(held_back("Reagan"), 200) + " “It’s a café,” she said — twice."
RUSSIAN = "Паром у устья реки пережил два моста и железную дорогу. "


def escaped(text, encoding):
    return "".join(f"\\'{byte:02x}" for byte in text.encode(encoding))


@pytest.mark.parametrize("name", ["Zitat", "Intensives Zitat", "Citation intense", "Citação", "Цитата 2", "引用文"])
def test_a_quotation_style_is_known_in_any_language(name):
    in_rtf = "".join(letter if letter.isascii() else f"\\u{ord(letter)}\\'3f" for letter in name)
    files = [
        rf"{{\rtf1{{\stylesheet{{\s15\li720 {in_rtf},q;}}}}\pard\s15 Theirs\par\pard {TEXT}}}".encode(),
        docx_of(
            f'<w:p><w:pPr><w:pStyle w:val="a"/></w:pPr><w:r><w:t>Theirs</w:t></w:r></w:p><w:p><w:t>{TEXT}</w:t></w:p>',
            styles=f'<w:style w:styleId="a"><w:name w:val="{name}"/></w:style>',
        ),
        odt_of(f'<text:p text:style-name="{name.replace(" ", "_20_")}">Theirs</text:p><text:p>{TEXT}</text:p>'),
    ]
    assert [read_text(file).strip() for file in files] == [TEXT] * 3


SAME_TEXT = {
    "style-after-quotation.rtf": rf"{{\rtf1{{\stylesheet{{\s1 Text nach Zitat;}}}}\s1 {TEXT}}}",
    "starred-style.rtf": r"{\rtf1 {\b0\*\cs7\cf0 The boat} {\*\cs7 was slow.}{\*\unknown no} We kept it.}",
    "trailer.rtf": f"{{\\rtf1 {TEXT}\\par}}\r\nsent by fax\r\n\x1a",
    "comments.txt": "The boat[a][b] was slow. We ke[c]pt it.\r\n[a]Which?\r\nSay.\r\n[b]This one.\r\n[c]Good.",
    "footnotes.txt": "The boat[a] was slow.[1] We kept it.\n________________\n[1] Very.\n[a]Which?",
    **{
        f"{kind}.odt": odt_of(f"<text:{kind}-index><text:p>Boat 2</text:p></text:{kind}-index><text:p>{TEXT}</text:p>")
        for kind in ("illustration", "table", "alphabetical")
    },
}


@pytest.mark.parametrize("name", SAME_TEXT)
def test_just_the_writers_words_are_kept(name):
    content = SAME_TEXT[name]
    assert read_text(content if isinstance(content, bytes) else content.encode(), name).split() == TEXT.split()


@pytest.mark.parametrize(
    "text", ['He says "[a]ll is well" and\n[a]ll the rest stays.', "Choose[a] one:\n[a] tea\n[b] coffee"]
)
def test_other_letters_in_brackets_are_no_comments(text):
    assert read_text(text.encode()) == text


@pytest.mark.parametrize(("code_page", "charset"), [(1252, 204), (1251, 0)])
def test_rtf_text_with_no_font_is_in_the_default_one(code_page, charset):
    head = rf"\rtf1\ansi\ansicpg{code_page}\deff3{{\fonttbl{{\f3\fcharset{charset} Times;}}}}"
    assert read_text(rf"{{{head}\plain {escaped(RUSSIAN, 'cp1251')}}}".encode()).split() == RUSSIAN.split()


def test_rtf_that_closes_too_early_is_damaged(fails):
    with fails(Reason.UNREADABLE_FILE, "damaged"):
        read_text(rb"{\rtf1 The boat} was slow.\par}")


def test_rtf_with_unescaped_utf8_is_refused_not_garbled(fails):
    with fails(Reason.UNREADABLE_FILE, "garbled"):
        read_text(rf"{{\rtf1\ansi {ESSAY}}}".encode())
    assert read_text(rf"{{\rtf1\ansi {ESSAY}}}".encode("cp1252")).split() == normalise(ESSAY).split()


def test_mac_roman_is_read():
    assert read_text(ESSAY.encode("mac-roman")) == normalise(ESSAY)


@pytest.mark.parametrize("text", [ESSAY, RUSSIAN * 5, "河口的渡船一直没有停。" * 9, "วันนี้อากาศดีมาก " * 9], ids=range(4))
def test_utf8_with_a_stray_byte_is_refused_not_garbled(text, fails):
    with fails(Reason.UNREADABLE_FILE, "stray byte"):
        read_text(b"It\x92s " + text.encode())


def drawn_as(letters, draw):
    """A PDF whose font says that the glyphs A, B, C and so on stand for these letters."""
    pairs = "".join(f"<{65 + at:02x}> <{one.encode('utf-16-be').hex()}>\n" for at, one in enumerate(letters))
    table = f"1 begincodespacerange <00> <ff> endcodespacerange {len(letters)} beginbfchar\n{pairs}endbfchar"

    def with_table(canvas):
        draw(canvas)
        font = canvas._doc.idToObject["F1"]
        font.ToUnicode = canvas._doc.Reference(PDFStream(content=table))
        font.local_attributes = [*font.local_attributes, "ToUnicode"]

    return pdf_of(with_table)


@pytest.mark.parametrize("ligature", ["لأ", "\ufef7"], ids=["two letters", "a presentation form"])
def test_an_arabic_ligature_keeps_the_order_of_its_letters(ligature):
    content = drawn_as(["ا", ligature, "و", "ل"], lambda canvas: canvas.drawString(50, 700, "DCBA"))
    assert read_text(content) == "الأول"


def test_vertical_japanese_loses_no_column():
    letters = "河口の渡し船は、橋より長く残った。"

    def draw(canvas):
        for at in range(50 * 9):
            canvas.drawString(520 - 16 * (at // 50), 780 - 12 * (at % 50), chr(65 + at % len(letters)))

    assert "".join(read_text(drawn_as(letters, draw)).split()) == (letters * 30)[:450]
