"""Making submissions known work."""

from itertools import permutations

import pytest

from quillprint.client import Consistency, Reason
from tests.assignments.conftest import STUDENTS
from tests.assignments.test_handing_in import CHEAT, LATE, WORK, files
from tests.casework import BOUGHT, essay


@pytest.fixture
def verdicts(school):
    screening = school.screen(files([name for name in STUDENTS if name != LATE]), assignment="A")
    return {one.author: one.verification for one in screening.results}


def accepted(school):
    return {one.author for one in school.documents() if one.title == "A"}


def test_one_action_accepts_the_consistent_and_can_be_undone(school, verdicts):
    consistent = {name for name, answer in verdicts.items() if answer.verdict is Consistency.CONSISTENT}
    before, done = list(school.documents()), school.accept("A")
    assert (done.accepted, done.waiting) == (len(consistent), len(verdicts) - len(consistent))
    assert accepted(school) == consistent == {one.author for one in school.submissions() if one.accepted_as}
    assert len(consistent) > 5 and school.accept("A").accepted == 0
    school.publish()
    again = {one.author: one for one in school.screen_assignment("A").results}
    assert all(again[name].accepted and again[name].verification == verdicts[name] for name in consistent)
    assert again[CHEAT].verification.verdict is Consistency.INCONSISTENT
    assert again[CHEAT].verification.case != verdicts[CHEAT].case
    assert "classmates" in school.verify(WORK[LATE], author=LATE, assignment="A").population
    assert school.undo_accept("A", authors=min(consistent)) == 1
    assert school.undo_accept("A") == len(consistent) - 1
    assert list(school.documents()) == before


def test_a_flagged_one_needs_its_name_and_a_confirmation(school, verdicts, fails):
    with fails(Reason.NEEDS_CONFIRMATION, verdicts[CHEAT].case):
        school.accept("A", authors=[STUDENTS[0], CHEAT])
    with fails(Reason.NEEDS_CONFIRMATION, "handed in for 'A'"):
        school.add(BOUGHT, author=CHEAT, title="again")
    with fails(Reason.AUTHOR_NOT_FOUND):
        school.accept("A", authors=[LATE])
    with fails(Reason.AUTHOR_NOT_FOUND):
        school.accept("A", authors=[""], confirmed=True)
    assert not accepted(school)
    school.accept("A", confirmed=True)
    assert CHEAT not in accepted(school)
    assert school.accept("A", authors=[CHEAT], confirmed=True).accepted == 1


def test_a_flagged_text_becomes_known_by_no_other_way(school, verdicts, fails):
    edited, flag = f"My own essay. {BOUGHT.replace(' and ', ' & ', 5)[:-200]}", verdicts[CHEAT].case
    softened = school.verify(BOUGHT, author=CHEAT, assignment="A", file_name="essay.txt", flag_rate=0.0001)
    elsewhere = school.screen([("Nobody Known", "essay.txt", edited)], assignment="B").results[0].submission_id
    assert school.relabel_submission("B", elsewhere, author=CHEAT).doubt.id in (flag, softened.case)
    with fails(Reason.NEEDS_CONFIRMATION):
        school.accept("B", authors=[CHEAT])
    school.verify(essay(CHEAT, 2), author=CHEAT, assignment="A")  # which replaces the flagged submission
    with fails(Reason.NEEDS_CONFIRMATION):
        school.add(edited, author=CHEAT, title="again")
    stored = school.add(edited, author="Its True Writer", title="again").document
    with fails(Reason.NEEDS_CONFIRMATION):
        school.relabel(stored.id, author=CHEAT)
    for names in permutations([CHEAT, "Its True Writer"]):
        with fails(Reason.NEEDS_CONFIRMATION):
            school.rename(*names, merge=True)
    for case in (flag, softened.case):
        school.delete_case(case)
    assert school.relabel(stored.id, author=CHEAT).author == CHEAT


def test_an_essay_that_a_classmate_has_since_handed_in_too_waits(school, verdicts, fails):
    first = min(name for name, answer in verdicts.items() if answer.verdict is Consistency.CONSISTENT)
    second = school.verify(WORK[first], author=LATE, assignment="A")
    assert school.accept("A").accepted and first not in accepted(school)
    assert [one.doubt.id for one in school.submissions(author=first)] == [second.case]
    with fails(Reason.NEEDS_CONFIRMATION, second.case):
        school.accept("A", authors=[first])
    assert school.verify(essay(first, 0), author=LATE, assignment="A").evidence.matched_share
    assert school.accept("A").accepted == 1, "a copy of their earlier work says nothing about this essay"


def test_a_new_students_first_essay_enrols_them_and_a_later_draft_replaces_it(school):
    school.screen([("New Student", "essay.txt", BOUGHT)], assignment="A")
    assert school.accept("A").accepted == 0
    assert school.accept("A", authors=["new student"]).accepted == 1
    school.verify(f"{BOUGHT} {essay('Thomas Jefferson', 6)[:600]}", author="New Student", assignment="A")
    assert school.accept("A", authors=["New Student"], confirmed=True).accepted == 1
    assert [one.words > 1200 for one in school.documents(author="New Student")] == [True]
    school.delete_assignment("A")
    assert accepted(school) == {"New Student"}
