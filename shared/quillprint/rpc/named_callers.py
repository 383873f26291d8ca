"""The file of callers: one TOML table for each, with the hash of their token and their rights."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from quillprint.errors import QuillprintError, Reason, require
from quillprint.names.rules import checked_name, name_key
from quillprint.runtime.calls import LOCAL
from quillprint.runtime.rights import ALL_RIGHTS, Right, Rights

_RIGHTS = {right.name.lower(): right for right in Right if right}
_KEYS = {"token_sha256", "corpora"}


@dataclass(frozen=True)
class NamedCaller:
    name: str
    rights: Rights
    built_in: bool = False
    """Whether it is one of the server's own, and not from the file. Only those may say for whom they call."""


WRITER = NamedCaller("token", ALL_RIGHTS, built_in=True)
READER = NamedCaller("read-token", Rights({"*": Right.READ}), built_in=True)
OWN_USER = NamedCaller(LOCAL, ALL_RIGHTS, built_in=True)
"""Whoever reaches a server that asks for no token."""
CERTIFIED = NamedCaller("certificate", ALL_RIGHTS, built_in=True)
"""Whoever reaches a server that asks only for a client certificate."""
_RESERVED = [caller.name for caller in (WRITER, READER, OWN_USER, CERTIFIED)]


def token_hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def read_callers(file: Path) -> dict[str, NamedCaller]:
    """Reads a file of callers, and returns them by the hashes of their tokens."""
    try:
        return callers_in(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        cause = f"{error.strerror}."
    except UnicodeError:
        cause = "It is not UTF-8. Save it as that."
    except QuillprintError as error:
        cause = error.message
    raise QuillprintError(Reason.INVALID_REQUEST, f"Cannot use {file} as the file of callers: {cause}")


def callers_in(text: str) -> dict[str, NamedCaller]:
    """Parses the TOML of a file of callers, and returns them by the hashes of their tokens. No message repeats a value,
    which might be a token that was pasted by mistake."""
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise QuillprintError(Reason.INVALID_REQUEST, f"It is not TOML: {error}.") from None
    callers: dict[str, NamedCaller] = {}
    for name, table in tables.items():
        caller = _caller(name, table)
        first = callers.setdefault(table["token_sha256"].lower(), caller)
        require(first is caller, f"Callers {first.name!r} and {name!r} have the same token. Give each their own.")
    return callers


def table_of(name: str, token: str, corpora: Mapping[str, Right]) -> str:
    """A caller's lines in the file."""
    heading = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _quoted(name)
    rights = ", ".join(f'{_quoted(corpus)} = "{right.name.lower()}"' for corpus, right in corpora.items())
    return f'[{heading}]\ntoken_sha256 = "{token_hash(token)}"\ncorpora = {{ {rights} }}\n'


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def _caller(name: str, table: Any) -> NamedCaller:
    require(checked_name(name, "caller's name", longest=100) == name, f"The caller's name {name!r} has stray spaces.")
    require(name_key(name) not in _RESERVED, f"The names {', '.join(_RESERVED)} are taken. Rename caller {name!r}.")
    require(
        isinstance(table, dict) and table.keys() == _KEYS,
        f"Caller {name!r} must be a table with the keys token_sha256 and corpora, and no other. "
        "A name with a dot needs quotation marks.",
    )
    digest, corpora = table["token_sha256"], table["corpora"]
    require(
        isinstance(digest, str) and re.fullmatch("[0-9a-fA-F]{64}", digest) and digest.lower() != token_hash(""),
        f"The token_sha256 of caller {name!r} must be the SHA-256 of their token, as 64 hexadecimal digits.",
    )
    require(
        isinstance(corpora, dict) and all(isinstance(right, str) and right in _RIGHTS for right in corpora.values()),
        f'The corpora of caller {name!r} must be like {{ "history-*" = "write" }}, with the rights ask, read or write.',
    )
    return NamedCaller(name, Rights({corpus: _RIGHTS[right] for corpus, right in corpora.items()}))
