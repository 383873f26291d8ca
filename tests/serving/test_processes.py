"""The services as separate processes on one Qdrant. The tests share them, and run in order."""

from types import SimpleNamespace

import pytest

from benchmarks.concurrent_clients import attributing, many_clients
from benchmarks.processes import Site
from quillprint.client import Strategy
from tests.systems import posix
from tests.texts import held_back, known, passage
from tests.waiting import until

AUTHORS = ("Jefferson", "Coolidge", "Reagan")
QUESTIONS = [(name, passage(held_back(name), 1500)) for name in AUTHORS]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        ingest, search = site.serve("ingest", "--lease", 3), [site.serve("search"), site.serve("search")]
        classifier = site.classifier(*search)
        client = site.client(classifier, ingest)
        client.create_corpus()
        list(client.add_many(known(*AUTHORS, count=3)))
        client.publish()
        yield SimpleNamespace(site=site, ingest=ingest, search=search, classifier=classifier, client=client)


@pytest.mark.parametrize(("strategy", "newcomer"), [(Strategy.SCAN, "Grant"), (Strategy.RANGE, "Wilson")])
def test_sixteen_clients_are_answered_rightly_during_writes_and_a_refit(running, strategy, newcomer):
    client = running.client
    with many_clients(attributing(client, QUESTIONS, strategy)) as tally:
        tally.wait_for(16)
        for header, text in known(newcomer, count=2):
            client.add(text, author=header.author, title=header.title)
        client.remove(author=newcomer, title="address 0")
        client.publish()
        tally.wait_for(32)
    assert (tally.errors, tally.wrong) == ([], [])
    assert len(tally.generations) >= 2


def test_calls_are_spread_over_the_replicas_and_survive_losing_one(running):
    with many_clients(attributing(running.client, QUESTIONS, Strategy.SCAN)) as tally:
        tally.wait_for(32)
        calls = [len(replica.events("call")) for replica in running.search]
        running.search[0].kill()
        tally.wait_for(32)
    assert (tally.errors, tally.wrong) == ([], [])
    assert min(calls) > max(calls) / 2


def test_a_second_writer_waits_and_takes_over_from_a_killed_one(running):
    second = running.site.serve("ingest", "--lease", 3)
    client = running.site.client(running.classifier, second)
    until(lambda: second.events("lease"))
    assert [event["state"] for event in second.events("lease")] == ["waiting"]
    assert not any(event["ready"] for event in second.events("health"))
    running.ingest.kill()
    until(lambda: any(event["ready"] for event in second.events("health")))
    client.rename("Reagan", "Ronald")
    assert client.attribute(QUESTIONS[2][1]).candidates[0].author == "Ronald"


@posix
def test_sigterm_ends_a_service_cleanly_and_its_log_is_json_without_secrets(running):
    for service in (running.classifier, running.search[1]):
        service.process.terminate()
        service.process.communicate()
        assert service.process.returncode == 0
        assert service.events("health")[-1]["obstacle"] == "stopping"
        assert not service.events("fault")
        assert not any(secret in service.log.read_text() for secret in (running.site.token, "Congress"))
