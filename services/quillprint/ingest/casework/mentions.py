"""Whom a case names besides its own student, and taking such a name out again."""

import re
from collections.abc import Iterable

from markupsafe import escape

from quillprint.casework.register import Register
from quillprint.casework.stored_form import REMOVED, Bulk
from quillprint.store.records import Shelf

_QUOTING = re.compile(r"<(q|blockquote|svg)[ >].*?</\1>", re.DOTALL)
"""The elements of a report that hold a text's words, and the charts, in which a name may be cut short."""


def mentions_in(bulk: Bulk, register: Register) -> dict[str, str]:
    """Returns the names in a case, or in its file's properties, in the form of `Filing.mentions`."""
    if bulk.has_grounds:
        names = bulk.names_in_answer() | bulk.names_in_file()
    else:
        snapshot, text = register.snapshot, _as_in_a_file_name(bulk.text)
        students = {*snapshot.authors.values(), *(one.author for one in snapshot.casework.on(Shelf.SUBMISSION))}
        likely = (name for name in students if _as_in_a_file_name(escape(name)) in text)
        names = {name for name in likely if _pattern([escape(name)]).search(bulk.text)}
    return {name: name for name in sorted(names)}


def _as_in_a_file_name(text: str) -> str:
    return str(text).lower().replace("_", " ")


def blanked(text: str, names: Iterable[str]) -> str:
    return _pattern(names).sub(REMOVED, text)


def _pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Finds each whole name, in any case and with any spaces or underscores between its words."""
    choices = "|".join(r"[\s_]+".join(map(re.escape, name.split())) for name in sorted(names, key=len, reverse=True))
    return re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])", re.IGNORECASE)


def taken_out(bulk: Bulk, name: str) -> Bulk:
    """Returns a case's bulk without a name and its bearer's titles. A kept page also loses its quotations and charts,
    since nothing says whose words they hold."""
    if bulk.has_grounds:
        return bulk.without_name(name)
    parts = re.split("(<style.*?</style>|<[^>]*>)", _QUOTING.sub(REMOVED, bulk.text), flags=re.DOTALL)
    return bulk.with_text("".join(part if part.startswith("<") else blanked(part, [escape(name)]) for part in parts))
