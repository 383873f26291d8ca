import numpy as np
import pytest

from quillprint.classifier.replicas import SearchReplicas
from quillprint.client import Client, Distance, Filter, Overrides, Reason, Strategy
from quillprint.corpus.values import Version
from quillprint.search import sequence_profiles
from quillprint.search.postings import Postings
from quillprint.serving import ServerOptions, serving
from quillprint.similarity.distances import exact_distance
from tests.texts import KNOWN, addresses, held_back, known, passage


@pytest.fixture(scope="module")
def fine(address):
    """Hundreds of small fragments, so that the filter and the bounds have work to do."""
    with Client(address, "fine") as client:
        client.create_corpus(Overrides(profile="s3", chunk_words=150, fragment_chunks=4))
        list(client.add_many(known(*KNOWN)))
        client.publish()
        yield client


def points(point_set):
    return np.frombuffer(point_set.values, np.float32).reshape(-1, point_set.dimensions)


def search(client, text, which=None, **settings):
    return client.search(client.features(text).fragments(), settings=Overrides(**settings), filter=which or Filter())


def test_distances_are_those_between_the_texts_points(presidents):
    (query,) = presidents.features(held_back("Grant")).fragments()
    stored = [presidents.features(text).fragments()[0] for _, text in known(*KNOWN)]
    expected = sorted(exact_distance(points(query), points(one), (20, 60)) for one in stored)
    found = search(presidents, held_back("Grant"), distance=Distance.PHD, percentiles=(20, 60), k=7)
    assert [one.distance for one in found.results[0].neighbours] == pytest.approx(expected[:7], abs=1e-5)
    assert (found.work.strategy, found.work.fragments) == (Strategy.SCAN, 30)


@pytest.mark.parametrize("distance", Distance)
def test_range_without_the_filter_is_scan_with_less_work(fine, distance):
    text, which = held_back("Truman"), Filter(excluded_authors=("Grant",))
    scan = search(fine, text, which, distance=distance, strategy=Strategy.SCAN)
    ranged = search(fine, text, which, distance=distance, strategy=Strategy.RANGE_UNFILTERED)
    assert ranged.results == scan.results
    assert ranged.work.candidates == ranged.work.fragments > 5 * ranged.work.exact_distances
    assert ranged.work.range_hits > 0


def test_the_filter_loses_little(fine):
    scan, ranged = search(fine, held_back("Truman"), strategy=Strategy.SCAN), search(fine, held_back("Truman"))
    assert ranged.work.strategy is Strategy.RANGE
    assert ranged.work.candidates < ranged.work.fragments / 2
    found = [one in b.neighbours for a, b in zip(scan.results, ranged.results, strict=True) for one in a.neighbours]
    assert np.mean(found) >= 0.95


@pytest.mark.parametrize("strategy", [Strategy.SCAN, Strategy.RANGE, Strategy.RANGE_UNFILTERED])
def test_filters_apply_before_the_nearest_are_chosen(presidents, strategy):
    def found(**which):
        neighbours = search(presidents, held_back("Reagan"), Filter(**which), strategy=strategy, k=4).results[0]
        return [one.document for one in neighbours.neighbours]

    jefferson = found(authors=("jefferson",))
    assert [one.author for one in jefferson] == ["Jefferson"] * 4
    assert found(document_ids=(jefferson[2].id,)) == [jefferson[2]]
    assert found(authors=("Jefferson",), excluded_document_ids=(jefferson[0].id,))[:3] == jefferson[1:]
    assert "Reagan" not in [one.author for one in found(excluded_authors=("Reagan",))]
    assert found(authors=("Grant",), excluded_authors=("Grant",)) == []


def test_unknown_names_and_versions(presidents, fails):
    queries = presidents.features(held_back("Grant")).fragments()
    with fails(Reason.AUTHOR_NOT_FOUND):
        presidents.search(queries, filter=Filter(authors=("Nobody",)))
    with fails(Reason.VERSION_RETIRED):
        presidents.search(queries, version=Version(9, 9))
    assert presidents.score_authors(queries, limit=2)[0].authors[0] == "Grant"


def test_a_query_keeps_its_version_while_the_corpus_moves_on(small):
    features = small.features(held_back("Reagan"))
    before = small.search(features.fragments(), version=features.version)
    small.remove(author="Reagan")
    small.publish()
    with SearchReplicas(small.address, small.corpus) as under_way:
        assert under_way.search(features.fragments(), version=features.version).results == before.results
    later = small.search(features.fragments(), version=features.version)
    assert later.version == features.version
    assert {one.document.author for one in later.results[0].neighbours} == {"Jefferson", "Coolidge"}
    assert "Reagan" not in small.score_authors(features.fragments(), version=features.version)[0].authors


@pytest.mark.parametrize("lsh_preset", [False, True])
def test_the_filter_follows_documents_as_they_come_and_go(client, lsh_preset):
    client.create_corpus(Overrides(profile="s3", chunk_words=150, fragment_chunks=2, lsh_preset=lsh_preset))
    list(client.add_many(known("Grant", "Reagan")))
    client.publish()

    def titles():
        return {result.neighbours[0].document.title for result in search(client, addresses("Reagan")[6], k=1).results}

    assert "new" not in titles()
    client.add(addresses("Reagan")[6], author="Reagan", title="new")
    assert titles() == {"new"}
    client.remove(title="new")
    assert "new" not in titles()


def test_auto_leaves_the_vectors_in_qdrant_beyond_the_budget(tmp_path):
    with serving(tmp_path, ServerOptions(memory_budget=0)) as address, Client(address) as client:
        client.create_corpus()
        list(client.add_many(known("Jefferson", "Reagan")))
        client.publish()
        tiny = client.add(addresses("Reagan")[6][:900], author="Reagan", title="tiny").document
        assert search(client, held_back("Reagan")).work.strategy is Strategy.RANGE
        client.remove(ids=[tiny.id])
        client.publish()
        assert search(client, held_back("Reagan"), strategy=Strategy.SCAN).work.fragments == 10


def test_a_corpus_that_is_made_anew_is_not_taken_for_the_one_just_seen(client):
    versions = []
    for names in ("Jefferson", "Reagan"), ("Grant", "Truman"):
        client.create_corpus()
        list(client.add_many(known(*names, count=3)))
        client.publish()
        answer = client.attribute(held_back(names[1]), closed_set=True)
        assert (answer.author, {one.author for one in answer.candidates}) == (names[1], set(names))
        versions.append(answer.version)
        client.delete_corpus()
    assert versions[0] == versions[1]


def test_a_busy_replica_answers_as_a_fresh_one(small, monkeypatch):
    text, used = passage(held_back("Reagan"), 150), []
    first, products = small.attribute(text), Postings.products
    monkeypatch.setattr(sequence_profiles, "_COST_OF_POSTING", 0)
    monkeypatch.setattr(Postings, "products", lambda *given: used.append(products(*given)) or used[-1])
    assert [small.attribute(text).candidates for _ in range(2)] == [first.candidates] * 2
    assert len(used[-1]) == 3
    small.add(held_back("Reagan"), author="Reagan", title="later")
    assert small.attribute(passage(addresses("Reagan")[5], 150)).candidates[0].author == "Reagan"
    assert 2 in map(len, used)
