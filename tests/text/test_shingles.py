import numpy as np
import pytest

from quillprint.languages import language_of
from quillprint.text.shingles import covered_words, shared_hashes, shingles_of, without_shared, without_words
from tests.texts import addresses, passage

tokenise = language_of("en").tokenise


def test_a_shared_passage_is_taken_out_and_the_rest_keeps_its_places():
    prompt, (first, second) = passage(addresses("Obama")[0], 300), (passage(one, 600) for one in addresses("Grant")[:2])
    texts = [
        tokenise(f"{first} {prompt} {second}"),
        tokenise(f"{prompt.upper()} {passage(addresses('Wilson')[0], 600)}"),
    ]
    shingles = list(map(shingles_of, texts))
    places = set(without_shared(texts[0], shingles[0], shared_hashes([[one] for one in shingles])).places())
    assert set(range(585)) | set(range(915, 1500)) <= places
    assert not places & set(range(630, 870))
    assert len(shared_hashes([shingles])) == 0  # one author may repeat themselves


def test_removing_words_keeps_sentences_in_step():
    tokens = without_words(tokenise("One two. Three, four. Five six."), np.array([0, 0, 1, 1, 0, 0], bool))
    assert [tokens.terms()[form] for form in tokens.forms] == ["one", "two", ".", "five", "six", "."]
    assert tokens.sentence_ends.tolist() == [2, 5]
    assert tokens.places().tolist() == [0, 1, 1, 4, 5, 5]


def test_hashes_never_change():
    """Stores hold them."""
    shingles = shingles_of(language_of("en").tokenise(passage(addresses("Grant")[0], 40)))
    assert (shingles.hashes[0], shingles.short[0]) == (3125914284822359880, -327509436)


STORED, OWN = (passage(addresses(name)[1], 1500).lower().split() for name in ("Reagan", "Grant"))
STORED, OWN = ([word for word in words if word.isalpha()] for words in (STORED, OWN))
KNOWN = shingles_of(tokenise(" ".join(STORED)))
PHRASES = [STORED[start : start + 6] for start in KNOWN.starts[40::20]]


def repeated_words(words, *, prompt=0):
    shingles = shingles_of(tokenise(" ".join(words)))
    assert np.isin(shingles.short, KNOWN.short).sum() > 1
    return covered_words(
        shingles, shingles.echoing(np.unique(KNOWN.short), shingles.starts >= prompt), len(words)
    ).sum()


def strewn(phrases):
    return [word for place, phrase in enumerate(phrases) for word in (*phrase, *OWN[30 * place :][:30])]


@pytest.mark.parametrize(
    "words",
    [strewn(PHRASES[:2]), strewn(PHRASES[:3]), [*PHRASES[0], *strewn(PHRASES[1:2])], [*PHRASES[0] * 9, *OWN[:30]]],
    ids=["two", "three", "side by side", "one again and again"],
)
def test_stock_phrases_are_no_copy(words):
    assert repeated_words(words) == 0


def test_a_prompt_does_not_make_a_copy_of_stock_phrases():
    assert repeated_words([*STORED[:200], *OWN[500:600], *strewn(PHRASES[:2])], prompt=200) == 0


@pytest.mark.parametrize(("length", "every", "least"), [(80, 80, 0.85), (200, 10, 0.7)], ids=["short", "edited"])
def test_most_words_of_copies_are_found(length, every, least):
    copies = (
        [word if place % every else "thing" for place, word in enumerate(STORED[start : start + length])]
        for start in range(0, 1000, 50)
    )
    assert least < np.mean([repeated_words([*OWN[:300], *copy, *OWN[300:600]]) for copy in copies]) / length < 1.2
