"""What is erased while a submission is being judged stays erased."""

import pytest

from quillprint.classifier import service
from quillprint.classifier.ingest_link import IngestLink
from quillprint.client import Reason
from quillprint.text.normalising import content_digest
from tests.assignments.conftest import STUDENTS
from tests.casework import BOUGHT, essay

GONE, COPIER, OTHER = STUDENTS[:3]
TEXT = essay(GONE, 2)
LABELS = {"author": GONE, "assignment": "A", "id": "s1"}


@pytest.fixture
def while_judging(monkeypatch):
    """Has something done once, after the next answers have been reached and before their cases are stored."""
    store, waiting = IngestLink.store, []

    def overtaken(link, items):
        items = list(items)
        if items[0].case and waiting:
            waiting.pop()()
        return store(link, items)

    monkeypatch.setattr(IngestLink, "store", overtaken)
    return waiting.append


def remove_submission(school):
    school.delete_submissions("A", ["s1"])


def remove_and_hand_in_another(school):
    remove_submission(school)
    school.verify(BOUGHT, **LABELS)


def delete_assignment(school):
    school.delete_assignment("A")


def delete_and_begin_again(school):
    school.delete_assignment("A")
    school.verify(essay(OTHER, 2), author=OTHER, assignment="A")


def remove_student(school):
    school.remove(author=GONE)


def holders(school):
    """The authors of the submissions and cases that hold the erased text."""
    digest = content_digest(TEXT)
    return [one.author for one in (*school.submissions(), *school.cases()) if one.text_sha256 == digest]


REMOVALS = [
    remove_submission,
    remove_and_hand_in_another,
    delete_assignment,
    delete_and_begin_again,
    remove_student,
]


@pytest.mark.parametrize("remove", REMOVALS)
def test_a_text_that_is_erased_while_it_is_judged_does_not_come_back(school, while_judging, fails, remove):
    school.verify(essay(OTHER, 2), author=OTHER, assignment="A")
    while_judging(lambda: remove(school))
    with fails(Reason.CHANGED_SINCE):
        school.verify(TEXT, **LABELS)
    assert holders(school) == []


def test_nor_does_one_that_is_erased_before_its_judging_begins(school, monkeypatch, fails):
    hand_in, waiting = service.hand_in, [remove_submission]

    def overtaken(*arguments):
        handed_in = hand_in(*arguments)
        if waiting:
            waiting.pop()(school)
        return handed_in

    school.verify(essay(OTHER, 2), author=OTHER, assignment="A")
    monkeypatch.setattr(service, "hand_in", overtaken)
    with fails(Reason.CHANGED_SINCE):
        school.verify(TEXT, **LABELS)
    assert holders(school) == []


def test_the_rest_of_the_class_is_answered(school, while_judging):
    school.verify(TEXT, **LABELS)
    school.verify(essay(OTHER, 2), author=OTHER, assignment="A")
    while_judging(lambda: remove_submission(school))
    results = {one.author: one for one in school.screen_assignment("A").results}
    assert results[GONE].failure.reason is Reason.CHANGED_SINCE and not results[GONE].verification
    assert school.case(results[OTHER].verification.case).case.author == OTHER
    assert holders(school) == []


def test_a_classmate_who_copied_a_removed_student_is_judged_again_without_them(school, while_judging):
    while_judging(lambda: remove_student(school))
    gone, copier = sorted(
        school.screen([(GONE, "a.txt", TEXT), (COPIER, "b.txt", TEXT)], assignment="A").results,
        key=lambda result: result.position,
    )
    assert gone.failure.reason is Reason.CHANGED_SINCE
    assert holders(school) == [COPIER, COPIER], "their own submission and its case"
    assert GONE not in repr(school.case(copier.verification.case))


def test_a_removed_student_s_name_does_not_come_back_in_a_file_s_name(school, while_judging):
    while_judging(lambda: remove_student(school))
    answer = school.verify(essay(OTHER, 2), author=OTHER, assignment="A", file_name=f"From {GONE}.txt")
    assert school.case(answer.case).case.title == "From [removed].txt"
