"""Files as streams: a header, then the bytes in pieces."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, TypeVar

from google.protobuf.message import Message

from quillprint.errors import require
from quillprint.text.reading import LARGEST_FILE, check_size

Request = TypeVar("Request", bound=Message)
_PIECE = 1 << 20


def pieces(request: Callable[..., Request], header: Message, content: bytes) -> Iterator[Request]:
    yield request(header=header)
    for start in range(0, len(content), _PIECE):
        yield request(content=content[start : start + _PIECE])


def text_pieces(text: str) -> Iterator[str]:
    """Each fits a message, though a character may take four bytes."""
    return (text[start : start + _PIECE // 4] for start in range(0, len(text), _PIECE // 4))


@dataclass
class Upload:
    header: Any
    size: int = 0
    _pieces: list[bytes] = field(default_factory=list)

    def append(self, piece: bytes) -> None:
        self.size += len(piece)
        if self.size <= LARGEST_FILE:
            self._pieces.append(piece)

    def content(self) -> bytes:
        check_size(self.size)
        return b"".join(self._pieces)

    def digest(self) -> str:
        """The file's SHA-256."""
        digest = sha256()
        for piece in self._pieces:
            digest.update(piece)
        return digest.hexdigest()


def uploads(requests: Iterable[Any]) -> Iterator[Upload]:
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


def one_upload(requests: Iterable[Any]) -> Upload:
    stream = uploads(requests)
    upload = next(stream)
    require(next(stream, None) is None, "The stream must hold just one header.")
    return upload
