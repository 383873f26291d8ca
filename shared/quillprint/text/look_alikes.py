"""Reading a word that is disguised by look-alike letters as the word that a reader sees.

"fеrry" with a Cyrillic "е" becomes Latin, because Cyrillic has no "f". "пapoм" with three Latin letters becomes
Cyrillic. A word that could be written in either script, such as "а", takes the script of the words around it.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from quillprint.left_out import FEWEST_DISGUISED
from quillprint.text.ledger import Ledger
from quillprint.text.twins import Script, script_of, twin

_WORD = regex.compile(r"[\p{Cased}\p{Lisu}][\p{Cased}\p{Lisu}\p{M}]*")
_CASELESS = regex.compile(r"[\p{Lo}--\p{Lisu}]+", regex.V1)
_STYLED = regex.compile(r"[\p{Cased}&&[\p{Decomposition_Type=Font}\p{Decomposition_Type=Wide}Ⅰ-ⅿ]]", regex.V1)
_STYLED_SIGNS = regex.compile(r"[！-～\U0001d7ce-\U0001d7ff]+")
_OF_FORMULAE = regex.compile(r"[ℂ-ⅉ\U0001d434-\U0001d49b\U0001d6a4-\U0001d7cb]")
"""The italic and Greek letters that equation editors write."""
_SYMBOL = regex.compile(r"[\p{Greek}&&\p{Ll}--ο]", regex.V1)
"""Science writes these beside Latin letters, as in "hν" and "TNFα". It has no use for omicron."""
_SYMBOL_INSIDE = regex.compile(rf"(?<=[a-zο]){_SYMBOL.pattern}(?=[a-zο])", regex.V1)
_WITH_AN_ENDING = regex.compile(r"[A-Z]{2,}[а-я]+")
_NUMERAL = regex.compile(r"[IVX]+")
_MANY = 0.1


def without_look_alikes(text: str, ledger: Ledger) -> str:
    """The ledger learns how many words were disguised."""
    letters = set(text)
    styled = any(map(_STYLED.match, letters))
    if not styled and len({script_of(letter) for letter in letters if _WORD.match(letter)} - {None}) < 2:
        return text
    words = Counter(word[0] for word in _WORD.finditer(text))
    # A text in Japanese or Thai has full-width letters and stray signs for reasons of its own.
    alphabetic = sum(len(run[0]) for run in _CASELESS.finditer(text)) < words.total()
    if styled and alphabetic and (plain := _without_styled(text, words, ledger)) != text:
        text, words = plain, Counter(word[0] for word in _WORD.finditer(plain))
    if not (survey := _Survey.of(words, alphabetic=alphabetic)).doubtful:
        return text
    pieces, done = [], 0
    for word, around in _doubtful_words(text, survey):
        if (seen := survey.as_seen(word[0], around)) != word[0]:
            pieces += [text[done : word.start()], seen]
            done = word.end()
            ledger.disguised_words += 1
    return "".join([*pieces, text[done:]])


def _without_styled(text: str, words: Counter[str], ledger: Ledger) -> str:
    """Words in full-width or mathematical letters become plain. A formula's "𝑥" stays, unless the text is disguised."""
    styled = {word: unicodedata.normalize("NFKC", word) for word in words if _STYLED.search(word)}
    long = [word for word in styled if len(word) > 2]
    mixed = sum(words[word] for word in long if _STYLED.sub("", word) and not _OF_FORMULAE.search(word))
    if mixed >= FEWEST_DISGUISED or sum(words[word] for word in long) > _MANY * words.total():
        ledger.disguised_words += sum(words[word] for word in styled)
        text = _STYLED_SIGNS.sub(lambda signs: unicodedata.normalize("NFKC", signs[0]), text)
    else:
        styled = {word: styled[word] for word in long if not _OF_FORMULAE.search(word)}
    return _WORD.sub(lambda word: styled.get(word[0], word[0]), text) if styled else text


def _scripts(word: str) -> set[Script]:
    return {Script.LATIN} if word.isascii() else set(filter(None, map(script_of, word)))


def _written_in(word: str, script: Script, *, by_capital: bool = False) -> str:
    """Empty if one of its letters has no twin there."""
    letters = [twin(letter, script, by_capital=by_capital) for letter in word]
    return "".join(letters) if all(letters) else ""


@dataclass(frozen=True)
class _Survey:
    """What the words of a whole text show about its scripts."""

    home: Script | None
    """The script of most of the words, in a text that is written in an alphabet."""
    certain: dict[str, Script]
    """The words that can be written in only one of the text's scripts."""
    swapped: set[str]
    """The small forms of the letters that stand in for others inside words."""
    quoted: set[Script]
    """The scripts that have undisguised words of their own in the text."""
    doubtful: set[str]

    @classmethod
    def of(cls, words: Counter[str], *, alphabetic: bool) -> "_Survey":
        scripts = {word: _scripts(word) for word in words}
        present = set[Script]().union(*scripts.values())
        certain, counts = {}, Counter[Script]()
        for word, count in words.items():
            if len(possible := [script for script in present if _written_in(word, script)]) == 1:
                certain[word] = possible[0]
                counts[possible[0]] += count
        home = max(Script, key=counts.__getitem__) if alphabetic and counts else None
        mixed = {word for word in words if len(scripts[word]) > 1 and not _WITH_AN_ENDING.fullmatch(word)}
        if home is not Script.GREEK:
            symbols = _symbols(mixed)
            mixed = {word for word in mixed if certain.get(word) is Script.GREEK or symbols.isdisjoint(word)}
            mixed -= {word for word in mixed if len(word) < 4 and certain.get(word) is Script.GREEK}  # such as "Δx"
        swapped = {
            letter.lower()
            for word in mixed
            if home and certain.get(word, home) is home
            for letter in word
            if script_of(letter) is not home
        }
        lone = {word for word in words if word not in certain and len(scripts[word]) == 1 and home not in scripts[word]}
        quoted = {script for word, script in certain.items() if scripts[word] == {script}}
        return cls(home, certain, swapped, quoted, mixed | lone)

    def as_seen(self, word: str, around: set[Script]) -> str:
        """`around` holds the scripts of the nearest certain words before and after it."""
        own = _scripts(word)
        if word in self.certain:
            script: Script | None = self.certain[word]
        elif len(own) > 1:
            script = next(iter(around)) if len(around) == 1 else self.home
        else:
            script = self.home if not own & around and self._is_planted(word, *own) else None
        return (script and _written_in(word, script, by_capital=True)) or word

    def _is_planted(self, word: str, script: Script) -> bool:
        """For a word wholly in look-alikes. Latin and Greek letters also serve as symbols and numerals anywhere."""
        if _NUMERAL.fullmatch(word):
            return False
        if self.swapped.issuperset(word.lower()):
            return True
        symbolic = script is Script.LATIN or _SYMBOL.search(word)
        return not symbolic and script not in self.quoted


def _symbols(mixed: set[str]) -> set[str]:
    """The small Greek letters that are not found in the middle of several Latin words, as they are in a disguise."""
    inside = defaultdict(set)
    for word in mixed:
        for letter in _SYMBOL_INSIDE.findall(word) if _written_in(word, Script.LATIN) else ():
            inside[letter].add(word)
    return {letter for word in mixed for letter in _SYMBOL.findall(word) if len(inside[letter]) < FEWEST_DISGUISED}


def _doubtful_words(text: str, survey: _Survey) -> Iterator[tuple[regex.Match[str], set[Script]]]:
    """Each in its order, with the scripts of the nearest certain words on either side."""
    before: set[Script] = set()
    waiting: list[regex.Match[str]] = []
    for word in _WORD.finditer(text):
        script = survey.certain.get(word[0])
        if script:
            yield from ((earlier, before | {script}) for earlier in waiting)
            before, waiting = {script}, []
        if word[0] in survey.doubtful:
            waiting.append(word)
    yield from ((earlier, before) for earlier in waiting)
