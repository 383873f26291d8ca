"""A known text keeps what its file said about itself."""

import pytest

from quillprint.client import Outcome
from quillprint.text.facts import FileFacts
from quillprint.text.reading import read_file
from tests.text.test_facts import word_file
from tests.texts import addresses, passage

ESSAY = word_file(passage(addresses("Grant")[0], 1200))
READING = read_file(ESSAY)
FULL = {"notes": "x" * 1995}


@pytest.mark.parametrize("options", [{}, {"id": "essay"}, {"replace": True}])
@pytest.mark.parametrize("first", [ESSAY, READING.text], ids=["file", "plain text"])
def test_facts_are_learned_once_beside_the_callers_metadata(client, first, options):
    client.create_corpus()
    labels = {"author": "Ann", "title": "Essay", "metadata": FULL, **options}
    client.add(first, **labels)
    assert client.add(ESSAY, **labels).outcome is Outcome.UNCHANGED
    version = client.info().version
    assert {client.add(again, **labels).outcome for again in (ESSAY, READING.text)} == {Outcome.UNCHANGED}
    assert client.info().version == version
    assert [one.metadata for one in client.documents()] == [FULL | READING.facts.to_metadata()]


def test_facts_survive_an_export(client, address, cli, tmp_path):
    client.create_corpus()
    client.add(ESSAY, author="Ann", title="Essay", metadata=FULL)
    cli("export", tmp_path / "backup", "--server", address, "--corpus", client.corpus)
    client.remove(author="Ann")
    client.ingest(tmp_path / "backup")
    assert [FileFacts.from_metadata(one.metadata) for one in client.documents()] == [READING.facts]


def test_an_answers_documents_carry_no_facts(small):
    added = small.add(word_file(passage(addresses("Reagan")[5], 1200)), author="Reagan", title="Essay").document
    (repeat,) = small.verify(small.text(added.id), author="Reagan").evidence.repeats
    assert added.metadata["file_author"] and (repeat.document.id, repeat.document.metadata) == (added.id, {})
