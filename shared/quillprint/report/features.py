"""The names of the learned features, in words that a reader of an answer understands."""

import re

_KINDS = {
    "NN": "noun",
    "NNS": "plural noun",
    "NN$": "noun + 's",
    "NNP": "name",
    "NNP$": "name + 's",
    "PRP": "pronoun",
    "PRP$": "possessive",
    "JJ": "adjective",
    "JJR": "comparative",
    "JJS": "superlative",
    "RB": "adverb",
    "RBR": "comparative adverb",
    "RBS": "superlative adverb",
    "MD": "modal",
    "VB": "base verb",
    "VBP": "present verb",
    "VBZ": "-s verb",
    "VBD": "past verb",
    "VBG": "-ing verb",
    "VBN": "past participle",
    "RP": "particle",
    "WDT": "wh-determiner",
    "WP": "wh-pronoun",
    "WP$": "whose",
    "WRB": "wh-adverb",
    "CC": "conjunction",
    "CD": "number",
    "DT": "determiner",
    "EX": "existential there",
    "TO": "to",
    "IN": "preposition",
    "UH": "interjection",
    "FW": "foreign word",
    "SYM": "symbol",
    ".": "end of sentence",
    ",": "comma",
    ":": "colon, semicolon or dash",
    '"': "quotation mark",
    "(": "bracket",
    "other": "any rare word",
    **{size: f"{size} word" for size in ("short", "medium", "long")},
    "ADJ": "adjective",
    **{"ADP": "preposition", "ADV": "adverb", "AUX": "auxiliary", "CCONJ": "conjunction", "DET": "determiner"},
    **{"INTJ": "interjection", "NOUN": "noun", "NUM": "number", "PART": "particle", "PRON": "pronoun"},
    **{"PROPN": "name", "PUNCT": "mark", "SCONJ": "subordinating conjunction", "VERB": "verb"},
}
_MEASURES = {
    "<word_length>": "characters in a word",
    "<word_length_deviation>": "how much words vary in length",
    "<sentence_length>": "words in a sentence",
}
_SHARES = {
    "<alpha_ratio>": "letters",
    "<upper_ratio>": "capitals",
    "<lower_ratio>": "small letters",
    "<digit_ratio>": "digits",
    "<punctuation_ratio>": "punctuation marks",
    "<special_ratio>": "symbols",
}
_SHAPES = {
    **{"a": "word", "Aa": "Word", "A": "W", "AA": "WORD", "0": "12", "0.0": "1.2"},
    **{"a'a": "wo'rd", "Aa'a": "Wo'rd", "A'a": "W'rd", "AA'A": "WO'RD"},
}
_PATTERN = re.compile(r"<(opening|opening_tags|sentences|shape|tags) (.+)>")


def feature_in_words(feature: str) -> str:
    """For example, `the <NN>` is “the” [noun], and `<opening but>` is a sentence that opens with “but”."""
    if feature in _SHARES:
        return f"the share of {_SHARES[feature]} among characters"
    if not (pattern := _PATTERN.fullmatch(feature)):
        return _MEASURES.get(feature) or _words(feature.split(" "))
    alphabet, symbols = pattern[1], pattern[2].split(" ")
    if alphabet == "sentences":
        return f"a sentence of {' and then one of '.join(symbols).replace('-', ' to ')} words and marks"
    if alphabet == "shape":
        return _shape(symbols)
    words = _words(symbols if alphabet == "opening" else [f"<{tag}>" for tag in symbols])
    return words if alphabet == "tags" else f"a sentence that opens with {words}"


def value_in_words(feature: str, value: float) -> str:
    """A rate per 1,000 tokens, or a measure."""
    if feature in _SHARES:
        return f"{value:.1%}"
    return f"{value:.2f}" if 0 < value < 1 else f"{value:.1f}" if value else "never"


def _shape(symbols: list[str]) -> str:
    """For example, `_a , a` is the spacing and capitals of “word,word”."""
    spaced = [len(symbol) > 1 and symbol[0] == "_" for symbol in symbols]
    names = [symbol[space:] for symbol, space in zip(symbols, spaced, strict=True)]
    shown = (
        " " * space + _SHAPES.get(name, name.replace("mark", "[mark]"))
        for name, space in zip(names, spaced, strict=True)
    )
    unusual = spaced[0] != (names[0] in _SHAPES)
    return (
        f"spacing and capitals as in “{''.join(shown).lstrip()}”"
        + f", after {'a' if spaced[0] else 'no'} space" * unusual
    )


def _words(symbols: list[str]) -> str:
    def part(symbol: str) -> str:
        kind = symbol[1:-1]
        return f"[{_KINDS.get(kind, kind.replace('_', ' '))}]" if kind and symbol[0] == "<" else f"“{symbol}”"

    return re.sub(r"” “(?=[.,;:!?)]”)", "", " ".join(map(part, symbols))).replace("” “", " ")
