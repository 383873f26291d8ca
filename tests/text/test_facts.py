"""What a file says about itself is read with its text, and never stops that from being read."""

import zipfile
from datetime import datetime
from io import BytesIO

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quillprint.corpus.settings import Features, Profile
from quillprint.model.extraction import storable_text, tokenised_file
from quillprint.names.rules import printable
from quillprint.text.facts import LONGEST_FACT, FileFacts, without_facts
from quillprint.text.reading import read_file
from tests.documents import odt_of, pdf_of, rezipped, saved, zipped
from tests.texts import addresses, passage

TEXT = "The ferry was late again, and nobody on the quay seemed to mind."
BOTH = {"author": "Zoë Müller", "last_editor": "Иван"}


def word_file(text=TEXT, author=BOTH["author"], editor=BOTH["last_editor"]):
    document = docx.Document()
    document.add_paragraph(text)
    core = document.core_properties
    core.author, core.last_modified_by = author, editor
    core.created, core.modified = datetime(2026, 3, 1, 10, 15), datetime(2026, 3, 2, 9)
    return rezipped(saved(document.save), lambda part: part.replace(b"<TotalTime>0<", b"<TotalTime>95<"))


def with_part(content, name, part):
    with zipfile.ZipFile(BytesIO(content)) as archive:
        return zipped({member: archive.read(member) for member in archive.namelist()} | {name: part})


def pdf_file(info, *packets):
    """With this information dictionary, and these XMP packets."""
    content = pdf_of(lambda canvas: canvas.drawString(50, 700, TEXT))
    trailer = content[content.rindex(b"trailer") : content.rindex(b"startxref")]
    objects = [b"<<%b>>" % info, *(b"<</Length %d>>stream\n%b\nendstream" % (len(one), one) for one in packets)]
    added = b"".join(b"%d 0 obj\n%b\nendobj\n" % numbered for numbered in enumerate(objects, 90))
    root = trailer[trailer.index(b"/Root") :].split(b"\n")[0]
    update = b"xref\n90 1\n%010d 00000 n \ntrailer\n<<%b/Info 90 0 R/Size 99/Prev %b>>\nstartxref\n%d\n%%%%EOF"
    return content + added + update % (len(content), root, content.split()[-2], len(content + added))


def xmp(creator, attributes=""):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("rdf", "dc", "pdf", "xmp"))
    listed = f"<dc:creator><rdf:Seq><rdf:li>{creator}</rdf:li></rdf:Seq></dc:creator>"
    return f"<rdf:RDF {spaces}><rdf:Description {attributes}>{listed}</rdf:Description></rdf:RDF>".encode()


def facts_of(content):
    reading = read_file(content)
    assert reading.text.strip() == TEXT
    return reading.facts


def test_docx_facts_reach_questioned_and_known_texts():
    content = word_file(passage(addresses("Grant")[0], 600))
    dates = {"created": "2026-03-01T10:15:00+00:00", "modified": "2026-03-02T09:00:00+00:00"}
    facts = FileFacts(**BOTH, **dates, editing_minutes=95, program="Microsoft Macintosh Word")
    assert tokenised_file(content, "essay.docx", "en").facts == facts
    assert storable_text(content, "essay.docx", Profile(name="default", features=Features.LEARNED), "en").facts == facts


def test_odt():
    meta = (
        '<meta xmlns="urn:meta" xmlns:dc="urn:dc"><initial-creator>Zoë Müller</initial-creator><dc:creator>Иван'
        "</dc:creator><creation-date>2026-03-01T10:15:00.123456789</creation-date><editing-duration>P1DT2H3M4S"
        "</editing-duration><generator>LibreOffice/7.4$Linux LibreOffice_project/40</generator></meta>"
    )
    assert facts_of(with_part(odt_of(f"<text:p>{TEXT}</text:p>"), "meta.xml", meta)) == FileFacts(
        **BOTH, created="2026-03-01T10:15:00", editing_minutes=1564, program="LibreOffice/7.4"
    )


def test_rtf():
    content = (
        rb"{\rtf1\ansi\ansicpg1251{\*\generator Riched20 10.0;}{\info{\author Zo\u235? M\u252?ller}"
        rb"{\operator \'c8\'e2\'e0\'ed}{\creatim\yr2026\mo3\dy1\hr10\min15}{\revtim\yr0\mo0\dy0}{\edmins95}}%b}"
    )
    assert facts_of(content % TEXT.encode()) == FileFacts(
        **BOTH, created="2026-03-01T10:15:00", editing_minutes=95, program="Riched20 10.0"
    )


def test_pdf():
    info = b"/Author(Zo\xeb)/Creator(Writer)/Producer(LO)/CreationDate(D:20260301101500+05'30')/ModDate(D:20260302)"
    assert facts_of(pdf_file(info)) == FileFacts(
        "Zoë", "", "2026-03-01T10:15:00+05:30", "2026-03-02", None, "Writer, LO"
    )


@pytest.mark.parametrize("info", [b"", b"/Producer(LO)"])
def test_a_pdfs_own_xmp_is_read_and_not_a_pictures(info):
    own = xmp("Kim Roe", 'pdf:Producer="LO" xmp:CreateDate="2026-03-01T10:15:00Z"')
    content = pdf_file(info, own, xmp("A Photographer"), xmp("<broken"))
    assert facts_of(content) == FileFacts("Kim Roe", created="2026-03-01T10:15:00+00:00", program="LO")


def test_the_xmp_of_an_included_figure_is_not_the_pdfs():
    assert facts_of(pdf_file(b"/Producer(LO)", xmp("An Artist", 'pdf:Producer="Draw"'))) == FileFacts(program="LO")


@pytest.mark.parametrize("part", ["", "<a", "\0\1", f"<a><creator>{'x' * 2**21}</creator></a>"], ids=len)
def test_damaged_properties_lose_only_themselves(part):
    facts = facts_of(with_part(word_file(), "docProps/core.xml", part))
    assert facts == FileFacts(editing_minutes=95, program="Microsoft Macintosh Word")
    assert not facts_of(with_part(odt_of(f"<text:p>{TEXT}</text:p>"), "meta.xml", part))


def test_half_a_character_in_a_property_does_not_stop_the_text():
    assert facts_of(pdf_file(b"/Producer<FEFFD8000041>/Author(Kim)/ModDate(D:99)")).author == "Kim"
    assert not facts_of(rb"{\rtf1{\info{\author \u-10240?}{\edmins-4}}%b}" % TEXT.encode())


@pytest.mark.parametrize("value", ["", "0", "-5", "nan", "9" * 5000, "1601-01-01T00:00:00Z", "2026-13-01"], ids=len)
def test_absurd_values_are_dropped(value):
    assert not FileFacts.checked(created=value, modified=value, editing_minutes=value, author=" \u202e\x1b\u200d")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters(), max_size=40), st.integers(1, 9))
def test_any_name_is_fit_to_print_and_survives_as_metadata(name, times):
    facts = FileFacts.checked(author=name * times, created="2026-03-01", editing_minutes=str(times))
    assert len(facts.author) <= LONGEST_FACT and printable(facts.author).encode().decode() == facts.author
    metadata = facts.to_metadata() | {"year": "9"}
    assert (FileFacts.from_metadata(metadata), without_facts(metadata)) == (facts, {"year": "9"})
