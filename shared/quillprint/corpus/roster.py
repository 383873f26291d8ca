"""Matching the names that files and questions give to the authors of a corpus.

Canvas calls Ann Lee `leeann`, and a stylo corpus calls Jane Austen `JaneAusten`. Such a name is not the author's own
(`names.py` decides that), but it may *fit* them. One that fits a single author is taken for that author, with a note.
One that fits several is asked about. Students' ids keep people of one name apart.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from hashlib import sha256
from itertools import combinations

from quillprint.corpus.values import Author
from quillprint.names.rules import inner_capitals, name_key, same_name, spelled_as, storage_key
from quillprint.text.messages.senders import is_one_sender

NAME_CHECK = "name_check"
"""The metadata that holds a `name_check` of each other name under which a document came."""
_ID_HEADINGS = {
    **{f"{platform}id": platform for platform in ("canvas", "brightspace", "blackboard")},
    **dict.fromkeys(("studentid", "studentnumber", "sisuserid"), "student"),
    "senderid": "sender",
}
_SHORTEST_TELLING_ID = 3
"""A shorter number may be no student's: `smith_1_20240131_final.txt` is named like a Canvas download."""
_PIECE = re.compile(r"[^\W\d]+|\d+|\S")
_BETWEEN_INITIALS = re.compile(r"(?<=\b[a-z]) (?=[a-z]\b)")
_SPELLED_OUT = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_ACCENT = re.compile("[\u0300-\u036f]")
_MOST_NAMED = 4


class Origin(Enum):
    """Where a name comes from."""

    PERSON = auto()
    """Somebody typed it, in a folder's name, a table or a question. So it settles which of two namesakes is meant."""
    PLATFORM = auto()
    """A learning platform wrote it into a download."""
    MESSAGE = auto()
    """It is a sender's. `leeann` and `AnnLee` are two accounts, so only spaces may differ from the stored name."""
    CORPUS = auto()
    """It is an author's name in an exported corpus, where no two names are one person."""


@dataclass(frozen=True)
class Claimant:
    """Somebody who is said to have written a text."""

    name: str
    ids: tuple[str, ...] = ()
    """These are the person's ids, in the form that `ids_in` returns."""
    origin: Origin = Origin.PERSON


@dataclass(frozen=True)
class Match:
    author: str
    """This is the name as it is stored, or as it would be stored. It is empty where somebody must be asked."""
    note: str = ""
    """What was matched, unless that is plain; or else the question."""


@dataclass(eq=False)
class _Person:
    name: str
    ids: set[str]
    name_checks: set[str]

    @property
    def bare_name(self) -> str:
        return _bare(self.name, self.ids)


class Roster:
    """The authors of a corpus. `match` adds the people who are new to it, and `fitting` changes nothing."""

    def __init__(self, authors: Iterable[Author]) -> None:
        self._by_letters: defaultdict[str, list[_Person]] = defaultdict(list)
        self._by_id: defaultdict[str, list[_Person]] = defaultdict(list)
        for author in authors:
            self._enter(_Person(author.name, {*author.ids}, {*author.name_checks}))

    def fitting(self, name: str) -> list[str]:
        """The authors whom a typed name may mean."""
        return [person.name for person in self._candidates(Claimant(name))]

    def match(self, claimants: Iterable[Claimant]) -> dict[Claimant, Match]:
        """A new author is spelled as by the first claimant whose name shows its words."""
        ordered = sorted(dict.fromkeys(claimants), key=lambda claimant: " " not in claimant.name)
        namesakes = _namesakes_among(ordered)
        matches = {claimant: Match(claimant.name) for claimant in _spelled_apart(ordered)}
        claims: defaultdict[_Person, list[Claimant]] = defaultdict(list)
        for claimant in [claimant for claimant in ordered if claimant not in matches]:
            found = self._candidates(claimant)
            if len(found) > 1:
                matches[claimant] = Match("", which_of(claimant.name, [person.name for person in found]))
            elif found:
                claims[found[0]].append(claimant)
            else:
                matches[claimant] = self._newcomer(claimant, has_namesake=claimant in namesakes)
        for person, own in claims.items():
            matches |= {claimant: _taken_for(person, claimant, own) for claimant in own}
        return matches

    def _enter(self, person: _Person) -> None:
        for letters in {_letters(person.name), _letters(person.bare_name)}:
            self._by_letters[letters].append(person)
        for student_id in person.ids:
            self._by_id[student_id].append(person)

    def _alike(self, claimant: Claimant) -> list[_Person]:
        """Returns the people whom the claimant's name fits, whatever their ids."""
        near = self._by_letters.get(_letters(claimant.name), [])
        if claimant.origin is Origin.CORPUS:
            return [person for person in near if same_name(claimant.name, person.name)]
        if claimant.origin is Origin.MESSAGE:
            near = [
                person for person in near if _unspaced(claimant.name) in map(_unspaced, (person.name, person.bare_name))
            ]
        return [person for person in near if _may_be_called(person, claimant.name)]

    def _holders(self, claimant: Claimant) -> list[_Person]:
        return list(dict.fromkeys(person for held in claimant.ids for person in self._by_id.get(held, ())))

    def _candidates(self, claimant: Claimant) -> list[_Person]:
        alike, check = self._alike(claimant), name_check(claimant.name)
        holders = [] if claimant.origin is Origin.CORPUS else self._holders(claimant)
        own = [person for person in holders if person in alike or check in person.name_checks]
        if claimant.origin is Origin.MESSAGE and not own:
            own = [person for person in holders if is_one_sender(claimant.name, person.bare_name, _number(claimant))]
        possible = own or [person for person in alike if not _differ(person.ids, claimant.ids)]
        spellings = spelled_as(claimant.name, [person.name for person in possible])
        named = [person for person in possible if person.name in spellings]
        if claimant.origin is Origin.PLATFORM:
            named += [person for person in possible if any(_differ(person.ids, other.ids) for other in named)]
        return named or possible

    def _newcomer(self, claimant: Claimant, *, has_namesake: bool) -> Match:
        name, alike, holders = claimant.name, self._alike(claimant), self._holders(claimant)
        if claimant.origin is Origin.PLATFORM and holders and len(_number(claimant)) >= _SHORTEST_TELLING_ID:
            return Match(
                "",
                f"{name!r} has the same id as {holders[0].name!r}, {_number(claimant)}. If they are one person, rename "
                "that author or give their name for this file. If not, give this file's own author.",
            )
        note = ""
        if alike or has_namesake:
            name = f"{name} ({_number(claimant)})"
            note = f"People with different ids are named {claimant.name!r}, so this one is kept apart as {name!r}."
        self._enter(_Person(name, {*claimant.ids}, set()))
        return Match(name, note)


def _taken_for(person: _Person, claimant: Claimant, claimants: Sequence[Claimant]) -> Match:
    """Where two different people fit one author, only an id or the author's very name says which it is."""
    exact = same_name(claimant.name, person.name)
    if not person.ids.intersection(claimant.ids):
        for other in claimants:
            if _differ(claimant.ids, other.ids) or not (exact or fits(claimant.name, other.name)):
                first, second = (
                    repr(one.name) + (f" ({_number(one)})" if one.ids else "") for one in (claimant, other)
                )
                return Match("", f"Both {first} and {second} could be {person.name!r}. Give each their own full name.")
    return Match(person.name, "" if exact else f"{claimant.name!r} is taken for {person.name!r}.")


def _namesakes_among(claimants: Sequence[Claimant]) -> set[Claimant]:
    pairs = _pairs_of_one_name(claimant for claimant in claimants if claimant.ids)
    return {claimant for pair in pairs if _differ(pair[0].ids, pair[1].ids) for claimant in pair}


def _spelled_apart(claimants: Sequence[Claimant]) -> set[Claimant]:
    """The authors of an export whom an earlier release told apart by an apostrophe or the like. Each stays as is."""
    pairs = _pairs_of_one_name(claimant for claimant in claimants if claimant.origin is Origin.CORPUS)
    return {claimant for pair in pairs if storage_key(pair[0].name) != storage_key(pair[1].name) for claimant in pair}


def _pairs_of_one_name(claimants: Iterable[Claimant]) -> Iterator[tuple[Claimant, Claimant]]:
    by_name: defaultdict[str, list[Claimant]] = defaultdict(list)
    for claimant in claimants:
        by_name[name_key(claimant.name)].append(claimant)
    return (pair for group in by_name.values() for pair in combinations(group, 2))


def which_of(name: str, authors: Sequence[str]) -> str:
    listed = " or ".join(map(repr, sorted(authors)[:_MOST_NAMED]))
    return f"{name!r} could be {listed}. Give the name of the one who is meant, as it is written here."


def fits(first: str, second: str) -> bool:
    """Whether one name may be the other as a file's name has it.

    `JaneAusten` and `Jane_Austen` fit Jane Austen, since they show the same words. `leeann` shows none, so it fits Ann
    Lee and Lee Ann. Ann Ali never fits Anna Li, and nor does `AnnAli`.
    """
    short, full = sorted((first, second), key=lambda name: (name.count(" "), not _shows_no_words(name)))
    if same_name(first, second):
        return True
    if _shows_no_words(short) and (" " in full or inner_capitals(full)):
        words, joined = _plain_words(full), "".join(_plain_words(short))
        return len(words) > 1 and any("".join(words[at:] + words[:at]) == joined for at in range(len(words)))
    return " " in full and _pieces(short) == _pieces(full)


def _may_be_called(person: _Person, name: str) -> bool:
    """Once `annali` has been taken for Ann Ali, it is nobody else's name."""
    if same_name(name, person.name) or same_name(name, person.bare_name):
        return True
    settled = _shows_no_words(person.bare_name) and person.name_checks - {name_check(person.bare_name)}
    return fits(name, person.bare_name) and (not settled or name_check(name) in person.name_checks)


def _shows_no_words(name: str) -> bool:
    return " " not in name and "_" not in name and name in (name.lower(), name.upper())


def _pieces(name: str) -> list[str]:
    """Splits a name into its words and marks. A capital within a word starts another, and initials count as one
    word."""
    places = inner_capitals(name) | {
        at for at in range(1, len(name) - 1) if name[at].isupper() and name[at + 1].islower()
    }
    for place in sorted(places, reverse=True):
        name = f"{name[:place]} {name[place:]}"
    return _PIECE.findall(_BETWEEN_INITIALS.sub("", " ".join(name_key(name).replace("_", " ").split())))


def _unspaced(name: str) -> str:
    return name_key(name).replace(" ", "")


def unaccented(name: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", name_key(name))).translate(_SPELLED_OUT)


def _plain_words(name: str) -> list[str]:
    """Returns a name's words without accents or punctuation. The vowel signs of scripts such as Thai stay."""
    words = unaccented(" ".join(_pieces(name)) if " " not in name and inner_capitals(name) else name)
    kept = ("".join(sign for sign in word if unicodedata.category(sign)[0] != "P") for word in re.split("[ _,]", words))
    return [word for word in kept if word]


def _letters(name: str) -> str:
    """Equal for any two names that fit."""
    return "".join(sorted(filter(str.isalnum, unaccented(name))))


def _bare(name: str, ids: Iterable[str]) -> str:
    """Returns the name without the bracketed id that keeps a namesake apart."""
    start, _, end = name.rpartition(" (")
    return start if start and any(held.partition(":")[2] + ")" == name_key(end) for held in ids) else name


def _number(claimant: Claimant) -> str:
    return claimant.ids[0].partition(":")[2]


def _differ(first: Iterable[str], second: Iterable[str]) -> bool:
    """Whether these are the ids of two people: they have none in common, though both have some of one kind."""
    kinds, other_kinds = ({held.partition(":")[0] for held in ids} for ids in (first, second))
    return bool(kinds & other_kinds) and set(first).isdisjoint(second)


def name_check(name: str) -> str:
    """A digest by which a name is known again after its author was renamed, without keeping the name."""
    return sha256(name_key(name).encode(errors="replace")).hexdigest()[:8]


@lru_cache(1024)
def _id_kind(heading: str) -> str:
    return _ID_HEADINGS.get(re.sub(r"[\W_]", "", heading.casefold()), "")


def ids_in(metadata: Mapping[str, str]) -> set[str]:
    """The student's ids in a document's metadata, each with its kind, as in `canvas:340934`."""
    return {f"{kind}:{name_key(value)}" for key, value in metadata.items() if (kind := _id_kind(key)) and value.strip()}


def identifying(metadata: Mapping[str, str]) -> dict[str, str]:
    """The part of a document's metadata by which its author is known again."""
    return {key: value for key, value in metadata.items() if key == NAME_CHECK or _id_kind(key)}
