"""Asking whether an erasure is complete. Each answer is held against a search of the store's files."""

from contextlib import closing, suppress
from itertools import count

import pytest

from quillprint.client import Client
from quillprint.errors import Reason
from quillprint.serving import ServerOptions, serving
from quillprint.store.catalog import Catalog
from quillprint.store.writer import Writer
from tests.store.test_commits import Killed, Mortal, Process
from tests.store.test_erasure import AUTHOR, TITLE, add, after_a_removal, essays, remove, traces


@pytest.fixture
def qdrant(tmp_path):
    with closing(Mortal(tmp_path)) as qdrant:
        yield qdrant


def test_the_command_and_the_client_tell_what_remains(cli, tmp_path, fails):
    with serving(tmp_path / "data", ServerOptions(retention=600)) as address, Client(address) as client:
        client.create_corpus()
        list(client.add_many(essays()))
        client.publish()
        client.refit()
        assert client.erasure().complete
        client.remove(author=AUTHOR)
        asked = client.erasure()
        assert (asked.complete, asked.texts_remain, asked.learned_remains) == (False, True, True)
        assert client.erasure(asked.revision - 1).complete
        with fails(Reason.INVALID_REQUEST, "not reached"):
            client.erasure(asked.revision + 1)
    assert "Still stored: texts or labels, and what a fit learned" in cli("erasure", status=1).out
    cli("refit")
    (line,) = cli("erasure", "--json", "--revision", asked.revision).lines
    assert (line["complete"], line["revision"]) == (True, asked.revision)
    assert not traces(tmp_path / "data")
    assert "no corpus" in cli("erasure", "--corpus", "other", status=1).err


def test_an_erasure_that_is_killed_at_any_step_is_not_called_complete(tmp_path):
    for lives in count():
        with closing(Mortal(tmp_path / str(lives))) as qdrant:
            writer = after_a_removal(qdrant)
            qdrant.lives = lives
            with suppress(Killed):
                writer.sweep("c")
            finished = qdrant.lives >= 0
            assert Writer(Catalog(qdrant), retention=0).erasure("c").complete is finished
        if finished:
            break
    assert lives >= 5
    assert not traces(tmp_path / str(lives))


def test_a_fit_that_saw_the_text_counts_until_it_is_dropped(qdrant):
    process = Process(qdrant, "c").seed()

    def meanwhile(stage, done, total):
        if (stage, done) == ("Counting", 0):
            process.editor.remove("c", ids=[], author="Grant", title="b")

    process.refit(meanwhile)
    erasure = process.writer.erasure("c")
    assert (erasure.texts_remain, erasure.learned_remains) == (False, True)
    patient = Process(qdrant, "c", retention=600)
    patient.refit()
    assert patient.writer.erasure("c").learned_remains
    process.writer.sweep("c")
    assert process.writer.erasure("c").complete
    answers = []
    patient.refit(lambda *_: answers.append(patient.writer.erasure("c").complete))
    assert all([*answers, patient.writer.erasure("c").complete])


def test_later_removals_and_a_reader_s_memory_do_not_hold_an_answer_back(qdrant):
    writer, standby = after_a_removal(qdrant), Writer(Catalog(qdrant), retention=600)
    first = standby.erasure("c")
    writer.sweep("c")
    add(writer, TITLE)
    remove(writer, TITLE)
    assert [first.complete, standby.erasure("c", first.revision).complete] == [False, True]
    assert not standby.erasure("c").complete
