"""`quillprint token`"""

import secrets
from pathlib import Path
from typing import Annotated, Any

import typer

from quillprint.cli.options import Json, setting
from quillprint.cli.output import say, show_json
from quillprint.errors import QuillprintError, Reason, require
from quillprint.names.rules import checked_name
from quillprint.runtime.rights import Right


def _corpora(help: str) -> Any:
    return typer.Option(metavar="CORPUS", help=help, show_default=False)


def token(
    name: Annotated[str, typer.Argument(help="The caller's name, as the log will give it.", show_default=False)],
    ask: Annotated[list[str] | None, _corpora("A corpus of which they may ask questions.")] = None,
    read: Annotated[list[str] | None, _corpora("One that they may also list and read.")] = None,
    write: Annotated[list[str] | None, _corpora("One that they may also make, change and delete.")] = None,
    callers: Annotated[Path | None, setting("callers", "The file of callers to add them to.", metavar="FILE")] = None,
    json: Json = False,
) -> None:
    """Make a token for a named caller of a server. It is printed once, and kept nowhere.

    Each right may be given several times, and * in a corpus's name stands for any characters. Without --callers, the
    caller's table for that file is printed below the token.
    """
    from quillprint.rpc.named_callers import callers_in, table_of, token_hash

    given = {Right.ASK: ask, Right.READ: read, Right.WRITE: write}
    corpora = {checked_name(corpus, "corpus name"): right for right, names in given.items() for corpus in names or ()}
    name, secret = checked_name(name, "caller's name"), secrets.token_hex(24)
    callers_in(table := table_of(name, secret, corpora))
    if callers:
        _add(callers, name, table)
    if json:
        show_json(caller=name, token=secret, token_sha256=token_hash(secret), table=table)
        return
    print(secret if callers else f"{secret}\n\n{table}", end="\n" if callers else "")
    done = f"{name} is now in {callers}." if callers else "Add the table to the file of callers."
    say(f"{done} Give them the token, which cannot be shown again.")
    if not corpora:
        say("They have no right on any corpus until their table gives one.", style="yellow")


def _add(file: Path, name: str, table: str) -> None:
    from quillprint.rpc.named_callers import read_callers

    try:
        with file.open("a", encoding="utf-8") as end:
            require(
                all(caller.name != name for caller in read_callers(file).values()),
                f"{file} has a caller {name!r} already. To replace their token, delete their table first.",
            )
            end.write(f"\n{table}" if end.tell() else table)
    except OSError as error:
        raise QuillprintError(Reason.INVALID_REQUEST, f"{file} cannot be written: {error.strerror}.") from None
