"""Whom a case names besides its own student, and taking such a name out again."""

import re
from collections.abc import Iterable

from markupsafe import escape

from quillprint.answers.reasons import VerdictReason, in_words
from quillprint.casework.register import Register
from quillprint.rpc.wire import from_wire
from quillprint.store.records import Shelf
from quillprint.v1 import casework_pb2 as pb
from quillprint.v1.provenance_pb2 import REMARK_CODE_OTHER_STUDENTS_NAME

REMOVED = "[removed]"
_QUOTING = re.compile(r"<(q|blockquote|svg)[ >].*?</\1>", re.DOTALL)
"""The elements of a report that hold a text's words, and the charts, in which a name may be cut short."""


def mentions_in(item: pb.Casework, register: Register) -> dict[str, str]:
    """As `Filing.mentions`. The names in the questioned file's properties count too."""
    if item.HasField("grounds"):
        facts = item.grounds.answer.file_facts
        names = names_in(item.grounds) | {facts.author, facts.last_editor} - {""}
    else:
        snapshot, text = register.snapshot, _as_in_a_file_name(item.text)
        students = {*snapshot.authors.values(), *(one.author for one in snapshot.casework.on(Shelf.SUBMISSION))}
        likely = (name for name in students if _as_in_a_file_name(escape(name)) in text)
        names = {name for name in likely if _pattern([escape(name)]).search(item.text)}
    return {name: name for name in sorted(names)}


def _as_in_a_file_name(text: str) -> str:
    return str(text).lower().replace("_", " ")


def names_in(grounds: pb.Grounds) -> set[str]:
    """Of everybody but the claimed author."""
    answer = grounds.answer
    names = {answer.other_author, *(match.author for match in grounds.matches)}
    names |= {repeat.document.author for repeat in answer.evidence.repeats}
    return (names | {reason.names.get("author", "") for reason in answer.reasons}) - {"", REMOVED, answer.author}


def blanked(text: str, names: Iterable[str]) -> str:
    return _pattern(names).sub(REMOVED, text)


def _pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Finds each whole name, in any case and with any spaces or underscores between its words."""
    choices = "|".join(r"[\s_]+".join(map(re.escape, name.split())) for name in sorted(names, key=len, reverse=True))
    return re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])", re.IGNORECASE)


def take_out(item: pb.Casework, name: str) -> None:
    """Removes a name, and its bearer's titles, from a case's bulk. A kept page also loses its quotations and charts,
    since nothing says whose words they hold."""
    if not item.HasField("grounds"):
        parts = re.split("(<style.*?</style>|<[^>]*>)", _QUOTING.sub(REMOVED, item.text), flags=re.DOTALL)
        item.text = "".join(part if part.startswith("<") else blanked(part, [escape(name)]) for part in parts)
        return
    answer = item.grounds.answer
    for field in ("author", "last_editor"):
        if getattr(answer.file_facts, field) == name:
            setattr(answer.file_facts, field, "")
    for remark in answer.file_remarks:
        if remark.name == name:
            remark.name, remark.code = "", REMARK_CODE_OTHER_STUDENTS_NAME
    if answer.other_author == name:
        answer.other_author = REMOVED
    for match in item.grounds.matches:
        if match.author == name:
            match.author, match.title = REMOVED, match.title and REMOVED
    for repeat in answer.evidence.repeats:
        if repeat.document.author == name:
            repeat.ClearField("document")
    for reason in answer.reasons:
        if reason.names.get("author") == name:
            reason.names.update(dict.fromkeys({"author", "title"} & {*reason.names}, REMOVED))
            answer.reason = in_words([from_wire(one, VerdictReason) for one in answer.reasons])
