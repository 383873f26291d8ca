"""Submissions: how they are stored, replaced and judged."""

import pytest

from quillprint.classifier import cohort, screen
from quillprint.client import Consistency, DocumentHeader, Reason, ReasonCode
from tests.assignments.conftest import STUDENTS
from tests.casework import BOUGHT, essay
from tests.texts import passage

CHEAT, LATE, *_ = STUDENTS[9:]
WORK = {name: BOUGHT if name == CHEAT else essay(name, 2) for name in STUDENTS}


def files(names=STUDENTS):
    return [(name, "essay.txt", WORK[name]) for name in names]


def ratios(screening):
    return {one.author: one.verification.log10_likelihood_ratio for one in screening.results if one.verification}


def test_a_late_essay_is_judged_as_if_it_had_come_with_the_class(school):
    together = school.screen(files())
    assert not list(school.assignments()), "a question without an assignment stores nothing"
    school.screen(files([name for name in STUDENTS if name != CHEAT]), assignment="Week 1")
    late = school.verify(BOUGHT, author=CHEAT, assignment="week 1")
    assert late.verdict is Consistency.INCONSISTENT
    assert late.reasons[-1].code is ReasonCode.CLASS_REFERENCE
    assert late.log10_likelihood_ratio == pytest.approx(ratios(together)[CHEAT], abs=1e-4)
    assert ratios(school.screen_assignment("Week 1")) == pytest.approx(ratios(together), abs=1e-4)
    assert school.info().documents == 3 * len(STUDENTS) and not school.info().stale
    (listed,) = school.assignments()
    assert (listed.name, listed.submissions, listed.cases) == ("Week 1", len(STUDENTS), 2 * len(STUDENTS))


def test_beyond_the_panel_an_answer_does_not_depend_on_who_else_is_asked_about(school, monkeypatch):
    whole = ratios(school.screen(files()))
    for module in (cohort, screen):
        monkeypatch.setattr(module, "PANEL", 10)
    drawn = school.screen(files(), assignment="A")
    assert drawn.summary.against_class > 10
    assert max(abs(ratios(drawn)[name] - whole[name]) for name in whole) < 0.8
    for name in STUDENTS[::2]:
        alone = school.verify(WORK[name], author=name, file_name="essay.txt", assignment="A")
        assert alone.log10_likelihood_ratio == pytest.approx(ratios(drawn)[name], abs=1e-4)


def test_a_class_of_five_is_answered_from_the_rest_of_the_corpus(school):
    screening = school.screen(files(STUDENTS[7:12]), assignment="Seminar")
    assert (screening.summary.weighed, screening.summary.against_class) == (5, 0)
    grounds = school.case(screening.results[0].verification.case).grounds
    assert len(grounds.known_sha256) == 3 and len(grounds.reference_sha256) > 15


def test_handing_in_again_replaces_and_a_retry_changes_nothing(school):
    labels = {"author": LATE, "assignment": "A", "id": "lms-7", "metadata": {"course": "H1"}}
    first = school.verify(WORK[LATE], **labels, retry_key="one")
    version, (stored,) = school.info().version, school.submissions()
    assert (stored.id, stored.metadata, stored.case.id) == ("lms-7", {"course": "H1"}, first.case)
    assert school.verify(WORK[LATE], **labels, retry_key="one") == first
    assert school.info().version == version
    again = school.verify(WORK[LATE], **labels)
    assert [one.handed_in_at for one in school.submissions()] == [stored.handed_in_at]
    assert [other.id for other in school.case(again.case).others] == [first.case]
    school.verify(BOUGHT, **labels)
    assert [one.words for one in school.submissions()] == [len(BOUGHT.split())]
    assert school.case_text(first.case).split() == school.case_text(again.case).split() != BOUGHT.split()


def test_without_ids_a_students_new_files_replace_their_old_ones(school):
    halves = [(LATE, f"part {at}.txt", passage(WORK[LATE], 600, at)) for at in (0, 600)]
    school.screen([*halves, *files([CHEAT])], assignment="A")
    assert len(list(school.submissions(author=LATE))) == 2
    screening = school.screen([(LATE.upper(), "final.txt", WORK[LATE])], assignment="A")
    assert {(one.position, one.name) for one in screening.results} == {(0, "final.txt"), (1, "essay.txt")}


def test_a_refused_file_replaces_nothing(school, fails):
    school.verify(WORK[LATE], author=LATE, assignment="A")
    version = school.info().version
    with fails(Reason.TEXT_TOO_SHORT):
        school.verify("Sorry, wrong file.", author=LATE, assignment="A")
    with fails(Reason.INVALID_REQUEST, "metadata"):
        school.verify(BOUGHT, author=LATE, assignment="A", metadata={"x": "y" * 2000})
    with fails(Reason.INVALID_REQUEST, "one file"):
        school.verify([BOUGHT, WORK[LATE]], author=LATE, assignment="A")
    with fails(Reason.INVALID_REQUEST, "assignment's name"):
        school.verify(BOUGHT, author=LATE, assignment=" ")
    with fails(Reason.ASSIGNMENT_NOT_FOUND):
        school.screen_assignment("B")
    assert school.info().version == version
    twice = [(DocumentHeader(author=name, id="same"), WORK[name]) for name in STUDENTS[:2]]
    assert [one.position for one in school.screen(twice, assignment="C").results if one.failure] == [1]


def test_a_misspelt_name_is_kept_and_can_be_corrected(school, fails):
    with fails(Reason.AUTHOR_NOT_FOUND, "stored but not judged"):
        school.verify(WORK[LATE], author="Nobody Known", assignment="A")
    (stored,) = school.submissions()
    assert not stored.matched and not stored.case
    assert school.relabel_submission("A", stored.id, author=CHEAT).matched
    (wrong,) = school.screen_assignment("A", only=[stored.id]).results
    school.relabel_submission("A", stored.id, author=LATE)
    assert school.case(wrong.verification.case).case.outcome == "withdrawn"
    assert school.review("A").results[0].failure.reason is Reason.CASE_NOT_FOUND
    school.screen_assignment("A")
    school.verify(essay(LATE, 2)[:-500], author=LATE, assignment="A")
    school.remove(author=LATE)
    assert not list(school.cases()), "the withdrawn case has their text"


def test_a_text_that_comes_again_under_the_right_name_does_not_match_itself(school):
    school.screen([(f"{LATE}x", "essay.txt", WORK[LATE]), ("New Student", "essay.txt", BOUGHT)], assignment="A")
    assert not school.verify(WORK[LATE], author=LATE, assignment="A").evidence.matched_share
    assert school.verify(BOUGHT, author=CHEAT, assignment="A").evidence.matched_share, "this one is a copy"
    assert [one.author for one in school.submissions()] == ["New Student", LATE, CHEAT]


def test_an_id_never_replaces_another_students_submission(school, fails):
    labels = {"assignment": "A", "id": "1"}
    with fails(Reason.AUTHOR_NOT_FOUND):
        school.verify(WORK[LATE], author=f"{LATE}x", **labels)
    for _ in range(2):
        with fails(Reason.INVALID_REQUEST, "another student's submission"):
            school.verify(BOUGHT, author=CHEAT, **labels)
        school.verify(WORK[LATE], author=LATE, **labels)
    both = [(DocumentHeader(author=CHEAT, id=number), BOUGHT) for number in "12"]
    assert [one.position for one in school.screen(both, assignment="A").results if one.failure] == [0]
    assert [(one.id, one.author) for one in school.submissions()] == [("1", LATE), ("2", CHEAT)]


def test_a_copy_of_an_earlier_submission_is_found(school):
    school.verify(WORK[LATE], author=LATE, assignment="A")
    copy = school.verify(WORK[LATE], author=CHEAT, assignment="A")
    assert copy.evidence.matched_share > 0.9 and copy.verdict is not Consistency.CONSISTENT
    assert [match.author for one in school.review("A").results for match in one.matches] == [LATE]


def test_a_students_id_tells_namesakes_apart(school):
    school.add(essay(LATE, 0), author=LATE, title="essay 0", metadata={"student_id": "1001"})
    headers = [DocumentHeader(author=LATE, metadata={"student_id": number}) for number in ("1001", "2002")]
    for options in ({}, {"assignment": "A"}):
        results = school.screen(list(zip(headers, [WORK[LATE], BOUGHT], strict=True)), **options).results
        assert {one.author: bool(one.verification) for one in results} == {LATE: True, f"{LATE} (2002)": False}


def test_a_late_retry_undoes_nothing(school, fails):
    decided, labels = school.as_of(school.precondition()), {"author": LATE, "assignment": "A"}
    school.verify(BOUGHT, **labels, retry_key="first")
    assert decided.verify(BOUGHT, **labels).case, "nothing is left to do, so it is simply answered"
    decided.verify(WORK[CHEAT], author=CHEAT, assignment="B")
    school.verify(WORK[LATE], **labels)
    with fails(Reason.CHANGED_SINCE):
        school.verify(BOUGHT, **labels, retry_key="first")
    with fails(Reason.CHANGED_SINCE):
        decided.verify(BOUGHT, **labels)
    for write in (lambda: decided.delete_assignment("A"), lambda: decided.accept("A", authors=LATE)):
        with fails(Reason.CHANGED_SINCE):
            write()
    school.set_retention(400)
    with fails(Reason.CHANGED_SINCE):
        decided.set_retention(1)
    decided = school.as_of(school.precondition())
    school.remove(author=LATE)
    with fails(Reason.CHANGED_SINCE):
        decided.verify(WORK[LATE], **labels)
    assert [one.author for one in school.submissions()] == [CHEAT]
