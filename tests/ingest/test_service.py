import random
import time
from concurrent.futures import ThreadPoolExecutor

from quillprint.client import Client, DocumentHeader, Features, Outcome, Overrides, Reason
from quillprint.serving import ServerOptions, serving
from tests.texts import addresses, held_back, known, passage


def nearest_title(client, text):
    found = client.features(text)
    return client.search(found.fragments(), version=found.version).results[0].neighbours[0].document.title


def test_authors_can_come_one_at_a_time(client, fails):
    assert client.create_corpus().state == "collecting"
    list(client.add_many(known("Jefferson")))
    assert client.publish().state == "collecting"
    with fails(Reason.TOO_FEW_AUTHORS, "has 1 author,.*another author"):
        client.attribute(held_back("Jefferson"))
    list(client.add_many(known("Reagan")))
    with fails(Reason.NOT_PUBLISHED):
        client.attribute(held_back("Jefferson"))
    assert client.publish().state == "ready"
    assert client.attribute(held_back("Reagan"), closed_set=True).author == "Reagan"


def test_a_known_authors_text_is_searchable_on_return_without_a_refit(small):
    before, text = small.info().version, passage(held_back("Reagan"), 1000)
    assert nearest_title(small, text) != "new"
    small.add(text, author="  reagan ", title="new", metadata={"year": "1984"})
    assert nearest_title(small, text) == "new"
    corpus = small.publish()
    assert (corpus.authors, corpus.version.generation, corpus.version.revision) == (3, 1, before.revision + 1)
    assert list(small.documents(author="REAGAN"))[-1].metadata == {"year": "1984"}


def test_a_tenth_more_words_brings_a_refit(small):
    small.add(held_back("Coolidge"), author="Coolidge", title="long")
    assert small.info().stale
    assert small.publish().version.generation == 2


def test_identity_is_the_content_and_never_the_title(small, fails):
    first, second, third = (passage(text, 300) for text in addresses("Grant")[:3])
    assert small.add(first, author="Reagan", title="Essay").outcome is Outcome.ADDED
    revision = small.info().version.revision
    assert small.add(first.replace(" ", "\r\n"), author="Reagan", title="Other").outcome is Outcome.UNCHANGED
    with fails(Reason.DUPLICATE_TEXT, "'Coolidge'.*'Reagan'"):
        small.add(first, author="Coolidge", title="Essay")
    assert small.info().version.revision == revision
    assert small.add(second, author="Reagan", title="Essay").outcome is Outcome.ADDED
    with fails(Reason.AMBIGUOUS_TITLE):
        small.remove(title="Essay")
    assert small.add(third, author="Reagan", title="Essay", replace=True).outcome is Outcome.ADDED


def test_the_same_id_replaces(small):
    texts = [passage(text, 300) for text in addresses("Grant")[:2]]
    outcomes = [small.add(texts[number], author="Reagan", title="T", id="mine").outcome for number in (0, 0, 1)]
    assert outcomes == [Outcome.ADDED, Outcome.UNCHANGED, Outcome.REPLACED]
    assert small.remove(ids=["mine"]) == 1


def test_one_bad_document_does_not_stop_a_batch(client):
    client.create_corpus()
    good = known("Grant", count=1)
    bad = [(DocumentHeader(author="A", title="short"), "? " * 20), (DocumentHeader(author="", title="t"), "x")]
    results = list(client.add_many([good[0], *bad, good[1], good[0]]))
    assert [one.failure.reason if one.failure else one.outcome for one in results] == [
        *(Outcome.ADDED, Reason.TEXT_TOO_SHORT, Reason.INVALID_REQUEST, Outcome.ADDED, Outcome.UNCHANGED)
    ]


def test_a_removed_document_is_gone_at_once(small, fails):
    text = addresses("Reagan")[0]
    assert nearest_title(small, text) == "address 0"
    with fails(Reason.DOCUMENT_NOT_FOUND):
        small.remove(ids=[next(small.documents()).id, "missing"])
    assert small.info().documents == 12
    assert small.remove(author="Reagan") == 4
    assert "Reagan" not in [one.author for one in small.attribute(text).candidates]
    small.remove(author="Coolidge")
    assert small.publish().state == "collecting"


def test_renaming_needs_no_refit_and_merging_does(small, fails):
    assert small.rename("reagan", "R. Reagan") == 4
    assert small.publish().version.generation == 1
    assert small.attribute(held_back("Reagan"), closed_set=True).author == "R. Reagan"
    with fails(Reason.AUTHOR_NOT_FOUND, r"no author 'Colidge'\.$"):
        small.rename("Colidge", "X")
    with fails(Reason.AUTHOR_EXISTS, "ask for a merge"):
        small.rename("Coolidge", "jefferson")
    small.rename("Coolidge", "jefferson", merge=True)
    corpus = small.publish()
    assert (corpus.authors, corpus.documents, corpus.version.generation) == (2, 12, 2)
    assert small.attribute(held_back("Coolidge"), closed_set=True).candidates[0].author == "Jefferson"


def test_a_refit_changes_the_profile_and_a_failed_one_changes_nothing(small, fails):
    with fails(Reason.SETTINGS_CONFLICT, "in a refit"):
        small.create_corpus(Overrides(profile="s3"))
    with fails(Reason.TEXT_TOO_SHORT, "'Jefferson'"):
        small.refit(Overrides(profile="s3", chunk_words=4500))
    assert small.info().profile.name == "adaptive"
    corpus = small.refit(Overrides(profile="s3", k=3))
    assert (corpus.dimensions, corpus.profile.k, corpus.version.generation) == (40, 3, 2)
    assert small.attribute(held_back("Reagan"), closed_set=True).candidates[0].author == "Reagan"
    assert small.refit(Overrides(profile="whole-document")).dimensions == 56
    selected = small.refit(Overrides(profile="s3", features=Features.S3_SELECTED, chunk_words=500))
    assert selected.dimensions in (35, 40, 45, 50)
    assert f"Selected {selected.dimensions} features. Documents attributed" in selected.notes[0]


def test_corpora_are_apart_and_names_are_not_paths(presidents, tmp_path):
    other = presidents.using(str(tmp_path / "../x"))
    assert other.create_corpus().documents == 0
    assert other.add(addresses("Grant")[0], author="Somebody", title="T").outcome is Outcome.ADDED
    other.delete_corpus()
    assert other.corpus not in [corpus.name for corpus in presidents.corpora()]
    assert not (tmp_path / "../x").exists()
    assert presidents.info().documents == 30


def test_two_million_words_pass_with_default_message_limits(small):
    sentences = " ".join(addresses("Jackson")).split(". ")
    shuffled = random.Random(0).choices
    book, other = (" ".join(". ".join(shuffled(sentences, k=60_000)).split()[:2_000_000]) for _ in range(2))
    assert small.add(book, author="Jefferson", title="book").document.words == 2_000_000
    assert small.attribute(other, closed_set=True).words == 2_000_000


def test_questions_go_on_during_writes_and_refits(small):
    def write():
        for number in range(4):
            small.add(passage(addresses("Coolidge")[5], 500, 500 * number), author="Coolidge", title=str(number))
            small.refit()

    with ThreadPoolExecutor(1) as pool:
        writing, authors = pool.submit(write), []
        while not writing.done():
            authors.append(small.attribute(held_back("Reagan"), closed_set=True).author)
        writing.result()
    assert set(authors) == {"Reagan"}


def test_a_server_publishes_when_writes_pause(tmp_path):
    with serving(tmp_path, ServerOptions(publish_after=0.2)) as address, Client(address) as client:
        client.create_corpus()
        list(client.add_many(known("Jefferson", "Reagan", count=1)))
        for _ in range(600):
            if client.info().state == "ready":
                break
            time.sleep(0.1)
        assert client.info().state == "ready"
