"""The 56 features of table 8 in the 2018 paper, in its order."""

import numpy as np

from quillprint.arrays import Floats
from quillprint.features.tallies import Tallies
from quillprint.text.tokens import Shape

_TAGGED = {
    "nouns": "NN NNS NN$",
    "proper_nouns": "NNP NNP$",
    "pronouns": "PRP PRP$",
    "adjectives": "JJ",  # the paper's "ordinal adjs.", after the Penn tag's gloss "adjective or numeral, ordinal"
    "comparative_adjectives": "JJR",
    "superlative_adjectives": "JJS",
    "adverbs": "RB",
    "comparative_adverbs": "RBR",
    "superlative_adverbs": "RBS",
    "modals": "MD",
    "base_verbs": "VB",
    "past_verbs": "VBD",
    "present_participles": "VBG",
    "past_participles": "VBN",
    "particles": "RP",
    "wh_words": "WDT WP WP$ WRB",
    "conjunctions": "CC",
    "numerals": "CD",
    "determiners": "DT",
    "existential_there": "EX",
    "to": "TO",
    "prepositions": "IN",
    "genitives": "NN$ NNP$",
    "quotation_marks": '"',
    "commas": ",",
    "terminators": ".",
    "symbols": "SYM",
}
_CLASSES = {
    "alphabetic": Shape.ALPHA,
    "uppercase": Shape.UPPER,
    "lowercase": Shape.LOWER,
    "numeric": Shape.DIGIT,
    "special": Shape.SPECIAL,
}
NAMES = (
    *("words", "distinct_words", "word_length", "word_length_deviation", "type_token_ratio", "yule_k", "guiraud_r"),
    *("herdan_c", "honore_h", "sichel_s", "rubet_k", "tuldava_ln", "word_entropy", "characters"),
    *(f"{name}_characters" for name in _CLASSES),
    *("spaces", "punctuation_marks"),
    *(f"{name}_ratio" for name in _CLASSES),
    "space_ratio",
    *_TAGGED,
    *("sentences", "sentence_length"),
)
_UNSTARRED = {1, 7, 9, 10, 12, 17, 20, 22, 24, 27, 36, 38, 39, 41, 53, 54}
PUBLISHED = tuple(index for index in range(len(NAMES)) if index + 1 not in _UNSTARRED)
"""The columns of the 40 features that the paper selected."""


def richness(tallies: Tallies) -> list[Floats]:
    """Features 5 to 13. Logarithms are natural, but entropy is in bits."""
    n, v = tallies.words, tallies.distinct
    log_n = np.log(np.maximum(n, 3))  # keeps log log N above 0
    # The paper misprints Honoré's measure. Where every word is used once, half a word counts as repeated.
    repeated = np.maximum(v - tallies.distinct_used(1), 0.5) / v
    return [
        v / n,
        1e4 * (tallies.squared_counts - n) / n**2,
        v / np.sqrt(n),
        np.log(v) / log_n,
        100 * log_n / repeated,
        tallies.distinct_used(2) / v,
        np.log(v) / np.log(log_n),
        (1 - v**2) / (v**2 * log_n),
        tallies.entropy,
    ]


def measure(tallies: Tallies) -> Floats:
    """(chunks, 56)"""
    characters = tallies.characters(Shape.LENGTH) + tallies.spaces
    classes = [*(tallies.characters(shape) for shape in _CLASSES.values()), tallies.spaces]
    return np.column_stack(
        [
            *(tallies.words, tallies.distinct, tallies.word_length, tallies.word_length_deviation),
            *richness(tallies),
            *(characters, *classes, tallies.characters(Shape.PUNCTUATION)),
            *(count / characters for count in classes),
            *(tallies.tagged(tags) for tags in _TAGGED.values()),
            *(tallies.sentences, tallies.words / tallies.sentences),
        ]
    )
