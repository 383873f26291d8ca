"""What a call's line in the log says of the texts and verdicts that it dealt with.

It is gathered from the requests and replies by the names of their fields, so a new call needs nothing here. The line
holds hashes, codes and numbers, and so it can outlive the erasure of an author.
"""

import re
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from typing import Any

from quillprint.release import release
from quillprint.runtime.logs import is_heard

_IDS = re.compile(r"ids?|\w+_ids?|case|assignment")
_FIGURES = ("revision", "generation", "removed")
_NOTED = {"verdict", "outcome", *_FIGURES}
_PASSED_OVER = {"Author", "Filter", "Neighbour", "ListCorporaResponse"}
"""Their ids are students', or say only where a search went."""
_MADE_HERE = re.compile(r"(accepted-)?[0-9a-f]{16,64}")


def logged_id(given: str) -> str:
    """An id that Quillprint made stands as it is. One that a caller chose may be a name, so it is hashed."""
    return given if _MADE_HERE.fullmatch(given) else f"sha256:{sha256(given.encode()).hexdigest()[:16]}"


class Trail:
    """What the audit log will say about one call. It gathers nothing while nobody listens to the log, as within a
    command."""

    def __init__(self) -> None:
        self._wanted = is_heard()
        self._files: list[Any] = []
        self._has_content = False
        self._ids: list[str] = []
        self._outcomes: list[str] = []
        self._verdicts: dict[object, dict[str, object]] = {}
        """By the id of its case, which a reply may show twice, or else by its number."""
        self._figures: dict[str, int] = {}

    def note(self, message: Any) -> None:
        """Takes each request and each reply."""
        if not self._wanted:
            return
        if hasattr(message, "header") and message.HasField("header"):
            if hasattr(message.header, "file_name"):  # the bytes after any other header are no file
                self._files.append(sha256())
        elif self._files and hasattr(message, "content"):
            self._files[-1].update(message.content)
            self._has_content = True
        self._gather(message, {})

    def fields(self, more_ids: Iterable[str] = ()) -> dict[str, object]:
        if not self._wanted:
            return {}
        lists: dict[str, list[Any]] = {
            "sha256": [file.hexdigest() for file in self._files if self._has_content],
            "ids": list(map(logged_id, dict.fromkeys([*self._ids, *more_ids]))),
            "outcomes": self._outcomes,
            "verdicts": list(self._verdicts.values()),
        }
        return {"release": release(), **self._figures, **{name: items for name, items in lists.items() if items}}

    def _gather(self, message: Any, place: dict[str, object]) -> None:
        """`place` says which of several texts the message is about."""
        if hasattr(message, "verification"):
            place = {"position": message.position}
        if getattr(message, "verdict", 0) or hasattr(message, "reasons"):  # a kept page has neither
            verdict = place | _verdict_of(message)
            self._verdicts.setdefault(verdict.get("case", len(self._verdicts)), {}).update(verdict)
        for field in _telling_fields(message.DESCRIPTOR):
            if field.has_presence and not message.HasField(field.name):
                continue
            value = getattr(message, field.name)
            values = value if field.is_repeated else [value]
            if field.message_type:
                for part in values:
                    self._gather(part, place)
            elif field.type == field.TYPE_STRING:
                self._ids += filter(None, values)
            elif field.name == "outcome":
                self._outcomes.append(_code(message, "outcome"))
            elif field.name in _FIGURES:
                self._figures[field.name] = value


@cache
def _telling_fields(message: Any) -> list[Any]:
    """Those that are noted, or that lead to one that is. Most of a large reply is never looked at."""

    def tells(field: Any) -> bool:
        if field.message_type:
            return bool(_telling_fields(field.message_type))
        return bool(_IDS.fullmatch(field.name)) if field.type == field.TYPE_STRING else field.name in _NOTED

    return [] if message.name in _PASSED_OVER else list(filter(tells, message.fields))


def _verdict_of(answer: Any) -> dict[str, object]:
    """A segmentation has reasons, but no one verdict."""
    verdict: dict[str, object] = {"verdict": _code(answer, "verdict") if hasattr(answer, "verdict") else "segmented"}
    if case := getattr(answer, "case", "") or getattr(answer, "id", ""):
        verdict["case"] = logged_id(case)
    if reasons := getattr(answer, "reasons", ()):
        verdict["reason"] = _code(reasons[0], "code")
    if ratio := getattr(answer, "log10_likelihood_ratio", 0):
        verdict["log10_likelihood_ratio"] = round(ratio, 3)
    return verdict


def _code(message: Any, name: str) -> str:
    """An enum's value as Python's answers spell it."""
    enum = message.DESCRIPTOR.fields_by_name[name].enum_type
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    return str(enum.values_by_number[getattr(message, name)].name.removeprefix(prefix).lower())
