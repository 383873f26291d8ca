"""From a file's bytes to the normalised text that its author wrote.

The command line imports this module to list files, so whatever reads them is imported when first needed.
"""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath

from quillprint.errors import QuillprintError, Reason, too_large, unreadable
from quillprint.text.decoding import decode
from quillprint.text.facts import NO_FACTS, FileFacts
from quillprint.text.ledger import Ledger
from quillprint.text.left_out import LeftOut, TextPart
from quillprint.text.messages.mail import holds_mail

LARGEST_FILE = 64 * 2**20
LONGEST_TEXT = 16_000_000
"""Characters: five times War and Peace. Tokenising takes up to 50 bytes for each."""
_SMALL_TEXT = 2 * 2**20
"""Bytes. Plain text costs in proportion to its size, so this much needs no cap."""
_FEW_REFERENCES = 20_000
"""Characters. Judging references costs far more than reading, so this much needs no cap."""
_MARKDOWN = frozenset([".md", ".markdown"])
_HTML = frozenset([".htm", ".html", ".xhtml"])
_XML = frozenset([".xml", ".tei"])
_BINARY = frozenset([".docx", ".docm", ".dotx", ".dotm", ".epub", ".odt", ".ott", ".pdf"])
_NOT_READ = frozenset([".doc", ".pages", ".wps", ".wpd"])
DOCUMENT_EXTENSIONS = _MARKDOWN | _HTML | _XML | _BINARY | _NOT_READ | {".rtf", ".txt", ".text", ".zip", ""}
"""Files that a user would expect to be read, or to be told why not."""
AS_STORED = ".stored"
"""The extension under which an export's texts are sent to ingest."""
_PARSERS = dict.fromkeys(_BINARY | _HTML | _XML | _MARKDOWN, "packages") | {".pdf": "pdf", ".rtf": "rtf"}
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PDF, _ZIP, _RTF = b"%PDF-", b"PK\x03\x04", b"{\\rtf"
_ROOT_ELEMENT = re.compile(r"(?:\s|<\?[^>]*>|<!--.*?-->)*+<(?:!doctype\s+)?(?:\w+:)?(\w+)", re.I | re.S)
_UNSPACED_SCRIPTS = "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"
_LONGEST_MEAN_RUN = 50


@dataclass(frozen=True)
class Reading:
    text: str
    left_out: LeftOut | None
    """Set where a reader of the answer should be told."""
    facts: FileFacts = NO_FACTS


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_packaged(content: bytes, file_name: str) -> bool:
    """Whether its size says little about its text and the cost of reading it."""
    extension = PurePath(file_name).suffix.lower()
    return content.startswith((_PDF, _ZIP, _RTF)) or extension in _BINARY or holds_mail(content, extension)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise too_large(f"The file is larger than the limit of {LARGEST_FILE >> 20} MiB. Split it.")


def prepare_for(file_name: str) -> None:
    """Starts the process that such a file will need, so that it loads its parser while the caller does other things."""
    if module := _PARSERS.get(PurePath(file_name).suffix.lower()):
        from quillprint.text.capped import start_early

        start_early(f"quillprint.text.{module}", __name__, "quillprint.text.reference_lists")


def read_text(content: bytes, file_name: str = "") -> str:
    return read_file(content, file_name).text


def read_stored(content: bytes) -> Reading:
    """A text that a corpus held. Nothing is left out, since the release that stored it may have read by other rules."""
    from quillprint.text.normalising import normalise

    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise unreadable("The file is in an export, whose texts are in UTF-8. Save it as UTF-8.") from None
    _check_length(text)
    return Reading(normalise(text), None)


def read_file(content: bytes, file_name: str = "") -> Reading:
    """Reading the text again, as plain text, changes nothing.

    Whatever needs a parser is read in a process of its own, under a cap on memory and time.
    """
    from quillprint.text.messages.one_writer import check_is_one_text

    check_is_one_text(extension := PurePath(file_name).suffix.lower())
    if content.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise unreadable("The document is encrypted. Save a copy without its password.")
        raise unreadable("The file is a legacy Word .doc or another old Office file. Save it as .docx.")
    if len(content) <= _SMALL_TEXT and not is_packaged(content, file_name):
        text = decode(content)
        if not _markup(text, extension):
            from quillprint.text.references import TooMuchToJudge

            with suppress(TooMuchToJudge):
                return _kept(text, Ledger(), most_judged=_FEW_REFERENCES)
    from quillprint.text.capped import capped

    return capped(_read_any, content, extension)


def _read_any(content: bytes, extension: str) -> Reading:
    ledger = Ledger()
    try:
        text = _parsed(content, extension, ledger)
    except (QuillprintError, ImportError, MemoryError):
        raise
    except Exception as error:  # the parsers raise all manner of things at a damaged file
        raise _damaged(extension) from error
    return _kept(text, ledger)


def _parsed(content: bytes, extension: str, ledger: Ledger) -> str:
    from quillprint.text.messages.one_writer import text_of_mails, text_of_page

    if holds_mail(content, extension):
        return text_of_mails(content, ledger)
    if content.startswith(_PDF) or (extension == ".pdf" and _PDF in content[:1024]):
        from quillprint.text.pdf import pdf_text

        return pdf_text(content, ledger)
    if content.startswith(_ZIP):
        from quillprint.text.packages import package_text

        return package_text(content, ledger)
    if content.startswith(_RTF):
        from quillprint.text.rtf import rtf_text

        return rtf_text(content, ledger)
    if content and extension in _BINARY:
        raise _damaged(extension)
    text = decode(content)
    if not (markup := _markup(text, extension)):
        return text
    from quillprint.text.tei import tei_text
    from quillprint.text.web_pages import markdown_text

    return (
        text_of_page(text, ledger)
        if markup == "html"
        else (tei_text if markup == "xml" else markdown_text)(text, ledger)
    )


def _markup(text: str, extension: str) -> str:
    """Empty for plain text."""
    if not text or text.isspace():
        return ""
    root = match[1].lower() if (match := _ROOT_ELEMENT.match(text, 0, 4096)) else ""
    if root == "html" or extension in _HTML:
        return "html"
    if root in ("tei", "teicorpus") or extension in _XML or text.startswith("<?xml"):
        return "xml"
    return "markdown" if extension in _MARKDOWN else ""


def _kept(text: str, ledger: Ledger, *, most_judged: float = math.inf) -> Reading:
    from quillprint.text.aozora import without_aozora
    from quillprint.text.disguises import as_seen
    from quillprint.text.google_docs import without_google_notes
    from quillprint.text.gutenberg import without_gutenberg
    from quillprint.text.messages.one_writer import own_words, text_unless_chat
    from quillprint.text.references import without_references

    _check_length(text)
    text = as_seen(text_unless_chat(text, ledger), ledger)
    size, text = len(text), without_aozora(text, ledger)
    for _ in range(5):  # one cut can bring another note to the edge
        text = ledger.cut(TextPart.NOTES, text, without_google_notes(text))
        text = ledger.cut(TextPart.FRONT_AND_BACK_MATTER, text, without_gutenberg(text))
        text = own_words(text, ledger)
        text = ledger.cut(TextPart.REFERENCES, text, without_references(text, most=most_judged))
        if len(text) == size:
            break
        text = as_seen(text, ledger)  # a cut can join two halves of a word, or take all that showed a second script
        size = len(text)
    left_out = ledger.left_out(text)
    if not text or text.isspace():
        if left_out:
            raise unreadable(f"{left_out.sentence()} If they are the writer's own, save them as ordinary paragraphs.")
        raise unreadable("The file is empty, or holds no text. Check that it was saved or downloaded whole.")
    _check_spaces(text)
    return Reading(text, left_out, ledger.facts)


def _check_length(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        _check_spaces(text)  # splitting such a text would not help
        raise too_large(f"The file holds more than the limit of {LONGEST_TEXT:,} characters. Split it.")


def _check_spaces(text: str) -> None:
    sample = text[:: len(text) // 4000 * 2 + 1]
    if len(text) < 10 * _LONGEST_MEAN_RUN or len(sample.split()) * _LONGEST_MEAN_RUN > len(sample):
        return
    gaps = sum(map(text.count, " \n\t"))
    if gaps * _LONGEST_MEAN_RUN < len(text) and 5 * len(re.findall(_UNSPACED_SCRIPTS, sample)) < len(sample):
        raise QuillprintError(
            Reason.TEXT_TOO_SHORT,
            f"The text has no spaces between its words: {gaps:,} in {len(text):,} characters. Use running prose, "
            "or the document that this was made from.",
        )


def _damaged(extension: str) -> QuillprintError:
    kind = extension[1:].upper() if extension and extension in DOCUMENT_EXTENSIONS else "what it claims to be"
    return unreadable(f"The file is damaged, or is not {kind}. Open it and save it again, or download it again.")
