"""Replacing erases an earlier draft, and nothing else."""

import pytest

from quillprint.client import DocumentHeader, Outcome, Reason
from tests.ingest.test_near_copies import ESSAY, draft
from tests.texts import addresses, held_back, passage

OTHER = passage(addresses("Grant")[1], 1000)


@pytest.mark.parametrize(
    ("text", "replaces"),
    [
        (draft(ESSAY, 0.05), True),
        (passage(ESSAY, 700), True),
        (f"{ESSAY} {passage(addresses('Grant')[2], 3000)}", True),
        (passage(addresses("Grant")[2], 2000), False),
        (f"{passage(ESSAY, 400, 0)} {passage(addresses('Grant')[2], 800)}", False),
        ("See you tomorrow.", False),
    ],
    ids=["revised", "cut", "extended", "unrelated", "same prompt", "short"],
)
def test_only_a_draft_is_replaced_by_title(client, text, replaces):
    client.create_corpus()
    essay, other = (client.add(one, author="Ann", title="Essay").document.id for one in (ESSAY, OTHER))
    result = client.add(text, author="Ann", title="Essay", replace=True)
    assert (result.outcome, result.same_title) == (Outcome.REPLACED if replaces else Outcome.ADDED, not replaces)
    assert {one.id for one in client.documents()} == {other, result.document.id, *[essay] * (not replaces)}


def test_the_command_keeps_last_weeks_essay_and_fails_on_a_draft_that_it_does_not_store(cli, tmp_path):
    for week, text in {"a1": ESSAY, "a2": OTHER, "a3": draft(ESSAY, 0.03)}.items():
        (tmp_path / week / "Ann").mkdir(parents=True)
        (tmp_path / week / "Ann/Essay.txt").write_text(text, encoding="utf-8")
    cli("ingest", tmp_path / "a1")
    assert "stored beside" in cli("ingest", tmp_path / "a2", "--replace").err
    (line,) = cli("ingest", tmp_path / "a3", "--json", status=1).lines
    assert (line["outcome"], line["code"]) == ("near_copy", "duplicate_text")
    assert "1 replaced" in cli("ingest", tmp_path / "a3", "--replace").out
    assert sorted(one["words"] for one in cli("list", "--json").lines) == [1000, 2000]


def test_new_labels_change_no_answer_and_make_no_refit_due(small):
    before = small.attribute(held_back("Reagan"))
    by_id, by_title, relabelled, _ = small.documents(author="Reagan")
    small.add(small.text(by_id.id), author="Reagan", title="New", id=by_id.id, metadata={"year": "1982"})
    for metadata in {"year": "1983"}, {"mark": "A"}, {}:
        small.add(small.text(by_title.id), author="Reagan", title=by_title.title, replace=True, metadata=metadata)
    small.relabel(relabelled.id, title="Newer")
    after = small.attribute(held_back("Reagan"))
    assert (after.author, after.candidates, after.reasons) == ("Reagan", before.candidates, before.reasons)
    assert not small.info().stale
    assert small.publish().version.generation == before.version.generation
    labels = {one.id: (one.title, one.metadata) for one in small.documents(author="Reagan")}
    assert [labels[one.id] for one in (by_id, by_title, relabelled)] == [
        *(("New", {"year": "1982"}), (by_title.title, {"year": "1983", "mark": "A"}), ("Newer", {}))
    ]


def test_a_document_that_is_relabelled_in_its_own_call_is_searchable(small):
    list(small.add_many((DocumentHeader(author="Grant", title=title, id="mine"), ESSAY) for title in "AB"))
    assert small.attribute(ESSAY, closed_set=True).candidates[0].author == "Grant"


def test_a_document_moves_to_another_author_with_its_text(small, fails):
    moved = next(small.documents(author="Reagan"))
    text = small.text(moved.id)
    assert small.relabel(moved.id, author="coolidge").author == "Coolidge"
    assert (small.text(moved.id), small.info().stale) == (text, True)
    with fails(Reason.DOCUMENT_NOT_FOUND):
        small.relabel("missing", title="T")
