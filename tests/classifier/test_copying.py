"""Texts that match others, what a case tells of other writers, and numbers that must agree."""

import random
import re

import pytest

from quillprint.answers.reasons import ReasonCode
from quillprint.answers.values import Consistency, Quantity
from quillprint.client import Client, DocumentHeader
from quillprint.corpus.settings import Features, Overrides
from quillprint.errors import Reason
from tests.casework import CLASS, WRITER, essay, essays
from tests.texts import addresses, passage

STUDENTS = [name for name in CLASS if name != WRITER][:14]
A, B, C, D, E, F, G = STUDENTS[:7]
PROMPT = passage(addresses("Thomas Jefferson")[1], 600) + "\n\n"


def codes(answer):
    return [reason.code for reason in answer.reasons]


def half(text):
    return passage(text, 600, 0) + " "


def screened(course, texts, **options):
    screening = course.screen([(name, "", text) for name, text in texts.items()], **options)
    return screening.summary, {result.verification.author: result for result in screening.results}


@pytest.fixture(scope="module")
def course(address):
    with Client(address, "copying") as client:
        client.create_corpus()
        documents = essays([*STUDENTS, WRITER], 0, 1, 3)
        list(
            client.add_many(
                (DocumentHeader(author=header.author, title=header.title, metadata={"grade": "secret"}), text)
                for header, text in documents
            )
        )
        client.publish()
        yield client
        client.delete_corpus()


@pytest.fixture(scope="module")
def copied(course):
    texts = {name: essay(name, 2) for name in STUDENTS}
    texts[B] = texts[A]
    texts[D] = half(texts[D]) + half(texts[C])
    texts[E] = essay(WRITER, 0)
    texts[F] = passage(texts[F], 750, 0) + " " + passage(essay(WRITER, 1), 450)
    texts[G] = essay(G, 0)
    return screened(course, {name: PROMPT + text for name, text in texts.items()}, detailed=True)


def test_copies_are_counted_and_a_prompt_is_not(copied):
    summary, results = copied
    found = {name: [(one.author, one.title) for one in result.matches] for name, result in results.items()}
    assert {name: matches for name, matches in found.items() if matches} == {
        **{first: [(second, None)] for first, second in ((A, B), (B, A), (C, D), (D, C))},
        E: [(WRITER, "essay 0")],
        F: [(WRITER, "essay 1")],
        G: [(G, "essay 0")],
    }
    assert (summary.matched, summary.absent_authors) == (7, (WRITER,))
    assert results[A].matches[0].position == STUDENTS.index(B)
    assert results[D].matches[0].share == pytest.approx(1 / 3, abs=0.03)
    assert Consistency.CONSISTENT not in {one.verification.verdict for one in results.values() if one.matches}
    assert Consistency.CONSISTENT in {one.verification.verdict for one in results.values()}


def test_a_sentence_that_a_prompt_cuts_into_is_no_lower_case_start(client):
    prompt = passage(PROMPT, 200, 0).capitalize()
    known, asked = (
        f"We saw the {what} go by the house on the hill and then down to the sea. " for what in ("cart", "dog")
    )
    asked = f"{prompt}. Then {'far and ' * 30}away it went. {asked * 8}"
    found = client.compare(known * 8, asked, reference=[f"{prompt}. {essay(A, 0)}"]).evidence.side_by_side
    assert found.questioned_words < len(asked.split()) - 200
    assert Quantity.LOWER_CASE_STARTS not in {one.quantity for one in found.measures}


def test_a_case_names_only_whom_its_verdict_does(copied, course):
    for name, result in copied[1].items():
        told = repr(result.verification)
        named = {name, result.verification.other_author, WRITER if name == E else None} - {None}
        assert {other for other in CLASS if other in told} == named
        assert ("'secret'" in told) == (name == G)
    evidence = course.verify(essay(A, 2), author=A, detailed=True).evidence
    assert (evidence.passages, evidence.timeline, evidence.second) == ((), (), None)


def test_an_unknown_name_suggests_no_classmate(course, fails):
    typed = f"{A}x"
    with fails(Reason.AUTHOR_NOT_FOUND, re.escape(f"{typed!r}.") + "$"):
        course.verify(essay(A, 2), author=typed)
    assert course.screen([(typed, "", essay(A, 2))]).results[0].failure.message.endswith(f"{typed!r}.")


def test_an_edited_copy_matches(course):
    chance, texts = random.Random(0).random, {name: essay(name, 2) for name in STUDENTS}
    texts[B] = " ".join("thing" if chance() < 0.1 else word for word in texts[A].split())
    assert {name for name, result in screened(course, texts)[1].items() if result.matches} == {A, B}


def test_one_essay_from_the_whole_class_is_no_prompt(course):
    assert screened(course, dict.fromkeys(STUDENTS, essay(A, 2)))[0].matched == len(STUDENTS)


def test_a_prompt_that_one_stored_text_has_is_no_match(course):
    prompt = half(essay(WRITER, 0))
    assert screened(course, {name: prompt + essay(name, 2) for name in STUDENTS})[0].matched == 0


def test_a_text_that_is_partly_another_authors_is_consistent_in_no_question(course):
    own, known = essay(WRITER, 2), [essay(WRITER, number) for number in (0, 1, 3)]
    reference = {name: [essay(name, 0), essay(name, 1)] for name in CLASS if name != WRITER}
    for ask in (
        lambda text: course.verify(text, author=WRITER),
        lambda text: course.compare(known, text, reference=reference),
    ):
        mixed = ask(f"{own} {half(essay(A, 0))}")
        assert (ask(own).verdict, mixed.verdict) == (Consistency.CONSISTENT, Consistency.INCONCLUSIVE)
        assert (codes(mixed)[0], A in repr(mixed)) == (ReasonCode.MATCHES_ANOTHER_AUTHOR, False)


def test_a_prompt_is_not_among_the_known_words(client):
    prompt = passage(PROMPT, 250, 0) + "\n\n"
    thin, others = prompt + passage(essay(WRITER, 0), 300), {name: prompt + essay(name, 0) for name in STUDENTS}
    client.create_corpus()
    list(client.add_many((DocumentHeader(author=name, title="first"), text) for name, text in others.items()))
    client.add(thin, author=WRITER, title="first")
    client.publish()
    answers = [client.verify(essay(WRITER, 2), author=WRITER), client.compare(thin, essay(WRITER, 2), reference=others)]
    client.add(essay(WRITER, 2), author=WRITER, title="second")
    answers += [one.verification for one in client.screen_stored(authors=[WRITER]).results if one.name == "second"]
    for answer in answers:
        assert codes(answer) == [ReasonCode.FEW_KNOWN_WORDS]
        assert answer.reasons[0].numbers["words"] == pytest.approx(300, abs=20)
    assert len(answers) == 3


def test_a_portfolio_tells_reuse_from_copying_and_texts_of_one_title_apart(client):
    texts = {(name, number): essay(name, number) for name in STUDENTS for number in range(4)}
    texts[A, 3] = half(texts[A, 3]) + half(texts[A, 1])
    texts[B, 3] = half(texts[B, 3]) + half(texts[C, 1])
    client.create_corpus()
    list(client.add_many((DocumentHeader(author=name, title="Essay"), text) for (name, _), text in texts.items()))
    results = {(one.document.author, one.name): one for one in client.screen_stored().results}
    assert len(results) == len(texts)
    reused, copied = (results[name, "Essay (4 of 4)"] for name in (A, B))
    assert [(one.author, one.title) for one in (*reused.matches, *copied.matches)] == [
        (A, "Essay (2 of 4)"),
        (C, "Essay (2 of 4)"),
    ]
    assert ReasonCode.MATCHES_OWN_TEXT in codes(reused.verification)
    assert ReasonCode.MATCHES_ANOTHER_AUTHOR in codes(copied.verification)
    shares = [
        (one.verification.evidence.shared_share, one.verification.evidence.repeated_share) for one in (reused, copied)
    ]
    assert shares == [pytest.approx((0, 0.5), abs=0.04), pytest.approx((0.5, 0), abs=0.04)]


def test_a_comparison_uses_the_features_asked_for_or_the_corpuss(client, fails):
    client.create_corpus(Overrides(features=Features.FUNCTION_WORDS))
    list(client.add_many(essays([name for name in CLASS if name != WRITER], 0)))
    client.publish()
    sides = [essay(WRITER, 0), essay(WRITER, 1)], essay(WRITER, 2)
    usual, blind, learned = (client.compare(*sides, features=name) for name in ("", "function-words", "learned"))
    assert (usual, usual.features, learned.features) == (blind, "function-words", "learned")
    assert blind.log10_likelihood_ratio != learned.log10_likelihood_ratio
    with fails(Reason.INVALID_REQUEST, "learned or function-words, not 's3'"):
        client.compare(*sides, features="s3")


@pytest.mark.parametrize(
    ("written", "spellings"),
    [
        ("In the U.S. and the U. S. Navy, you see.", []),
        ("That is, i.e. first (i) and then I go.", []),
        ("We met on Labor Day at www.color.com with Mr Gray.", []),
        ("I know what u mean, and u know it.", ["you", "u"]),
        ("Then i left.", ["I", "i"]),
    ],
)
def test_initials_names_and_addresses_are_no_spellings(client, written, spellings):
    filler = "The rest of this text says little of note, and is only here to fill it. " * 8
    known = f"I tell you that labour has a grey colour. {filler.replace('little', 'much').replace('here', 'there')}"
    found = client.compare(known, f"{written} {passage(essay('Thomas Jefferson', 0), 100)}").evidence.side_by_side
    odd = {"u", "i", "-or", "gray"}
    shown = [one.variants for one in found.spellings if any(use.questioned and use.form in odd for use in one.variants)]
    assert [use.form for variants in shown for use in variants] == spellings
