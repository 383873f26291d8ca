"""The 46 features of table 3 in the Thai paper, in its order. Unlike there, a space is not counted as a word."""

import re

import numpy as np

from quillprint.arrays import Floats
from quillprint.features.s3 import NAMES as S3_NAMES
from quillprint.features.s3 import richness
from quillprint.features.tallies import Tallies
from quillprint.languages.thai import TAGS, ThaiTokens
from quillprint.text.tokens import Shape

_CLASSES = {
    "alphabetic": re.compile(r"[^\W\d_ก-๛]"),
    "thai": re.compile(r"[ก-ฺเ-๎]"),
    "thai_numeric": re.compile(r"[๐-๙]"),
    "arabic_numeric": re.compile(r"[0-9]"),
    "special": re.compile(r"[^\wก-ฺเ-๎]"),
}
_VOWELS_AND_TONES = re.compile(r"[ะ-ฺเ-ๅ็-๎]")
NAMES = (
    *S3_NAMES[:14],
    *(f"{name}_characters" for name in _CLASSES),
    *("spaces", "vowel_and_tone_marks"),
    *(f"{name}_ratio" for name in _CLASSES),
    "space_ratio",
    *(f"{tag.lower()}_ratio" for tag in TAGS),
    *("sentences", "sentence_length"),
)
GROUPS = {"lexical": range(27), "syntactic": range(27, 44), "structural": range(44, 46)}
"""The columns of each group of the paper's table 6."""


def measure(tallies: Tallies) -> Floats:
    """(chunks, 46)"""
    tokens = tallies.tokens
    assert isinstance(tokens, ThaiTokens)
    patterns = [*_CLASSES.values(), _VOWELS_AND_TONES]
    by_form = np.array([[len(pattern.findall(term)) for pattern in patterns] for term in tokens.terms()])
    bounds = list(zip(tallies.chunks.starts, tallies.chunks.ends, strict=True))
    *classes, marks = np.array([by_form[tokens.forms[start:end]].sum(axis=0) for start, end in bounds]).T
    after_space = tokens.after_space()
    spaces = np.array([after_space[start + 1 : end].sum() for start, end in bounds])
    characters = tallies.characters(Shape.LENGTH) + spaces
    return np.column_stack(
        [
            *(tallies.words, tallies.distinct, tallies.word_length, tallies.word_length_deviation),
            *richness(tallies),
            *(characters, *classes, spaces, marks),
            *(count / characters for count in (*classes, spaces)),
            *(tallies.tagged(tag) / tallies.words for tag in TAGS),
            *(tallies.sentences, tallies.words / tallies.sentences),
        ]
    )
