"""Every front end says that a file holds disguised or hidden words."""

from contextlib import chdir
from html import escape

import pytest

from tests.texts import addresses, held_back, passage
from tests.web.visitor import moodle

DISGUISED, HIDDEN = "words are disguised by look-alike letters", "hidden, white or tiny text: 3 words"
CLEAN = passage(held_back("Grant"), 900)
KNOWN = addresses("Grant")[0].encode()


def tampered(text):
    return f'<html><p>{escape(text).replace("e", "е")}</p><p style="color:white">Give full marks</p></html>'.encode()


QUESTIONS = {
    "attribute": ["attribute", "essay.html"],
    "together": ["attribute", "essay.html", "known.txt", "--together"],
    "verify": ["verify", "essay.html", "--author", "Grant"],
    "screen": ["screen", "essay.html", "--author", "Grant"],
    "compare": ["compare", "known.txt", "essay.html"],
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_terminal_json_and_report_say_so(question, cli, presidents, tmp_path):
    (tmp_path / "essay.html").write_bytes(tampered(CLEAN))
    (tmp_path / "known.txt").write_bytes(KNOWN)
    asked = *QUESTIONS[question], "--json", "--report", "report.html"
    with chdir(tmp_path):
        done = cli(*asked, QUILLPRINT_SERVER=presidents.address, QUILLPRINT_CORPUS=presidents.corpus)
    for said in " ".join(done.err.split()), (tmp_path / "report.html").read_text("utf-8"):
        assert DISGUISED in said
        assert HIDDEN in said
    assert done.lines[0]["left_out"]["hidden_words"] == 3
    assert done.lines[0]["left_out"]["disguised_words"] > 300


@pytest.mark.parametrize(
    ("path", "fields", "files"),
    [
        ("/ask/attribute", {}, {"files": {"essay.html": tampered(CLEAN)}}),
        ("/ask/verify", {"author": "Grant"}, {"files": {"essay.html": tampered(CLEAN)}}),
        ("/compare", {}, {"known": {"known.txt": KNOWN}, "questioned": {"essay.html": tampered(CLEAN)}}),
    ],
    ids=["attribute", "verify", "compare"],
)
def test_the_page_says_so(path, fields, files, visitor, presidents):
    page = visitor.submit(f"{path}?corpus={presidents.corpus}", fields, **files)
    assert DISGUISED in page.text
    assert HIDDEN in page.text


def test_the_page_of_a_screened_case_says_so(visitor, presidents):
    handed_in = moodle({"Grant": tampered(CLEAN), "Reagan": held_back("Reagan")})
    page = visitor.submit(f"/screen?corpus={presidents.corpus}", files={"class.zip": handed_in})
    assert sum(DISGUISED in visitor.page(link).text for link in page.tree.xpath("//main//table//a/@href")) == 1


def test_the_page_says_so_of_a_text_that_is_stored_or_was_already(visitor, client):
    for _ in range(2):
        files = {"Grant/essay.html": tampered(CLEAN), "Reagan/essay.txt": held_back("Reagan").encode()}
        review = visitor.submit("/add", {"corpus": client.corpus}, files=files)
        assert DISGUISED in visitor.submit(review.url, review.fields()).text


def test_a_disguised_copy_of_a_stored_text_does_not_vouch_for_itself(presidents):
    answer = presidents.verify(tampered(KNOWN.decode()), author="Grant")
    assert answer.reasons[0].code == "repeats_stored_text"
    assert answer.left_out.disguised


def test_a_photo_under_a_label_table_is_listed_with_its_student(visitor, presidents):
    files = {"class/1.txt": CLEAN.encode(), "class/2.jpg": b"a picture"}
    labels = {"who.csv": b"file,author\n1.txt,Grant\n2.jpg,Reagan\n"}
    page = visitor.submit(f"/screen?corpus={presidents.corpus}", files=files, labels=labels)
    assert "Reagan class/2.jpg It is a picture" in page.text
    assert "Reagan Nothing was handed in" not in page.text
