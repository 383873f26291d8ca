"""The pages weigh just the texts that were meant, and refuse what the commands refuse."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.documents import zipped
from tests.texts import KNOWN, held_back, passage

GRANT, TRUMAN = (passage(held_back(name), 1500) for name in ("Grant", "Truman"))
TABLE = io.StringIO()
csv.writer(TABLE).writerows([("author", "text"), ("Grant", GRANT), ("Truman", TRUMAN)])


@pytest.fixture
def ask(visitor, presidents):
    return lambda path, *data, **files: visitor.submit(f"{path}?corpus={presidents.corpus}", *data, **files)


@pytest.mark.parametrize(
    "files",
    [
        {"two.csv": TABLE.getvalue().encode()},
        {"all/Grant/a.txt": GRANT.encode(), "all/Truman/a.txt": TRUMAN.encode()},
        {"two.zip": zipped({"Grant/a.txt": GRANT, "Truman/a.txt": TRUMAN})},
    ],
    ids=["table", "folders", "archive"],
)
def test_several_people_are_not_weighed_as_one(ask, files):
    for page in (
        ask("/compare", {"questioned_text": GRANT}, known=files),
        ask("/compare", {"known_text": GRANT}, questioned=files),
        ask("/ask/verify", {"author": "Grant", "together": "on"}, files=files),
    ):
        assert (page.status, "count as one writer's" in page.text) == (400, True)


def test_a_pasted_text_is_never_pooled_with_files(ask):
    files = {"new.txt": TRUMAN.encode()}
    for page in (
        ask("/compare", {"known_text": GRANT, "questioned_text": GRANT}, questioned=files),
        ask("/ask/verify", {"author": "Grant", "files_text": GRANT}, files=files),
    ):
        assert (page.status, "files beside it" in page.text) == (400, True)


def test_texts_that_are_judged_as_one_must_all_be_read(ask):
    files = {"a.txt": GRANT.encode(), "b.zip": b"no archive"}
    assert "must all be read. b.zip" in ask("/ask/attribute", {"together": "on"}, files=files).text


def test_a_comparisons_report_has_its_features_and_the_references_refused_file(ask, visitor):
    reference = {f"others/{name}/a.txt": passage(held_back(name), 500, 2000).encode() for name in KNOWN[:2]}
    reference["others/Classmate/a.pdf"] = b"%PDF-1.4 and no more"
    fields = {"known_text": GRANT, "questioned_text": TRUMAN, "features": "function-words"}
    page = ask("/compare", fields, reference=reference)
    report = visitor.get(page.link("Download the report")).text
    assert ("Classmate" in page.text, "a.pdf. Left out." in report, "Only function words" in report) == (True,) * 3


def test_an_answered_text_gives_way_to_the_next(browser, link, presidents, tmp_path):
    (upload := tmp_path / "new.txt").write_text(TRUMAN, encoding="utf-8")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{link.replace('?', 'compare?')}&corpus={presidents.corpus}")
        form, known, questioned = page.url, page.locator("[name=known_text]"), page.locator("[name=questioned_text]")

        def compare():
            page.get_by_role("button", name="Compare").click()
            expect(page.locator(".report")).to_be_visible(timeout=120_000)
            page.wait_for_load_state()

        known.fill(GRANT)
        questioned.fill(passage(held_back("Grant"), 700, 2000))
        page.goto(f"{form}&again")
        expect(known).to_have_value(GRANT)
        compare()
        page.go_back()
        expect(questioned).not_to_have_value("")
        page.locator("[name=questioned]").first.set_input_files(upload)
        expect(questioned).to_have_value("")
        compare()
        expect(page.locator(".report")).to_contain_text("1,500 words questioned")
        page.goto(form)
        expect(known).to_have_value("")
