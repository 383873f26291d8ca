"""Cases last until they are erased, and then leave nothing."""

import json
import time
from types import SimpleNamespace

import pytest

from quillprint.client import Client, Overrides, QuillprintError, Reason
from quillprint.ingest.casework import erasing, service
from quillprint.runtime.logs import listening
from quillprint.serving import serving
from quillprint.store.edge import EdgeQdrant
from tests.assignments.conftest import STUDENTS
from tests.assignments.test_handing_in import CHEAT, LATE, WORK, files
from tests.casework import essay
from tests.store.test_erasure import traces
from tests.text.test_facts import word_file
from tests.texts import passage

GONE, WORD = "Zebulon Quarrington", "zyzzogeton"


def everything(client):
    cases = [client.case(case.id) for case in client.cases()]
    return (
        list(client.assignments()),
        list(client.submissions()),
        cases,
        [client.case_text(one.case.id) for one in cases],
    )


def test_a_case_is_the_same_after_a_restart_a_refit_and_a_rename(data):
    with serving(data) as address, Client(address) as client:
        given = {one.author: one.verification for one in client.screen(files(), assignment="A").results}[CHEAT]
        client.add_note(given.case, "Talked it through.\r\nNo drafts.", outcome="referred")
        client.add_note(given.case, "Talked it through.\nNo drafts.", outcome="referred")
        before = client.case(given.case)
        client.accept("A")
        client.refit(Overrides(chunk_words=700))
        client.rename(CHEAT, "Another Name")
    with serving(data) as address, Client(address) as client:
        after = client.case(given.case)
        assert after.grounds == before.grounds and after.grounds.answer == given
        assert [(note.text, note.outcome) for note in after.notes] == [("Talked it through.\nNo drafts.", "referred")]
        assert [(one.id, one.outcome) for one in client.cases(author="Another Name")] == [(given.case, "referred")]
        texts = {one.author: one.text_sha256 for one in client.submissions()}
        assert after.case.text_sha256 == texts.pop("Another Name")
        assert len(after.grounds.reference_sha256) > 5 and set(after.grounds.reference_sha256) <= set(texts.values())


def test_removing_a_student_leaves_no_trace_of_any_name_that_they_had(data):
    own = f"{WORK[LATE]} A {WORD} indeed."
    with serving(data) as address, Client(address) as client:
        client.verify(word_file(WORK[STUDENTS[0]], author=GONE), author=STUDENTS[0], assignment="A")
        client.rename(LATE, GONE)
        client.verify(own, author=GONE, assignment="A")
        copied = client.verify(essay(LATE, 0), author=CHEAT, assignment="A", file_name=f"by {GONE}.txt")
        assert GONE in copied.reason
        client.add_note(copied.case, f"Admits copying from {GONE.upper()}.")
        page = client.keep(f"<p>{GONE} wrote <q>{WORD}</q></p><p>Others too</p>", title="Who wrote it?")
        client.rename(GONE, "Later Name")
        client.add_note(copied.case, "Later Name agrees.", outcome="upheld")
        assert vars(client.remove_author("Later Name")) == {"removed": 3, "submissions": 1, "cases": 1}
        client.publish()
        assert {one.author for one in (*client.submissions(), *client.cases())} == {STUDENTS[0], CHEAT, ""}
        after = client.case(copied.case)
        assert after.grounds.answer.verdict is copied.verdict and "[removed]" in after.grounds.answer.reason
        assert client.case_text(page) == "<p>[removed] wrote [removed]</p><p>Others too</p>"
        assert GONE.lower() not in repr(everything(client)).lower()
    assert not traces(data, {GONE, GONE.upper(), WORD, "Later Name"})


@pytest.mark.parametrize("since", ["nothing", "corrected", "deleted"])
def test_a_student_who_has_only_handed_in_can_be_removed(school, fails, since):
    school.screen([(GONE, "essay.txt", WORK[LATE]), (CHEAT, "essay.txt", f"{WORK[LATE]} The end.")], assignment="A")
    pages = [school.keep(f"<p>{name} wrote <q>this</q></p>", title="Kept") for name in (GONE, f"{GONE}son")]
    (theirs,), name = school.submissions(author=GONE), GONE.lower()
    assert GONE in repr(school.case(next(school.cases(author=CHEAT)).id))
    if since == "corrected":
        school.delete_case(pages.pop(0))
        school.relabel_submission("A", theirs.id, author=(name := LATE))
    elif since == "deleted":
        school.delete_submissions("A", [theirs.id])
    assert school.remove_author(name).submissions == (since != "deleted")
    assert school.case_text(pages[-1]).endswith("son wrote <q>this</q></p>"), "that is another name"
    school.delete_case(pages[-1])
    assert GONE not in repr(everything(school))
    with fails(Reason.AUTHOR_NOT_FOUND):
        school.remove(author=name)


def test_deleting_an_assignment_erases_it_alone(data):
    with serving(data) as address, Client(address) as client:
        case = client.verify(f"{WORK[LATE]} {WORD}", author=LATE, assignment="Xylophones").case
        client.add_note(case, GONE)
        kept = client.verify(WORK[CHEAT], author=CHEAT, assignment="B").case
        assert vars(client.delete_assignment("xylophones")) == {"submissions": 1, "cases": 1}
        assert [one.id for one in client.cases()] == [kept]
    assert not traces(data, {"Xylophones", WORD, GONE})


def test_after_the_retention_period_only_accepted_work_is_left(data, monkeypatch):
    with serving(data) as address, Client(address) as client:
        client.screen([(LATE, "a.txt", WORK[LATE]), (CHEAT, "b.txt", f"{WORK[CHEAT]} {WORD}")], assignment="A")
        client.accept("A", authors=[LATE], confirmed=True)
        assert vars(client.set_retention(30)) == {"submissions": 0, "cases": 0}
    now, events = time.time(), []
    for days, left in ((29, 2), (31, 0)):
        for module in (erasing, service):
            monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda days=days: now + days * 86400))
        with listening(lambda *event: events.append(event)), serving(data) as address, Client(address) as client:
            assert len(list(client.cases())) == left
            assert len(list(client.submissions())) == max(left, 1)
    assert [len(fields["ids"]) for event, fields in events if event == "expiry"] == [3]
    assert not traces(data, {WORD})


def test_a_corpus_that_cannot_be_written_keeps_no_command_from_reading(data, cli, monkeypatch):
    def full(*_, **__):
        raise QuillprintError(Reason.STORE_UNAVAILABLE, "The disk is full.")

    cli("corpus", "retain", 30)
    monkeypatch.setattr(service, "time", SimpleNamespace(time=lambda: time.time() + 2 * 86400))
    monkeypatch.setattr(EdgeQdrant, "upsert", full)
    assert cli("list", "--json").lines


def test_a_backup_carries_a_corpus_that_has_only_cases(cli, tmp_path):
    with serving(tmp_path / "data") as address, Client(address) as client:
        client.create_corpus()
        page = client.keep("<p>A comparison</p>", title="Kept")
        client.set_retention(90)
    cli("backup", tmp_path / "backups")
    assert "submissions and cases" in cli("corpus", "delete", status=2).err
    cli("corpus", "delete", "--yes")
    cli("restore", tmp_path / "backups")
    assert [line["case"] for line in cli("cases", "--json").lines] == [page]
    assert cli("info", "--json").lines[0]["retention_days"] == 90


def test_an_export_carries_it_all(data, cli, tmp_path):
    with serving(data) as address, Client(address) as client:
        screening = client.screen([*files(STUDENTS[:3]), ("Unknown Name", "x.txt", WORK[LATE])], assignment="A")
        client.verify(passage(WORK[STUDENTS[0]], 900), author=STUDENTS[0], assignment="A", id="7", metadata={"a": "b"})
        client.add_note(screening.results[0].verification.case, "Seen.", outcome="cleared")
        client.keep("<p>A page</p>", title="Kept")
        client.accept("A")
        client.set_retention(400)
        before = everything(client)
    cli("export", tmp_path / "backup")
    for _ in range(2):
        cli("ingest", tmp_path / "backup", "--corpus", "restored")
    with serving(data) as address, Client(address, "restored") as client:
        assert everything(client) == before
        assert client.info().retention_days == 400
    file = tmp_path / "backup/quillprint-casework.ndjson"
    assert json.loads(file.read_text().splitlines()[1])["submission"]["assignment"] == "A"
    file.write_text(file.read_text()[:-50])
    assert "is damaged" in cli("ingest", tmp_path / "backup", "--corpus", "restored", status=1).err


def test_a_write_that_is_cut_short_stores_nothing_and_loses_nothing(data, monkeypatch, fails):
    with serving(data) as address, Client(address) as client:
        client.verify(WORK[LATE], author=LATE, assignment="A")
        before = everything(client)
        with monkeypatch.context() as patch, fails(Reason.INTERNAL):
            patch.setattr(EdgeQdrant, "flush", lambda *_: 1 / 0)  # the records are written, and the manifest is not
            client.verify(WORK[CHEAT], author=LATE, assignment="A")
    with serving(data) as address, Client(address) as client:
        assert everything(client) == before
        client.keep("<p>The next commit must not adopt them.</p>", title="Later")
        assert list(client.submissions()) == before[1]
