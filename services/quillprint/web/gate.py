"""Who is answered: under which host names, with which token, and from which site."""

import re
import secrets
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from cachetools import LRUCache
from flask import abort, g, redirect, render_template, request, session
from flask.typing import ResponseReturnValue

from quillprint.errors import QuillprintError, require
from quillprint.rpc.access import Access, host_and_port, is_loopback
from quillprint.rpc.named_callers import OWN_USER, READER, NamedCaller
from quillprint.runtime.rights import Right
from quillprint.web.shares import caller_of
from quillprint.web.site import site

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ANY_ADDRESS = ("0.0.0.0", "::")
_SIGN_IN_BYTES = 4096
_MOST_SIGNED_IN = 100_000
_PLAIN = {"Content-Type": "text/plain; charset=utf-8"}


class Gate:
    def __init__(self, listen: str, access: Access, public_url: str = "") -> None:
        """On loopback a new token is made, so that no configured one need stand in a link."""
        self.listen, self.public_url = listen, public_url.rstrip("/")
        self.is_private = is_loopback(listen) and not (public_url or access.callers)
        require(
            self.is_private or access.takes_tokens,
            f"Without a token the page is served only on loopback, not at {public_url or listen}. Set "
            "QUILLPRINT_TOKEN, QUILLPRINT_READ_TOKEN or --callers, or use 127.0.0.1.",
        )
        public = _host_of(self.public_url)
        require(
            not public_url or (public and self.public_url in (f"{s}://{public[1]}" for s in ("http", "https"))),
            f"The public URL must be like https://quillprint.example.edu, with no path, and not {public_url!r}.",
        )
        self.is_encrypted = public_url.startswith("https:")
        self._host = host_and_port(listen)[0].lower()
        self._hosts = {*_LOOPBACK, self._host, *public[:1]} - {*_ANY_ADDRESS}
        self._access, self._own_token = access, secrets.token_hex(24) if self.is_private else ""
        self._single_use: set[str] = set()
        self._signed_in: LRUCache[str, tuple[str, str]] = LRUCache(_MOST_SIGNED_IN)
        """By the pass in a cookie: the browser, and the token that it signed in with. A cookie can be copied, so
        signing out must end something here."""
        self._lock = threading.Lock()

    def link(self, port: int, *, once: bool = False) -> str:
        """Returns the address that opens the page, with its token. With `once`, the token works one time. That is for a
        command line, which other users can read."""
        host = "localhost" if self._host in _ANY_ADDRESS else f"[{self._host}]" if ":" in self._host else self._host
        token = self._own_token
        if once:
            self._single_use.add(token := secrets.token_hex(24))
        return f"{self.public_url or f'http://{host}:{port}'}/{f'?token={token}' if token else ''}"

    def admit(self) -> ResponseReturnValue | None:
        """Runs before every request, and before its body is read. It sets these in `g`.

        `caller` and `token` are whom the services are called as. `visitor` is that caller in this browser. `may_read`
        takes a corpus's name. `may_write` holds for the corpus that the address names or, if it names none, for some.
        `sign_out` ends the cookie.
        """
        if not self._hosts.intersection(_host_of(f"//{request.headers.get('Host', '')}")[:1]):
            return "Quillprint does not answer under this host name. Its --public-url adds one.", 421, _PLAIN
        bearer = request.authorization.token if request.authorization else None
        if request.method not in ("GET", "HEAD") and not self._is_own_request(has_bearer=bool(bearer)):
            return "This request came from another site, so nothing was done.", 403, _PLAIN
        if request.method == "POST" and request.path == "/sign-in":
            request.max_content_length = _SIGN_IN_BYTES
            return self._sign_in(request.form.get("token", ""))
        if request.method == "GET" and "token" in request.args:
            return self._sign_in(request.args["token"])
        with self._lock:
            browser, signed_in_with = self._signed_in.get(session.get("pass", ""), ("", ""))
        token = (bearer or signed_in_with).strip()
        if (caller := self._holder_of(token)) is None:
            return self._ask_for_token(refused=bool(token))
        corpus = request.args.get("corpus")
        right = caller.rights.on(corpus) if corpus else caller.rights.strongest
        g.caller, g.token, g.visitor = caller.name, "" if caller.built_in else token, f"{browser}:{caller.name}"
        g.may_read, g.may_write = lambda name: caller.rights.on(name) >= Right.READ, right >= Right.WRITE
        g.sign_out = self._sign_out
        _hide_other_callers_work()
        return None

    def _is_own_request(self, *, has_bearer: bool) -> bool:
        """Browsers say where a request comes from, and no page can change that. Scripts say nothing."""
        if site := request.headers.get("Sec-Fetch-Site"):
            return site == "same-origin"
        if origin := request.headers.get("Origin"):
            return origin in (self.public_url, f"http://{request.host}")
        return has_bearer

    def _holder_of(self, token: str) -> NamedCaller | None:
        """It is asked at every request, so a caller who is taken out of the file is signed out."""
        if self._own_token and secrets.compare_digest(token.encode(errors="replace"), self._own_token.encode()):
            return READER if self._access.read_token and not self._access.token else OWN_USER
        return self._access.holder_of(token)

    def _sign_in(self, token: str) -> ResponseReturnValue:
        """The redirect takes the token out of the address bar."""
        if (token := token.strip()) in self._single_use:
            self._single_use.discard(token)
            token = self._own_token
        if self._holder_of(token) is None:
            return self._ask_for_token(refused=True)
        with self._lock:
            browser, _ = self._signed_in.pop(session.get("pass", ""), (secrets.token_hex(16), ""))
            session["pass"] = secrets.token_hex(24)
            self._signed_in[session["pass"]] = browser, token
        return redirect(_destination(), 303)

    def _sign_out(self) -> None:
        with self._lock:
            self._signed_in.pop(session.get("pass", ""), None)
        session.clear()

    def _ask_for_token(self, *, refused: bool) -> ResponseReturnValue:
        stylesheet = (Path(__file__).parent / "static/app.css").read_text(encoding="utf-8")
        page = render_template(
            "sign_in.html", refused=refused, private=self.is_private, stylesheet=stylesheet, then=_destination()
        )
        return page, 401, {"WWW-Authenticate": "Bearer"}


def require_writer() -> None:
    if not g.may_write:
        abort(403, "You are signed in with a token that may not change this corpus, so nothing was changed.")


def _destination() -> str:
    """The page of this site that a visitor was going to, without any token. The form for signing in passes it on."""
    if request.path == "/sign-in":
        then = request.args.get("then", "")
        return then if re.fullmatch(r"/\w[!-~]*", then, re.ASCII) else "/"
    if request.method != "GET" or not request.url_rule or request.endpoint == "work.sign_out":
        return "/"
    query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
    return quote(request.path) + f"?{query}" * bool(query)


def _hide_other_callers_work() -> None:
    """No page serves a result or an upload of another caller's. One that is gone is left to its page to explain."""
    for key, kept in ("job_id", site().jobs), ("draft_id", site().drafts):
        with suppress(QuillprintError):
            if (wanted := (request.view_args or {}).get(key)) and caller_of(kept.get(wanted)) != g.caller:
                abort(404)


def _host_of(url: str) -> tuple[str, ...]:
    """Returns a URL's host, without and with the port. It is empty if it has none."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ()
    return (parts.hostname, parts.netloc) if parts.hostname and "@" not in parts.netloc else ()
