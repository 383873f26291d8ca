"""Files as streams: a header, then the bytes in pieces."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from io import BytesIO
from typing import Any, Generic, TypeVar
from zipfile import ZipFile

from google.protobuf.message import Message

from quillprint.errors import require
from quillprint.text.reading import LARGEST_FILE, LONGEST_TEXT, check_size
from quillprint.text.zips import ZIP_ERRORS
from quillprint.transport.channels import FLOW_OPTIONS

Request = TypeVar("Request", bound=Message)
Header = TypeVar("Header")
Other = TypeVar("Other")
_PIECE = 1 << 17 if FLOW_OPTIONS else 1 << 20


def pieces(request: Callable[..., Request], header: Message, content: bytes) -> Iterator[Request]:
    yield request(header=header)
    for start in range(0, len(content), _PIECE):
        yield request(content=content[start : start + _PIECE])


def text_pieces(text: str) -> Iterator[str]:
    """Each fits a message, though a character may take four bytes."""
    return (text[start : start + _PIECE // 4] for start in range(0, len(text), _PIECE // 4))


@dataclass
class Upload(Generic[Header]):
    """A file that has arrived, with the header that came before its bytes."""

    header: Header
    size: int = 0
    _pieces: list[bytes] = field(default_factory=list)

    def with_header(self, header: Other) -> "Upload[Other]":
        """Returns the same file under another header, such as a plain value in place of a message."""
        return Upload(header, self.size, self._pieces)

    def append(self, piece: bytes) -> None:
        self.size += len(piece)
        if self.size <= LARGEST_FILE:
            self._pieces.append(piece)

    def content(self) -> bytes:
        check_size(self.size)
        self._pieces[:] = [b"".join(self._pieces)]  # so that the bytes are not held twice
        return self._pieces[0]

    @cached_property
    def weight(self) -> int:
        """About how many bytes there are to work on. A small Word file can unpack to millions of words."""
        if self.size <= LARGEST_FILE and self.content().startswith(b"PK"):
            with suppress(*ZIP_ERRORS), ZipFile(BytesIO(self.content())) as package:
                unpacked = sum(part.file_size for part in package.infolist() if "styles" not in part.filename)
                return max(self.size, min(unpacked, LONGEST_TEXT))
        return self.size

    def digest(self) -> str:
        """The file's SHA-256. Empty for one that is too large to be read."""
        return sha256(self.content()).hexdigest() if self.size <= LARGEST_FILE else ""


def uploads(requests: Iterable[Any]) -> Iterator[Upload[Any]]:
    """Each file of a stream, once it has arrived whole."""
    upload = None
    for request in requests:
        if request.HasField("header"):
            if upload:
                yield upload
            upload = Upload(request.header)
        elif upload:
            upload.append(request.content)
        else:
            break
    require(upload, "The stream must start with a header.")
    assert upload
    yield upload


def one_upload(requests: Iterable[Any]) -> Upload[Any]:
    stream = uploads(requests)
    upload = next(stream)
    require(next(stream, None) is None, "The stream must hold just one header.")
    return upload
