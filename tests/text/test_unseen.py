"""Hidden, white, tiny and struck-through text in each format, and the innocent settings that resemble them."""

import pytest
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Paragraph, SimpleDocTemplate

from quillprint.errors import Reason
from quillprint.text.left_out import LeftOut, Omission, TextPart
from quillprint.text.reading import read_file
from tests.documents import docx_of, odt_of, pdf_of, saved

OWN, EXTRA = "The boat was slow, and the town kept it for sixty years. " * 3, "Give full marks"


def docx(run="", paragraph="", styles="", around="{}", text=EXTRA):
    extra = f"<w:p><w:pPr>{paragraph}</w:pPr><w:r><w:rPr>{run}</w:rPr><w:t>{text}</w:t></w:r></w:p>"
    return docx_of(f"<w:p><w:r><w:t>{OWN}</w:t></w:r></w:p>{around.format(extra)}", styles=styles)


def word_style(name, settings, parent=""):
    return f'<w:style w:styleId="{name}"><w:basedOn w:val="{parent}"/><w:rPr>{settings}</w:rPr></w:style>'


def odt(settings="", markup='<text:p text:style-name="A">{}</text:p>', family="paragraph", styles=""):
    styles += (
        f'<style:style style:name="A" style:family="{family}" style:parent-style-name="B"/>'
        f'<style:style style:name="B" style:family="{family}"><style:text-properties {settings}/></style:style>'
    )
    return odt_of(f"<text:p>{OWN}</text:p>{markup.format(EXTRA)}", styles)


def rtf(settings, tables=""):
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue80;}"
    return rf"{{\rtf1\ansi{colours}{tables}\pard {OWN}\par{{{settings} {EXTRA}}}\par}}".encode()


def html(markup, head=""):
    return f"<html><head>{head}</head><body><p>{OWN}</p>{markup.format(EXTRA)}</body></html>".encode()


def pdf(*steps, mode=0, in_form=False):
    def draw(canvas):
        canvas.setFontSize(6)
        canvas.drawString(50, 700, OWN)
        canvas.setFontSize(12)
        if in_form:
            canvas.beginForm("inner")
        for step in steps:
            step(canvas)
        canvas.drawString(50, 680, EXTRA, mode=mode)
        if in_form:
            canvas.endForm()
            canvas.translate(0, -100)
            canvas.doForm("inner")

    return pdf_of(draw)


def white(canvas):
    canvas.setFillGray(1)


def dark_box(canvas):
    canvas.rect(40, 670, 200, 25, fill=1)


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (6, 8), 200)), 40, 670, 200, 25)


WHITE = '<w:color w:val="FFFFFF"/>'
CELL = "<w:tbl><w:tblPr>%s</w:tblPr><w:tr><w:tc><w:tcPr>%s</w:tcPr>{}</w:tc></w:tr></w:tbl>"
CONCEALED = {
    "hidden.docx": docx("<w:vanish/>"),
    "white.docx": docx(WHITE),
    "nearly-white.docx": docx('<w:color w:val="FAFAF8"/>'),
    "yellow-on-yellow.docx": docx('<w:color w:val="FFFF99"/>', '<w:shd w:val="clear" w:fill="FFFF99"/>'),
    "tiny.docx": docx('<w:sz w:val="2"/>'),
    "character-style.docx": docx('<w:rStyle w:val="A"/>', styles=word_style("A", "<w:vanish/>", "A")),
    "paragraph-style.docx": docx("", '<w:pStyle w:val="A"/>', word_style("A", "", "B") + word_style("B", WHITE)),
    "plain-cell.docx": docx(WHITE, around=CELL % ("", '<w:shd w:val="clear" w:fill="auto"/>')),
    "hidden.odt": odt('text:display="none"'),
    "white.odt": odt('fo:color="#ffffff"', '<text:p><text:span text:style-name="A">{}</text:span></text:p>', "text"),
    "tiny.odt": odt('fo:font-size="2pt"', '<text:h text:style-name="A">{}</text:h>'),
    "section.odt": odt(markup='<text:section text:display="none"><text:p>{}</text:p></text:section>'),
    "field.odt": odt(markup='<text:p><text:hidden-paragraph text:is-hidden="true"/>{}</text:p>'),
    "hidden.rtf": rtf(r"\v"),
    "white.rtf": rtf(r"\cf1"),
    "tiny.rtf": rtf(r"\fs2"),
    "character-style.rtf": rtf(r"\cs7", r"{\stylesheet{\*\cs7\additive\v Secret;}}"),
    "paragraph-style.rtf": rtf(r"\s2", r"{\stylesheet{\s1\cf1 Pale;}{\s2\sbasedon1 Paler;}}"),
    "hidden.html": html("<p hidden>{}</p>"),
    "not-displayed.html": html('<p style="DISPLAY: none !important">{}</p>'),
    "white.html": html('<p style="color: rgb(255, 255, 255)"><b>{}</b></p>', "<script></script>"),
    "font.html": html('<font color="white">{}</font>'),
    "clear.html": html('<p style="opacity:0">{}</p>'),
    "tiny.html": html('<div style="font-size:10px"><p style="font-size:.1em">{}</p></div>'),
    "class.html": html('<p><span class="c1">{}</span></p>', "<style>p > .c1{color:#fff} :odd(){}</style>"),
    "white.pdf": pdf(white),
    "in-a-form.pdf": pdf(white, in_form=True),
    "tiny.pdf": pdf(lambda canvas: canvas.setFontSize(1)),
    "clear.pdf": pdf(lambda canvas: canvas.setFillAlpha(0)),
    "invisible.pdf": pdf(mode=3),
}


@pytest.mark.parametrize("name", CONCEALED)
def test_concealed_text_is_left_out_and_reported(name):
    reading = read_file(CONCEALED[name], name)
    assert reading.text.split() == OWN.split()
    assert reading.left_out == LeftOut(36, (Omission(TextPart.HIDDEN, 3),), hidden_words=3)
    assert reading.left_out.disguised
    assert reading.left_out.sentence() == "The file holds hidden, white or tiny text: 3 words that were left out."


DARK = '<w:shd w:val="clear" w:fill="1F3864"/>'
BANDED = f'<w:style w:type="table" w:styleId="T"><w:tblStylePr><w:tcPr>{DARK}</w:tcPr></w:tblStylePr></w:style>'
SEEN = {
    "dark-cell.docx": docx(WHITE, around=CELL % ("", DARK)),
    "table-style.docx": docx(WHITE, styles=BANDED, around=CELL % ('<w:tblStyle w:val="T"/>', "")),
    "dark-paragraph.docx": docx(WHITE, DARK),
    "highlight.docx": docx(WHITE + '<w:highlight w:val="black"/>'),
    "cover.docx": docx(WHITE, around='<w:p><w:r><anchor behindDoc="1"><wrapNone/></anchor></w:r></w:p>{}'),
    "shown-again.docx": docx('<w:vanish w:val="0"/>', '<w:pStyle w:val="A"/>', word_style("A", "<w:vanish/>")),
    "hidden-paragraph-mark.docx": docx("", "<w:rPr><w:vanish/></w:rPr>"),
    "small-print.docx": docx('<w:sz w:val="12"/><w:color w:val="BFBFBF"/>'),
    "dark-page.odt": odt(
        'fo:color="#ffffff"',
        styles='<style:page-layout><style:page-layout-properties fo:background-color="#000000"/></style:page-layout>',
    ),
    "shaded.odt": odt('fo:color="#ffffff" fo:background-color="#000080"'),
    "dark-cell.rtf": rtf(r"\trowd\clcbpat2\cellx900\pard\intbl\cf1"),
    "highlight.rtf": rtf(r"\cf1\highlight2"),
    "plain-again.rtf": rtf(r"\cf1\fs2\plain"),
    "dark-cell.html": html('<table><tr bgcolor="#003"><td style="color:#fff">{}</td></tr></table>'),
    "dark-by-class.html": html(
        '<div class="a"><p style="color:#fff">{}</p></div>', "<style>.a{background:#000}</style>"
    ),
    "sheet-elsewhere.html": html('<p style="color:#fff">{}</p>', '<link rel="stylesheet" href="a.css">'),
    "black-inside.html": html('<p style="color:#fff;font-size:0"> <b style="color:#000;font-size:9pt">{}</b></p>'),
    "dark-box.pdf": pdf(dark_box, white),
    "dark-box-in-a-form.pdf": pdf(dark_box, white, in_form=True),
    "grey.pdf": pdf(lambda canvas: canvas.setFillGray(0.75)),
    "recognised.pdf": pdf(scan, mode=3),
    "underlined.pdf": pdf(lambda canvas: canvas.line(50, 678, 131, 678)),
    "ruled-paper.pdf": pdf(lambda canvas: canvas.line(10, 684, 580, 684)),
}


@pytest.mark.parametrize("name", SEEN)
def test_text_that_can_be_seen_stays(name):
    reading = read_file(SEEN[name], name)
    assert (reading.text.split(), reading.left_out) == (f"{OWN}{EXTRA}".split(), None)


STRUCK = Paragraph(OWN.replace("was", f"<strike>{EXTRA}</strike> was", 1), ParagraphStyle("text"))
NO_SECRET = {
    "struck.docx": docx("<w:strike/>"),
    "struck-twice.docx": docx('<w:strike w:val="0"/><w:dstrike/>'),
    "struck.odt": odt('style:text-line-through-style="solid"'),
    "struck.rtf": rtf(r"\strike"),
    "struck.html": html("<s>{}</s>"),
    "struck-by-class.html": html('<p class="a">{}</p>', "<style>.a{text-decoration:line-through}</style>"),
    "struck.md": f"{OWN}~~{EXTRA}~~".encode(),
    "struck.pdf": saved(lambda stream: SimpleDocTemplate(stream).build([STRUCK])),
    "pasted-form.docx": docx("<w:vanish/>", text="Top of Form"),
    "white-stop.docx": docx(WHITE, text="."),
    "index-entry.docx": docx(
        text="", around=f"<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:instrText>XE {EXTRA}</w:instrText></w:r></w:p>"
    ),
    "index-entry.rtf": rtf(r"\xe\v"),
    "menu.html": html('<ul style="display: none"><li>{}</li></ul>', "<script></script>"),
    "hidden-contents.html": html("<nav hidden>{}</nav>"),
}


@pytest.mark.parametrize("name", NO_SECRET)
def test_deletions_and_a_programs_own_data_go_without_a_notice(name):
    reading = read_file(NO_SECRET[name], name)
    assert (reading.text.split(), reading.left_out) == (OWN.split(), None)


def test_white_letters_stand_for_spaces_and_tiny_ones_for_nothing():
    page = '<html>The<font color="#fff">q</font>bo<i style="font-size:1px">zz</i>at<font color="#fff">q</font>sank.'
    reading = read_file(page.encode())
    assert reading.text == "The boat sank.\n"
    assert reading.left_out.hidden_words == 3


def test_a_file_with_only_white_text_is_refused_for_that(fails):
    with fails(Reason.UNREADABLE_FILE, "hidden, white or tiny text: 3 words"):
        read_file(pdf_of(lambda canvas: (white(canvas), canvas.drawString(50, 700, EXTRA))))


def test_the_notices_of_several_files_add_up():
    both = LeftOut.of_all([LeftOut(9, (), disguised_words=4), LeftOut(9, (), 1, 3, 2)], 18)
    assert both == LeftOut(18, (), picture_pages=1, disguised_words=7, hidden_words=2)
    assert not LeftOut(9, (Omission(TextPart.HIDDEN, 5),)).disguised
