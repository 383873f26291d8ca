import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.tag import RegexpTagger, UnigramTagger

from quillprint.languages import language_of, spaced
from quillprint.languages.english import SUFFIX_RULES, read_lexicon
from quillprint.languages.splitting import count_words, split
from quillprint.text.tokens import term_key
from tests.texts import addresses


def spelled(text):
    parts = split(text)
    return [parts.spellings[form] for form in parts.forms]


def tagged(text):
    tokens = language_of("en").tokenise(text)
    return " ".join(tokens.tag_names[tag] for tag in tokens.tags)


def test_words_and_marks():
    assert spelled("'Don't pay $1,000.50 to-day - or _ever_ . . . (no)!'") == [
        *['"', "Don't", "pay", "$", "1,000.50", "to-day", "—", "or", "ever", "…", "(", "no", ")", "!", '"']
    ]


def test_other_scripts_stay_whole():
    assert spelled("Żółć größer, हिन्दी भाषा। Привет") == ["Żółć", "größer", ",", "हिन्दी", "भाषा", "।", "Привет"]


@given(st.text("abAB1é,;! \n", max_size=50))
def test_splitting_agrees_with_a_regular_expression(text):
    pattern = re.compile(r"(?:\w|(?<=\d),(?=\d))+|\S")
    expected = [(place, token) for place, run in enumerate(text.split()) for token in pattern.findall(run)]
    assert list(zip(split(text).places, spelled(text), strict=True)) == expected
    assert count_words(text) == (len(text.split()), sum(token[0].isalnum() for _, token in expected))


@given(st.text(max_size=30), st.sampled_from(["en", "de"]))
def test_any_text_can_be_tokenised(text, language):
    tokens = language_of(language).tokenise(text)
    assert len(tokens.tags) == len(tokens) == len(tokens.steps)
    assert len(tokens.terms()) == len(tokens.keys)


def test_a_text_of_many_blocks():
    words = re.findall("[A-Za-z]+", " ".join(addresses("Jackson")))
    assert spelled(" ".join(words)) == words
    assert split(" ".join(words)).places.tolist() == list(range(len(words)))


def test_sentences():
    text = 'Mr. J. Smith came. "Why?" she asked. Was it I? No!? Yes.'
    ends = language_of("en").tokenise(text).sentence_ends
    assert [spelled(text)[end - 1] for end in ends] == ["came", "asked", "I", "No", "Yes"]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("There was a dog there.", "EX VBD DT NN RB ."),
        ("She gave up, halfway up the hill.", "PRP VBD RP , RB IN DT NN ."),
        ("It's John's most beautiful dog's bone", "PRP NNP$ RBS JJ NN$ NN"),
        ("Will you work? He has walked more quickly", "MD PRP NN . PRP VBZ VBN RBR RB"),
        ("They can't work", "PRP MD VB"),
    ],
)
def test_context_rules(text, tags):
    assert tagged(text) == tags


def test_the_lookup_gives_what_nltks_taggers_give():
    lexicon = read_lexicon()
    backoff = RegexpTagger([(f"(?:{pattern})$", tag) for pattern, tag in SUFFIX_RULES])
    words = sorted({word for text in addresses("Jackson") for word in re.findall(r"\b[a-z-]{7,}\b", text)})
    words = [word for word in words if word[0].isalpha()]
    expected = dict(UnigramTagger(model=lexicon, backoff=backoff).tag(words))
    assert sum(word not in lexicon for word in words) > 100
    assert {word: language_of("en").tag_alone(word) for word in words} == expected


@pytest.mark.parametrize("letter", ["a", "я", "ह", "𐌰"])
def test_long_words_differ_by_any_of_their_first_sixty_letters(letter):
    words = [letter * place + "z" + letter * (69 - place) for place in range(70)]
    assert spelled(" ".join(words)) == [word[:60] for word in words]
    assert len(split(" ".join(words)).spellings) == 61


def test_ignored_characters_take_places_and_part_words():
    assert spelled("_ a_b\u2003\x01 “c”—-d") == ["a", "b", "“", "c", "”", "—", "d"]
    assert split("_ a_b\u2003\x01 “c”—-d").places.tolist() == [1, 1, 3, 3, 3, 3, 3]


def test_forms_that_take_each_others_slots_keep_their_own_traits(monkeypatch):
    texts, english = addresses("Jackson")[:3], language_of("en")
    expected = list(map(english.tokenise, texts))
    monkeypatch.setattr(spaced, "_SLOT_BITS", 6)
    for found, tokens in zip(map(type(english)().tokenise, texts), expected, strict=True):
        assert (found.keys.tolist(), found.tags.tolist()) == (tokens.keys.tolist(), tokens.tags.tolist())
        assert found.keys.tobytes() == b"".join(map(term_key, found.terms()))
