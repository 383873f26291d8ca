from math import log, log2, sqrt
from statistics import pstdev

import numpy as np
import pytest

from quillprint.features import s3
from quillprint.features.tallies import Tallies
from quillprint.languages import language_of
from quillprint.text.chunking import Chunks, fixed_chunks

TEXT = (
    'There were 2 dogs, and the older dog gave up. "Who will go to Ann\'s best house?" '
    "She was running more quickly in the most beautiful park, taken for $5."
)
LENGTHS = [5, 4, 1, 4, 3, 3, 5, 3, 4, 2, 3, 4, 2, 2, 5, 4, 5, 3, 3, 7, 4, 7, 2, 3, 4, 9, 4, 5, 3, 1]
N, V = 30, 29  # "the" occurs twice
CHARACTERS = 111 + 2 + 8 + 1 + 29
EXPECTED = {
    "words": N,
    "distinct_words": V,
    "word_length": 114 / N,
    "word_length_deviation": pstdev(LENGTHS),
    "type_token_ratio": V / N,
    "yule_k": 1e4 * (28 + 4 - N) / N**2,
    "guiraud_r": V / sqrt(N),
    "herdan_c": log(V) / log(N),
    "honore_h": 100 * log(N) / (1 - 28 / V),
    "sichel_s": 1 / V,
    "rubet_k": log(V) / log(log(N)),
    "tuldava_ln": (1 - V**2) / (V**2 * log(N)),
    "word_entropy": 28 / N * log2(N) + 2 / N * log2(N / 2),
    "characters": len(TEXT),
    "alphabetic_characters": 111,
    "uppercase_characters": 4,
    "lowercase_characters": 107,
    "numeric_characters": 2,
    "special_characters": 1,  # $
    "spaces": 29,
    "punctuation_marks": 8,  # , . " ' ? " , .
    "alphabetic_ratio": 111 / CHARACTERS,
    "uppercase_ratio": 4 / CHARACTERS,
    "lowercase_ratio": 107 / CHARACTERS,
    "numeric_ratio": 2 / CHARACTERS,
    "special_ratio": 1 / CHARACTERS,
    "space_ratio": 29 / CHARACTERS,
    "nouns": 4,  # dogs, dog, house, park
    "proper_nouns": 1,
    "pronouns": 1,
    "adjectives": 1,  # beautiful
    "comparative_adjectives": 1,  # older
    "superlative_adjectives": 1,  # best
    "adverbs": 1,  # quickly
    "comparative_adverbs": 1,  # more
    "superlative_adverbs": 1,  # most
    "modals": 1,
    "base_verbs": 1,  # go
    "past_verbs": 3,  # were, gave, was
    "present_participles": 1,
    "past_participles": 1,  # taken
    "particles": 1,  # up
    "wh_words": 1,
    "conjunctions": 1,
    "numerals": 2,
    "determiners": 2,
    "existential_there": 1,
    "to": 1,
    "prepositions": 2,  # in, for
    "genitives": 1,
    "quotation_marks": 2,
    "commas": 2,
    "terminators": 3,
    "symbols": 1,
    "sentences": 3,
    "sentence_length": 10,
}


def measured(text):
    tokens = language_of("en").tokenise(text)
    row = s3.measure(Tallies(tokens, Chunks(np.array([0]), np.array([len(tokens)]))))[0]
    return dict(zip(s3.NAMES, row, strict=True))


def test_all_56_features_in_the_order_of_table_8():
    assert list(EXPECTED) == list(s3.NAMES)
    assert len(EXPECTED) == 56
    assert measured(TEXT) == pytest.approx(EXPECTED)


def test_the_published_selection_follows_the_stars():
    numbers = np.array(s3.PUBLISHED) + 1
    assert np.histogram(numbers, [1, 28, 55, 57])[0].tolist() == [17, 21, 2]


@pytest.mark.parametrize("text", ["word", "every single word differs", "a a a a", "!"])
def test_degenerate_texts_stay_finite(text):
    assert np.isfinite(list(measured(text).values())).all()


def test_chunks_are_measured_apart():
    other = " ".join(["Dogs bark."] * 15)
    tokens = language_of("en").tokenise(f"{TEXT} {other}")
    rows = s3.measure(Tallies(tokens, fixed_chunks(tokens, N)))
    assert rows == pytest.approx(np.array([list(EXPECTED.values()), list(measured(other).values())]))
