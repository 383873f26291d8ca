"""How much a request may bring, and how many are answered at once."""

import threading
from collections import Counter, defaultdict

from flask import Flask, abort, g, request

from quillprint.web.shares import has_room

LARGEST_UPLOAD = 256 * 2**20
"""Bytes, as sent, and again when archives are unpacked."""
LARGEST_PASTE = 8 * 2**20
MOST_FILES = 2000
MOST_MESSAGES = 50_000
MOST_QUESTIONS = 100
"""Texts that each get an answer of their own, on one page."""
TOO_MUCH = (
    f"That is more than can be sent at once: {LARGEST_UPLOAD >> 20} MiB in {MOST_FILES:,} files, counting what "
    f"archives hold; {MOST_MESSAGES:,} rows of messages; or {LARGEST_PASTE >> 20} MiB of pasted text. Send it in parts."
)
_OTHER_FIELDS = 1000
_LARGE_UPLOAD = 16 * 2**20
_LARGE_AT_ONCE = 3
"""One caller can have two of them."""
_REQUESTS_AT_ONCE = 16
_WAITING_SECONDS = 30


def bound_bodies(app: Flask) -> None:
    """A body that is announced as too long is refused unread, and any other as soon as it becomes so."""
    app.config.update(
        MAX_CONTENT_LENGTH=LARGEST_UPLOAD, MAX_FORM_MEMORY_SIZE=LARGEST_PASTE, MAX_FORM_PARTS=MOST_FILES + _OTHER_FIELDS
    )
    sending, lock = Counter[str](), threading.Lock()

    @app.before_request
    def take_place() -> None:
        if request.mimetype != "multipart/form-data":  # such a form is read whole
            request.max_content_length = LARGEST_PASTE
        elif request.content_length is None or request.content_length > _LARGE_UPLOAD:
            with lock:
                if not has_room(g.caller, sending, _LARGE_AT_ONCE):
                    abort(429, "Other large uploads are under way. Send this one again in a moment.")
                sending[g.caller] += 1
                g.has_place = True

    @app.teardown_request
    def leave_place(error: BaseException | None) -> None:
        if g.pop("has_place", False):
            with lock:
                sending[g.caller] -= 1


def limit_requests(app: Flask) -> None:
    """Each caller has turns of their own, so one whose uploads are slow holds up nobody else."""
    turns: defaultdict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(_REQUESTS_AT_ONCE))
    lock = threading.Lock()

    @app.before_request
    def take_turn() -> None:
        with lock:
            own = turns[g.caller]
        if not own.acquire(timeout=_WAITING_SECONDS):
            abort(429, "Too many requests with this token are under way. Try again in a moment.")
        g.turn = own

    @app.teardown_request
    def give_up_turn(error: BaseException | None) -> None:
        if own := g.pop("turn", None):
            own.release()
