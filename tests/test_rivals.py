"""The rivals of `make bench`. A fault in one would flatter the product."""

from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.protocols import closed_set, write
from benchmarks.rivals.aaiw import AAIW, AAIWE
from benchmarks.rivals.cases import Library
from benchmarks.rivals.classifiers import CLASSIFIERS
from benchmarks.rivals.contest import Rival
from benchmarks.rivals.delta import COSINE_DELTA
from benchmarks.rivals.grams import character_grams, counted, most_frequent, word_grams
from benchmarks.rivals.thai_paper import THAI_CLASSIFIERS
from quillprint.text.tokens import as_keys, term_key
from tests.languages.test_languages import written
from tests.texts import addresses, passage


def case_of(texts, language, folder):
    for author, own in texts.items():
        for number, text in enumerate(own):
            write(text.split(), folder / "corpus" / author / f"{number}.txt")
    split = closed_set(folder / "corpus", folder)
    return Library(language).case(split.known, split.questioned)


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    texts = {name: [passage(one, 3000) for one in addresses(name)[:4]] for name in ("Jefferson", "Coolidge", "Obama")}
    return case_of(texts, "en", tmp_path_factory.mktemp("english"))


@pytest.fixture(scope="module")
def thai(tmp_path_factory):
    texts = {str(voice): [written("th", voice, seed) for seed in range(5)] for voice in (0, 1)}
    texts["2"] = ["น้องชอบกินขนมหวาน 12 ชิ้น! " * (150 + number) for number in range(5)]
    return case_of(texts, "th", tmp_path_factory.mktemp("thai"))


def test_word_grams_are_counted_as_scikit_learn_counts_them():
    texts = [passage(text, 400) for text in addresses("Grant")[:3]]
    tokens = [as_keys(b"".join(map(term_key, text.split()))) for text in texts]
    grams = [[word_grams(one, order) for one in tokens] for order in range(1, 5)]
    samples = [np.concatenate(own) for own in zip(*grams, strict=True)]
    theirs = CountVectorizer(token_pattern=r"\S+", lowercase=False, ngram_range=(1, 4)).fit_transform(texts).toarray()
    ours = counted(samples, most_frequent(grams, 10**6)).toarray()
    assert Counter(map(tuple, ours.T)) == Counter(map(tuple, theirs.T))
    totals = counted(samples, most_frequent(grams, 50)).sum(axis=0)
    assert sorted(totals) == sorted(theirs.sum(axis=0))[-50:]


def test_character_grams_hold_no_space_and_short_words_stand_whole():
    keys = character_grams("a  whale,\nthe ผม tale")
    spelled = [int(key).to_bytes(8).decode("utf-16-be").rstrip("\0") for key in keys]
    assert spelled == ["a", "whal", "hale", "ale,", "the", "ผม", "tale"]


@pytest.mark.parametrize("rival", [COSINE_DELTA, AAIW, AAIWE, *CLASSIFIERS], ids=lambda rival: rival.name)
def test_each_rival_can_tell_three_presidents_apart(english, rival):
    setting = rival.best_setting([english])
    assert english.right(rival.answer(english, setting)) == [True] * 3
    if rival.among:
        assert rival.among(english, setting, {2: np.array([0, 2, 1]), 0: np.array([1, 2, 0])}).tolist() == [2, 0]


@pytest.mark.parametrize("rival", THAI_CLASSIFIERS, ids=lambda rival: rival.name)
def test_each_thai_rival_can_tell_three_voices_apart(thai, rival):
    assert thai.right(rival.answer(thai, rival.best_setting([thai]))) == [True] * 3


def test_the_setting_that_does_best_is_chosen(english):
    rival = Rival("shifted", [1, 0, 2], lambda case, shifts: (np.roll(np.arange(3), shift) for shift in shifts))
    assert rival.best_setting([english]) == 0
