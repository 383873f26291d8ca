"""The plain measures that go with a verification or a comparison."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quillprint.answers.values import Quantity, Span
from quillprint.classifier.side_by_side.comparing import side_by_side
from quillprint.classifier.side_by_side.samples import MOST_WORDS, sample_of
from quillprint.client import Client
from quillprint.store.parts import pack_text
from quillprint.text.disguises import as_seen
from quillprint.text.ledger import Ledger
from quillprint.text.normalising import normalise
from tests.casework import CLASS, WRITER, essay, essays
from tests.texts import addresses, held_back, passage


def beside(questioned, *known, language="en"):
    def sample(text):
        return sample_of([pack_text(normalise(text))], language, MOST_WORDS)

    return side_by_side(sample(questioned), list(map(sample, known)))


def measure(found, what):
    return next(measure for measure in found.measures if what in (measure.quantity, measure.mark))


def quotations(found, side):
    items = [*found.measures, *found.phrases, *(usage for spelling in found.spellings for usage in spelling.variants)]
    examples = filter(None, (getattr(item, f"{side}_example") for item in items))
    return ["".join(vars(example).values()).strip("…\u00a0") for example in examples]


def counts(found):
    return [
        {usage.form: (usage.questioned, usage.known) for usage in spelling.variants if usage.questioned or usage.known}
        for spelling in found.spellings
    ]


def test_measures_are_what_a_reader_would_count():
    four, eight = "Dogs bark; cats sleep. " * 10, "We came, we saw, and we left early. " * 5
    found = beside(four, eight, eight * 3 + four * 3)
    length = measure(found, Quantity.SENTENCE_LENGTH)
    assert (length.questioned, length.known_range) == (4, Span(pytest.approx(16 / 3), 8))
    assert length.known == pytest.approx((40 * 8 + 240 * 16 / 3) / 280)
    assert length.questioned_example.before == "Dogs bark; cats sleep."
    assert (measure(found, ";").questioned, measure(found, ",").questioned) == (250, 0)
    assert measure(found, Quantity.WORD_LENGTH).questioned == 4.25
    assert (found.questioned_words, found.known_words, found.known_texts) == (40, 280, 2)


def test_a_sentence_ends_with_its_message_and_before_lower_case():
    found = beside("see you later\n\nok will do. not today though\n\n" * 5, essay(WRITER, 0))
    assert measure(found, Quantity.SENTENCE_LENGTH).questioned == 3
    assert measure(found, Quantity.LOWER_CASE_STARTS).questioned == 100


def test_spellings():
    filler = "The rest of this text says little of note, and is only here to fill it. " * 2
    found = beside(
        f"My favorite color. I sent an email amongst them. {filler}", f"An e-mail on colour amongst us. {filler}"
    )
    assert counts(found) == [{"-our": (0, 1), "-or": (2, 0)}, {"e-mail": (0, 1), "email": (1, 0)}, {"amongst": (1, 1)}]
    assert found.spellings[0].variants[0].known_example.found == "colour"


def test_accents_are_a_spelling_but_endings_are_not():
    filler = "Il ne dit rien de plus, et la nuit tombe sur la ville entre les deux rives. " * 2
    found = beside(f"Le probleme, il le retrouve. {filler}", f"Le problème est retrouvé. {filler}", language="fr")
    assert counts(found) == [{"problème": (0, 1), "probleme": (1, 0)}]


def test_favourite_phrases_are_habits_and_not_subjects():
    def with_phrase(number, *phrases):
        return essay(WRITER, number).replace(". ", f". {'. '.join(phrases)}. ", 6)

    known = [with_phrase(number, "So be it", "As it were") for number in (0, 1)]
    questioned = with_phrase(2, "So be it", "None the less", "Violent television programmes")
    found = beside(questioned, *known)
    by_form = {usage.form: (usage.questioned, usage.known) for usage in found.phrases}
    assert {"so be it": (6, 12), "as it were": (0, 12), "none the less": (6, 0)}.items() <= by_form.items()
    assert not [form for form in by_form if "television" in form]


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("zh", "今天天气很好，我们去公园。", 11),
        ("ja", "今日は、とても良い天気です。", 12),
        ("ru", "Сегодня хорошая погода, и мы гуляем. ", 6),
        ("th", "วันนี้อากาศดีมาก, เราจะไปสวน\n\n", None),
    ],
)
def test_every_language_is_measured_and_quoted_as_written(language, text, words):
    found = beside(text * 12, text * 20, language=language)
    assert words in (None, measure(found, Quantity.SENTENCE_LENGTH).questioned)
    assert any(measure.mark and measure.questioned for measure in found.measures)
    assert quotations(found, "questioned")
    assert all(quoted in " ".join((text * 12).split()) for quoted in quotations(found, "questioned"))


PIECES = st.lists(
    st.sampled_from([*"aI.,!-'_ é日\u200d😀", "\n\n", " it is ", " a-b ", " ab ", " 3.5 ", ". "]), max_size=60
)


@settings(max_examples=60)
@given(PIECES, PIECES, st.sampled_from(["en", "de", "ja"]))
def test_any_text_is_quoted_from_itself(first, second, language):
    texts = [as_seen(("".join(pieces) + " so ") * 21, Ledger()) for pieces in (first, second)]
    found = beside(*texts, language=language)
    for text, side in zip(texts, ("questioned", "known"), strict=True):
        assert all(quoted in " ".join(text.split()) for quoted in quotations(found, side))


def test_only_a_detailed_verification_has_them_and_long_texts_are_cut(presidents):
    assert presidents.verify(held_back("Jackson"), author="Jackson").evidence.side_by_side is None
    found = presidents.verify(held_back("Jackson"), author="Jackson", detailed=True).evidence.side_by_side
    assert 4000 < found.questioned_words <= 5100 < len(held_back("Jackson").split())
    assert found.known_words < 13_000
    known = " ".join(normalise(" ".join(addresses("Jackson"))).split())
    assert all(quoted in known for quoted in quotations(found, "known"))


def test_a_classmates_words_are_never_quoted(address):
    with Client(address, "side by side") as client:
        client.create_corpus()
        list(client.add_many(essays(CLASS, 0, 1)))
        client.publish()
        own, stored, handed_in = essay(WRITER, 2), passage(essay(CLASS[0], 0), 400), passage(essay(CLASS[1], 2), 400)
        texts = {name: essay(name, 2) for name in CLASS} | {WRITER: f"{own[:2000]} {stored} {handed_in} {own[2000:]}"}
        results = client.screen([(name, "", text) for name, text in texts.items()], detailed=True).results
        client.delete_corpus()
    evidence = next(one.verification for one in results if one.author == WRITER).evidence
    found = evidence.side_by_side
    assert found.questioned_words == pytest.approx(1200, abs=60)
    assert all(quoted in normalise(own) for quoted in quotations(found, "questioned"))


def test_a_comparison_always_has_them(client):
    for known, questioned in (
        (essay(WRITER, 0), essay(WRITER, 2)),
        (essay(WRITER, 0),) * 2,
        (essay(WRITER, 0)[:200], essay(WRITER, 2)),
    ):
        found = client.compare(known, questioned).evidence.side_by_side
        assert found.questioned_words == 1200
        assert measure(found, ",").questioned
