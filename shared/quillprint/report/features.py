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
}
_PATTERN = re.compile(r"<(opening|opening_tags|sentences) (.+)>")


def feature_in_words(feature: str) -> str:
    """For example, `the <NN>` is “the” [noun], and `<opening but>` is a sentence that opens with “but”."""
    if not (pattern := _PATTERN.fullmatch(feature)):
        return _words(feature.split(" "))
    alphabet, symbols = pattern[1], pattern[2].split(" ")
    if alphabet == "sentences":
        return f"a sentence of {' and then one of '.join(symbols).replace('-', ' to ')} words and marks"
    return f"a sentence that opens with {_words(symbols if alphabet == 'opening' else [f'<{tag}>' for tag in symbols])}"


def _words(symbols: list[str]) -> str:
    def part(symbol: str) -> str:
        kind = symbol[1:-1]
        return f"[{_KINDS.get(kind, kind.replace('_', ' '))}]" if kind and symbol[0] == "<" else f"“{symbol}”"

    return " ".join(map(part, symbols)).replace("” “", " ")
