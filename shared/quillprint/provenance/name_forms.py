"""Whose name a file's properties give: a student's in some form, a program's default, or somebody else's.

An account is named more loosely than a roster's entry: `Lee, Ann (Year 12)`, `ann.lee@school.example`, `alee23`, `Ann`.
So these rules are wider than those of `corpus/roster.py`. They keep a name from being shown, and never assign a text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from itertools import groupby
from unicodedata import category

from quillprint.corpus.roster import fits, unaccented
from quillprint.names.rules import inner_capitals

_DEFAULTS = """
    user users admin administrator owner guest author unknown anonymous unspecified none null default name your my un
    named unnamed untitled student pupil teacher staff school library home work test valued customer preferred
    authorized authorised licensed registered end local account personal computer pc laptop notebook desktop system oem
    microsoft ms office word windows win mac macbook imac ipad iphone air pro apple google docs android libreoffice
    openoffice org writer onlyoffice wps kingsoft python docx apache poi phpword aspose pandoc adobe acrobat pdf
    hp hewlett packard company pavilion dell inspiron latitude lenovo thinkpad ideapad acer aspire asus vivobook toshiba
    samsung sony vaio msi huawei xiaomi honor fujitsu compaq medion lg intel inc
    benutzer anwender nutzer besitzer gast autor unbekannt schüler ein geschätzter kunde
    utilisateur administrateur propriétaire invité auteur inconnu élève étudiant de du
    usuario administrador propietario invitado desconocido alumno estudiante equipo utilizador aluno cliente do da
    utente amministratore proprietario autore studente di gebruiker beheerder eigenaar leerling van
    användare bruger bruker käyttäjä elev użytkownik systemu pakietu właściciel uczeń uživatel používateľ
    felhasználó utilizator korisnik kullanıcı kullanıcısı yönetici pengguna người dùng χρήστης των του
    пользователь администратор админ владелец автор ученик студент користувач адміністратор потребител на
    用户 用戶 使用者 微软用户 微软中国 管理员 作者 未知 联想 ユーザー ユーザ 管理者 作成者 사용자 관리자
    ผู้ใช้ مستخدم משתמש کاربر
"""
"""A name made only of these words and of numbers is nobody's. The list is model-written."""
_PLACEHOLDER = re.compile(r"[a-z]?\d{0,3}|123456?|1234")
"""What people type to get past the question. A longer number may be a student's."""
_DOMAIN = re.compile(r"@[\w.-]+|^[\w.-]+\\")
_DEVICE = re.compile(r"['’]s\b.*")
_KEPT_APART = re.compile(r"(?<=.) \([^()]*\)$")
_UMLAUT = re.compile("(?<=[aou])e+")
_MOST_WORDS = 6
"""Of a name that is looked for among other words."""


class Fit(IntEnum):
    """How closely a name in a file fits a student called Ann Lee."""

    NONE = 0
    PART = 1
    """`Ann`, `A. Lee`, `alee23`."""
    WHOLE = 2
    """`Lee, Ann M. (Year 12)`, `ann.lee@school.example`."""
    EXACT = 3
    """`Ann Lee`, `leeann`: as `roster.fits` has it."""


class Students:
    """Students' names, indexed so that looking a name up does not go through them all."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_whole: defaultdict[str, set[str]] = defaultdict(set)
        self._by_part: defaultdict[str, set[str]] = defaultdict(set)
        self._by_user_name: defaultdict[str, set[str]] = defaultdict(set)
        self._found: dict[str, tuple[Fit, set[str]]] = {}
        for student in set(names):
            words = _words(_KEPT_APART.sub("", student))
            letters = _without_numbers(words)
            for form in _orders(words) | (_orders([words[0], words[-1]]) if len(words) > 2 else set()):
                self._by_whole[form].add(student)
            for form in _abbreviations(words) | {word for word in words if len(word) > 1} if letters == words else ():
                self._by_part[form].add(student)
            if len(letters) == 1:
                self._by_user_name[letters[0]].add(student)

    def closest(self, name: str) -> tuple[Fit, set[str]]:
        """The students whom the name fits best, and how well."""
        if name not in self._found:
            self._found[name] = self._look_up(name)
        return self._found[name]

    def _look_up(self, name: str) -> tuple[Fit, set[str]]:
        words = _words(name)
        runs = [words[at : at + size] for at in range(len(words)) for size in range(1, _MOST_WORDS + 1)]
        runs += [words, _words(_DOMAIN.sub("", name)), *(run[:: len(run) - 1] for run in runs if len(run) > 2)]
        if whole := _listed(self._by_whole, {form for run in runs for form in _orders(run)}):
            exact = {one for one in whole if fits(name, one) or fits(name, _KEPT_APART.sub("", one))}
            return (Fit.EXACT, exact) if exact else (Fit.WHOLE, whole)
        letters = _without_numbers(_words(_DEVICE.sub("", _KEPT_APART.sub("", _DOMAIN.sub("", name)))))
        own = [word for word in letters if word not in _DEFAULT_WORDS]
        part = _listed(self._by_part, {_joined(letters), _joined(own)})
        part |= _listed(self._by_user_name, _abbreviations(own))
        return Fit.PART if part else Fit.NONE, part


def fit_of(name: str, student: str) -> Fit:
    """Initials count here. `Students` leaves them out, since in a whole school they would always be somebody's."""
    fit, _ = Students([student]).closest(name)
    initials = "".join(word[0] for word in _words(_KEPT_APART.sub("", student)))
    return fit or (Fit.PART if initials and _joined(_words(name)) == _joined([initials]) else Fit.NONE)


def is_default(name: str) -> bool:
    """Whether a program or a computer's maker may have set it, as with `User`, `HP` or `Usuario de Windows`."""
    if _PLACEHOLDER.fullmatch("".join(_split(name))):
        return True
    readings = (set(_without_numbers(words)) for words in (_split(name), _words(name)))
    return any(words and words <= _DEFAULT_WORDS for words in readings)


def spelling_key(name: str) -> str:
    """Equal for spellings of one name, such as `Kim Roe`, `ROE, Kim` and `KimRoe`."""
    return " ".join(sorted(_words(name)))


def _split(name: str) -> list[str]:
    """Its runs of letters and of digits, without case or accents. Müller, Muller and Mueller come out the same."""
    plain = _UMLAUT.sub("", unaccented(name).replace("'", ""))
    runs = groupby(plain, lambda sign: category(sign)[0].replace("M", "L"))
    return ["".join(run) for kind, run in runs if kind in "LN"]


def _words(name: str) -> list[str]:
    """A capital within a word starts another."""
    capitals = inner_capitals(name)
    return _split("".join(f" {sign}" if at in capitals else sign for at, sign in enumerate(name)))


def _without_numbers(words: list[str]) -> list[str]:
    return [word for word in words if not word.isdigit()]


def _joined(words: list[str]) -> str:
    """As `_split` would give them, had they been written as one word."""
    return _UMLAUT.sub("", "".join(words))


def _orders(words: list[str]) -> set[str]:
    """The words joined, starting from each in turn, so that the surname may come first or last."""
    return {_joined(words[at:] + words[:at]) for at in range(len(words))}


def _abbreviations(words: list[str]) -> set[str]:
    """For Ann Mary Lee: `alee`, `leea`, `annl`, `lann`, `amlee`, `leeam`, `annmary` and `marylee`."""
    if len(words) < 2:
        return set()
    first, last, initials = words[0], words[-1], "".join(word[0] for word in words[:-1])
    forms = _orders([first[0], last]) | _orders([first, last[0]]) | _orders([initials, last])
    return forms | {_joined(words[:2]), _joined(words[-2:])}


def _listed(index: dict[str, set[str]], forms: set[str]) -> set[str]:
    return {student for form in forms for student in index.get(form, ())}


_DEFAULT_WORDS = frozenset(word for entry in _DEFAULTS.split() for word in _split(entry))
