"""Serving HTML that a caller stored, and that may therefore hold anything."""

from flask import Response, g

_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


def untrusted(html: str) -> Response:
    """A document of its own, which runs no script, loads nothing and belongs to no origin."""
    g.is_untrusted = True
    return Response(html, mimetype="text/html")


def sandboxed(response: Response) -> Response:
    """It must run after the usual headers are set. Browsers refuse a sandboxed page that has an opener policy."""
    if g.get("is_untrusted"):
        response.headers.update({"Content-Security-Policy": _POLICY, "Referrer-Policy": "no-referrer"})
        response.headers.remove("Cross-Origin-Opener-Policy")
    return response
