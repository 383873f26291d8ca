"""Which language a text is in, by CLD2, and whether a corpus can take it."""

from functools import cache

import pycld2

from quillprint.errors import QuillprintError, Reason, require

UNRECOGNISED = "und"
"""Running text in no language that the detector knows."""
UNCHECKED = "mis"
"""A corpus's language when its owner says that the detector cannot judge it."""
_UNSPACED = frozenset(["zh", "ja", "lo", "km", "my", "bo", "dz"])
_RENAMED = {"iw": "he", "jw": "jv", "nb": "no"}
_KIN = ({"en", "sco"}, {"bs", "hr", "sr"}, {"no", "nn"}, {"id", "ms"})
"""Too alike for the detector to tell apart every time."""
_WINDOWS, _WINDOW = 12, 400
_FEWEST_DISTINCT_WORDS = 50


def _code(given: str) -> str:
    code = given.lower().replace("_", "-").partition("-")[0]
    return _RENAMED.get(code, code)


@cache
def _names() -> dict[str, str]:
    detected = set(pycld2.DETECTED_LANGUAGES)
    names = {_code(code): name for name, code in reversed(pycld2.LANGUAGES) if name in detected and name[:2] != "X_"}
    return {code: name.replace("_", " ").title() for code, name in names.items()}


def language_name(code: str) -> str:
    return _names().get(code, "an unrecognised language")


def checked_language(given: str) -> str:
    """The code of a language that a user gives by its code or its English name. Empty stays empty."""
    code = next((code for code, name in _names().items() if name.lower() == given.lower()), _code(given))
    require(
        not given or code in (*_names(), UNRECOGNISED, UNCHECKED),
        f"A language is a code such as en, de or th, not {given[:40]!r}. For a language without one, use {UNCHECKED}.",
    )
    require(code not in _UNSPACED, _unspaced(code))
    return code


def detect_language(text: str) -> str:
    """The code of the language that most of the text is in. Empty for a text with too few words to show one."""
    step = max(_WINDOW, len(text) // _WINDOWS)
    words = " ".join(text[at : at + _WINDOW] for at in range(0, len(text), step)).split()
    sample = " ".join(words)
    if not sample.isprintable():  # CLD2 rejects control characters
        sample = "".join(filter(str.isprintable, sample))
    reliable, _, ((_, code, _, _), *_) = pycld2.detect(sample, isPlainText=True)
    if reliable and _code(code) in _names():
        return _code(code)
    return UNRECOGNISED if len(set(words)) >= _FEWEST_DISTINCT_WORDS else ""


def check_same_language(found: str, wanted: str) -> None:
    """`wanted` is empty for a corpus that has no language yet."""
    if found in _UNSPACED:
        raise QuillprintError(Reason.WRONG_LANGUAGE, f"The text is in {language_name(found)}. {_unspaced(found)}")
    if not found or wanted in ("", found, UNCHECKED) or any({found, wanted} <= kin for kin in _KIN):
        return
    raise QuillprintError(
        Reason.WRONG_LANGUAGE,
        f"The text is in {language_name(found)} ({found}), and the corpus or profile is for {language_name(wanted)} "
        f"({wanted}). Styles cannot be compared across languages: use a corpus in the text's language, with --corpus.",
    )


def _unspaced(code: str) -> str:
    return f"{language_name(code)} is not supported: it has no spaces between words, and only Thai has a word splitter."
