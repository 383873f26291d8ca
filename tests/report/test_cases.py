"""A case's page and a class's overview, from the services' own answers."""

import csv
import io
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import lxml.html
import pypdfium2
import pytest

from quillprint.answers.values import Segment
from quillprint.client import Client
from quillprint.report.overview import Overview
from quillprint.report.pages import Frame, answers_page, sections_page, standing_svg, verdict_page
from quillprint.report.sections import Section
from quillprint.report.settings import settings_in_words
from tests.casework import BOUGHT, CLASS, WRITER, essay, essays
from tests.texts import held_back, passage

COPIER, BORROWER, SOURCE = CLASS[:3]


@pytest.fixture(scope="module")
def course(address):
    with Client(address, "hearing") as client:
        client.create_corpus()
        list(client.add_many(essays(CLASS, 0, 1, 3)))
        client.publish()
        yield client
        client.delete_corpus()


@pytest.fixture(scope="module")
def overview(course):
    texts = {name: essay(name, 2) for name in CLASS} | {
        WRITER: BOUGHT,
        COPIER: essay(SOURCE, 0),
        "Newcomer": BOUGHT[:9],
    }
    texts[BORROWER] += " " + passage(essay(SOURCE, 1), 200)
    screening = course.screen([(name, "", text) for name, text in texts.items()], detailed=True)
    return Overview.of(screening, [f"={name}.txt" for name in texts])


def page_of(overview, author, frame=None):
    return overview.verdict_page(
        frame or Frame("Case"), [case.answer.author for case in overview.answered].index(author)
    )


def test_a_page_names_nobody_whom_its_verdict_does_not(overview):
    for _, _, answer in overview.answered:
        page = page_of(overview, answer.author, Frame("Case", failed=["Newcomer"]))
        named = {answer.author, answer.other_author, SOURCE if answer.author == COPIER else None} - {None}
        assert {name for name in [*CLASS, "Newcomer"] if name in page} == named
    assert "repeats a stored text by another author" in page_of(overview, BORROWER)
    assert "<q" not in page_of(overview, COPIER)


def test_a_flag_says_what_it_means_on_two_printed_pages_before_its_text_and_hashes(overview, course, browser):
    page = browser.new_page()
    page.set_content(page_of(overview, WRITER, Frame("Case", course.info(), course.info().profile)))
    (answer,) = (case.answer for case in overview.answered if case.answer.author == WRITER)
    digests = {text.digest for text in answer.evidence.reference.texts}
    for paper in ("A4", "Letter"):
        verdict, habits, text, *rest = (
            sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf(format=paper))
        )
        for phrase in (
            f"Inconsistent with {WRITER}",
            "This text",
            "does not mean",
            "classmates",
            "test errs",
            "tested together",
        ):
            assert phrase in " ".join(verdict.split())
        assert (f"Against {WRITER}" in habits, "The score" in habits) == (True, True)
        assert text.startswith("The text, and what each part adds")
        assert len(digests) > 20 and digests <= set(" ".join([text, *rest]).split())
    assert "if somebody else wrote it than if" in page.inner_text("body")
    page.close()


def test_the_picture_puts_just_the_flagged_texts_in_the_flagged_zone(overview):
    for _, _, answer in overview.answered:
        if answer.error_rates:
            picture = ElementTree.fromstring(standing_svg(answer.evidence.standing))
            zone, line = picture.find("{*}rect"), picture.find("{*}path[@class='this-text']")
            inside = float(line.get("d")[1:].split()[0]) < float(zone.get("x")) + float(zone.get("width"))
            assert inside == (answer.verdict == "inconsistent")


def test_the_overview_is_one_chart_and_tables_of_the_checked_and_unchecked(overview):
    links = [f"/case/{number}" for number in range(len(overview.answered))]
    page = lxml.html.fromstring(overview.page(Frame("Class"), links))
    assert (len(page.findall(".//table")), len(page.findall(".//svg"))) == (2, 1)
    assert [link.get("href") for link in page.iter("a")] == links
    assert "=Newcomer.txt" in page.find_class("unchecked")[0].text_content()
    assert len(lxml.html.fromstring(overview.page(Frame("Class"))).find_class("case")) == len(CLASS)
    large = lxml.html.fromstring(replace(overview, answered=overview.answered * 4).page(Frame("Class")))
    assert 8 <= len(large.find_class("case")) < len(CLASS)


def test_its_csv_has_a_row_for_each_text_and_no_formula(overview):
    rows = list(csv.DictReader(io.StringIO(overview.csv().removeprefix("\ufeff"))))
    by_author = {row["author"]: row for row in rows}
    assert (len(rows), rows[-1]["text"], rows[-1]["verdict"]) == (len(CLASS) + 1, "'=Newcomer.txt", "not answered")
    assert (by_author[WRITER]["verdict"], by_author[COPIER]["log10_likelihood_ratio"]) == ("inconsistent", "")
    assert float(by_author[WRITER]["log10_likelihood_ratio"]) < 0


def test_cases_of_one_name_get_files_of_their_own(overview):
    answer = overview.answered[0].answer
    hostile = overview.answered[0]._replace(name="../../x", answer=replace(answer, author="../A"))
    files = [name for name, _ in replace(overview, answered=[hostile, hostile]).exhibits(Frame("Class"))]
    assert files == ["overview.csv", "overview.svg", "cases/A-x.html", "cases/A-x.2.html"]


def test_a_reference_of_another_kind_gives_no_range(client):
    chat = " ".join(f"lol ok so i dunno {number} what u mean!! brb." for number in range(80))
    asked = " ".join(f"omg she said {number}? no way haha" for number in range(40))
    answer = client.compare(chat, asked, reference={name: essay(name, 1) for name in CLASS}, language="en")
    page = verdict_page(Frame("Case"), ("", "", answer))
    assert ("another kind of writing" in page, "Words in a sentence" in page) == (True, True)
    assert ("Other writers" in page, "<svg" in page) == (False, False)


def test_a_closed_set_promises_nothing_about_strangers():
    said = [settings_in_words({"closed set": closed, "outsider rate": 0.05}, None) for closed in (False, True)]
    assert ["5% of strangers" in words for words in said] == [True, False]


def test_a_tall_chart_is_printed_on_the_page_of_its_heading(browser):
    chart = SimpleNamespace(height=14, svg='<svg width="500" height="1400" viewBox="0 0 500 1400"></svg>')
    page = browser.new_page()
    page.set_content(sections_page(Frame("Study"), [Section("Dendrogram", lines=["Its caption."], chart=chart)]))
    *_, last = (sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf(format="Letter")))
    page.close()
    assert ("Dendrogram" in last, "Its caption." in last) == (True, True)


def test_mixed_parts_are_told_from_unnamed_ones(presidents):
    parts = Segment(0, 900, "Reagan"), Segment(900, 2000, None, mixed=True), Segment(2000, 3000, None)
    answer = replace(presidents.segments(passage(held_back("Reagan"), 3000)), segments=parts)
    page = lxml.html.fromstring(answers_page(Frame("Parts"), [("", "", answer)]))
    labels = ["Reagan", "(mixed)", "(unnamed)"]
    assert [row[0].text for row in page.find(".//table").findall("tr")] == labels
    assert [text.text for text in page.find_class("parts")[0].iter("text")][-3:] == labels
