import pytest

from quillprint.report.features import feature_in_words


@pytest.mark.parametrize(
    ("feature", "words"),
    [
        (", but", "“, but”"),
        ("rather <JJ>", "“rather” [adjective]"),
        ("<opening but>", "a sentence that opens with “but”"),
        ("<opening <NNP>>", "a sentence that opens with [name]"),
        ("<opening_tags CC PRP>", "a sentence that opens with [conjunction] [pronoun]"),
        ("<sentences 8-11 91+>", "a sentence of 8 to 11 and then one of 91+ words and marks"),
    ],
)
def test_a_feature_is_put_in_words(feature, words):
    assert feature_in_words(feature) == words
