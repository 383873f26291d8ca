"""Reading a word that is disguised by look-alike letters as the word that a reader sees.

"fеrry" with a Cyrillic "е" becomes Latin, because Cyrillic has no "f". "пapoм" with three Latin letters becomes
Cyrillic. A word that could be written in either script, such as "а", takes the script of the words around it.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import regex

from quillprint.names.twins import Script, script_of, twin
from quillprint.text.left_out import FEWEST_DISGUISED

_WORD = regex.compile(r"[\p{Cased}\p{Lisu}][\p{Cased}\p{Lisu}\p{M}]*")
_CASELESS = regex.compile(r"[\p{Lo}--\p{Lisu}]+", regex.V1)
_STYLED = regex.compile(r"[\p{Cased}&&[\p{Decomposition_Type=Font}\p{Decomposition_Type=Wide}Ⅰ-ⅿ]]", regex.V1)
_STYLED_SIGNS = regex.compile(r"[！-～\U0001d7ce-\U0001d7ff]+")
_OF_FORMULAE = regex.compile(r"[ℂ-ⅉ\U0001d434-\U0001d49b\U0001d6a4-\U0001d7cb]")
"""The italic and Greek letters that equation editors write."""
_SYMBOL = regex.compile(r"[\p{Greek}&&\p{Ll}--ο]", regex.V1)
"""Science writes these beside Latin letters, as in "hν" and "TNFα". It has no use for omicron."""
_GREEK_INSIDE = regex.compile(r"[a-z][α-ω]+[a-z]|ο[a-z]|[a-z]ο")
_WITH_AN_ENDING = regex.compile(r"[A-Z]{2,}[а-я]+")
"""Russian inflects a Latin abbreviation, as in "SMSку"."""
_NUMERAL = regex.compile(r"[IVX]+")
_CLAUSE = regex.compile(r'[^.!?:"()]+')
_SHORTEST_GREEK_WORD = 4
"""Letters. A shorter one with a Latin letter, in a text that is not Greek, is a formula."""
_MANY = 0.1
"""Of a text's words. Formulae do not make up so many."""


def without_look_alikes(text: str) -> tuple[str, int]:
    """Returns the text with its look-alike letters restored, and the number of words that were disguised."""
    letters = set(text)
    styled = any(map(_STYLED.match, letters))
    if not styled and len({script_of(letter) for letter in letters if _WORD.match(letter)} - {None}) < 2:
        return text, 0
    words = Counter(word[0] for word in _WORD.finditer(text))
    # A text in Japanese or Thai has full-width letters and stray signs for reasons of its own.
    alphabetic = sum(len(run[0]) for run in _CASELESS.finditer(text)) < words.total()
    plain, disguised = _without_styled(text, words) if styled and alphabetic else (text, 0)
    if plain != text:
        text, words = plain, Counter(word[0] for word in _WORD.finditer(plain))
    if not (survey := _Survey.of(words, alphabetic=alphabetic)).doubtful:
        return text, disguised
    pieces, done = [], 0
    for word, around in _doubtful_words(text, survey):
        if (seen := survey.reading_of(word[0], around)) != word[0]:
            pieces += [text[done : word.start()], seen]
            done = word.end()
    return "".join([*pieces, text[done:]]), max(disguised, len(pieces) // 2)


def _without_styled(text: str, words: Counter[str]) -> tuple[str, int]:
    """Words in full-width or mathematical letters become plain. A formula's "𝑥" stays, unless the text is disguised."""
    styled = {word: unicodedata.normalize("NFKC", word) for word in words if _STYLED.search(word)}
    long = [word for word in styled if len(word) > 2]
    mixed = sum(words[word] for word in long if _STYLED.sub("", word) and not _OF_FORMULAE.search(word))
    if mixed >= FEWEST_DISGUISED or sum(words[word] for word in long) > _MANY * words.total():
        disguised = sum(words[word] for word in styled)
        text = _STYLED_SIGNS.sub(lambda signs: unicodedata.normalize("NFKC", signs[0]), text)
    else:
        disguised, styled = 0, {word: styled[word] for word in long if not _OF_FORMULAE.search(word)}
    return _WORD.sub(lambda word: styled.get(word[0], word[0]), text) if styled else text, disguised


def _scripts(word: str) -> set[Script]:
    return {Script.LATIN} if word.isascii() else set(filter(None, map(script_of, word)))


def _written_in(word: str, script: Script, *, by_capital: bool = False) -> str:
    """Empty if one of its letters has no twin there."""
    letters = list(takewhile(bool, (twin(letter, script, by_capital=by_capital) for letter in word)))
    return "".join(letters) if len(letters) == len(word) else ""


@dataclass(frozen=True)
class _Survey:
    """What the words of a whole text show about its scripts."""

    home: Script | None
    """The script of most of the words, in a text that is written in an alphabet."""
    certain: dict[str, Script]
    """The words that can be written in only one of the text's scripts."""
    doubtful: set[str]
    """The words that mix scripts, and those wholly in look-alikes that are disguised unless they are in a quotation."""

    @classmethod
    def of(cls, words: Counter[str], *, alphabetic: bool) -> "_Survey":
        scripts = {word: _scripts(word) for word in words}
        present = set[Script]().union(*scripts.values())
        certain, counts = {}, Counter[Script]()
        for word, own in scripts.items():
            possible = [one for one in present if own == {one} or _written_in(word, one, by_capital=len(own) > 1)]
            if len(possible) == 1:
                certain[word] = possible[0]
                counts[possible[0]] += words[word]
        home = max(Script, key=counts.__getitem__) if alphabetic and counts else None
        mixed = {word for word in words if len(scripts[word]) > 1 and not _WITH_AN_ENDING.fullmatch(word)}
        if home is not Script.GREEK:
            mixed -= _formulae(mixed, certain)
        at_home = [word for word in mixed if home and _written_in(word, home, by_capital=True)]
        if sum(words[word] for word in at_home) < FEWEST_DISGUISED:
            at_home.clear()
        swapped = {letter.lower() for word in at_home for letter in word if script_of(letter) not in (home, None)}
        foreign = {word for word in words if home and len(scripts[word]) == 1 and home not in scripts[word]}
        for word in foreign:
            if swapped.issuperset(word.lower()):
                certain.pop(word, None)
        quoted = {certain[word] for word in foreign & certain.keys()}
        planted = {word for word in foreign - certain.keys() if _is_planted(word, swapped, quoted)}
        return cls(home, certain, mixed | planted)

    def reading_of(self, word: str, around: set[Script]) -> str:
        """`around` holds the scripts of the nearest certain words before and after it."""
        own = _scripts(word)
        if word in self.certain:
            script: Script | None = self.certain[word]
        elif len(own) > 1:
            script = next(iter(around)) if len(around) == 1 else self.home
        else:
            script = None if own & around else self.home
        return (script and _written_in(word, script, by_capital=True)) or word


def _is_planted(word: str, swapped: set[str], quoted: set[Script]) -> bool:
    """Tells whether a word that is written wholly in look-alike letters is a disguise. `swapped` holds the small forms
    of the letters that stand in for others inside the text's words, and `quoted` the other scripts in which it has
    undisguised words."""
    if _NUMERAL.fullmatch(word):
        return False
    if 2 * sum(letter in swapped for letter in word.lower()) >= len(word):
        return True
    # Latin and small Greek letters serve as symbols in any text.
    return not _SYMBOL.search(word) and _scripts(word).isdisjoint({Script.LATIN, *quoted})


def _formulae(mixed: set[str], certain: dict[str, Script]) -> set[str]:
    """The words such as "TNFα" and "Δx". But where several Latin words have Greek inside, it is a disguise."""
    greek = {word for word in mixed if certain.get(word) is Script.GREEK}
    disguised = sum(bool(_GREEK_INSIDE.search(word) and _written_in(word, Script.LATIN)) for word in mixed)
    with_symbols = set(filter(_SYMBOL.search, mixed - greek)) if disguised < FEWEST_DISGUISED else set()
    return with_symbols | {word for word in greek if len(word) < _SHORTEST_GREEK_WORD}


def _doubtful_words(text: str, survey: _Survey) -> Iterator[tuple[regex.Match[str], set[Script]]]:
    """Each in its order, with the scripts of the nearest certain words on either side of it in its clause."""
    for clause in _CLAUSE.finditer(text):
        before: set[Script] = set()
        waiting: list[regex.Match[str]] = []
        for word in _WORD.finditer(text, *clause.span()):
            if script := survey.certain.get(word[0]):
                yield from ((earlier, before | {script}) for earlier in waiting)
                before, waiting = {script}, []
            if word[0] in survey.doubtful:
                waiting.append(word)
        yield from ((earlier, before) for earlier in waiting)
