"""The reasons behind a ratio, the text in parts, the interval and the reference, in every kind of question."""

import hashlib
import re
from dataclasses import replace
from itertools import pairwise

import lxml.html
import pytest

from quillprint.answers.reasons import ReasonCode
from quillprint.answers.values import Comparison, Consistency, Exclusion
from quillprint.client import Client, DocumentHeader
from quillprint.report.overview import Overview
from quillprint.report.pages import Answered, Frame, verdict_page
from quillprint.rpc.wire import from_wire, to_wire
from quillprint.rpc.withholding import withhold
from quillprint.text.normalising import content_digest, normalise
from quillprint.v1.classifier_pb2 import CompareResponse, VerifyResponse
from tests.casework import BOUGHT, CLASS, WRITER, essay, essays
from tests.texts import addresses, passage

NAMES = [WRITER, *(name for name in CLASS if name != WRITER)][:14]
OWN = "\n\n".join(passage(essay(WRITER, 2), 100, start) for start in range(0, 1200, 100))
HALF = f"{passage(OWN, 600, 0)}\n\n{passage(BOUGHT, 600, 0)}"
KNOWN = [essay(WRITER, number) for number in (0, 1, 3)]
REFERENCE = {name: [essay(name, 0), essay(name, 1)] for name in CLASS if name != WRITER}


@pytest.fixture(scope="module")
def course(address):
    with Client(address, "weighing") as client:
        client.create_corpus()
        list(client.add_many(essays(NAMES, 0, 1, 3)))
        client.publish()
        yield client
        client.delete_corpus()


def screened(course, text, **options):
    submissions = [(name, "", text if name == WRITER else essay(name, 2)) for name in NAMES]
    return next(one.verification for one in course.screen(submissions, **options).results if one.author == WRITER)


@pytest.fixture(scope="module", params=["verify", "screen", "compare"])
def answers(request, course):
    ask = {
        "verify": lambda text: course.verify(text, author=WRITER, detailed=True),
        "screen": lambda text: screened(course, text, detailed=True),
        "compare": lambda text: course.compare(KNOWN, text, reference=REFERENCE),
    }[request.param]
    return {text: ask(text) for text in (OWN, HALF, BOUGHT)}


def plain(text):
    return " ".join(normalise(text).split())


def quoted(example):
    return "".join(vars(example).values()).strip("…\u00a0")


def check_sums(answer):
    evidence = answer.evidence
    split, score = evidence.split, pytest.approx(evidence.standing.score, abs=1e-5)
    assert split.score == score
    assert sum(habit.contribution for habit in evidence.habits) + split.rest + split.adjustment == score
    assert sum(part.contribution for part in evidence.parts) == score
    assert answer.log10_interval.low < answer.log10_likelihood_ratio < answer.log10_interval.high


def test_the_habits_and_the_parts_each_sum_to_the_score(answers):
    for answer in answers.values():
        check_sums(answer)
    own, bought = (answers[text].evidence.split for text in (OWN, BOUGHT))
    assert abs(own.adjustment - bought.adjustment) < (own.score - bought.score) / 3


def test_rates_and_examples_are_those_of_the_texts(answers):
    words = 0
    for text, answer in answers.items():
        for habit in answer.evidence.habits:
            assert not habit.second_example
            assert not habit.questioned_example or quoted(habit.questioned_example) in plain(text)
            assert not habit.known_example or quoted(habit.known_example) in plain(" ".join(KNOWN))
            if re.fullmatch("[a-z ]+", habit.feature):
                ours, theirs = (
                    len(re.findall(rf"(?<![\w'-]){habit.feature}(?![\w'-])", plain(side).lower()))
                    for side in (text, " ".join(KNOWN))
                )
                words += 1
                assert (habit.uses, bool(habit.questioned_example), bool(habit.known_example)) == (
                    ours,
                    ours > 0,
                    theirs > 0,
                )
                assert habit.in_first == pytest.approx(1000 * theirs / 3950, rel=0.1)
    assert words > 5


def test_deleting_the_top_phrases_lowers_the_score_by_about_what_they_added(course):
    before, text = course.verify(HALF, author=WRITER, detailed=True).evidence, HALF
    top = [one for one in before.habits if one.contribution > 0 and one.uses and re.fullmatch("[a-z ]+", one.feature)]
    for habit in top:
        text = re.sub(rf"(?i)\b{habit.feature}\b", "", text)
    fall = before.split.score - course.verify(text, author=WRITER, detailed=True).evidence.split.score
    # A word takes with it the pairs and phrases that it stood in.
    assert 0.5 < fall / sum(habit.contribution for habit in top) < 3


def test_the_parts_are_the_texts_paragraphs(answers):
    parts = answers[OWN].evidence.parts
    assert [part.text for part in parts] == list(map(plain, OWN.split("\n\n")))
    assert [(part.start_word, part.end_word) for part in parts] == list(pairwise(range(0, 1201, 100)))


def test_a_text_that_is_half_somebody_elses_is_not_confirmed(answers):
    own, half = answers[OWN], answers[HALF]
    assert (own.verdict, half.verdict) == (Consistency.CONSISTENT, Consistency.INCONCLUSIVE)
    assert half.reasons[0].code is ReasonCode.LIKE_IN_ONE_PART
    assert half.reasons[0].numbers["start_word"] == pytest.approx(600, abs=150)
    page = lxml.html.fromstring(verdict_page(Frame("Case"), ("", "", half)))
    assert "in one part only" in page.find_class("verdict")[0].text_content()
    rows = [row.find("th").text_content() for row in page.find_class("coloured")[0].iterfind("table/tr")]
    assert (" for" in rows[0], "unlike part" in rows[0], "unlike part" in rows[-1]) == (True, False, True)


def test_an_asker_gets_sums_that_hold_and_the_hashes_of_their_own_files_alone(answers):
    full = answers[HALF]
    compared = isinstance(full, Comparison)
    withhold(reply := to_wire(full, CompareResponse if compared else VerifyResponse))
    check_sums(asked := from_wire(reply, type(full)))
    assert (asked.reason, asked.evidence.parts) == (full.reason, full.evidence.parts)
    assert any(habit.known_example for habit in asked.evidence.habits) == compared
    assert asked.evidence.reference.tallies == full.evidence.reference.tallies
    assert asked.evidence.reference.texts == (full.evidence.reference.texts if compared else ())
    page = lxml.html.fromstring(verdict_page(Frame("Case"), ("", "", asked)))
    assert len(page.findall(".//details")) == compared


def test_detail_changes_no_verdict_and_no_interval(course):
    brief, full = (course.verify(HALF, author=WRITER, detailed=detailed) for detailed in (False, True))
    assert replace(full, evidence=brief.evidence) == brief
    assert (brief.evidence.habits, brief.evidence.parts) == ((), ())


def test_a_confirmation_says_how_often_somebody_else_gets_one(answers):
    rates = answers[OWN].error_rates
    assert 0 < rates.confirmation_rate < 0.03
    assert rates.false_confirmations.trials >= len(NAMES)
    page = verdict_page(Frame("Case"), ("", "", answers[OWN]))
    assert ("such texts consistent" in page, "wrongly confirmed" in page, "95% interval)" in page) == (True,) * 3


def test_a_classmates_words_are_not_shown_among_the_parts(course):
    borrowed = passage(essay(NAMES[1], 2), 150)
    answer = screened(course, f"{OWN[:3000]} {borrowed} {OWN[3000:]}", detailed=True)
    check_sums(answer)
    shown = " ".join(part.text for part in answer.evidence.parts)
    assert "[…]" in shown
    assert not [start for start in range(10, 130, 5) if plain(passage(borrowed, 8, start)) in repr(answer)]


def test_the_reference_is_listed_by_digest_alone(course):
    for answer, numbers in (
        (course.verify(OWN, author=WRITER, detailed=True), (0, 1, 3)),
        (screened(course, OWN, detailed=True), (0, 1, 2, 3)),
    ):
        listed, writers = answer.evidence.reference, int(answer.population.split()[0])
        theirs = {content_digest(normalise(essay(name, number))) for name in NAMES[1:] for number in numbers}
        assert {text.digest for text in listed.texts} <= theirs
        assert len(listed.texts) == listed.tallies[0].texts == writers * len(numbers)
        assert sum(tally.texts for tally in listed.tallies[1:]) == 3 * (len(NAMES) - 1 - writers)
        assert not [name for name in NAMES[1:] if name in repr(answer)]


def test_a_comparison_names_the_files_that_it_left_out(cli, tmp_path):
    files = {f"others/{name}/{at}.txt": text for name, own in REFERENCE.items() for at, text in enumerate(own)}
    files |= {"others/party.txt": KNOWN[0], "others/z/twice.txt": essay(NAMES[1], 0), "others/short.txt": "Too few."}
    files |= {"others/empty.txt": " ", "known.txt": "\n\n".join(KNOWN), "questioned.txt": OWN}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    paths = [tmp_path / name for name in ("known.txt", "questioned.txt", "others", "case.html")]
    printed = cli("compare", *paths[:2], "--reference", paths[2], "--report", paths[3], "--json", status=1)
    listed = {one["name"].rpartition("/")[2]: one for one in printed.lines[-1]["evidence"]["reference"]["texts"]}
    causes = [listed[f"{name}.txt"]["exclusion"] for name in ("party", "twice", "short", "empty")]
    assert causes == [Exclusion.PARTY, Exclusion.DUPLICATE, Exclusion.TOO_SHORT, Exclusion.REFUSED]
    page = paths[3].read_text(encoding="utf-8")
    assert hashlib.sha256(KNOWN[0].encode()).hexdigest() in page
    assert "twice.txt. Left out: given twice." in page
    assert "<details open>" in page  # or it would not be printed


def test_a_portfolio_has_the_same_evidence(client):
    client.create_corpus()
    list(client.add_many([*essays(NAMES[:8], 0, 1, 3), (DocumentHeader(author=WRITER, title="half"), HALF)]))
    results = client.screen_stored(authors=[WRITER], detailed=True).results
    for result in results:
        check_sums(result.verification)
    assert [one.name for one in results if one.verification.reasons[0].code is ReasonCode.LIKE_IN_ONE_PART] == ["half"]


def test_an_attribution_splits_the_gap_between_its_first_two(course):
    evidence = course.attribute(OWN, detailed=True).evidence
    split, second = evidence.split, plain(" ".join(essay(evidence.second, number) for number in (0, 1, 3)))
    assert evidence.first == WRITER
    assert sum(habit.contribution for habit in evidence.habits) + split.rest + split.adjustment == pytest.approx(
        split.score
    )
    examples = [quoted(habit.second_example) for habit in evidence.habits if habit.second_example]
    assert examples
    assert all(example in second for example in examples)


def test_a_books_answer_stays_small_and_covers_it_all(course):
    text = "\n\n".join(addresses(WRITER)[4:] + addresses("Thomas Jefferson"))
    answer = course.verify(text, author=WRITER, detailed=True)
    check_sums(answer)
    parts = answer.evidence.parts
    assert [part.start_word for part in parts] == [0, *(part.end_word for part in parts[:-1])]
    assert (parts[-1].end_word, bool(parts[0].text), parts[-1].text) == (answer.words, True, "")
    assert to_wire(answer, VerifyResponse).ByteSize() < 200_000


def test_reports_speak_the_readers_language(course):
    answer = course.verify(BOUGHT, author=WRITER, detailed=True)
    frame = Frame("Verification", course.info(), course.info().profile, {"flag rate asked for": 0.01})
    page = verdict_page(frame, ("in/box/essay.txt", "", answer))
    assert lxml.html.fromstring(page).find(".//h1").text == WRITER
    assert not [word for word in ("misconduct", "lsh", "beta", "kappa") if word in page]
    assert "At most 1% of genuine texts were to be flagged." in page
    table = Overview([Answered("essay.txt", "", answer)]).page(frame, links=())
    assert "It is not the probability that they wrote it." in table
