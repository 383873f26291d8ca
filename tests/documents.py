"""One essay as each program saves it, with everything around it that its author did not write."""

import textwrap
import zipfile
from html import escape
from io import BytesIO

import docx
import odfdo
from docx.oxml import parse_xml
from reportlab.pdfgen.canvas import Canvas

INTRUDER = "Zyzzyva intrudes here"
REFERENCES = ["References", "Zyzzyva, A. (1999). On weevils. Oxford.", "Zyzzyva, B. (2004). More weevils. Leiden."]
_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def saved(save):
    stream = BytesIO()
    save(stream)
    return stream.getvalue()


def zipped(members):
    def save(stream):
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return saved(save)


def as_txt(paragraphs):
    return "\n\n".join([paragraphs[0], f"> {INTRUDER}", *paragraphs[1:], *REFERENCES])


def as_markdown(paragraphs):
    first, rest = paragraphs[0].split(" ", 1)
    body = [f"[**{first}**](http://zyzzyva.example) {rest}", f"> {INTRUDER}", f"```\n{INTRUDER}\n```", *paragraphs[1:]]
    return "\n\n".join([f"---\ntitle: {INTRUDER}\n---", *body, f"## {REFERENCES[0]}", *REFERENCES[1:]]).encode()


def as_html(paragraphs, references=REFERENCES):
    body = "".join(f"<p><i>{escape(one[0])}</i>{escape(one[1:])}</p>" for one in [*paragraphs, *references])
    others = "".join(f"<{tag}>{INTRUDER}</{tag}>" for tag in ("script", "nav", "blockquote", "del"))
    return f"<!DOCTYPE html><html><head><title>{INTRUDER}</title></head><body>{others}{body}</body></html>".encode()


def as_tei(paragraphs):
    body = "".join(f"<p><said>{escape(one)}</said><note>{INTRUDER}</note></p>" for one in paragraphs)
    return (
        f'<?xml version="1.0"?><TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>{INTRUDER}</title></teiHeader>'
        f"<text><body><div><quote>{INTRUDER}</quote><fw>{INTRUDER}</fw>{body}</div></body></text></TEI>"
    ).encode()


def as_epub(paragraphs, **more):
    items = "".join(f'<item id="{one}" href="{one}%201.xhtml" media-type="application/xhtml+xml"/>' for one in "ab")
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/index.opf"/></container>',
            "book/index.opf": f'<package>{items}<itemref idref="b"/><itemref idref="a"/></package>',
            "book/a 1.xhtml": as_html(paragraphs[1:]),
            "book/b 1.xhtml": as_html(paragraphs[:1], []),
            **more,
        }
    )


def as_docx(paragraphs):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = INTRUDER
    changed = document.add_paragraph(paragraphs[0][:22])._p
    changed.append(parse_xml(f"<w:del {_W}><w:r><w:delText>{INTRUDER}</w:delText></w:r></w:del>"))
    changed.append(parse_xml(f"<w:ins {_W}><w:r><w:t>{escape(paragraphs[0][22:])}</w:t></w:r></w:ins>"))
    document.add_paragraph(INTRUDER, style="Quote")
    for paragraph in [*paragraphs[1:], *REFERENCES]:
        document.add_paragraph(paragraph)
    return saved(document.save)


def docx_of(body, **parts):
    """The least that Word opens, around the markup of a body."""
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def links(targets):
        listed = "".join(f'<Relationship Type="{kinds}/{kind}" Target="{path}"/>' for kind, path in targets.items())
        return f"<Relationships>{listed}</Relationships>"

    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": links({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": links(
                {"image": "media/gone.png"} | {name: f"{name}.xml" for name in parts}
            ),
            "word/document.xml": f"<w:document {_W}><w:body>{body}</w:body></w:document>",
            **{f"word/{name}.xml": f"<w:{name} {_W}>{part}</w:{name}>" for name, part in parts.items()},
        }
    )


def odt_of(body, styles=""):
    """The least that is read as an ODT, around the markup of a body."""
    kinds = {"office": "office", "text": "text", "style": "style", "fo": "xsl-fo-compatible"}
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{kind}:1.0"' for key, kind in kinds.items())
    inside = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>{body}</office:body>"
    content = f"<office:document-content {spaces}>{inside}</office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def rezipped(content, change):
    with zipfile.ZipFile(BytesIO(content)) as archive:
        return zipped({name: change(archive.read(name)) for name in archive.namelist()})


def as_rtf(paragraphs):
    """As Word saves it."""

    def escaped(text):
        return "".join(letter if letter.isascii() else f"\\'{letter.encode('cp1252').hex()}" for letter in text)

    first, rest = paragraphs[0].split(" ", 1)
    return (
        (
            r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\froman\fcharset0 Times;}}{\stylesheet{\ql Normal;}"
            r"{\s15\ql\li720 \i\sbasedon0 \snext0 Quote;}}"
            r"{\info{\title INTRUDER}}{\*\generator INTRUDER}{\header INTRUDER\par}"
            r"\pard\s15 INTRUDER\par\pard {\deleted INTRUDER}{\v INTRUDER}"
            rf'{{\field{{\*\fldinst{{HYPERLINK "http://zyzzyva.example"}}}}{{\fldrslt {escaped(first)}}}}}'
            r"{\super\chftn{\footnote\pard\plain\chftn INTRUDER}} "
            + "\\par\r\n".join(map(escaped, [rest, *paragraphs[1:], *REFERENCES]))
            + "}\0"
        )
        .replace("INTRUDER", INTRUDER)
        .encode()
    )


def as_odt(paragraphs):
    document = odfdo.Document("text")
    document.body.clear()
    deleted = f"<text:changed-region><text:deletion><text:p>{INTRUDER}</text:p></text:deletion></text:changed-region>"
    document.body.append(odfdo.Element.from_tag(f"<text:tracked-changes>{deleted}</text:tracked-changes>"))
    style = document.insert_style(odfdo.Style("paragraph", name="P7", parent_style="Quotations"), automatic=True)
    document.body.append(odfdo.Paragraph(INTRUDER, style=style))
    for paragraph in [*paragraphs, *REFERENCES]:
        document.body.append(odfdo.Paragraph(paragraph))
    return saved(document.save)


def pdf_of(draw, **options):
    def save(stream):
        canvas = Canvas(stream, **options)
        draw(canvas)
        canvas.save()

    return saved(save)


def as_pdf(paragraphs, *, lines_a_page=25, **options):
    lines = [line for one in [*paragraphs, *REFERENCES] for line in textwrap.wrap(one, 80, break_long_words=False)]

    def draw(canvas):
        for page, start in enumerate(range(0, len(lines), lines_a_page), 1):
            canvas.drawString(50, 810, INTRUDER)
            canvas.drawString(280, 30, f"Page {page}")  # drawn before the body, as word processors do
            for row, line in enumerate(lines[start : start + lines_a_page]):
                canvas.drawString(50, 770 - 14 * row, line)
            canvas.showPage()

    return pdf_of(draw, **options)


FORMATS = {
    "txt": lambda paragraphs: as_txt(paragraphs).encode(),
    "md": as_markdown,
    "html": as_html,
    "xml": as_tei,
    "epub": as_epub,
    "docx": as_docx,
    "odt": as_odt,
    "rtf": as_rtf,
    "pdf": as_pdf,
}
