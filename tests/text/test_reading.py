import textwrap
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quillprint.errors import Reason
from quillprint.languages import language_of
from quillprint.text.normalising import content_digest, normalise
from quillprint.text.reading import read_text

PLAIN = '"It\'s a well-known café--isn\'t it?" she said. "The first office... closed." ' * 30
CURLY = "“It’s a well-known café—isn’t it?” she said. “The first office… closed.” " * 30


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings_give_one_text(encoding):
    assert read_text(CURLY.encode(encoding)) == normalise(PLAIN)


def test_one_accent_at_the_end_of_a_long_file():
    text = "plain words here. " * 50_000 + "A café."
    assert read_text(text.encode("cp1252")) == read_text(text.encode()) == text


@pytest.mark.parametrize(
    "variant",
    [
        CURLY,
        CURLY.replace("—", " – ").replace("…", " . . ."),
        CURLY.replace("“", "‘").replace("”", "’"),
        PLAIN.replace("--", " - ").replace(" said", "\u00a0said").replace("closed", "_clo\u00adsed_"),
        unicodedata.normalize("NFD", PLAIN).replace("ffi", "ﬃ").replace("fi", "ﬁ"),
        textwrap.fill(PLAIN, 14).replace("\n", "\r\n"),
    ],
)
def test_typesetting_is_no_signal(variant):
    ours, plain = (language_of("en").tokenise(normalise(text)) for text in (variant, PLAIN))
    assert np.array_equal(ours.keys[ours.forms], plain.keys[plain.forms])
    assert np.array_equal(ours.tags, plain.tags)
    assert np.array_equal(ours.sentence_ends, plain.sentence_ends)


def test_wrapping_and_quotes_do_not_make_a_new_document():
    assert content_digest(normalise(textwrap.fill(CURLY, 30))) == content_digest(normalise(PLAIN))
    assert content_digest(normalise(PLAIN + "More.")) != content_digest(normalise(PLAIN))


@given(st.text("ab é\u0301-—–.…'’\"“\n\r\u00a0\u00adﬁ"))
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


def test_a_binary_is_refused(fails):
    with fails(Reason.UNREADABLE_FILE, "not text"):
        read_text(np.random.default_rng(0).bytes(5000))
