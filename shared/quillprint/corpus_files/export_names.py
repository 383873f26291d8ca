"""The names that learning platforms give to downloaded submissions."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from quillprint.text.reading import is_archive

_ATTEMPT = "attempt|poging|versuch|intento|tentative|tentativa|tentativo|försök|forsøk|forsøg"
_PATTERNS = {
    "Moodle": re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_(?P<rest>.*))?"),
    "Blackboard": re.compile(
        rf"(?P<head>.+?)_(?i:{_ATTEMPT})_\d{{4}}(?:-\d\d){{5}}(?:_(?P<rest>.+)|(?P<receipt>\.txt))"
    ),
    "Brightspace": re.compile(
        r"(?P<number>\d+)-\d+ - (?P<name>.+?) ?- (?:(?! - ).){0,24}?\b20\d\d\b(?:(?! - ).){0,12}?\d[_:.h]?\d\d"
        r"(?:\s?[APap]\.?[Mm]\.?)?(?: ?- (?P<rest>.+))?"
    ),
    "Canvas": re.compile(
        r"(?:LATE_)?(?P<blind>anon)_(?P<number>[A-Za-z0-9]+)_(?:\d+_|(?=(?:text|link)\.html$))(?P<rest>.+)"
    ),
}
_NAMED_CANVAS = re.compile(
    r"(?:(?!(?i:late)_\d)(?P<name>[^\d_A-Z][^_A-Z]*)_)?(?:(?i:late)_)?"
    r"(?P<number>\d+)_(?:\d{5,}_|(?=(?:text|link)\.html$))(?P<rest>.+)"
)
_HAVE_FOLDERS = ("Moodle", "Brightspace")
_RECEIPT_END = re.compile(r"-\d\d\.txt$")
_BLIND = re.compile(
    r"(?:particip|teilnehm|partecip|deelnem|delta[gk]|uczestnik|участник|учасник|účastník|osallistuja|katılımcı"
    r"|résztvevő|peserta|ผู้เข้าร่วม|参加者|参与者|參與者|참여자|참가자)\S*(?: ?\d+)?|student ?\d*"
    r"|an[oó]n(?:[yi]m\w*)?(?: (?:user|student|learner))? ?\d*"
)
_GROUP_WORD = "group|team|gruppe|groupe|grupo|gruppo|groep|grupa|équipe|equipo|группа|กลุ่ม|グループ|小组"
_GROUP = re.compile(rf"(?<![^\W_])(?:{_GROUP_WORD})(?![^\W\d_])|(?:{_GROUP_WORD})(?:\d+|[a-z])?$")


@dataclass(frozen=True)
class Submission:
    system: str
    name: str
    number: str
    """The platform's number or user name for the student. Moodle's holds for one assignment."""
    export: tuple[str, ...]
    """The folder that holds the whole download."""
    within: tuple[str, ...]
    """The file's folders and name, as the student gave them."""
    certain: bool = True
    """Whether nothing but an export has such a name."""
    head: str = ""
    """Blackboard's "assignment_user". Either may hold underscores."""
    paperwork: bool = False
    """A receipt, or a page that only links elsewhere."""

    @property
    def blind(self) -> bool:
        return not self.name or bool(_BLIND.fullmatch(self.name.lower()))

    @property
    def likely(self) -> bool:
        """Whether it is an export's name. `essay_1_20240131_final.txt` is like Canvas's, but no student is number 1."""
        return self.certain or len(self.number) >= 3

    @property
    def by_group(self) -> bool:
        """No platform marks a group, so this goes by its name. Moodle's default group has no number."""
        return bool(_GROUP.search(self.name.lower())) or (self.system == "Moodle" and not self.number)

    @property
    def has_lasting_id(self) -> bool:
        """Whether `number` is one student's in every download of the platform."""
        return self.system != "Moodle" and not self.blind and not self.by_group

    def possible_names(self) -> list[str]:
        """Each user name that the head could end in, the longest first."""
        pieces = self.head.split("_")
        return ["_".join(pieces[start:]) for start in range(1, len(pieces))]


def submission_of(path: Path) -> Submission | None:
    """The outermost name counts, since students choose the inner ones."""
    parts = PurePath(os.path.abspath(path)).parts  # noqa: PTH100 (links must not be followed)
    for at, part in enumerate(parts):
        is_file = at == len(parts) - 1 or is_archive(part)
        for system, pattern in _PATTERNS.items():
            if (is_file or system in _HAVE_FOLDERS) and (match := pattern.fullmatch(part)):
                return _submission(system, match, parts, at, certain=True)
    for at, part in enumerate(parts):
        if (at == len(parts) - 1 or is_archive(part)) and (match := _NAMED_CANVAS.fullmatch(part)):
            return _submission("Canvas", match, parts, at, certain=False)
    return None


def _submission(system: str, match: re.Match[str], parts: tuple[str, ...], at: int, *, certain: bool) -> Submission:
    found = match.groupdict("")
    head = found.get("head", "")
    user = head.rpartition("_")[2] if "_" in head else ""
    within = tuple(filter(None, (found["rest"], *parts[at + 1 :]))) or (parts[at],)
    paperwork = bool(found.get("receipt")) or (system == "Canvas" and within == ("link.html",))
    name, number = found.get("name", user), found.get("number", user)
    return Submission(system, name, number, parts[:at], within, certain, head, paperwork)


def paperwork_among(paths: Sequence[Path]) -> set[Path]:
    """The files that a platform adds to a download, which no student wrote."""
    found = {path for path in paths if path.name.endswith("link.html") or _RECEIPT_END.search(path.name)}
    found = {path for path in found if (submission := submission_of(path)) and submission.paperwork}
    if indexes := {Path(os.path.abspath(path)): path for path in paths if path.name == "index.html"}:  # noqa: PTH100
        submissions = filter(None, map(submission_of, paths))
        tops = {
            Path(*submission.export, "index.html") for submission in submissions if submission.system == "Brightspace"
        }
        found |= {indexes[top] for top in tops & indexes.keys()}
    return found
