"""The documents that are zip files: which kind each is, and the pages of an EPUB."""

import posixpath
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

from quillprint.errors import unreadable
from quillprint.text.decoding import decode
from quillprint.text.ledger import Ledger, word_count
from quillprint.text.left_out import TextPart
from quillprint.text.office import docx_text, odt_text
from quillprint.text.trees import parse_xml
from quillprint.text.web_pages import html_text
from quillprint.text.zips import check_package, read_part

_AROUND_THE_TEXT = {"acknowledgements", "colophon", "copyright-page", "cover", "dedication", "title-page", "toc"}
_LONGEST_FRONT_PAGE = 400
"""Words. A longer page holds some of the text as well."""


def package_text(content: bytes, ledger: Ledger) -> str:
    with ZipFile(BytesIO(content)) as package:
        check_package(package)
        names = set(package.namelist())
        if "[Content_Types].xml" in names and any(name.startswith("word/") for name in names):
            return docx_text(package, ledger)
        if "META-INF/container.xml" in names:
            return _epub_text(package, ledger)
        if "mimetype" in names and b"opendocument.text" in read_part(package, "mimetype"):
            return odt_text(package, ledger)
    if any(name.endswith(".iwa") for name in names):
        raise unreadable("The file is from Apple Pages, which is not read. Export it as .docx.")
    if any(name.startswith(("ppt/", "xl/")) for name in names):
        raise unreadable("The file is a presentation or a spreadsheet. Save its text as .docx.")
    raise unreadable(
        "The file is a zip archive, but not a DOCX, ODT or EPUB document. Save a document as .docx, or send an "
        "archive's files one by one, as the command line does for a file named .zip."
    )


def _epub_text(package: ZipFile, ledger: Ledger) -> str:
    """The pages in reading order."""
    index = next(parse_xml(read_part(package, "META-INF/container.xml")).iter("{*}rootfile")).get("full-path", "")
    contents = parse_xml(read_part(package, index))

    def path_of(link: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(link)))

    paths = {
        item.get("id"): path_of(item.get("href", ""))
        for item in contents.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    order = (reference.get("idref") for reference in contents.iter("{*}itemref") if reference.get("linear") != "no")
    names = list(dict.fromkeys(paths[key] for key in order if key in paths))
    if "META-INF/encryption.xml" in package.namelist():  # it may list nothing but fonts
        locked = parse_xml(read_part(package, "META-INF/encryption.xml")).iter("{*}CipherReference")
        if {unquote(member.get("URI", "")) for member in locked} & set(names):
            raise unreadable("The book is encrypted (DRM). Use a copy without it.")
    pages = {name: decode(read_part(package, name)) for name in names}
    for reference in contents.iter("{*}reference"):  # EPUB 2 marks pages in its guide, not in the pages themselves
        if reference.get("type") in _AROUND_THE_TEXT and (name := path_of(reference.get("href", ""))) in pages:
            text = html_text([pages[name]], Ledger())
            if len(pages) > 1 and word_count(text) <= _LONGEST_FRONT_PAGE and "GUTENBERG" not in pages[name]:
                ledger.omit(TextPart.FRONT_AND_BACK_MATTER, text)
                del pages[name]
    return html_text(list(pages.values()), ledger)
