import re

import pytest

from quillprint.features.vocabulary import Vocabulary
from quillprint.languages import language_of
from quillprint.text.chunking import even_chunks

tokenise = language_of("en").tokenise
PATTERN = re.compile(r"<(shape|tags|opening|opening_tags|sentences) ")


def test_counts_that_can_be_checked_by_eye():
    vocabulary = Vocabulary.learn([tokenise("The cat saw the dog."), tokenise("The dog ran.")])
    assert vocabulary.terms == ("the", ".", "dog", "cat", "ran", "saw")
    tokens = tokenise("The dog saw the zebra. The dog ran.")
    features = vocabulary.count(tokens, even_chunks(tokens, 1500))
    values = dict(zip(vocabulary.names, [*features.counts[0], *features.measures[0]], strict=True))
    assert {name: value for name, value in values.items() if value and not PATTERN.match(name)} == pytest.approx(
        {
            **{"the": 3, ".": 2, "dog": 2, "ran": 1, "saw": 1, "<other>": 1},
            **{
                "the dog": 2,
            },
            **{"<DT>": 3, "<NN>": 3, "<VBD>": 2, "<.>": 2},
            **{"<word_length>": 26 / 8, "<word_length_deviation>": 7**0.5 / 4, "<sentence_length>": 4},
            **{"<alpha_ratio>": 26 / 28, "<upper_ratio>": 2 / 28, "<lower_ratio>": 24 / 28},
            "<punctuation_ratio>": 2 / 28,
        }
    )
    assert features.values()[0, 0] == 300


def counted(text, learned_from):
    vocabulary, tokens = Vocabulary.learn([tokenise(learned_from)] * 2), tokenise(text)
    counts = vocabulary.count(tokens, even_chunks(tokens, 1500)).counts[0].tolist()
    assert len(set(vocabulary.names)) == len(vocabulary.names)
    return {name: count for name, count in zip(vocabulary.names, counts, strict=False) if count}


def test_shapes_openings_and_sentence_lengths():
    text = "But we left ,and NOBODY came. But we paid 20 pounds for it, and went home."
    found = counted(text, text)
    assert found["<shape _a _, a>"] == found["<shape _a , _a>"] == found["<shape a _AA _a>"] == 1
    assert found["<opening but>"] == found["<opening_tags CC PRP>"] == found["<tags CC PRP>"] == 2
    assert found["<sentences 8-11>"] == found["<sentences 12-15>"] == found["<sentences 8-11 12-15>"] == 1


def test_a_rare_noun_is_masked_in_a_pair_and_a_rare_adverb_is_not():
    common = " ".join(f"w{first}{second}" for first in "abcdefghijklm" for second in "abcdefghijklm")
    found = counted("nevertheless the zebra", f"{common} {common} nevertheless the zebra")
    assert found["nevertheless the"] == found["the <NN>"] == 1


@pytest.mark.parametrize(
    "typeset", ['He said:\n" go and/\nor stay " — or\nnot.', "He said: 'go and/or stay'—\nor not."]
)
def test_wrapping_and_the_spaces_beside_quotes_and_dashes_change_no_count(typeset):
    plain = 'He said: "go and/or stay"—or not.'
    assert counted(typeset, plain) == counted(plain, plain)


def test_a_name_that_fills_one_text_stays_out():
    texts = [tokenise("the end.")] * 19 + [tokenise("Ahab " * 500)]
    assert set(Vocabulary.learn(texts).terms) == {"the", "end", "."}
