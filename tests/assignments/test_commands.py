"""A term on the command line."""

from tests.assignments.conftest import STUDENTS
from tests.assignments.test_handing_in import CHEAT, LATE, WORK
from tests.text.test_facts import word_file

KEYS = {"case", "assignment", "author", "verdict", "log10_likelihood_ratio", "asked_at", "caller"}


def test_a_term(data, cli, tmp_path):
    for name in STUDENTS:
        (folder := tmp_path / ("late" if name == LATE else "class") / name).mkdir(parents=True)
        (folder / "essay.txt").write_text(WORK[name], encoding="utf-8")
    (tmp_path / "class" / STUDENTS[0]).rename(tmp_path / "class/Mis Spelt")
    week = "--assignment", "Week 1"
    first = cli("screen", tmp_path / "class", *week, "--json", status=1)
    cases = {line["author"]: line["case"] for line in first.lines if "case" in line}
    assert len(cases) == len(STUDENTS) - 2 and "assignment correct" in first.err
    assert f"is now {STUDENTS[0]}'s" in cli("assignment", "correct", "Week 1", "Mis Spelt", STUDENTS[0]).out
    (late,) = cli("verify", tmp_path / "late", "--author", LATE, *week, "--json").lines
    assert "classmates" in late["population"]
    listed = cli("cases", *week, "--json").lines
    assert len(listed) == len(STUDENTS) and all(line.keys() >= KEYS for line in listed)
    assert len(cli("list", "--json").lines) == 3 * len(STUDENTS)

    assert len(cli("screen", *week, "--json", "--report", tmp_path / "class.html").lines) == len(STUDENTS)
    cli(
        "cases", cases[CHEAT], "--note", "<b>No drafts</b>", "--outcome", "referred", "--report", tmp_path / "case.html"
    )
    page = (tmp_path / "case.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;No drafts" in page and "(later)" in page
    assert [name for name in STUDENTS if name in page] == [CHEAT]
    assert "Later, about the same text: inconsistent" in cli("cases", cases[CHEAT]).out

    assert "--yes" in cli("accept", *week, "--author", CHEAT, status=1).err
    (done,) = cli("accept", *week, "--json").lines
    assert len(cli("list", "--json").lines) == 3 * len(STUDENTS) + done["accepted"]
    assert "; accepted" in cli("assignment", "list", "Week 1").out
    assert cli("accept", *week, "--undo", "--json").lines[0]["removed"] == done["accepted"]
    assert "Removed 3 documents, 1 submission and 2 cases." in cli("remove", "--author", CHEAT).out
    assert "--yes" in cli("assignment", "delete", "Week 1", status=2).err
    cli("assignment", "delete", "Week 1", "--yes")
    assert not cli("cases", "--json").lines
    assert "assignment list" in cli("screen", *week, status=1).err


def test_a_name_that_links_bought_essays_is_shown_beside_the_verdicts(data, cli, tmp_path):
    for place, name in enumerate(STUDENTS):
        editor = "Kim Roe" if place < 3 else STUDENTS[0] if place == 3 else "User"
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "essay.docx").write_bytes(word_file(WORK[name], "The School", editor))
    lines = {line["author"]: line for line in cli("screen", tmp_path / "class", "--assignment", "A", "--json").lines}
    remarks = {
        name: [one["code"] for one in line["file_remarks"]] for name, line in lines.items() if line["file_remarks"]
    }
    assert remarks == {**{name: ["shared_name"] for name in STUDENTS[:3]}, STUDENTS[3]: ["other_students_name"]}
    assert lines[STUDENTS[3]]["file_facts"]["last_editor"] == ""
    assert "last edited by “Kim Roe”" in cli("cases", lines[STUDENTS[0]]["case"]).out
