"""The texts in a form's field that takes either a pasted text or files."""

from flask import request

from quillprint.corpus_files.files import File
from quillprint.errors import require
from quillprint.web.uploads import Refusals, received

TO_JOIN = "choose the files themselves, from one folder after another"
"""How a form takes one person's texts that lie in several folders."""


def pasted_or_uploaded(name: str, refusals: Refusals, what: str = "text") -> list[File]:
    """Both at once are refused: a browser may have put the last question's text back, which is somebody else's."""
    require(
        not (request.form.get(f"{name}_text", "").strip() and any(request.files.getlist(name))),
        f"There is a pasted {what}, and files beside it. Empty the box or clear the files, so that only one is used.",
    )
    return received(name, refusals, pasted_as=f"Pasted {what}")
