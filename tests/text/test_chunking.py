import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quillprint.languages import language_of
from quillprint.text.chunking import even_chunks, fixed_chunks, fragment_bounds


@given(st.integers(1, 400), st.integers(2, 60))
def test_even_chunks_cover_the_text_in_near_equal_parts(words, size):
    tokens = language_of("en").tokenise('"' + " word," * words)
    chunks = even_chunks(tokens, size)
    assert [*chunks.starts, len(tokens)] == [0, *chunks.ends]
    counts = np.diff(np.searchsorted(tokens.word_indices(), [*chunks.starts, len(tokens)]))
    assert counts.sum() == words
    assert np.ptp(counts) <= 1
    assert min(words, size * 0.625 - 1) <= counts.min() <= counts.max() <= size * 1.25 + 1


def test_the_papers_chunks_count_runs_and_drop_the_rest():
    tokens = language_of("en").tokenise("(word word, word.) one - two left over")
    assert fixed_chunks(tokens, 3).places(tokens).tolist() == [[0, 3], [3, 6]]
    assert len(fixed_chunks(tokens, 9)) == 0


def test_fragments():
    assert fragment_bounds(83, 40, even=False).tolist() == [0, 40, 80, 83]
    assert fragment_bounds(83, 40, even=True).tolist() == [0, 41, 83]
    assert fragment_bounds(83, 0, even=False).tolist() == [0, 83]
    assert fragment_bounds(0, 40, even=False).tolist() == [0]
