import pytest

from quillprint.features.vocabulary import Vocabulary
from quillprint.languages import language_of
from quillprint.text.chunking import even_chunks

tokenise = language_of("en").tokenise


def test_counts_that_can_be_checked_by_eye():
    vocabulary = Vocabulary.learn([tokenise("The cat saw the dog."), tokenise("The dog ran.")])
    assert vocabulary.terms == ("the", ".", "dog", "cat", "ran", "saw")
    tokens = tokenise("The dog saw the zebra. The dog ran.")
    features = vocabulary.count(tokens, even_chunks(tokens, 1500))
    values = dict(zip(vocabulary.names, [*features.counts[0], *features.measures[0]], strict=True))
    assert {name: value for name, value in values.items() if value} == pytest.approx(
        {
            **{"the": 3, ".": 2, "dog": 2, "ran": 1, "saw": 1, "<other>": 1},
            **{"the dog": 2, "saw the": 1, "dog ran": 1, "ran .": 1},
            **{"<DT>": 3, "<NN>": 3, "<VBD>": 2, "<.>": 2},
            **{"<word_length>": 26 / 8, "<word_length_deviation>": 7**0.5 / 4, "<sentence_length>": 4},
            **{"<alpha_ratio>": 26 / 28, "<upper_ratio>": 2 / 28, "<lower_ratio>": 24 / 28},
            "<punctuation_ratio>": 2 / 28,
        }
    )
    assert features.values()[0, 0] == 300


def test_a_name_that_fills_one_text_stays_out():
    texts = [tokenise("the end.")] * 19 + [tokenise("Ahab " * 500)]
    assert set(Vocabulary.learn(texts).terms) == {"the", "end", "."}
