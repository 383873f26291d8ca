"""Comparisons and portfolios, with passages of presidents' addresses as essays."""

import pytest

from quillprint.client import Consistency, DocumentHeader, Reason, ReasonCode
from quillprint.corpus_files.state_of_the_union import addresses_by_president
from tests.texts import addresses, passage

NAMES = [name for name, given in addresses_by_president().items() if len(given) >= 4]
WRITER, STRANGER = "Calvin Coolidge", "Woodrow Wilson"
CHAT = "lol ok so i dunno what u mean!! gonna go eat, brb. omg she said WHAT? no way haha. i'm sooo tired... "


def essay(name, number):
    return passage(addresses(name)[number], 1200, start=20)


KNOWN = [essay(WRITER, 0), essay(WRITER, 1), essay(WRITER, 3)]
REFERENCE = {name: [essay(name, 1), essay(name, 2)] for name in NAMES if name not in (WRITER, STRANGER)}


def code(answer):
    return answer.reasons[0].code


def test_one_writer_is_told_from_two_and_nothing_is_stored(client):
    same, other = (client.compare(KNOWN, essay(name, 2), reference=REFERENCE) for name in (WRITER, STRANGER))
    assert (same.verdict, other.verdict is Consistency.CONSISTENT) == (Consistency.CONSISTENT, False)
    assert other.log10_likelihood_ratio < 0 < 0.5 < same.log10_likelihood_ratio
    assert "other writers of the reference" in same.population
    assert (same.words, same.known_words) == pytest.approx((1200, 3600), rel=0.01)
    assert client.corpus not in [corpus.name for corpus in client.corpora()]


def test_a_reference_needs_no_labels(client):
    answer = client.compare(KNOWN, essay(WRITER, 2), reference=[texts[0] for texts in REFERENCE.values()])
    assert answer.verdict is Consistency.CONSISTENT


@pytest.mark.parametrize("reference", [None, dict(list(REFERENCE.items())[:9])], ids=["none", "nine"])
def test_without_enough_reference_there_is_no_ratio(client, reference):
    answer = client.compare(KNOWN, essay(WRITER, 2), reference=reference)
    assert (answer.verdict, answer.log10_likelihood_ratio, answer.error_rates) == ("inconclusive", None, None)
    assert code(answer) is ReasonCode.FEW_REFERENCE_AUTHORS


def test_nor_with_a_reference_or_a_text_of_another_kind(client):
    chat = " ".join(word for turn in range(80) for word in CHAT.split()[turn % 7 :: 1 + turn % 3])
    assert code(client.compare(KNOWN, chat, reference=REFERENCE)) is ReasonCode.OTHER_KIND
    answer = client.compare(chat, " ".join(reversed(chat.split())), reference=REFERENCE, language="en")
    assert (code(answer), answer.log10_likelihood_ratio) == (ReasonCode.WRONG_REFERENCE, None)


def test_a_known_text_does_not_vouch_for_itself(client):
    answer = client.compare(KNOWN, KNOWN[0] + " And that is all.", reference=REFERENCE)
    assert (code(answer), answer.log10_likelihood_ratio) == (ReasonCode.REPEATS_KNOWN_TEXT, None)


def test_no_file_name_spares_a_questioned_text_from_being_read(client):
    disguised = essay(WRITER, 2).replace("e", "е").encode()
    assert client.compare(KNOWN, [("essay.txt.stored", disguised)]).left_out.disguised


def test_a_bad_file_is_noted_and_a_side_of_only_bad_files_is_refused(client, fails):
    broken = ("broken.pdf", b"%PDF-1.4 and no more")
    (note,) = client.compare([KNOWN[0], broken], essay(WRITER, 2)).files
    assert (note.position, note.failure.reason) == (1, Reason.UNREADABLE_FILE)
    with fails(Reason.UNREADABLE_FILE, "^broken.pdf"):
        client.compare(KNOWN, [broken])
    with fails(Reason.INVALID_REQUEST, "one known text"):
        client.compare([], essay(WRITER, 2))
    with fails(Reason.TEXT_TOO_SHORT):
        client.compare(KNOWN, "Too short to judge.")


@pytest.fixture
def term(client):
    """Three essays of each writer, one of them bought, and one writer with a single essay."""
    essays = {(name, str(number)): essay(name, number) for name in NAMES[:-1] for number in (0, 1, 3)}
    essays[WRITER, "1"], essays[NAMES[-1], "0"] = essay("Thomas Jefferson", 5), essay(NAMES[-1], 0)
    client.create_corpus()
    list(client.add_many((DocumentHeader(author=name, title=title), text) for (name, title), text in essays.items()))
    return client


def test_a_portfolio_finds_the_bought_essay(term, fails):
    screening = term.screen_stored()
    by_title = {(one.document.author, one.document.title): one.verification for one in screening.results}
    assert len(by_title) == term.info().documents
    assert by_title[WRITER, "1"].verdict is Consistency.INCONSISTENT
    assert screening.summary.flagged <= 0.06 * len(by_title)
    assert code(by_title[NAMES[-1], "0"]) is ReasonCode.ONLY_TEXT
    own = term.screen_stored(authors=[WRITER.lower()]).results
    assert [one.verification for one in own] == [answer for (name, _), answer in by_title.items() if name == WRITER]
    with fails(Reason.AUTHOR_NOT_FOUND):
        term.screen_stored(authors=["Nobody"])


def test_the_corpus_is_the_reference_less_the_known_writer(term):
    term.publish()
    answer = term.compare([essay(STRANGER, 0), essay(STRANGER, 1), essay(STRANGER, 3)], essay(STRANGER, 2))
    assert answer.verdict is Consistency.CONSISTENT
    assert f"of corpus {term.corpus}" in answer.population


def test_a_party_among_the_references_messages_is_left_out_and_that_is_said(client):
    def messages(name):
        return [passage(addresses(name)[number], 40, 40 * at) for number in (0, 1) for at in range(25)]

    others, asked = {name: messages(name) for name in list(REFERENCE)[-14:]}, essay(WRITER, 2)
    clean = client.compare(messages(WRITER), asked, reference=others)
    client.create_corpus()
    everybody = others | {WRITER: messages(WRITER)}
    list(
        client.add_many(
            (DocumentHeader(author=name, title=str(at)), text)
            for name, own in everybody.items()
            for at, text in enumerate(own)
        )
    )
    client.publish()
    for reference in others | {WRITER: "\n\n".join(messages(WRITER)[:10])}, None:
        answer = client.compare(messages(WRITER), asked, reference=reference)
        assert answer.log10_likelihood_ratio == pytest.approx(clean.log10_likelihood_ratio, abs=0.3)
        assert (answer.reasons[-1].code, answer.reasons[-1].names) == (ReasonCode.PARTY_IN_REFERENCE, {"side": "known"})
    copied = client.compare(KNOWN, REFERENCE[NAMES[0]][0], reference=dict(list(REFERENCE.items())[:5]))
    assert "questioned texts stand in the reference" in copied.reason


def test_a_portfolio_pools_only_what_is_too_short_to_judge(client):
    client.create_corpus()
    texts = [(name, at, 100 if at < 10 else 60) for name in NAMES[:2] for at in range(12)]
    list(
        client.add_many(
            (DocumentHeader(author=name, title=str(at)), passage(addresses(name)[2], words, 100 * at))
            for name, at, words in texts
        )
    )
    results = {one.document.title: one.verification for one in client.screen_stored(authors=NAMES[:1]).results}
    assert set(results) == {*map(str, range(10)), "11"}
    assert "2 short texts together, from '10' to '11'" in results["11"].reason
