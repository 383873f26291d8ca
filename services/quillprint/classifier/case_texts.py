"""Texts for a fit that answers one question and is not stored. Long ones are cut, which bounds its time."""

from collections.abc import Sequence

from quillprint.arrays import Ints, distinct
from quillprint.model.extraction import middle_tokens
from quillprint.model.workers import Workers
from quillprint.text.shingles import Shingles, without_shared
from quillprint.text.tokens import Tokens

LONGEST_TEXT = 9000
"""Words. Of a longer text, the middle is used."""


def case_tokens(
    texts: Sequence[Sequence[bytes]], workers: Workers, language: str, words: int = LONGEST_TEXT
) -> list[Tokens]:
    """Each text is given as the packed documents that it pools."""
    return list(workers.map(middle_tokens, ((sum(map(len, packed)), (packed, language, words)) for packed in texts)))


def words_set_aside(tokens: Tokens, shingles: Shingles, shared: Ints) -> int:
    """How many of the text's words stand in the passages that have these hashes."""
    return len(distinct(tokens.places())) - len(distinct(without_shared(tokens, shingles, shared).places()))
