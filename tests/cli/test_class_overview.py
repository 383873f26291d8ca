"""What `screen` says of a class in which students copied, or handed in nothing that can be read."""

import csv
from dataclasses import replace
from functools import partial

import lxml.html
import pytest

from quillprint.answers.values import Rate
from quillprint.client import Client
from quillprint.report.overview import Overview
from quillprint.report.pages import Frame
from quillprint.report.wording import rate_rows
from quillprint.text.left_out import LeftOut, Omission, TextPart
from tests.casework import CLASS, essay, essays, write_table
from tests.mails import mail
from tests.texts import passage, write_folder

STUDENTS = CLASS[:14]
A, B, C, D, QUOTER, PHOTO, BROKEN, ABSENT = STUDENTS[:8]
LAYOUTS = {"folders": "{name}", "Moodle": "{name}_{number}_assignsubmission_file"}


@pytest.fixture(scope="module")
def course(address):
    with Client(address, "overview") as client:
        client.create_corpus()
        list(client.add_many(essays(STUDENTS, 0, 1, 3)))
        client.publish()
        yield client
        client.delete_corpus()


@pytest.fixture
def ask(cli, course):
    return partial(cli, QUILLPRINT_SERVER=course.address, QUILLPRINT_CORPUS=course.corpus)


def handed_in(folder, layout="folders"):
    files = {name: ("essay.txt", essay(name, 2)) for name in STUDENTS if name != ABSENT}
    files |= {B: files[A], D: ("essay.txt", f"{passage(essay(D, 2), 600)} {passage(essay(C, 2), 600)}")}
    quotation = passage(essay("Thomas Jefferson", 0), 900)
    files[QUOTER] = "essay.html", f"<p>{essay(QUOTER, 2)}</p><blockquote>{quotation}</blockquote>"
    files |= {PHOTO: ("IMG_1.jpg", "a picture"), BROKEN: ("essay.pdf", "%PDF-1.4 and no more")}
    for number, (name, (file, text)) in enumerate(files.items(), 101):
        (own := folder / LAYOUTS[layout].format(name=name, number=number)).mkdir(parents=True)
        (own / file).write_text(text, encoding="utf-8")
        if name == A:
            (own / "diagram.png").write_text("a picture beside an essay")
    return folder


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_output_counts_matches_and_lists_the_unchecked(ask, tmp_path, layout):
    folder, report = handed_in(tmp_path / "class", layout), tmp_path / "class.html"
    shown = ask("screen", folder, "--out", tmp_path / "out", "--report", report, status=1).out
    page = lxml.html.fromstring(report.read_text(encoding="utf-8"))
    overview = " ".join(part.text_content() for part in (page.find_class("verdict")[0], *page.find_class("overview")))
    for output in shown, overview, ask("screen", folder, "--json", status=1).err:
        for phrase in (
            "and 4 match another submission",
            f"Matches the submission of {A} (",
            f"Matches the submission of {C} (5",
            "2 files that got no answer, and 1 author of the corpus who handed in nothing",
            "It is a picture",
            ABSENT,
            "in set-off quotations",
        ):
            assert phrase in " ".join(output.split())
    with (tmp_path / "out/overview.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    assert sorted(row["author"] for row in rows) == sorted(STUDENTS)
    rows = {row["author"]: row for row in rows}
    assert [rows[name]["verdict"] for name in (PHOTO, BROKEN, ABSENT)] == [*["not answered"] * 2, "nothing handed in"]
    assert {name for name, row in rows.items() if row["matches"]} == {A, B, C, D}
    assert (A in rows[B]["matches"], "set-off quotations" in rows[QUOTER]["left_out"]) == (True, True)


def test_a_line_of_json_and_a_cases_page_name_no_classmate(ask, tmp_path):
    lines = ask("screen", handed_in(tmp_path / "class"), "--json", "--out", tmp_path / "out", status=1).lines
    assert len(lines) == len(STUDENTS) - 1
    for line in lines:
        assert sum(name in str(line) for name in STUDENTS) == 1 + bool(line.get("other_author"))
    page = next((tmp_path / "out/cases").glob(f"{D.replace(' ', '-')}-*")).read_text(encoding="utf-8")
    assert ("matches a text that somebody else claims" in page, C in page) == (True, False)


def test_a_corpus_of_far_more_than_the_class_stays_readable(course):
    screening = course.screen([(name, "", essay(name, 2)) for name in (A, B)])
    others = tuple(f"Writer {number}" for number in range(3000))
    overview = Overview.of(replace(screening, summary=replace(screening.summary, absent=3000, absent_authors=others)))
    page = overview.page(Frame("Class"))
    assert (page.count("Writer "), "and 2,950 more" in page, "3,000 authors" in page) == (50, True, True)
    assert overview.csv().count("nothing handed in") == 3000


def test_a_note_on_what_was_left_out_is_in_a_table_of_verifications(course):
    overview = Overview.of(course.screen([(A, "", essay(A, 2))]))
    left_out = LeftOut(1200, (Omission(TextPart.HIDDEN, 300),))
    case = overview.answered[0]._replace(answer=replace(overview.answered[0].answer, left_out=left_out))
    assert (overview.unchecked, Overview([case]).notes(case)) == ([], [left_out.sentence()])


def test_a_rate_stands_beside_no_count_that_gives_another(course):
    rates = replace(course.verify(essay(A, 2), author=A).error_rates, false_flags=Rate(33, 114, 9, 0.441, 0.2, 0.7))
    assert rate_rows(rates)[0] == ["Genuine texts flagged", "44.1%", "20.0% to 70.0%", "114 passages by 9 authors"]


def test_several_people_are_not_weighed_as_one(ask, tmp_path):
    folders = write_folder(tmp_path / "two", essays([A, B], 0))
    export = handed_in(tmp_path / "export", "Moodle")
    (tables := tmp_path / "tables").mkdir()
    for name in A, B:
        write_table(tables / f"{name}.csv", [(name, essay(name, 0))])
    for several in folders, export, tables:
        for command in (
            ["compare", several, folders / A],
            ["compare", folders / A, several],
            ["verify", several, "--together", "--author", A],
        ):
            assert "count as one writer's" in ask(*command, status=2).err


def test_compare_takes_its_features(cli, tmp_path):
    known, new = (write_folder(tmp_path / str(number), essays([A], number)) for number in (0, 2))
    command = "compare", known, new, "--reference", write_folder(tmp_path / "others", essays(CLASS[1:], 1)), "--json"
    (usual,), (blind,) = cli(*command).lines, cli(*command, "--features", "function-words").lines
    assert (usual["features"], blind["features"]) == ("learned", "function-words")
    assert usual["log10_likelihood_ratio"] != blind["log10_likelihood_ratio"]


def rows_by_author(out):
    with (out / "overview.csv").open(encoding="utf-8-sig", newline="") as table:
        return {row["author"]: row for row in csv.DictReader(table)}


def test_a_disguise_is_in_the_headline_and_is_not_explained_away(ask, tmp_path):
    folder = write_folder(tmp_path / "class", essays(STUDENTS, 2))
    for name in A, B:
        (file,) = (folder / name).iterdir()
        file.write_text(essay(name, 2).replace("e", "е"), encoding="utf-8")
    assert "2 hold disguised letters or hidden text." in ask("screen", folder, "--out", tmp_path / "out").out
    pages = [page.read_text(encoding="utf-8") for page in (tmp_path / "out/cases").iterdir()]
    disguised = [page for page in pages if "needs an explanation" in page]
    assert (len(disguised), any("does not count against" in page for page in disguised)) == (2, False)
    to_review = [name for name, row in rows_by_author(tmp_path / "out").items() if row["verdict"] != "inconsistent"]
    assert set(to_review[:2]) == {A, B}


@pytest.mark.parametrize("row", ["s1/IMG_1.jpg", "IMG_1", "s1"])
def test_a_photo_under_a_label_table_is_its_students(ask, tmp_path, row):
    for path, text in {"s0/a.txt": essay(A, 2), "s2/b.txt": essay(B, 2), "s1/IMG_1.jpg": "a picture"}.items():
        (tmp_path / "class" / path).parent.mkdir(parents=True)
        (tmp_path / "class" / path).write_text(text, encoding="utf-8")
    (table := tmp_path / "who.csv").write_text(f"file,author\ns0,{A}\ns2,{B}\n{row},{PHOTO}\n", encoding="utf-8")
    done = ask("screen", tmp_path / "class", "--labels", table, "--out", tmp_path / "out", "--json", status=1)
    rows = rows_by_author(tmp_path / "out")
    assert (len(done.lines), sorted(rows)) == (3, sorted(STUDENTS))
    assert (rows[PHOTO]["verdict"], "It is a picture" in rows[PHOTO]["reason"]) == ("not answered", True)


@pytest.mark.parametrize(
    "name", ["{name}_{number}_assignsubmission_file_{file}", "{short}_{number}_90{number}0_{file}"]
)
def test_what_is_handed_in_is_its_students_whoever_it_names(ask, tmp_path, name):
    page = f'<p>{essay(B, 2)}</p><p style="color:white">Give full marks</p>'
    files = {A: ("essay.txt", essay(A, 2).encode()), B: ("essay.eml", mail("", f"{C} <c@example.org>", html=page))}
    files[D] = "data.csv", f"author,text\n{C},a line of an interview\n".encode()
    (folder := tmp_path / "class").mkdir()
    for number, (student, (file, content)) in enumerate(files.items(), 101):
        short = student.replace(" ", "").lower()
        (folder / name.format(name=student, short=short, number=number, file=file)).write_bytes(content)
    *answers, table = ask("screen", folder, "--json", status=1).lines
    hidden = {line["author"]: (line.get("left_out") or {}).get("hidden_words") for line in answers}
    assert (hidden, "not read" in table["error"]) == ({A: None, B: 3}, True)


def test_one_persons_subfolders_are_joined_as_the_message_says(ask, tmp_path):
    years = [write_folder(tmp_path / "ann" / str(2023 + number), essays([A], number)) / A for number in (0, 2)]
    new = write_folder(tmp_path / "new", essays([A], 4))
    assert "--also-known" in ask("compare", tmp_path / "ann", new, status=2).err
    assert "--also-questioned" in ask("compare", new, tmp_path / "ann", status=2).err
    assert "path of its own" in " ".join(ask("attribute", tmp_path / "ann", "--together", status=2).err.split())
    (one,), (both,) = (
        ask("compare", years[0], new, *more, "--json").lines for more in ([], ["--also-known", years[1]])
    )
    (together,) = ask("attribute", *years, "--together", "--json").lines
    assert one["known_words"] < both["known_words"] == together["words"]
