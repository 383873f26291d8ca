"""What a browser may do with a page: run only its own scripts, load nothing from elsewhere, and keep no copy."""

import secrets

from flask import Response, g
from markupsafe import Markup

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'; style-src 'self'"
)


def with_own_styles(html: str) -> Markup:
    """Lets a report, in which users' text is already escaped, keep the styles that it and its charts bring along."""
    nonce = g.setdefault("nonce", secrets.token_urlsafe(16))
    return Markup(html.replace("<style", f'<style nonce="{nonce}"'))


def secured(response: Response) -> Response:
    styles = f" 'nonce-{g.nonce}'; style-src-attr 'unsafe-inline'" if "nonce" in g else ""
    response.headers.update(_HEADERS | {"Content-Security-Policy": _POLICY + styles})
    response.headers.setdefault("Cache-Control", "no-store")
    return response
