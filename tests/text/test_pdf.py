import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Paragraph, SimpleDocTemplate

from quillprint.errors import Reason
from quillprint.text.hyphens import unhyphenated
from quillprint.text.left_out import TextPart
from quillprint.text.normalising import normalise
from quillprint.text.reading import read_file, read_text
from tests.documents import INTRUDER, pdf_of, saved
from tests.texts import addresses, held_back, passage

TEXT = passage(held_back("Coolidge"), 320)
LINES = textwrap.wrap(TEXT, 80, break_on_hyphens=False)
PROSE = [line for line in addresses("Coolidge")[0].split("\n") if line.endswith(".") and len(line) < 900][:40]
PROSE += ["He asked why.", '"Because it is ours," she said.', "The reasons were these:", "It rose in 1921 (Hale 12)."]


def write(canvas, lines, top=760, left=72, size=12):
    canvas.setFont("Helvetica", size)
    for row, line in enumerate(lines):
        canvas.drawString(left, top - 1.2 * size * row, line)


def picture(canvas, *bounds):
    canvas.drawImage(ImageReader(Image.new("L", (6, 8))), *bounds)


def letters(text):
    return "".join(normalise(text).split())


def flowed(paragraphs):
    def furniture(canvas, document):
        canvas.drawString(480, 800, f"Lee {document.page}")

    return saved(
        lambda stream: SimpleDocTemplate(stream).build(paragraphs, onLaterPages=furniture, onFirstPage=furniture)
    )


styles = st.builds(
    ParagraphStyle,
    st.just("text"),
    fontSize=st.sampled_from([10, 12]),
    leading=st.sampled_from([14, 24]),
    firstLineIndent=st.sampled_from([0, 18, 36]),
    spaceAfter=st.sampled_from([0, 8]),
    alignment=st.sampled_from([0, 4]),
)
essays = st.lists(st.sampled_from(PROSE), min_size=3, max_size=14, unique=True)


@settings(max_examples=30)
@given(essays, styles)
def test_no_prose_is_dropped(essay, style):
    text = read_text(flowed([Paragraph(paragraph, style) for paragraph in essay]))
    assert letters(text).removeprefix("Lee1") == letters("".join(essay))


@settings(max_examples=30)
@given(essays, styles, st.sampled_from([0, 36]))
def test_a_set_off_quotation_goes_and_the_prose_around_it_stays(essay, style, right):
    quotation = ParagraphStyle("quotation", style, leftIndent=36, rightIndent=right, firstLineIndent=0)
    before, after = [TEXT + ".", "As Hale puts it:"], essay
    paragraphs = [Paragraph(paragraph, style) for paragraph in [*before, *after]]
    paragraphs.insert(2, Paragraph(f"{INTRUDER}, and goes on, " * 7 + "(Hale 12)", quotation))
    assert letters(read_text(flowed(paragraphs))).removeprefix("Lee1") == letters("".join([*before, *after]))


def test_an_indented_list_and_an_abstract_stay():
    style = ParagraphStyle("text", fontSize=12, leading=14)
    inset = ParagraphStyle("inset", style, leftIndent=36, rightIndent=36, bulletIndent=18)
    paragraphs = [Paragraph("Abstract", style), Paragraph(PROSE[3], inset), Paragraph(f"{TEXT} as follows:", style)]
    paragraphs += [Paragraph(f"{PROSE[4]} {PROSE[5]}", inset, bulletText=bullet) for bullet in ("1.", "-")]
    found = letters(read_text(flowed([*paragraphs, Paragraph(TEXT, style)])))
    assert letters(PROSE[3]) in found
    assert found.count(letters(PROSE[4] + PROSE[5])) == 2


def test_footnotes_and_their_marks_go():
    def draw(canvas):
        write(canvas, LINES[:10])
        text = canvas.beginText(72, 616)
        for size, rise, words in (12, 0, "So it was."), (8, 4, "1"), (12, 0, " It took 12 years."), (8, 4, "2"):
            text.setFont("Helvetica", size)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)
        write(
            canvas, [f"1 {INTRUDER}, at some length." * 2] * 3 + [f"2 {INTRUDER}, and the note goes"], top=110, size=10
        )
        canvas.showPage()
        write(canvas, LINES[10:])
        write(canvas, ["on to the next page."], top=90, size=10)

    reading = read_file(pdf_of(draw))
    assert (
        reading.text.split() == normalise(" ".join([*LINES[:10], "So it was. It took 12 years.", *LINES[10:]])).split()
    )
    assert reading.left_out.omissions[0].part is TextPart.NOTES


def test_a_paragraph_in_smaller_type_is_no_note():
    def draw(canvas):
        write(canvas, LINES[:10])
        write(canvas, ["12 boats were built.", *LINES[10:13]], top=616, size=10)

    assert letters(read_text(pdf_of(draw))) == letters("".join([*LINES[:10], "12 boats were built.", *LINES[10:13]]))


@pytest.mark.parametrize(("left", "step", "apart"), [(40, 1, True), (40, 1, False), (40, 5, False), (560, 1, False)])
def test_line_numbers_go(left, step, apart):
    def draw(canvas):
        for row, line in enumerate(LINES):
            write(canvas, [] if apart or (row + 1) % step else [str(row + 1)], 760 - 14.4 * row, left)
            write(canvas, [line], 760 - 14.4 * row)
        write(canvas, [str(row + 1) for row in range(len(LINES) * apart)], left=left)

    assert letters(read_text(pdf_of(draw))) == letters(TEXT)


def test_a_word_broken_at_a_pages_end_is_mended():
    def draw(canvas):
        for number, lines in enumerate([["Nobody notes such a feel-", "ing. It was extra-"], ["ordinary to see."]], 1):
            write(canvas, lines)
            write(canvas, [str(number)], top=40, left=300)
            canvas.showPage()

    assert read_text(pdf_of(draw)).split()[4:8] == ["feeling.", "It", "was", "extraordinary"]


@given(st.lists(st.tuples(st.sampled_from(TEXT.split()), st.integers(0, 12)), max_size=30))
def test_mending_changes_nothing_but_breaks(words):
    broken = " ".join(
        f"{word[:at]}-\n{word[at:]}" if word.isalpha() and 0 < at < len(word) else word for word, at in words
    )
    assert unhyphenated(broken).replace("-", "") == " ".join(word for word, _ in words).replace("-", "")


def test_an_authors_hyphen_stays_where_nothing_else_is_broken():
    assert unhyphenated("a twelve-\nfoot boat") == "a twelve-foot boat"
    assert unhyphenated("an-\ngry, self-\nmade", typeset=True) == "angry, self-made"


def test_an_accent_drawn_over_a_letter_joins_it():
    def draw(canvas):
        canvas.setFont("Helvetica", 12)
        left = 72
        for piece in ("The caf", "´", "e and its fa", "¸", "cade don´t last."):
            canvas.drawString(left + (len(piece) == 1), 700, piece)
            left += canvas.stringWidth(piece) * (len(piece) > 1)

    assert read_text(pdf_of(draw)) == "The café and its façade don't last."


def with_pictures(lines, bounds, caption=""):
    def draw(canvas):
        write(canvas, lines)
        for number in (1, 2):
            canvas.showPage()
            picture(canvas, *bounds)
            write(canvas, [caption.format(number)], top=60)

    return pdf_of(draw)


def test_pages_of_figures_are_no_scan():
    reading = read_file(with_pictures(LINES, (20, 80, 560, 740), "Figure {}. The slip at low tide."))
    assert (letters(reading.text), reading.left_out) == (letters(TEXT), None)
    assert read_file(with_pictures(LINES, (72, 300, 450, 400))).left_out.picture_pages == 2


@pytest.mark.parametrize(("lines", "bounds"), [(LINES, (0, 0, 595, 842)), (LINES[:3], (72, 72, 450, 600))])
def test_a_typed_cover_sheet_does_not_hide_a_scan(lines, bounds, fails):
    with fails(Reason.UNREADABLE_FILE, "2 of its 3 pages are pictures"):
        read_text(with_pictures(lines, bounds))
