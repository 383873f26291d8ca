"""Properties of normalising and chunking, whatever the text."""

import textwrap
import unicodedata

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quillprint.languages import language_of
from quillprint.text.chunking import even_chunks, fixed_chunks
from quillprint.text.normalising import normalise

PIECES = ["the", "office", "café", "Żółć", "it's", '"well-known"', "so--then", "and...", "No.", "(1,000)", "мир!"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=80).map(" ".join)
HABITS = [
    lambda text: unicodedata.normalize("NFD", text),
    lambda text: text.replace("'", "’").replace('"', "”"),
    lambda text: text.replace("--", "—").replace("...", "…"),
    lambda text: text.replace("ffi", "ﬃ"),
    lambda text: text.replace("the", "th\u00ade"),
    lambda text: text.replace(" N", "\u00a0N"),
    lambda text: text.replace("\n", "\r\n"),
]


@given(texts, st.sets(st.sampled_from(range(len(HABITS)))), st.integers(14, 80), st.integers(2, 30))
def test_no_mix_of_habits_moves_a_token_or_a_chunk(text, habits, width, size):
    other = textwrap.fill(text, width)
    for habit in sorted(habits):
        other = HABITS[habit](other)
    ours, plain = (language_of("en").tokenise(normalise(one)) for one in (other, text))
    assert np.array_equal(ours.keys[ours.forms], plain.keys[plain.forms])
    assert np.array_equal(ours.tags, plain.tags)
    assert np.array_equal(even_chunks(ours, size).ends, even_chunks(plain, size).ends)


@given(texts, st.integers(1, 30))
def test_fixed_chunks_are_adjacent_and_of_one_length(text, size):
    tokens = language_of("en").tokenise(normalise(text))
    places = fixed_chunks(tokens, size).places(tokens).tolist()
    assert places == [[start, start + size] for start in range(0, len(text.split()) - size + 1, size)]
