import numpy as np
import pytest

from quillprint.languages import language_of
from quillprint.model.layout import Layout
from quillprint.text.normalising import normalise
from quillprint.text.shingles import without_words
from tests.texts import held_back

SENTENCE = 'She said that the boat, which had lain on the sand since the spring, would never again be "fit for sea."'


def laid_out(text, language="en"):
    return Layout.of(text, language_of(language).tokenise(text), language)


def test_cuts_lie_after_closing_quotes_and_at_paragraphs_without_a_stop():
    heading = "A heading of some length that runs on and on for more than twenty words and then ends without any stop"
    layout = laid_out(f"{SENTENCE} {SENTENCE}\n\n{heading}\n \n{SENTENCE}")
    assert layout.places.tolist() == [0, 21, 42, 63, 84]
    assert layout.opens_paragraph.tolist() == [False, False, True, True]
    assert layout.first_words[1:3] == (
        "She said that the boat, which had lain",
        "A heading of some length that runs on",
    )


@pytest.mark.parametrize("stop", [".", ""])
def test_text_without_capitals_or_stops_is_cut_too(stop):
    layout = laid_out(" ".join([f"{SENTENCE[:-2].lower()}{stop}"] * 30))
    assert layout.words.max() < 50
    assert not stop or all(words.startswith("she said") for words in layout.first_words)


def test_japanese_is_quoted_without_spaces():
    sentence = "春になると川の水が増えて、村の子供たちは毎朝早くから岸へ集まった。"
    assert set(laid_out(sentence * 5, "ja").first_words) == {sentence[:21]}


def test_the_tokens_of_some_sentences_are_the_text_without_the_others():
    layout = laid_out(normalise(held_back("Grant")[:20_000].replace('"', "").replace("(", "").replace("$", "")))
    chosen = np.random.default_rng(0).random(len(layout.words)) < 0.5
    found, expected = (
        layout.tokens_of(np.flatnonzero(chosen)),
        without_words(layout.tokens, ~chosen.repeat(layout.words)),
    )
    for name in "forms", "tags", "steps", "sentence_ends":
        assert getattr(found, name).tolist() == getattr(expected, name).tolist()


def test_thai_is_quoted_as_its_author_spaced_it():
    text = " ".join(["เมื่อวานนี้ฉันไปตลาดกับแม่ เราซื้อผักและผลไม้หลายอย่างมาทำอาหารเย็นให้ทุกคนในบ้าน"] * 12)
    layout = laid_out(text, "th")
    assert len(layout.first_words) > 1
    assert all(words and words in text for words in layout.first_words)
