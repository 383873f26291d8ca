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
        ("as well .", "“as well.”"),
        ("<tags PRP MD>", "[pronoun] [modal]"),
        ("<tags NOUN ADP>", "[noun] [preposition]"),
        ("<shape _a , a>", "spacing and capitals as in “word,word”"),
        ("<shape _! _Aa>", "spacing and capitals as in “! Word”, after a space"),
        ("<upper_ratio>", "the share of capitals among characters"),
        ("<sentence_length>", "words in a sentence"),
    ],
)
def test_a_feature_is_put_in_words(feature, words):
    assert feature_in_words(feature) == words
