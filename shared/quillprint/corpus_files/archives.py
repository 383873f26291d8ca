"""The files inside zip archives. Nothing is unpacked to disk."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from io import BytesIO
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from quillprint.corpus_files.files import empty_file
from quillprint.errors import QuillprintError, too_large, unreadable
from quillprint.system.paths import long_path
from quillprint.text.decoding import decode
from quillprint.text.reading import check_size, is_archive, is_hidden
from quillprint.text.zips import ZIP_ERRORS, read_member

DEEPEST_ARCHIVE = 3
LARGEST_UNPACKED_ARCHIVE = 4 * 2**30
MOST_MEMBERS = 100_000
_UTF8_NAME = 1 << 11
_READING = threading.RLock()
Member = tuple[tuple[str, ...], Callable[[], bytes], Callable[[], AbstractContextManager[IO[bytes]]] | None]
"""A file's folders and name inside an archive, what reads it whole, and what opens it as a stream."""


@dataclass(frozen=True, eq=False)
class _Archive:
    source: Path | Callable[[], bytes]

    def read(self, member: ZipInfo) -> bytes:
        check_size(member.file_size)
        with _READING:
            return read_member(_opened(self), member)

    @contextmanager
    def stream(self, member: ZipInfo) -> Iterator[IO[bytes]]:
        try:
            with _READING:
                stream = _opened(self).open(member)
            with stream:
                yield stream
        except (*ZIP_ERRORS, RuntimeError):  # the last if it is encrypted
            raise unreadable("The file's packed data is damaged. Download it again.") from None


@lru_cache(maxsize=DEEPEST_ARCHIVE + 1)
def _opened(archive: _Archive) -> ZipFile:
    try:
        source = archive.source if isinstance(archive.source, Path) else archive.source()
        if not (source.stat().st_size if isinstance(source, Path) else source):
            raise empty_file()
        return ZipFile(source if isinstance(source, Path) else BytesIO(source))
    except ZIP_ERRORS:
        raise unreadable("The zip archive is damaged or cannot be opened. Download it again.") from None


def close_archives() -> None:
    """An open archive stays on the disk when it is deleted. One that is still in use is opened again."""
    with _READING:
        _opened.cache_clear()


def members(path: Path) -> list[Member]:
    """Lists an archive's files, including those of the archives inside it. One that cannot be listed is a member that
    fails when it is read."""
    count = size = 0

    def listed(archive: _Archive, folders: tuple[str, ...], depth: int) -> Iterator[Member]:
        nonlocal count, size
        infos = _opened(archive).infolist()
        count, size = count + len(infos), size + sum(info.file_size for info in infos)
        if count > MOST_MEMBERS or size > LARGEST_UNPACKED_ARCHIVE:
            raise too_large(
                f"The archive unpacks to more than the limit of {LARGEST_UNPACKED_ARCHIVE >> 30} GiB or "
                f"{MOST_MEMBERS:,} files. Unpack it, and give the folder."
            )
        for name, info in sorted(zip(_names(infos), infos, strict=True), key=lambda pair: pair[0]):
            parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
            if not parts or name.endswith("/") or any(map(is_hidden, parts)):
                continue
            read = partial(archive.read, info)
            if not is_archive(name):
                is_plain = info.compress_type in (ZIP_STORED, ZIP_DEFLATED)  # others unpack without a bound
                yield folders + parts, read, partial(archive.stream, info) if is_plain else None
            elif error := _why_not_listed(inner := _Archive(read), depth + 1):
                yield folders + parts, partial(_fail, error), None
            else:
                yield from listed(inner, folders + parts, depth + 1)

    return list(listed(_Archive(long_path(path)), (), 1))


def _names(infos: list[ZipInfo]) -> list[str]:
    """Many tools do not say how names are encoded, and `zipfile` then takes them for CP437."""
    names = [info.filename for info in infos]
    unsure = [at for at, info in enumerate(infos) if not info.flag_bits & _UTF8_NAME and not info.filename.isascii()]
    if unsure:
        decoded = decode("\n".join(names[at].replace("\n", " ") for at in unsure).encode("cp437", "replace"))
        for at, name in zip(unsure, decoded.split("\n"), strict=False):
            names[at] = name
    return [name.replace("\\", "/") for name in names]


def _why_not_listed(archive: _Archive, depth: int) -> QuillprintError | None:
    if depth > DEEPEST_ARCHIVE:
        return too_large(f"Archives are nested deeper than the limit of {DEEPEST_ARCHIVE}. Unpack this one.")
    try:
        _opened(archive)
    except QuillprintError as error:
        return error
    return None


def _fail(error: QuillprintError) -> bytes:
    raise error
