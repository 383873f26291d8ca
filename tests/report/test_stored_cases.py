"""A case of an assignment, printed from what was stored with it."""

import re

import lxml.html
import pypdfium2
import pytest

from quillprint.client import Client
from quillprint.report.pages import Frame, verdict_page
from quillprint.report.stored_case import stored_cases_page
from quillprint.report.wording import borrowing_in_words
from tests.casework import BOUGHT, CLASS, WRITER, essay, essays
from tests.texts import passage

COPIER, SOURCE, *OTHERS = [name for name in CLASS if name != WRITER][:9]


@pytest.fixture(scope="module")
def cases(address):
    """By author: the answer as it was given, and the case as it is opened after the corpus has changed."""
    texts = {name: essay(name, 2) for name in (COPIER, SOURCE, *OTHERS)}
    texts[WRITER] = f"{passage(essay(WRITER, 2), 600, 0)}\n\n{passage(BOUGHT, 600, 0)}"
    texts[COPIER] = f"{passage(texts[COPIER], 600, 0)}\n\n{passage(texts[SOURCE], 400, 0)}"
    with Client(address, "stored-cases") as client:
        client.create_corpus()
        list(client.add_many(essays(list(texts), 0, 1, 3)))
        client.publish()
        found = client.screen([(name, "in/essay.txt", text) for name, text in texts.items()], assignment="first")
        list(client.add_many(essays([WRITER], 4)))
        yield {one.author: (one.verification, client.case(one.verification.case)) for one in found.results}
        client.delete_corpus()


def said(page):
    return lxml.html.fromstring(page).find_class("case")[0].text_content().split()


def test_a_case_reads_as_when_it_was_given_under_its_students_name(cases):
    for author, (answer, opened) in cases.items():
        page, grounds = stored_cases_page([opened]), opened.grounds
        given = verdict_page(Frame(""), (opened.case.title, grounds.file_sha256, answer), grounds.among)
        assert said(page) == said(given)
        assert lxml.html.fromstring(page).find(".//h1").text == author
        assert {name for name in cases if re.search(rf"\b{name}\b", page)} <= {author, answer.other_author}
    page = lxml.html.fromstring(stored_cases_page([opened for _, opened in cases.values()]))
    assert [case.find("h2").text for case in page.find_class("case")] == list(cases)


def test_it_prints_as_two_pages_then_the_text_and_then_a_record_with_every_hash(cases, browser):
    answer, opened = cases[WRITER]
    page = browser.new_page()
    page.set_content(stored_cases_page([opened]))
    sheets = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf(format="Letter"))]
    page.close()
    assert sheets[0].startswith(WRITER)
    assert "in one part only" in sheets[0]
    assert sheets[2].startswith("The text, and what each part adds")
    assert sheets[-1].startswith(f"The record of case {answer.case}")
    assert len(answer.evidence.reference.texts) == 4 * (len(cases) - 1)
    assert all(text.digest[:16] in sheets[-1] for text in answer.evidence.reference.texts)


def test_words_that_match_a_classmates_are_counted_once(cases):
    answer, _ = cases[COPIER]
    assert answer.evidence.matched_share == pytest.approx(0.4, abs=0.03)
    assert borrowing_in_words(answer) == []
