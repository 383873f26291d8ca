"""Reading the files of a question that has several."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import TypeVar

from quillprint.corpus.settings import DEFAULT_PROFILE
from quillprint.errors import QuillprintError, about_file, too_long_together, too_many_files, too_many_words
from quillprint.languages.detection import check_same_language
from quillprint.model.extraction import StorableText, TokenisedFile, opening_of, storable_text, stored_tokens
from quillprint.model.text_languages import languages_of
from quillprint.model.workers import Workers
from quillprint.rpc.callers import current_caller
from quillprint.rpc.uploads import Upload
from quillprint.runtime.calls import current_call
from quillprint.text.left_out import LeftOut
from quillprint.text.tokens import Tokens

Result = TypeVar("Result", bound=StorableText | TokenisedFile)
BYTES_A_WORD = 6
_MOST_FILES = 10_000
_MOST_WORDS = 20_000_000
_MOST_AS_ONE = 2_500_000
"""Words: about those of the longest file that is read."""
_READ_AHEAD = 16


class FileSide(StrEnum):
    """The part that a file plays in a comparison."""

    KNOWN = auto()
    QUESTIONED = auto()
    REFERENCE = auto()


@dataclass(frozen=True)
class FileHeader:
    """What the caller says about one file of a question."""

    file_name: str
    author: str = ""
    """This is the claimed author or, in a comparison, the writer of a file of the reference."""
    side: FileSide | None = None
    id: str = ""
    """This is the caller's own id for a submission."""
    metadata: Mapping[str, str] = field(default_factory=dict)


GivenFile = Upload[FileHeader]
Read = tuple[FileHeader, StorableText | QuillprintError]
"""A file's header, and its text or why it was refused."""


def read_all(uploads: Iterable[GivenFile], workers: Workers, language: str) -> list[Read]:
    """`language` may be empty."""
    read: list[Read] = []
    words = 0
    for header, reading in _read_ahead(uploads, workers, language):
        if len(read) >= _MOST_FILES:
            raise too_many_files(_MOST_FILES)
        try:
            text = current_call().awaited(reading)
        except QuillprintError as error:
            if error.reason.status != "INVALID_ARGUMENT":
                raise
            read.append((header, error))
            continue
        if (words := words + text.words) > _MOST_WORDS:
            raise too_many_words(_MOST_WORDS)
        read.append((header, text))
    return read


def _read_ahead(
    uploads: Iterable[GivenFile], workers: Workers, language: str
) -> Iterator[tuple[FileHeader, Future[StorableText]]]:
    pending: deque[tuple[FileHeader, Future[StorableText]]] = deque()
    for upload in uploads:
        pending.append((upload.header, submitted(workers, storable_text, upload, DEFAULT_PROFILE, language)))
        if len(pending) > _READ_AHEAD:
            yield pending.popleft()
    yield from pending


def submitted(workers: Workers, read: Callable[..., Result], upload: GivenFile, *arguments: object) -> Future[Result]:
    """What `read` makes of the file's bytes, its name and the arguments. Any refusal comes with the result.

    The call is taken to hold the file until it is read, and its words from then on.
    """
    caller, weight = current_caller(), upload.weight
    try:
        content = upload.content()
    except QuillprintError as error:
        caller.hold(-upload.size)
        refused: Future[Result] = Future()
        refused.set_exception(error)
        return refused
    caller.hold(weight - upload.size)
    caller.wait_for_room()
    reading = workers.submit(read, content, upload.header.file_name, *arguments, size=weight)
    reading.add_done_callback(lambda done: caller.hold(_size_of(done) - weight))
    return reading


def _size_of(reading: Future[Result]) -> int:
    if reading.cancelled() or reading.exception():
        return 0
    text = reading.result()
    return BYTES_A_WORD * (text.words if isinstance(text, StorableText) else len(text.tokens))


def as_one_text(read: Sequence[Read], workers: Workers, language: str) -> TokenisedFile:
    """A file that was refused refuses them all, by its name."""
    texts = []
    for number, (header, text) in enumerate(read, 1):
        if isinstance(text, QuillprintError):
            raise about_file(text, header.file_name, number)
        texts.append(text)
    check_brief_texts(texts, language)
    tokens = joined_tokens(texts, workers, language)
    left_out = LeftOut.of_all([text.left_out for text in texts if text.left_out], tokens.runs)
    return TokenisedFile(tokens, left_out, opening_of(list({text.digest: text.packed for text in texts}.values())))


def check_brief_texts(texts: Sequence[StorableText], language: str) -> None:
    """Those that are too short to show a language alone must be in this one together."""
    for found in set(languages_of([text for text in texts if text.brief])[1]):
        check_same_language(found, language)


def joined_tokens(texts: Sequence[StorableText], workers: Workers, language: str) -> Tokens:
    """A text that was given twice counts once."""
    distinct = {text.digest: text for text in texts}.values()
    if (words := sum(text.words for text in distinct)) > _MOST_AS_ONE:
        raise too_long_together(words, _MOST_AS_ONE)
    packed = [text.packed for text in distinct]
    return current_call().awaited(workers.submit(stored_tokens, packed, language, size=BYTES_A_WORD * words))
