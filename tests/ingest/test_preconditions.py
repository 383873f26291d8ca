"""Writes that arrive late, or twice, through real gRPC."""

from dataclasses import replace

import pytest

from quillprint.client import Client, DocumentHeader, Outcome, Overrides, QuillprintError, Reason
from quillprint.client.new_corpus import corpus_to_fill
from quillprint.ingest.documents import Editor
from quillprint.serving import serving
from tests.store.test_erasure import AUTHOR, traces
from tests.test_docs import examples
from tests.texts import addresses, passage


def essay(number, words=150):
    return passage(addresses("Grant")[number], words)


def listed(client):
    return [(one.author, one.title, one.words, dict(one.metadata)) for one in client.documents()]


@pytest.fixture
def school(client):
    client.create_corpus()
    client.add(essay(0), author="Ann", title="first", id="a")
    client.add(essay(1), author="Bob", title="first", id="b")
    return client


def decided(client):
    return client.as_of(client.precondition())


def add(number, words=150, **labels):
    return lambda client: client.add(essay(number, words), **{"author": "Ann", "title": "new"} | labels)


def remove_ann(client):
    client.remove(author="Ann")


def remove_and_enrol_ann(client):
    remove_ann(client)
    add(3, title="again")(client)


def delete_and_make_again(client):
    client.delete_corpus()
    client.create_corpus()
    for number in range(4):  # past the revision that the precondition names
        add(number, id="abcd"[number])(client)


OVERTAKEN = {
    "a version by id": (add(2, id="a"), add(3, id="a")),
    "a new id": (add(2, id="c"), add(3, id="c")),
    "a draft": (add(0, 160, title="first", replace=True), add(0, 170, title="first", replace=True)),
    "labels": (add(0, id="a", metadata={"mark": "C"}), add(0, id="a", metadata={"mark": "A"})),
    "labels without an id": (
        add(0, title="first", replace=True, metadata={"mark": "C"}),
        add(0, title="first", replace=True, metadata={"mark": "A"}),
    ),
    "a removed text": (add(2), lambda client: client.remove(ids=[add(2, id="c", title="x")(client).document.id])),
    "a removed student": (add(2), remove_ann),
    "one spelled otherwise": (add(2, author="ANN"), remove_ann),
    "one who came back": (add(2), remove_and_enrol_ann),
    "a renamed student": (add(2), lambda client: client.rename("Ann", "Anne")),
    "a merged student": (add(2), lambda client: client.rename("Ann", "Bob", merge=True)),
    "a removal": (remove_ann, remove_and_enrol_ann),
    "a removal by id": (lambda client: client.remove(ids=["a"]), add(2, id="a")),
    "a title": (lambda client: client.relabel("a", title="old"), lambda client: client.relabel("a", title="newer")),
    "a move to a removed student": (lambda client: client.relabel("b", author="Ann"), remove_ann),
    "a rename": (lambda client: client.rename("Ann", "Anne"), remove_and_enrol_ann),
    "a rename to a removed student": (lambda client: client.rename("Bob", "Ann"), remove_ann),
    "a text for a deleted corpus": (add(5, author="Cy"), delete_and_make_again),
    "a deletion": (Client.delete_corpus, delete_and_make_again),
    "a publication": (Client.publish, delete_and_make_again),
    "a creation": (Client.create_corpus, delete_and_make_again),
}


@pytest.mark.parametrize(("late", "meanwhile"), OVERTAKEN.values(), ids=OVERTAKEN)
def test_a_write_that_was_overtaken_changes_nothing(school, late, meanwhile, fails):
    earlier = decided(school)
    meanwhile(school)
    before = listed(school)
    with fails(Reason.CHANGED_SINCE):
        late(earlier)
    assert listed(school) == before


def test_other_writes_do_not_stand_in_the_way_and_a_repeat_is_unchanged(school):
    earlier = decided(school)
    add(3, title="another")(school)
    school.remove(ids=["a"])
    school.remove(author="Bob")
    assert [add(2, id="c")(earlier).outcome for _ in range(2)] == [Outcome.ADDED, Outcome.UNCHANGED]
    assert add(1, author="Bob")(school).outcome is Outcome.ADDED  # a new decision


def test_a_batch_loses_only_what_was_overtaken_and_not_what_it_wrote_itself(school, monkeypatch):
    monkeypatch.setattr("quillprint.ingest.service._COMMIT_BYTES", 1)
    monkeypatch.setattr("quillprint.ingest.reading_tasks._TASK_FILES", 1)
    earlier, header = decided(school), DocumentHeader(author="Bob", title="t", id="c")
    remove_ann(school)
    batch = [(header, essay(2)), (replace(header, author="Ann", id="d"), essay(3)), (header, essay(4))]
    results = list(earlier.add_many(batch))
    assert [result.outcome for result in results] == [Outcome.ADDED, Outcome.REFUSED, Outcome.REPLACED]
    assert results[1].failure.reason is Reason.CHANGED_SINCE


def test_a_late_creation_does_not_bring_a_deleted_corpus_back(school, fails):
    earlier = decided(school)
    school.delete_corpus()
    with fails(Reason.CORPUS_NOT_FOUND):
        earlier.create_corpus()


def test_a_late_refit_does_not_undo_newer_settings(school, fails):
    earlier = decided(school)
    school.refit(Overrides(k=7))
    with fails(Reason.CHANGED_SINCE):
        earlier.refit(Overrides(k=3))
    assert earlier.refit(Overrides(k=7)).profile.k == 7


@pytest.mark.parametrize("precondition", ["", "7", "x" * 32 + "-1", "0" * 32 + "-" + "9" * 5000])
def test_a_precondition_that_was_never_given_is_refused(school, precondition, fails):
    with fails(Reason.INVALID_REQUEST, "precondition"):
        remove_ann(school.as_of(precondition))


def test_it_holds_after_the_erasure_and_a_restart_and_keeps_no_name(tmp_path, fails):
    with serving(tmp_path) as address, Client(address) as client:
        client.create_corpus()
        precondition = client.precondition()
        add(0, author=AUTHOR)(client.as_of(precondition))
        client.remove(author=AUTHOR)
        client.publish()
    with serving(tmp_path) as address, Client(address) as client, fails(Reason.CHANGED_SINCE):
        add(0, author=AUTHOR)(client.as_of(precondition))
    assert not traces(tmp_path)


@pytest.mark.parametrize("removed", [False, True])
def test_the_client_sends_a_text_again_when_the_answer_is_lost_and_undoes_nothing(school, monkeypatch, removed):
    def lose_the_answer(editor, *arguments, store=Editor.add):
        monkeypatch.undo()
        store(editor, *arguments)
        if removed:
            remove_ann(school)
        raise QuillprintError(Reason.SERVICE_UNAVAILABLE, "The connection broke.")

    monkeypatch.setattr(Editor, "add", lose_the_answer)
    (result,) = school.add_many([(DocumentHeader(author="Ann", title="new"), essay(2))])
    assert result.outcome is (Outcome.REFUSED if removed else Outcome.UNCHANGED)
    assert len(listed(school)) == (1 if removed else 3)


def test_the_manual_s_example_runs(school, capsys):
    example = {}
    exec(next(code for code in examples("python") if "as_of" in code), example)
    job = example["decide"](school, "Ann", essay(2))
    example["attempt"](school, job)
    assert school.remove(author="Ann") == 2
    example["attempt"](school, job)
    assert capsys.readouterr().out.startswith("Not stored: The author was removed")


@pytest.mark.parametrize("write", [add(0), lambda client: client.keep("<p>A page</p>", title="Kept")])
def test_the_clean_up_of_a_new_corpus_spares_what_another_has_just_stored(client, monkeypatch, write):
    delete = Client.delete_corpus

    def overtaken(self, **options):
        write(client)
        delete(self, **options)

    with monkeypatch.context() as patch, corpus_to_fill(client):
        patch.setattr(Client, "delete_corpus", overtaken)
    assert len([*client.documents(), *client.cases()]) == 1
