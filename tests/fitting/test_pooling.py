from dataclasses import dataclass

from hypothesis import given
from hypothesis import strategies as st

from quillprint.corpus.settings import FEWEST_WORDS, UNPOOLED_WORDS
from quillprint.fitting.pooling import pooled


@dataclass(frozen=True, order=True)
class Message:
    number: int
    words: int


@given(st.lists(st.integers(1, 60) | st.integers(1, 900), max_size=80))
def test_every_document_is_in_one_text_that_is_long_enough(lengths):
    documents = [Message(*pair) for pair in enumerate(lengths)]
    pools = pooled(documents)
    assert sorted(one for pool in pools for one in pool) == (documents if sum(lengths) >= FEWEST_WORDS else [])
    assert all(sum(one.words for one in pool) >= FEWEST_WORDS for pool in pools)
    assert all(one.words < UNPOOLED_WORDS for pool in pools for one in pool[1:])


def test_neighbours_are_pooled_into_several_texts():
    pools = pooled([Message(number, 20) for number in range(100)])
    assert len(pools) == 4
    assert [one.number for pool in pools for one in sorted(pool)] == list(range(100))
