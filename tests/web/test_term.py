"""A term on the page: assignments, cases, kept results and erasure."""

import re

import pytest
from lxml import html

from quillprint.web.suggestions import did_you_mean
from tests.casework import BOUGHT, CLASS, WRITER, essay, essays
from tests.documents import zipped
from tests.web.test_gate import READ, WRITE
from tests.web.visitor import Visitor, moodle

STUDENTS = list(dict.fromkeys([WRITER, *CLASS]))[:12]
_, MISSPELLED, LATE, UNREADABLE, OTHER = STUDENTS[:5]
NAME = "Essay 1/2 & <b>more</b>"


@pytest.fixture
def school(client):
    client.create_corpus()
    list(client.add_many(essays(STUDENTS, 0, 1, 3)))
    client.publish()
    return client


def press(visitor, page, caption, **fields):
    """Sends the form of the first button that starts so."""
    (form, *_) = page.tree.xpath("//form[.//button[starts-with(normalize-space(), $caption)]]", caption=caption)
    return visitor.submit(form.action or page.url, dict(form.form_values()) | fields)


def hand_in(visitor, school, texts, **fields):
    page = visitor.submit(
        f"/screen?corpus={school.corpus}", {"assignment": NAME, **fields}, files={"class.zip": moodle(texts)}
    )
    return press(visitor, page, "Screen the ticked") if "Who handed in what" in page.text else page


def row_of(page, author):
    return page.tree.xpath("//nav[@class = 'overview']//tr[td[1] = $author]", author=author)[0]


def case_of(visitor, page, author):
    return visitor.page(row_of(page, author).xpath(".//a/@href")[0])


def test_a_class_from_its_upload_to_the_deletion_of_its_assignment(visitor, school, serve):
    texts = {name: essay(name, 2) for name in STUDENTS if name not in (MISSPELLED, LATE)}
    texts |= {WRITER: BOUGHT, UNREADABLE: "Too short.", MISSPELLED[:-1]: essay(MISSPELLED, 2)}
    page = hand_in(visitor, school, texts | {"Zora New": essay(CLASS[-1], 2)}, rate="0.05")
    assert page.text.index("2 names that the corpus does not know") < page.text.index("submissions flagged")
    assert page.tree.xpath("//div[starts-with(., 'Did you mean')]//button/text()") == [MISSPELLED]
    page = press(visitor, page, MISSPELLED)
    assert f"now under {MISSPELLED}, and has been judged" in page.text
    assert "Accepted 1 submission" in press(visitor, page, "New student").text

    flagged = case_of(visitor, page, WRITER)
    assert "Give a note, an outcome or both" in press(visitor, flagged, "Add to the case").text
    flagged = press(visitor, flagged, "Add to the case", text="Showed <i>drafts</i>.", outcome="cleared")
    assert "Showed &lt;i&gt;drafts" in visitor.get(flagged.link("Download this case")).text
    form = visitor.page(page.link("Hand in more")).fields()
    assert (form["assignment"], form["rate"]) == (NAME, "0.05")
    page = hand_in(visitor, school, {LATE: essay(LATE, 2)}, rate=form["rate"])
    assert "The text has 2 words" in row_of(page, UNREADABLE).text_content()
    assert "earlier case about this text: cleared" in row_of(page, WRITER).text_content()
    assert {school.case(case.id).grounds.flag_rate for case in school.cases(author=MISSPELLED)} == {0.05}

    with Visitor(serve(school)) as later:  # as after a restart
        page = later.page(later.page("/corpus", corpus=school.corpus).link(NAME))
        assert WRITER in later.get(page.link("Download the table")).text
        assert "Accepted as known work" in press(later, page, "Accept the").text
        submissions = {one.author: one for one in school.submissions()}
        consistent = {name for name, one in submissions.items() if one.case and one.case.verdict == "consistent"}
        assert {name for name, one in submissions.items() if one.accepted_as} == {*consistent, "Zora New"}
        assert not school.info().stale

        flagged = case_of(later, page, WRITER)
        assert later.page(flagged.link("The earlier case")).text.count("Outcome: cleared") == 2
        asking = press(later, flagged, "Accept it as known work")
        assert "is in doubt" in asking.text
        assert len(list(school.documents(author=WRITER))) == 3
        page = press(later, asking, "Accept it all the same")
        (*known, handed_in) = later.page(flagged.link("All their work")).rows()
        assert [row[0] for row in known] == ["essay 0", "essay 1", "essay 3"]
        assert re.search("inconsistent.*cleared.*Accepted", " ".join(handed_in))
        page = press(later, case_of(later, page, WRITER), "Undo the acceptance")
        assert len(list(school.documents(author=WRITER))) == 3

        page = press(later, case_of(later, page, WRITER), "Correct the name", author=UNREADABLE)
        assert {case.outcome for case in school.cases(author=WRITER)} == {"withdrawn"}
        removing = later.page(case_of(later, page, UNREADABLE).link("Remove the submission…"))
        page = press(later, removing, "Remove")
        assert list(school.cases(author=UNREADABLE)) == []
        documents, deleting = school.info().documents, later.page(page.link("Delete the assignment…"))
        assert "stays known work" in deleting.text
        assert "None yet" in press(later, deleting, "Delete").text
        assert (school.info().documents, later.page(page.url).status) == (documents, 404)
        assert "Nothing yet" in later.page("/results").text


def test_one_text_is_handed_in_and_an_export_brings_its_case_back(visitor, school, cli, tmp_path):
    default = visitor.page("/screen", corpus=school.corpus).fields()["assignment"]
    asked = {"author": OTHER, "assignment": default, "files_text": essay(OTHER, 2)}
    page = visitor.submit(f"/ask/verify?corpus={school.corpus}", asked)
    (case,) = school.cases(assignment=default)
    assert f"stored as case {case.id}" in page.text
    assert visitor.page("/screen", corpus=school.corpus).fields()["assignment"] == f"{default} (2)"
    failed = hand_in(visitor, school, {OTHER: "Too short."})
    assert "The text has 2 words" in failed.text

    asking = press(visitor, visitor.page("/corpus", corpus=school.corpus), "Change the period", days="400")
    assert school.info().retention_days == 0
    assert "kept for 400 days" in press(visitor, asking, "Set the period").text

    cli("export", tmp_path / "export", QUILLPRINT_SERVER=school.address, QUILLPRINT_CORPUS=school.corpus)
    paths = [path for path in tmp_path.glob("export/**/*") if path.is_file()]
    files = {str(path.relative_to(tmp_path)): path.read_bytes() for path in paths}
    copy = school.using(f"{school.corpus} again")
    for upload in files, {"export.zip": zipped(files)}:
        review = visitor.submit("/add", {"corpus": copy.corpus}, files=upload)
        assert "cases will be restored" in review.text
        press(visitor, review, "Store")
        assert (copy.case(case.id), copy.info().retention_days) == (school.case(case.id), 400)
        copy.delete_corpus()


def test_removing_a_student_reaches_kept_results_and_those_in_memory(visitor, school):
    corpus = {"corpus": school.corpus}
    text = {"files_text": essay(OTHER, 2)}
    results = [
        visitor.submit(f"/ask/verify?corpus={school.corpus}", {"author": OTHER, **text}),
        visitor.submit(f"/ask/attribute?corpus={school.corpus}", {"closed_set": "on", **text}),
        visitor.submit(f"/screen-stored?corpus={school.corpus}"),
    ]
    kept = [press(visitor, result, "Keep it") for result in results]
    school.keep(f"<p>{OTHER.lower().replace(' ', '_')}.docx</p><q>their words</q>", title="A comparison")
    assert len(visitor.page("/cases", kind="kept", **corpus).rows()) == 4

    def runs(text):
        words = re.findall(r"\w+", text.lower())
        return set(zip(words, words[1:], words[2:], strict=False))

    def shown():
        pages = (html.fromstring(school.case_text(case.id)) for case in school.cases())
        return " | ".join(part for page in pages for part in page.xpath("//text()[not(parent::style)]"))

    others = set().union(*(runs(text) for header, text in essays(STUDENTS, 0, 1, 3) if header.author != OTHER))
    theirs = set().union(*(runs(text) for _, text in essays([OTHER], 0, 1, 3))) - others
    quoted = len(theirs & runs(shown()))
    removing = visitor.page("/author/remove", author=OTHER, **corpus)
    assert "0 submissions and 1 case would be erased" in removing.text
    assert OTHER not in press(visitor, removing, "Remove").text + visitor.page("/results").text
    assert [visitor.page(page.url).status for page in (*results, *kept)] == [404, 404, 404, 404, 200, 200]
    assert not re.search(OTHER.replace(" ", "."), shown(), re.IGNORECASE)
    assert quoted > 50
    assert theirs & runs(shown()) == set()
    press(visitor, visitor.page(kept[1].link("Delete the case…")), "Delete")
    assert len(list(school.cases())) == 2


def test_a_student_who_has_only_handed_in_has_a_page_and_can_be_removed(visitor, small):
    page = hand_in(visitor, small, {"Zora New": BOUGHT})
    student = visitor.page(visitor.page(page.link("Zora New")).link("All their work"))
    assert "not judged" in student.rows()[0]
    press(visitor, visitor.page(student.link("Remove the author…")), "Remove")
    assert list(small.submissions()) == []


def test_a_reader_sees_cases_and_changes_none(serve, client, monkeypatch):
    monkeypatch.setattr("quillprint.web.listing.ROWS_A_PAGE", 2)
    client.create_corpus()
    ids = [client.keep("<p>Kept</p>", title=f"Result {number}") for number in range(3)]
    named = {"corpus": client.corpus, "assignment": NAME, "id": ids[0]}
    writes = ["/case/note", "/case/delete", "/keep/a", "/corpus/retain", "/submission/correct", "/submission/remove"]
    writes += [f"/assignment/{change}" for change in ("screen", "accept", "undo", "delete")]
    with Visitor(f"{serve(client, token=WRITE, read_token=READ).partition('?')[0]}?token={READ}") as reader:
        assert {reader.post(path, params=named).status_code for path in writes} == {403}
        newest = reader.page("/cases", corpus=client.corpus, find="result")
        assert [row[0] for row in reader.page(newest.link("Older")).rows()] == ["Result 0"]
        assert reader.page("/case", **named).tree.xpath("//main//form") == []


def test_a_suggestion_is_taken_before_the_result_unless_a_name_is_typed(visitor, presidents):
    texts = {"Grant": essay("Ulysses S. Grant", 2), "Reagen": BOUGHT, "Trumann": essay(WRITER, 5)}
    review = visitor.submit(f"/screen?corpus={presidents.corpus}", files={"class.zip": moodle(texts)})
    assert review.tree.xpath("//td/input[@type = 'text']/@value") == ["Reagen", "Trumann", "Grant"]
    page = press(visitor, review, "Screen", **{"meant-1": "Reagan", "meant-2": "Truman", "author-2": "Coolidge"})
    assert sorted(row[0] for row in page.rows()) == ["Coolidge", "Grant", "Reagan"]
    assert list(presidents.assignments()) == []


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Ann Le", ["Anna Lee", "Ann Lee"]),
        ("Oberg, Nils", ["Nils Öberg"]),
        ("Liz Smith", ["Elizabeth Mary Smith"]),
        ("nils", ["Nils Öberg"]),
        ("Zora Khan", []),
    ],
)
def test_suggestions_are_alike_and_the_absent_come_first(name, meant):
    authors = ["Ann Lee", "Anna Lee", "Elizabeth Mary Smith", "Nils Öberg"]
    assert did_you_mean([name], authors, handed_in={"Ann Lee"}) == {name: meant}
