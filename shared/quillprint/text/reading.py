"""From a file's bytes to the normalised text that its author wrote.

The command line imports this module to list files, so whatever reads them is imported when first needed.
"""

import re
from pathlib import PurePath

from quillprint.errors import QuillprintError, too_large, unreadable
from quillprint.text.decoding import decode

LARGEST_FILE = 64 * 2**20
_MARKDOWN = frozenset([".md", ".markdown"])
_HTML = frozenset([".htm", ".html", ".xhtml"])
_XML = frozenset([".xml", ".tei"])
_BINARY = frozenset([".docx", ".epub", ".odt", ".pdf"])
_NOT_READ = frozenset([".doc", ".rtf", ".pages", ".wps", ".wpd"])
DOCUMENT_EXTENSIONS = _MARKDOWN | _HTML | _XML | _BINARY | _NOT_READ | {".txt", ".text", ".zip", ""}
"""Files that a user would expect to be read, or to be told why not."""
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ROOT_ELEMENT = re.compile(r"(?:\s|<\?[^>]*>|<!--.*?-->)*+<(?:!doctype\s+)?(?:\w+:)?(\w+)", re.I | re.S)


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise too_large(f"The file is larger than the limit of {LARGEST_FILE >> 20} MiB. Split it.")


def read_text(content: bytes, file_name: str = "") -> str:
    """Reading the result again, as plain text, changes nothing: an export relies on that."""
    from quillprint.text.gutenberg import without_gutenberg
    from quillprint.text.normalising import normalise
    from quillprint.text.quotations import without_quotations, without_references

    text = _extracted(content, PurePath(file_name).suffix.lower())
    if len(text) > LARGEST_FILE:
        raise too_large(f"The file holds more than the limit of {LARGEST_FILE:,} characters. Split it.")
    text = normalise(text)
    if not text or text.isspace():
        raise unreadable("The file is empty, or holds no text. Check that it was saved or downloaded whole.")
    for _ in range(5):  # one cut can bring another note to the edge
        kept = without_references(without_quotations(without_gutenberg(text)))
        if len(kept) == len(text):
            break
        text = kept
    return text


def _extracted(content: bytes, extension: str) -> str:
    if content.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise unreadable("The document is encrypted. Save a copy without its password.")
        raise unreadable("The file is a legacy Word .doc or another old Office file. Save it as .docx.")
    if content.startswith(b"{\\rtf"):
        raise unreadable("The file is RTF, which is not read. Save it as .docx.")
    try:
        return _parsed(content, extension)
    except (QuillprintError, ImportError, MemoryError):
        raise
    except Exception as error:  # the parsers raise all manner of things at a damaged file
        raise _damaged(extension) from error


def _parsed(content: bytes, extension: str) -> str:
    if content.startswith(b"%PDF-") or (extension == ".pdf" and b"%PDF-" in content[:1024]):
        from quillprint.text.pdf import pdf_text

        return pdf_text(content)
    if content.startswith(b"PK\x03\x04"):
        from quillprint.text.packages import package_text

        return package_text(content)
    if content and extension in _BINARY:
        raise _damaged(extension)
    text = decode(content)
    root = match[1].lower() if (match := _ROOT_ELEMENT.match(text, 0, 4096)) else ""
    is_html = root == "html" or extension in _HTML
    is_xml = root in ("tei", "teicorpus") or extension in _XML or text.startswith("<?xml")
    if not (text.strip() and (is_html or is_xml or extension in _MARKDOWN)):
        return text
    from quillprint.text import markup

    return markup.html_text([text]) if is_html else markup.tei_text(text) if is_xml else markup.markdown_text(text)


def _damaged(extension: str) -> QuillprintError:
    kind = extension[1:].upper() if extension and extension in DOCUMENT_EXTENSIONS else "what it claims to be"
    return unreadable(f"The file is damaged, or is not {kind}. Open it and save it again, or download it again.")
