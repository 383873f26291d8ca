"""Texts that the fit did not see: new authors', short ones, and those beyond its sample."""

import time
from statistics import fmean

import pytest

from quillprint.client import Client, DocumentHeader, Reason, ReasonCode
from quillprint.corpus_files.state_of_the_union import addresses_by_president
from quillprint.ingest import sampling
from quillprint.serving import ServerOptions, serving
from tests.texts import KNOWN, addresses, held_back, known, passage


def messages(name, count, number=0):
    text = addresses(name)[number]
    return [(DocumentHeader(author=name, title=f"message {at}"), passage(text, 30, 30 * at)) for at in range(count)]


def first(client, name):
    return client.attribute(held_back(name), closed_set=True).candidates[0].author


def test_a_new_author_is_found_on_return_and_the_others_are_still_named(small):
    assert small.attribute(held_back("Reagan")).author == "Reagan"
    list(small.add_many(known("Grant", count=4)))
    answer = small.attribute(held_back("Reagan"))
    assert (answer.author, answer.unpublished_authors, answer.version.generation) == ("Reagan", 1, 1)
    assert first(small, "Grant") == "Grant"
    assert small.verify(held_back("Grant"), author="Grant").verdict != "inconsistent"
    assert small.publish().unpublished_authors == 0


def test_chance_favours_an_enrolled_author_as_much_as_a_fitted_one(client):
    def texts(names):
        return [
            (DocumentHeader(author=name, title=f"part {at}"), passage(addresses(name)[at % 2], 600, 600 * at))
            for name in names
            for at in range(3)
        ]

    names = [name for name in addresses_by_president() if len(addresses(name)) > 2]
    names = [name for name in names if all(len(text.split()) > 2000 for text in addresses(name)[:3])]
    late = names[2::5]
    client.create_corpus()
    list(client.add_many(texts(name for name in names if name not in late)))
    client.publish()
    list(client.add_many(texts(late)))
    squares, own = {False: [], True: []}, []
    for name in names:
        for found in client.score_authors(client.features(passage(held_back(name), 900)).fragments()):
            for author, score in zip(found.authors, found.scores, strict=True):
                if author != name:
                    squares[author in late].append(score**2)
                elif name in late:
                    own.append(score)
    enrolled, fitted = (fmean(squares[side]) ** 0.5 for side in (True, False))
    assert enrolled == pytest.approx(fitted, rel=0.1)
    assert fmean(own) > 1.2 * enrolled


def test_messages_that_come_one_by_one_are_entered_once_they_are_enough(small, fails):
    def nearest():
        found = small.search(small.features(passage(addresses("Obama")[0], 240, 0)).fragments()).results[0]
        return [one.document.title for one in found.neighbours if one.document.author == "Obama"]

    for count, (header, text) in enumerate(messages("Obama", 8), 1):
        small.add(text, author=header.author, title=header.title)
        if count == 3:
            assert small.verify(held_back("Obama"), author="Obama").reasons[0].code is ReasonCode.FEW_KNOWN_WORDS
            with fails(Reason.TEXT_TOO_SHORT, "'Obama'"):
                small.attribute(held_back("Obama"), candidates=["Obama", "Reagan"])
            assert "'Obama'" in small.refit().notes[0]
            assert nearest() == []
    assert sorted(nearest()) == ["message 3", "message 7"]


def test_how_messages_are_filed_changes_little(client):
    def probabilities(size):
        client.create_corpus()
        for own in (messages(name, 80, 1) for name in KNOWN):
            texts = ["\n\n".join(text for _, text in own[at : at + size]) for at in range(0, len(own), size)]
            list(client.add_many(zip((header for header, _ in own), texts, strict=False)))
        client.publish()
        found = [client.attribute(passage(held_back(name), 1500), closed_set=True).candidates[0] for name in KNOWN]
        client.delete_corpus()
        return {candidate.author: candidate.probability for candidate in found}

    assert probabilities(1) == pytest.approx(probabilities(10), abs=0.15)


def test_a_repeat_names_the_message_and_a_removed_one_harms_no_answer(small):
    long = passage(addresses("Obama")[0], 150, 3000)
    list(small.add_many([*messages("Obama", 40), (DocumentHeader(author="Obama", title="message 5b"), long)]))
    small.refit()
    assert small.attribute(long).evidence.repeats[0].document.title == "message 5b"
    small.remove(ids=[one.id for one in small.documents(author="Obama") if one.title != "message 0"])
    assert first(small, "Reagan") == "Reagan"
    assert small.verify(held_back("Reagan"), author="Reagan").verdict != "inconsistent"


def test_two_authors_with_next_to_no_words_cannot_be_fitted(client, fails):
    client.create_corpus()
    list(client.add_many([*messages("Obama", 2), *messages("Grant", 2)]))
    with fails(Reason.TEXT_TOO_SHORT, "fewer than 100 words"):
        client.publish()
    assert client.info().documents == 4


def test_authors_beyond_the_sample_are_found_too(client, monkeypatch):
    monkeypatch.setattr(sampling, "BUDGET", 330_000)
    client.create_corpus()
    list(client.add_many(known(*KNOWN)))
    corpus = client.publish()
    assert "of the 30 known texts" in corpus.notes[0]
    assert (corpus.stale, corpus.unpublished_authors) == (False, 0)
    assert [first(client, name) for name in KNOWN] == list(KNOWN)


def test_writes_that_never_pause_do_not_put_off_a_refit(tmp_path):
    with serving(tmp_path, ServerOptions(publish_after=0.3)) as address, Client(address) as client:
        client.create_corpus()
        list(client.add_many(known("Jefferson", "Reagan", count=1)))
        for number in range(600):
            client.add(passage(addresses("Reagan")[4], 5, 5 * number), author="Reagan", title=str(number))
            if client.info().state == "ready":
                break
            time.sleep(0.05)
        assert client.info().state == "ready"


def test_a_removal_that_leaves_too_few_words_drops_the_fit(small, fails):
    list(small.add_many([*messages("Obama", 2), *messages("Grant", 2)]))
    for name in "Jefferson", "Coolidge", "Reagan":
        small.remove(author=name)
    with fails(Reason.NOT_PUBLISHED, "have been removed"):
        small.attribute(held_back("Reagan"))
    assert small.publish().state == "collecting"
