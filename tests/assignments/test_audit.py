"""What the audit trail and the metrics say of submissions and cases."""

from quillprint.rpc.verdicts import verdict_counts
from quillprint.runtime.logs import listening
from tests.assignments.conftest import STUDENTS
from tests.assignments.test_handing_in import LATE, WORK, files
from tests.waiting import until


def test_the_trail_says_which_cases_were_shown_and_what_was_changed(school):
    lines = {}
    with listening(lambda _, fields: lines.update({fields.get("method", "").rpartition("/")[2]: fields})):
        answer = school.verify(WORK[LATE], author=LATE, assignment="A")
        page = school.keep("<p>A page</p>", title="Kept")
        list(school.cases()), school.case(answer.case), list(school.export_casework())
        school.accept("A", authors=LATE, confirmed=True)
        (submission,) = school.submissions()
        school.undo_accept("A")
        school.remove(author=LATE)
        until(lambda: "RemoveDocuments" in lines)
    for call in ("Verify", "ListCases", "GetCase"):
        assert [(one["case"], one["verdict"]) for one in lines[call]["verdicts"]] == [(answer.case, answer.verdict)]
    assert set(lines["ExportCasework"]["ids"]) == {submission.id, answer.case, page}
    assert "sha256" not in lines["ExportCasework"] | lines["StoreCasework"], "no file was sent"
    assert all(submission.accepted_as in lines[call]["ids"] for call in ("AcceptSubmissions", "UndoAcceptance"))
    assert {submission.id, answer.case} <= set(lines["RemoveDocuments"]["ids"])
    assert LATE not in repr(lines)


def test_a_verdict_is_counted_once(school):
    before = sum(verdict_counts().values())
    for _ in range(2):
        screening = school.screen(files(STUDENTS[:3]), assignment="A", retry_key="one")
    school.screen_assignment("A", only=screening.results[0].submission_id)
    assert sum(verdict_counts().values()) - before == 4
