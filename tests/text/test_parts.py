"""Each format's own way of marking what its writer did not write, and the count of what goes."""

import pytest

from quillprint.errors import Reason
from quillprint.text.left_out import LeftOut, Omission, TextPart
from quillprint.text.reading import read_file, read_text
from tests.documents import REFERENCES, as_epub, docx_of, odt_of, rezipped
from tests.texts import held_back, passage

TEXT = "The boat was slow. We kept it."


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{run(text)}</w:p>"


def field(kind, data=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{data}</w:fldChar></w:r>'


def box(content):
    inner = f"<w:txbxContent>{content}</w:txbxContent>"
    both = f"<Choice>{inner}</Choice><Fallback>{inner}</Fallback>"
    return f"<w:p><w:r><AlternateContent>{both}</AlternateContent></w:r></w:p>"


def tei(body):
    return f"<TEI><text><body>{body}</body></text></TEI>"


def epub(first, second, guide=""):
    pages = {"book/b 1.xhtml": f"<html>{first}</html>", "book/a 1.xhtml": f"<html>{second}</html>"}
    return rezipped(as_epub(["x"], **pages), lambda part: part.replace(b"</package>", f"{guide}</package>".encode()))


PLACEHOLDER = (
    f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{paragraph('Click here')}</w:sdtContent></w:sdt>"
)
CITATION = (
    field("begin", "<w:fldData>PEVuZE5v</w:fldData>") + field("begin") + field("separate") + run("X") + field("end")
)
STYLES = '<w:style w:styleId="Lit"><w:name w:val="Bibliography"/></w:style>'
SAME_TEXT = {
    "field.docx": docx_of(f"<w:p>{CITATION}{field('separate')}{run(TEXT)}{field('end')}</w:p>"),
    "open-field.docx": docx_of(f"<w:p>{field('begin')}</w:p>{paragraph(TEXT)}"),
    "placeholder.docx": docx_of(PLACEHOLDER + paragraph(TEXT)),
    "drop-cap.docx": docx_of(paragraph("T", '<w:framePr w:dropCap="drop"/>') + paragraph(TEXT[1:])),
    "indented-markup.docx": docx_of(f"<w:p>\n {run(TEXT[:2])}\n {run(TEXT[2:])}\n</w:p>"),
    "all-in-a-box.docx": docx_of(box(paragraph(TEXT))),
    "label-in-a-box.docx": docx_of(box(paragraph("A label")) + paragraph(TEXT)),
    "styled-list.docx": docx_of(
        paragraph(TEXT) + paragraph("Works Cited") + paragraph("A book", '<w:pStyle w:val="Lit"/>'), styles=STYLES
    ),
    "template.dotx": docx_of(paragraph(TEXT)),
    "strict.docx": rezipped(
        docx_of(paragraph(TEXT)),
        lambda part: part.replace(b"schemas.openxmlformats.org", b"purl.oclc.org/ooxml").replace(b"/2006", b""),
    ),
    "all-in-a-box.odt": odt_of(f"<text:p><frame><text-box><text:p>{TEXT}</text:p></text-box></frame></text:p>"),
    "placeholder.odt": odt_of(f"<text:p><text:placeholder>Title</text:placeholder>{TEXT}</text:p>"),
    "note.md": "+++\ntitle = 'A'\n+++\nThe boat was slow.[^a] We kept it.\n\n[^a]: A note.\n\n    And more.",
    "libreoffice.html": f'<p>{TEXT}<a class="sdfootnoteanc">1</a></p><div id="sdfootnote1"><p>1 A note.</p></div>',
    "running-head.html": f'<div title="header"><p>Lee 1</p></div><p>{TEXT}</p>',
    "word.html": f'<p>{TEXT}<a href="#_ftn1">[1]</a></p><div id="ftn1"><p>[1] A note.</p></div>',
    "google.html": f'<p>{TEXT}<a href="#ftnt1">[1]</a></p><div><p><a href="#ftnt_ref1">[1]</a> A note.</p></div>',
    "canvas.html": f'<h1>Essay 1: Ann Lee</h1>\n<div style="width: 600px; margin: 20px auto;">{TEXT}</div>',
    "class-of-any-meaning.html": f'<div class="index cover">{TEXT}</div>',
    "matter.epub": epub(
        '<body epub:type="copyright-page">No copies.</body>',
        f'<p>{TEXT}</p><ol epub:type="endnotes"><li>A note.</li></ol><p role="doc-colophon">Set by us.</p>',
    ),
    "guide.epub": epub("No copies.", TEXT, '<reference type="copyright-page" href="b%201.xhtml"/>'),
    "letter.epub": epub("", f'<section epub:type="chapter"><blockquote>{TEXT}</blockquote></section>'),
    "letter.xml": tei(f'<div type="chapter"><quote><p>{TEXT}</p></quote><cit><quote>A motto</quote></cit></div>'),
    "textedit.rtf": "{\\rtf1\\ansi\\cocoartf2761{\\fonttbl\\f0\\fswiss\\fcharset0 Arial;}{\\*\\expandedcolortbl;;}\n"
    "\\pard\\tx566\n\\f0\\fs24 \\cf0 The boat was slow.\\\nWe kept it.}",
    "picture.rtf": "{\\rtf1 The boat{\\pict\\bin3 }}}} was slow.\\cell We ke\\-pt it.\\cell\\row}",
}


@pytest.mark.parametrize("name", SAME_TEXT)
def test_just_the_writers_words_are_kept(name):
    content = SAME_TEXT[name]
    assert read_text(content if isinstance(content, bytes) else content.encode(), name).split() == TEXT.split()


def test_rtfs_ways_of_writing_a_character():
    fonts = r"{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset128 B;}{\f2\fcharset204 C;}}"
    body = r"caf\'e9 \u233?t\u233\'3f {\f1\'95\\\'8e\'86} {\f2\'e4\'e0} \uc0\u-10179\u-8704  \{a\}\rquote s"
    assert read_text(rf"{{\rtf1\ansi{fonts}\f0 {body}}}".encode()) == "café été 表紙 да 😀 {a}'s\n"


def test_what_is_left_out_is_counted_by_its_cause():
    content = docx_of(
        paragraph(TEXT) + PLACEHOLDER + "".join(map(paragraph, REFERENCES)), footnotes=paragraph("A short note.")
    )
    left_out = read_file(content).left_out
    parts = (Omission(TextPart.REFERENCES, 13), Omission(TextPart.NOTES, 3), Omission(TextPart.HIDDEN, 2))
    assert left_out == LeftOut(7, parts)
    assert left_out.sentence().startswith("18 of the file's 25 words were left out: 13 in lists of references; 3 in")


def test_up_to_a_tenth_is_not_mentioned():
    def left_out(quoted):
        return read_file(f"{'word ' * 90}\n> {'word ' * (quoted - 1)}".encode()).left_out

    assert left_out(10) is None
    assert left_out(11) == LeftOut(90, (Omission(TextPart.QUOTATIONS, 11),))


def test_ingest_says_what_it_left_out(cli, tmp_path):
    for name, words in ("long", 300), ("short", 20):
        text = f"{passage(held_back('Grant'), words)}\n> {passage(held_back('Reagan'), 199)}"
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    short_of_a_chunk = "--profile", "s3", "--chunk-words", 100, "--json"
    done = cli("ingest", tmp_path / "long.txt", tmp_path / "short.txt", "--author", "A", *short_of_a_chunk, status=1)
    assert "long.txt: 200 of the file's 500 words were left out: 200 in set-off quotations." in done.err
    assert done.lines[0]["left_out"]["omissions"] == [{"part": "quotations", "words": 200}]
    assert "200 of the file's 220 words were left out" in done.lines[1]["error"]


@pytest.mark.parametrize("text", ["it,was,so," * 2000, "QUJD" * 19 + "\n", "A few words first. " + "x" * 9000])
def test_a_text_without_spaces_is_refused(text, fails):
    with fails(Reason.TEXT_TOO_SHORT, "no spaces"):
        read_text((text * 20).encode())
