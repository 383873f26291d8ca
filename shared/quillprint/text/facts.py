"""What a file says about itself. Anybody can change it, so it is shown beside a verdict and never enters one.

This module imports no parser. `properties.py` reads the facts, and `provenance` says which to point out.
"""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import datetime

from quillprint.names.rules import name_key, tidy

LONGEST_FACT = 100
"""Characters."""
_YEARS = range(1981, 2100)
"""Programs write 1601, 1970 or 1980 for a date that they do not have."""
_MOST_MINUTES = 10 * 365 * 24 * 60
_UNPRINTABLE = ("Cc", "Cf", "Cs")
_JOINERS = "\u200c\u200d"
"""Persian and Indian names are spelled with them."""


@dataclass(frozen=True)
class FileFacts:
    """A fact that the file does not give is empty, or None. The whole is false if the file gives none."""

    author: str = ""
    last_editor: str = ""
    created: str = ""
    """The time of creation is given in ISO 8601, to the second. It has an offset from UTC only if the file gives
    one."""
    modified: str = ""
    editing_minutes: int | None = None
    """Never 0, which is what programs write when they do not count the time."""
    program: str = ""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @classmethod
    def checked(
        cls,
        *,
        author: str = "",
        last_editor: str = "",
        created: str = "",
        modified: str = "",
        editing_minutes: str = "",
        program: str = "",
    ) -> "FileFacts":
        """Makes the facts from untrusted values. Names are shortened and made fit to print, and an absurd date or time
        is dropped."""
        return cls(
            _line(author),
            _line(last_editor),
            _date(created),
            _date(modified),
            _minutes(editing_minutes),
            _line(program),
        )

    def to_metadata(self) -> dict[str, str]:
        """The facts that are given, under keys such as `file_author`."""
        return {key: str(value) for key, name in _FIELD_OF_KEY.items() if (value := getattr(self, name))}

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, str]) -> "FileFacts":
        """Other keys are ignored. A caller may have set these, so they are checked as a file's are."""
        return cls.checked(**{name: metadata[key] for key, name in _FIELD_OF_KEY.items() if key in metadata})


NO_FACTS = FileFacts()
_FIELD_OF_KEY = {f"file_{field.name}": field.name for field in fields(FileFacts)}


def without_facts(metadata: Mapping[str, str]) -> dict[str, str]:
    """A document's metadata, less whatever `FileFacts.to_metadata` could have put there."""
    return {key: value for key, value in metadata.items() if key not in _FIELD_OF_KEY or len(value) > LONGEST_FACT}


def _line(value: str) -> str:
    spaced = " ".join(value[: 10 * LONGEST_FACT].split())
    kept = "".join(sign for sign in spaced if sign in _JOINERS or unicodedata.category(sign) not in _UNPRINTABLE)
    line = tidy(kept)[:LONGEST_FACT].rstrip()
    return line if name_key(line) else ""


def _date(value: str) -> str:
    try:
        moment = datetime.fromisoformat(value := value.strip())
    except ValueError:
        return ""
    if moment.year not in _YEARS:
        return ""
    return moment.isoformat(timespec="seconds") if len(value) > len("2026-03-01") else moment.date().isoformat()


def _minutes(value: str) -> int | None:
    try:
        minutes = float(value)
    except ValueError:
        return None
    return math.ceil(minutes) if 0 < minutes <= _MOST_MINUTES else None
