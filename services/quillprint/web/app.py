"""The application: its settings, its views, and how a failure is shown."""

import secrets
from importlib.metadata import version

from flask import Flask, Response, g, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from quillprint.errors import QuillprintError, Reason
from quillprint.names.rules import printable
from quillprint.report.numbers import counted
from quillprint.report.stored_case import case_in_brief, moment
from quillprint.runtime.logs import log_fault
from quillprint.web import limits
from quillprint.web.advice import with_advice
from quillprint.web.gate import Gate
from quillprint.web.policy import secured, with_own_styles
from quillprint.web.sandbox import sandboxed
from quillprint.web.site import Site
from quillprint.web.views import (
    adding,
    asking,
    assignments,
    browsing,
    cases,
    comparing,
    deciding,
    demo,
    editing,
    exploring,
    labelling,
    screening,
    sheets,
    work,
)

_STATUSES = {
    "INVALID_ARGUMENT": 400,
    "PERMISSION_DENIED": 403,
    "NOT_FOUND": 404,
    "ALREADY_EXISTS": 409,
    "FAILED_PRECONDITION": 409,
    "RESOURCE_EXHAUSTED": 429,
}
_GONE_FROM_A_CORPUS = (
    Reason.AUTHOR_NOT_FOUND,
    Reason.DOCUMENT_NOT_FOUND,
    Reason.ASSIGNMENT_NOT_FOUND,
    Reason.CASE_NOT_FOUND,
)


def create_app(site: Site, gate: Gate, port: int) -> Flask:
    app = Flask(__name__)
    app.extensions["quillprint"] = site
    app.config.update(
        DEBUG=False,
        SECRET_KEY=secrets.token_bytes(32),
        SESSION_COOKIE_NAME=f"quillprint-{port}",  # a host's ports share their cookies
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=gate.is_encrypted,
    )
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        case_in_brief=case_in_brief,
        counted=counted,
        limits=limits,
        moment=moment,
        with_advice=with_advice,
        signs_in=not gate.is_private,
        version=version("quillprint"),
    )
    app.jinja_env.filters.update(
        with_own_styles=with_own_styles, printable=lambda text: printable(str(text)), number="{:,}".format
    )
    app.before_request(gate.admit)
    limits.bound_bodies(app)
    app.after_request(sandboxed)  # these run in the reverse order
    app.after_request(secured)
    app.after_request(_redirect_for_script)
    app.register_error_handler(Exception, _show_failure)
    for view in (browsing, adding, labelling, editing, demo, screening, asking, comparing, exploring, sheets, work):
        app.register_blueprint(view.pages)
    for view in (assignments, deciding, cases):
        app.register_blueprint(view.pages)
    return app


def _is_from_script() -> bool:
    return request.accept_mimetypes.best == "application/json"


def _redirect_for_script(response: Response) -> Response:
    """The script sends a form without leaving it, so that a refusal loses nothing. It cannot see a redirect."""
    return jsonify(location=response.location) if response.status_code == 303 and _is_from_script() else response


def _show_failure(error: Exception) -> ResponseReturnValue:
    if isinstance(error, QuillprintError):
        other = 500 if error.reason is Reason.INTERNAL else 503
        message, status = with_advice(error), _STATUSES.get(error.reason.status, other)
    elif isinstance(error, HTTPException):
        status = error.code or 500
        message = {404: "There is no such page.", 413: limits.TOO_MUCH}.get(status, error.description or "")
    else:
        log_fault(error)
        message, status = "Quillprint failed by a fault of its own. Its log says where.", 500
    if _is_from_script() or "visitor" not in g:
        return jsonify(error=message), status
    is_gone = isinstance(error, QuillprintError) and status == 404
    if is_gone and request.method == "GET" and (page := work.overtaken_page()):
        return page
    heading = "No longer here" if is_gone else "Not found" if status == 404 else ""
    is_in_corpus = isinstance(error, QuillprintError) and error.reason in _GONE_FROM_A_CORPUS
    corpus = request.args.get("corpus", "") if is_in_corpus else ""
    return render_template("failure.html", heading=heading, message=message, status=status, corpus=corpus), status
