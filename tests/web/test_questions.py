"""The pages answer as the command line does."""

import csv
import io
import os
from contextlib import chdir
from functools import partial
from pathlib import Path

import pytest
from lxml import html

from quillprint.web.limits import MOST_QUESTIONS
from tests.documents import zipped
from tests.texts import KNOWN, addresses, held_back, known, passage
from tests.web.visitor import in_folders, moodle

HANDED_IN = {name: held_back("Obama" if name == "Jefferson" else name) for name in KNOWN}


@pytest.fixture
def command(cli, presidents, tmp_path):
    """Runs a command beside the given files."""

    def run(files, *arguments, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        with chdir(tmp_path):
            return cli(*arguments, QUILLPRINT_SERVER=presidents.address, QUILLPRINT_CORPUS=presidents.corpus, **options)

    return run


@pytest.fixture
def ask(visitor, presidents):
    return lambda path, *data, **files: visitor.submit(f"{path}?corpus={presidents.corpus}", *data, **files)


def words(page):
    """Of a report, but for when it was made."""
    texts = html.fromstring(page).xpath("//body//text()[not(parent::style)]")
    return " ".join(text for text in texts if "UTC by Quillprint" not in text).split()


@pytest.mark.parametrize(
    ("question", "fields", "options"),
    [
        ("attribute", {}, []),
        (
            "attribute",
            {"closed_set": "on", "candidates": ["Grant", "Truman"]},
            ["--closed-set", "--candidates=Grant,Truman"],
        ),
        ("verify", {"author": "Grant", "rate": "0.05"}, ["--author=Grant", "--flag-rate=0.05"]),
        ("segments", {"outsider_rate": "0.1"}, ["--outsider-rate=0.1"]),
        ("segments", {"closed_set": "on"}, ["--closed-set"]),
    ],
)
def test_a_report_is_the_command_s(ask, visitor, command, tmp_path, question, fields, options):
    files = {"letter.txt": held_back("Grant").encode()}
    page = ask(f"/ask/{question}", fields, files=files)
    command(files, question, "letter.txt", *options, "--report", "report.html")
    downloaded = visitor.get(page.link("Download the report"))
    assert downloaded.headers["Content-Disposition"].startswith("attachment")
    assert words(downloaded.text) == words((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "Grant" in page.text


def test_a_class_is_ranked_as_by_the_command(ask, visitor, command, tmp_path, temporary):
    files = {"class.zip": moodle(HANDED_IN)}
    page = ask("/screen", files=files)
    assert list(temporary.iterdir()) == []
    held_open = [os.path.realpath(link) for link in Path("/proc/self/fd").glob("*") if os.name == "posix"]
    assert [path for path in held_open if path.startswith(str(temporary))] == []
    command(files, "screen", "class.zip", "--out", "out")
    assert visitor.get(page.link("Download the table")).content == (tmp_path / "out/overview.csv").read_bytes()
    assert (page.rows()[0][0], len(page.rows())) == ("Jefferson", 6)
    case = visitor.page(page.tree.xpath("//main//table//a/@href")[0])
    (written,) = (tmp_path / "out/cases").glob("Jefferson*")
    assert words(visitor.get(case.link("Download this case")).text) == words(written.read_text(encoding="utf-8"))
    assert visitor.page(str(case.url)[:-1] + "7").status == 404


def test_a_name_that_matches_nobody_is_corrected_first(ask, visitor):
    texts = {
        "U Grant": held_back("Grant"),
        "Newcomer": held_back("Wilson"),
        "Truman": "Too short.",
        "Reagan": held_back("Reagan"),
    }
    review = ask("/screen", files={"class.zip": moodle(texts)})
    assert review.text.count("Not in the corpus") == 2
    assert "class.zip, for" in visitor.page("/results").text
    fields = {name: "Grant" if value == "U Grant" else value for name, value in review.fields().items()}
    page = visitor.submit(review.url, fields)
    assert sorted(row[0] for row in page.rows()) == ["Grant", "Reagan"]
    for phrase in ("2 files that got no answer", "no author 'Newcomer'", "The text has 2 words", "corrected by hand"):
        assert phrase in page.text


def test_a_job_that_fails_leaves_the_files_waiting(ask, visitor):
    failed = ask("/screen", {"rate": "0.9"}, files={"class.zip": moodle(HANDED_IN)})
    assert "That did not work" in failed.text
    assert len(visitor.page(failed.link("Go back and try again")).rows()) == 6


def test_the_stored_texts_are_screened(ask, presidents):
    assert len(ask("/screen-stored").rows()) == presidents.info().documents


def test_one_bad_file_does_not_stop_the_others(ask):
    files = {"a.txt": held_back("Grant").encode(), "b.pdf": b"%PDF-1.4 broken", "c.txt": held_back("Truman").encode()}
    page = ask("/ask/attribute", {"closed_set": "on"}, files=files)
    assert [row[:2] for row in page.rows()] == [["a.txt", "attributed to Grant"], ["c.txt", "attributed to Truman"]]
    assert "1 file refused File Cause b.pdf" in page.text
    assert len(ask("/ask/verify", {"author": "Grant"}, files=files).rows()) == 2


def test_short_texts_are_judged_together(ask):
    files = {f"{number}.txt": passage(held_back("Truman"), 80, 80 * number).encode() for number in range(40)}
    many = {f"{number}.txt": b"a" for number in range(MOST_QUESTIONS + 1)}
    assert "Send fewer" in ask("/ask/attribute", files=many).text
    assert "needs at least" in ask("/ask/attribute", files=files).text
    assert "attributed to Truman" in ask("/ask/attribute", {"together": "on", "closed_set": "on"}, files=files).text


@pytest.mark.parametrize(
    ("path", "fields", "complaint"),
    [
        ("/ask/attribute", {"files_text": " "}, "Paste a text"),
        ("/ask/attribute", {"files_text": "a", "outsider_rate": "often"}, "Choose one of the rates"),
        ("/ask/verify", {"files_text": "a"}, "Choose the claimed author"),
        ("/compare", {"known_text": "a"}, "the questioned texts first"),
        ("/explore", {"groups": "two"}, "whole number"),
        ("/screen", {}, "Choose the files"),
    ],
)
def test_an_incomplete_form_says_what_is_missing(ask, path, fields, complaint):
    page = ask(path, fields)
    assert (page.status, complaint in page.text) == (400, True)


def test_a_comparison_is_the_command_s(visitor, command):
    others = ["Andrew Jackson", "James Monroe", "James K. Polk", "Franklin Pierce", "James Buchanan", "Abraham Lincoln"]
    others += ["Andrew Johnson", "Rutherford B. Hayes", "Benjamin Harrison", "William McKinley", "John Tyler"]
    cut = partial(passage, words=2000)
    reference = {f"others/{name}/{n}.txt": cut(addresses(name)[n]).encode() for name in others for n in (0, 1)}
    ours = {f"known/{n}.txt": cut(addresses("Grant")[n]).encode() for n in (0, 1, 3)}
    questioned = {"letter.txt": cut(held_back("Grant")).encode()}
    page = visitor.submit("/compare", known=ours, questioned=questioned, reference=reference)
    (line,) = command(
        reference | ours | questioned, "compare", "known", "letter.txt", "--reference=others", "--json"
    ).lines
    assert f"(log10 {line['log10_likelihood_ratio']:+.2f})" in page.text
    assert line["population"] in page.text
    assert "no corpus to draw" in visitor.submit("/compare", known=ours, questioned=questioned).text


def test_an_exploration_is_the_command_s(visitor, command):
    files = {"texts.zip": zipped(in_folders(known("Jefferson", "Coolidge", "Reagan", count=3)))}
    page = visitor.submit("/explore", {"groups": "3"}, files=files)
    table = csv.DictReader(io.StringIO(visitor.get(page.link("Download the table")).content.decode("utf-8-sig")))
    lines = command(files, "explore", "texts.zip", "--groups=3", "--json").lines
    assert [(row["file"], row["nearest"], int(row["group"])) for row in table] == [
        (line["file"], line["nearest"], line["group"]) for line in lines
    ]
    assert len(page.tree.xpath("//main//svg")) >= 3
    assert "not 0. a.txt: The text has 1 words" in visitor.submit("/explore", files={"a.txt": b"short"}).text


@pytest.mark.parametrize("path", ["/add", "/screen", "/ask", "/ask/verify", "/ask/segments", "/compare", "/explore"])
def test_every_field_of_a_form_has_a_label(visitor, presidents, path):
    fields = visitor.page(path, corpus=presidents.corpus).tree.xpath("//input[@type != 'hidden']|//select|//textarea")
    assert fields
    assert all(field.xpath("ancestor::label") for field in fields)
