"""`quillprint web`"""

import threading
from pathlib import Path
from typing import Annotated

import typer

from quillprint.cli.options import Target, setting
from quillprint.cli.output import say, show, show_json
from quillprint.cli.session import connected
from quillprint.cli.stopping import Stop


def web(
    target: Target,
    listen: Annotated[
        str, typer.Option(envvar="QUILLPRINT_WEB_LISTEN", help="HOST:PORT. Default: 127.0.0.1 and any free port.")
    ] = "127.0.0.1:0",
    browser: Annotated[bool, typer.Option(help="Open the page in the browser.")] = True,
    read_token: Annotated[str, setting("read-token", "Lets a visitor ask, but change nothing.")] = "",
    callers: Annotated[Path | None, setting("callers", "Named callers and their rights.", metavar="FILE")] = None,
    public_url: Annotated[str, setting("public-url", "The page's address for visitors, as behind a proxy.")] = "",
) -> None:
    """Work in a browser: make a corpus, screen a class, and ask about texts.

    On loopback, the link holds a new token. On any other address, or with --callers, visitors sign in with their own
    token, --token or --read-token.
    """
    import webbrowser
    from dataclasses import replace

    from quillprint.rpc.access import Access, is_loopback
    from quillprint.runtime.logs import json_lines, listening
    from quillprint.web.gate import Gate
    from quillprint.web.server import serving_pages

    access = Access(token=target.token.strip(), read_token=read_token.strip(), callers=callers)
    gate, stop, write_log = Gate(listen, access, public_url), Stop(), json_lines("web")
    own = replace(target, token=target.token or read_token)
    with (
        listening(lambda event, fields: write_log(event, fields) if event == "fault" or not gate.is_private else None),
        connected(own, announce=False, access=access if callers else None) as client,
        serving_pages(client, gate, workers=target.workers) as port,
    ):
        stop.on_signals()
        if target.json:
            show_json(url=gate.link(port))
        else:
            show(gate.link(port))
            say("Quillprint is at that link until you stop it with Ctrl-C.")
        if (public_url or not is_loopback(listen)) and not gate.is_encrypted:
            say("Tokens and texts will cross the network unencrypted. Put a proxy with TLS in front.", style="yellow")
        if browser and gate.is_private:
            threading.Thread(target=webbrowser.open, args=(gate.link(port, once=True),), daemon=True).start()
        stop.wait()
        if not target.json:
            say("Stopping.")
