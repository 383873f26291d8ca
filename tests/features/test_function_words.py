"""Function words and punctuation alone. The sample sentences are model-written."""

import re

import numpy as np
import pytest

from quillprint.client import Client, Consistency, Features, Overrides
from quillprint.corpus_files.state_of_the_union import addresses_by_president
from quillprint.features.function_words import FunctionWords, stand_ins
from quillprint.languages import language_of
from quillprint.languages.closed_classes import listed_function_words
from quillprint.text.chunking import even_chunks
from quillprint.text.normalising import normalise
from tests.languages.test_languages import two_authors, written
from tests.texts import KNOWN, addresses, held_back, known, passage, write_folder

SETTINGS = Overrides(features=Features.FUNCTION_WORDS)
ENGLISH = listed_function_words("en")


def values(vocabulary, tokens):
    counts = vocabulary.count(tokens, even_chunks(tokens, 1500)).counts[0]
    return {name: count for name, count in zip(vocabulary.names, counts.tolist(), strict=True) if count}


def on_another_subject(text, source):
    """Each content word of the text is replaced by the next one of the source."""
    words = iter([word for word in re.findall(r"[a-z]{3,}", source) if word not in ENGLISH] * 10)
    pattern = r"[^\W_]+(?:['-][^\W_]+|(?<=\d)[.,]\d+)*"
    return re.sub(pattern, lambda word: word[0] if word[0].lower() in ENGLISH else next(words), normalise(text))


@pytest.fixture(scope="module")
def blind(address):
    with Client(address, "function-words") as client:
        client.create_corpus(SETTINGS)
        list(client.add_many(known(*KNOWN)))
        client.publish()
        yield client


def test_counts_that_can_be_checked_by_eye():
    tokenise = language_of("en").tokenise
    vocabulary = FunctionWords.of_language(
        "en", [tokenise("The cat sat on the mat, for $5."), tokenise("The dog ran 9%.")]
    )
    assert vocabulary.terms == ("the", ".", ",", "for", "on")
    found = values(vocabulary, tokenise("The Senate voted on the bill."))
    assert (found["<shape Aa _a _a>"], found["<shape _a _a>"]) == (1, 4)  # "Senate" shows no capital
    assert {name: count for name, count in found.items() if "shape" not in name} == {
        **{"the": 2, "on": 1, ".": 1, "<content_word>": 3},
        **{"the <content_word>": 2, "<content_word> <content_word>": 1, "<content_word> .": 1},
    }


def test_thai_content_words_are_one_blank():
    tokenise = language_of("th").tokenise
    first, second = tokenise("ผมจะซื้อปลากับผักที่ตลาด"), tokenise("ผมจะอ่านกฎหมายกับนโยบายที่กระทรวง")
    vocabulary = FunctionWords.of_language("th", [first, second])
    assert set(vocabulary.terms) == {"ผม", "จะ", "กับ", "ที่"}
    assert values(vocabulary, first) == values(vocabulary, second)


@pytest.mark.parametrize("code", ["en", "th"])
def test_every_listed_word_can_be_counted(code):
    language = language_of(code)
    words = listed_function_words(code)
    assert len(words) > 300
    assert [word for word in words if language.tokenise(word).terms() != [word]] == []


def test_without_a_list_evenly_used_words_stand_in():
    texts = [text for _, text in known(*KNOWN)]
    texts = [language_of("de").tokenise(text + " whale" * 600) for text in texts]
    words = stand_ins(texts)
    assert not listed_function_words("de")
    assert len(words & ENGLISH) >= 0.8 * len(words) > 0
    assert "whale" not in words
    assert {term for term in FunctionWords.of_language("de", texts).terms if term.isalpha()} == words


def test_texts_without_any_function_word_can_still_be_counted():
    tokens = language_of("en").tokenise("cats chase mice")
    assert values(FunctionWords.of_language("en", [tokens]), tokens) == {
        "<content_word>": 3,
        "<content_word> <content_word>": 2,
        **{"<shape a _a>": 1, "<shape _a _a>": 1, "<shape a _a _a>": 1},
    }


def test_swapping_content_words_leaves_the_answer_alone(blind, presidents):
    text = passage(held_back("Jackson"), 3000, start=3000)
    swapped = on_another_subject(text, addresses("Reagan")[0])
    before, after = blind.attribute(text), blind.attribute(swapped)
    assert before.candidates[0].author == "Jackson"
    assert (after.verdict, after.candidates) == (before.verdict, before.candidates)
    assert after.evidence.habits == before.evidence.habits
    ratios = [
        [corpus.verify(one, author="Jackson").log10_likelihood_ratio for one in (text, swapped)]
        for corpus in (blind, presidents)
    ]
    assert ratios[0][0] == ratios[0][1]
    assert ratios[1][0] > ratios[1][1] + 1


def test_answers_are_calibrated(blind):
    answers = {name: blind.attribute(held_back(name)) for name in KNOWN}
    assert all(answer.author in (name, None) for name, answer in answers.items())
    assert sum(answer.author == name for name, answer in answers.items()) >= 3
    assert all(answer.error_rates.outsiders_named.trials for answer in answers.values())
    strangers = [name for name in addresses_by_president() if name.split()[-1] not in KNOWN]
    assert sum(bool(blind.attribute(addresses(name)[0]).author) for name in strangers) <= 0.1 * len(strangers)


def test_screen_and_segments(blind):
    reagan, truman = held_back("Reagan"), held_back("Truman")
    results = blind.screen([("Reagan", "own.txt", reagan), ("Jefferson", "bought.txt", truman)]).results
    verdicts = {one.verification.author: one.verification.verdict for one in results}
    assert verdicts == {"Reagan": Consistency.CONSISTENT, "Jefferson": Consistency.INCONSISTENT}
    first, second = blind.segments(passage(truman, 4500) + " " + held_back("Reagan")).segments
    assert (first.author, second.author) == ("Truman", "Reagan")
    assert abs(first.end_word - 4500) < 500


@pytest.mark.parametrize(("language", "listed"), [("th", True), ("ru", False)])
def test_other_languages(cli, tmp_path, language, listed):
    said = cli("ingest", write_folder(tmp_path / "known", two_authors(language)), "--features", "function-words")
    assert ("no list of function words" in " ".join((said.out + said.err).split())) != listed
    (tmp_path / "text.txt").write_text(written(language, 1, 1), encoding="utf-8")
    (line,) = cli("attribute", tmp_path / "text.txt", "--closed-set", "--json").lines
    assert line["candidates"][0]["author"] == "ผู้เขียน 1"


def test_a_refit_changes_the_features_both_ways(cli, tmp_path):
    cli("ingest", write_folder(tmp_path / "known", known("Jefferson", "Reagan", count=2)))
    (tmp_path / "text.txt").write_text(held_back("Reagan"), encoding="utf-8")
    for features, counts_content in ("function-words", False), ("learned", True):
        cli("refit", "--features", features)
        (line,) = cli("features", tmp_path / "text.txt", "--json").lines
        assert ("government" in line["features"]) == counts_content
        assert line["features"]["the"] > 20
        assert np.isfinite(list(line["features"].values())).all()
