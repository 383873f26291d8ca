"""Reading zip files within limits. Sizes are checked before anything is unpacked."""

import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from quillprint.errors import too_large, unreadable

LARGEST_UNPACKED_DOCUMENT = 256 * 2**20
LARGEST_MARKUP = 96 * 2**20
"""Over a document's XML and HTML parts, whose trees take many times their size in memory."""
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    """No more than the size that the archive declares."""
    if member.flag_bits & 1:
        raise unreadable("The file is encrypted in its zip archive. Unpack the archive with its password.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise unreadable("The zip archive uses an unusual compression. Unpack it, and give the folder.")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except ZIP_ERRORS:
        raise unreadable("The file's packed data is damaged. Download it again.") from None


def check_package(package: ZipFile) -> None:
    """Refuses a zipped document, such as a Word file, that would unpack to more than the limits. A damaged picture does
    no harm, so no part is unpacked here."""
    members = package.infolist()
    markup = [info for info in members if info.filename.lower().endswith(("xml", "html", "htm", "rels"))]
    for parts, limit in (members, LARGEST_UNPACKED_DOCUMENT), (markup, LARGEST_MARKUP):
        if sum(part.file_size for part in parts) > limit:
            raise too_large(f"The file unpacks to more than the limit of {limit >> 20} MiB. Split it.")


def read_part(package: ZipFile, name: str) -> bytes:
    return read_member(package, package.getinfo(name))
