"""From a file's bytes to its normalised text."""

from pathlib import PurePath

from quillprint.errors import QuillprintError, Reason
from quillprint.text.normalising import normalise

LARGEST_FILE = 64 * 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp874"]
_NOT_PLAIN = frozenset([".doc", ".docx", ".epub", ".htm", ".html", ".odt", ".pdf", ".rtf", ".xml", ".zip"])
DOCUMENT_EXTENSIONS = _NOT_PLAIN | {".txt", ".text", ".md", ""}
"""Files that a user would expect to be read, or to be told why not."""


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise QuillprintError(
            Reason.FILE_TOO_LARGE, f"The file is larger than the limit of {LARGEST_FILE >> 20} MiB. Split it."
        )


def read_text(content: bytes, file_name: str = "") -> str:
    from charset_normalizer import from_bytes

    if (extension := PurePath(file_name).suffix.lower()) in _NOT_PLAIN:
        raise QuillprintError(Reason.UNREADABLE_FILE, f"Only plain text is read, not {extension}. Save it as .txt.")
    match = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None or "\0" in (text := str(match)):
        raise QuillprintError(
            Reason.UNREADABLE_FILE,
            "The file is not text in UTF-8, UTF-16, Windows-1252 or CP874. If it is text, save it as UTF-8.",
        )
    return normalise(text)
