"""Which language a text is in, and whether a corpus can take it."""

import re
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from quillprint.errors import QuillprintError, Reason, Remedy, require
from quillprint.languages import BY_CHARACTER
from quillprint.languages.characters import HAN, KANA

UNRECOGNISED = "und"
"""Many different words, in nothing like a language."""
UNCHECKED = "mis"
"""A corpus's language when its owner says that the detector cannot judge it."""
_UNSPACED = frozenset(["lo", "km", "my", "bo", "dz"])
_WRITTEN_AS = {
    **dict.fromkeys(["cmn", "lzh", "och", "ltc", "wuu", "yue", "hak", "nan", "gan", "hsn"], "zh"),
    "ojp": "ja",
}
_KIN = (  # too alike for the detector to tell apart every time
    *({"en", "enm", "sco", "pcm"}, {"bs", "hr", "sr"}, {"no", "nb", "nn"}, {"id", "ms"}, {"ar", "ary", "arz"}),
    *({"es", "ext"}, {"he", "hbo"}),
)
_WITH_TOOLS = {"en": "English", "th": "Thai", "zh": "Chinese", "ja": "Japanese"}
_NAMES = {"": "no language", UNRECOGNISED: "an unrecognised language", **_WITH_TOOLS}
_ENGLISH = {  # common in English, and rare in its neighbours
    *("the", "and", "that", "with", "this", "which", "from", "have", "they", "you", "she", "his", "it", "not", "but"),
    *("were", "would", "their", "there", "been", "what", "our", "be", "by", "has", "had", "him", "when", "who", "of"),
    *("about", "because", "could", "should", "just", "like", "them", "these", "those", "than", "then", "your", "how"),
    *("why", "out", "up", "get", "some", "very", "really", "know", "people", "only", "into", "if", "it's", "i'm"),
    *("don't", "got", "going", "think", "too", "other", "much", "many", "today", "good", "now", "after", "did"),
}
_ENGLISH_SHARE = 0.17
_THAI = re.compile("[ก-๛]+")
_HAN, _KANA, _HANGUL = re.compile(f"[{HAN}]"), re.compile(f"[{KANA}]"), re.compile("[가-힣]")
_HAN_OR_KANA = re.compile(f"[{HAN}{KANA}]")
_WINDOWS, _WINDOW = 12, 400
_FEWEST_DISTINCT_WORDS = 15
_FEWEST_BYTES = 300
_LOADING = threading.Lock()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def _model() -> Any:
    with _LOADING:
        return _identifier()


def language_name(code: str) -> str:
    if code in _NAMES:
        return _NAMES[code]
    from iso639 import Lang

    return str(Lang(code).name).partition(" (")[0]


def checked_language(given: str) -> str:
    """The shortest ISO 639 code of a language that a user gives by a code or its English name. Empty stays empty."""
    code = re.split("[-_]", given.lower())[0]
    if code in _NAMES and (code or not given):
        return code
    from iso639 import Lang, is_language

    known = next(filter(is_language, (code, given.title())), None)
    require(known, f"A language is a code such as en, de or th, not {given[:40]!r}. If it has none, use {UNCHECKED}.")
    language = Lang(known or "")
    code = str(language.pt1 or language.pt3 or UNCHECKED)
    require(code not in _UNSPACED, _unspaced(code))
    return _WRITTEN_AS.get(code, code)


def detect_language(text: str) -> str:
    """The code of the language that most of the text is in. Empty for a text with too few words to show one.

    The model takes most of a second to load, so plain English, Thai, Chinese and Japanese are known without it.
    """
    sample = " ".join(text[at : at + _WINDOW] for at in range(0, len(text), max(_WINDOW, len(text) // _WINDOWS)))
    words = sample.lower().split()
    if 2 * sum(map(len, _THAI.findall(sample))) > len(sample):
        return "th"
    if _HAN_OR_KANA.search(sample) and (code := _by_characters(sample)):
        return code
    varied = len(set(words)) >= _FEWEST_DISTINCT_WORDS
    if not varied and sample.isascii():
        return ""
    if sum(map(_ENGLISH.__contains__, words)) > _ENGLISH_SHARE * len(words) and len(sample) < 12 * len(words):
        return "en"
    code = str(_model().classify(" ".join(sample.split()))[0])
    if code == "zxx":
        return UNRECOGNISED if varied else ""
    return {"pcm": "en", **_WRITTEN_AS}.get(code, code)


def language_together(texts: Sequence[str]) -> str:
    """The language of texts that are each too short to show one. Empty if together they still are."""
    joined = "\n".join(texts)
    return detect_language(joined) if len(joined.encode()) >= _FEWEST_BYTES else ""


def _by_characters(sample: str) -> str:
    """Chinese or Japanese, if their characters say most: each says as much as two letters. Kana tell the two apart."""
    han, kana, hangul = (len(script.findall(sample)) for script in (_HAN, _KANA, _HANGUL))
    if 3 * (han + kana) <= sum(map(str.isalpha, sample)) or 10 * hangul > han + kana:
        return ""
    return "ja" if 10 * kana > han else "zh"


def commonest_language(texts: Iterable[tuple[str, int]], *, together: tuple[str, int] = ("", 0)) -> str:
    """Returns the commonest language, given each text's language and number of words. Each counts as one, unless it is
    too short to tell much. `together` is the same for many short texts as one, which count by their words."""
    votes = Counter(dict([together]))
    for language, words in texts:
        votes[language] += min(words, 100)
    return max(filter(None, votes), key=votes.__getitem__, default=UNRECOGNISED)


def check_same_language(found: str, wanted: str) -> None:
    """`wanted` is empty for a corpus that has no language yet."""
    if found in _UNSPACED:
        raise QuillprintError(Reason.WRONG_LANGUAGE, f"The text is in {language_name(found)}. {_unspaced(found)}")
    if found in BY_CHARACTER and wanted == UNCHECKED:
        message = f"The text is in {language_name(found)}, and this corpus finds words at spaces. Use another corpus."
        raise QuillprintError(Reason.WRONG_LANGUAGE, message, Remedy.OTHER_CORPUS)
    if not found or wanted in ("", found, UNCHECKED) or any({found, wanted} <= kin for kin in _KIN):
        return
    if found not in _WITH_TOOLS and wanted not in (*_NAMES, "nb") and wanted not in _model().labels:
        return  # the model takes a language that it lacks for one neighbour or another
    raise QuillprintError(
        Reason.WRONG_LANGUAGE,
        f"The text is in {language_name(found)} ({found}), and the corpus is for {language_name(wanted)} "
        f"({wanted}). Styles cannot be compared across languages: use a corpus in the text's language.",
        Remedy.OTHER_CORPUS if found in BY_CHARACTER else Remedy.OTHER_LANGUAGE,
    )


def _unspaced(code: str) -> str:
    return f"{language_name(code)} is not supported: it has no spaces between words, and no word splitter here."
