"""`quillprint web`"""

import threading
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
    public_url: Annotated[str, setting("public-url", "The page's address for visitors, as behind a proxy.")] = "",
) -> None:
    """Work in a browser: make a corpus, screen a class, and ask about texts.

    On loopback, the link holds a new token. On any other address, visitors sign in with --token or --read-token.
    """
    import webbrowser
    from dataclasses import replace

    from quillprint.logs import json_lines, listening
    from quillprint.rpc.access import Access
    from quillprint.web.gate import Gate
    from quillprint.web.server import serving_pages

    gate = Gate(listen, Access(token=target.token.strip(), read_token=read_token.strip()), public_url)
    stop, write_log = Stop(), json_lines("web")
    with (
        listening(lambda event, fields: write_log(event, fields) if event == "fault" else None),
        connected(replace(target, token=target.token or read_token), announce=False) as client,
        serving_pages(client, gate, workers=target.workers) as port,
    ):
        stop.on_signals()
        if target.json:
            show_json(url=gate.link(port))
        else:
            show(gate.link(port))
            say("Quillprint is at that link until you stop it with Ctrl-C.")
        if not gate.is_private and not gate.is_encrypted:
            say("Tokens and texts will cross the network unencrypted. Put a proxy with TLS in front.", style="yellow")
        if browser and gate.is_private:
            threading.Thread(target=webbrowser.open, args=(gate.link(port, once=True),), daemon=True).start()
        stop.wait()
        if not target.json:
            say("Stopping.")
