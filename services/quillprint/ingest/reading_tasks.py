"""Handing uploads to the workers: a large file by itself, and small ones many at a time."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from quillprint.corpus.values import DocumentHeader
from quillprint.errors import QuillprintError
from quillprint.model.extraction import StorableText, storable_texts
from quillprint.model.workers import Workers
from quillprint.rpc.callers import current_caller
from quillprint.rpc.uploads import Upload
from quillprint.runtime.calls import current_call
from quillprint.store.records import Manifest

_TASK_BYTES = 64 * 2**10
_TASK_FILES = 64


@dataclass(frozen=True)
class Task:
    headers: list[DocumentHeader | QuillprintError]
    texts: Future[list[StorableText | QuillprintError]]
    """One for each header that was not refused."""
    size: int
    """The bytes to work on, which the call holds until it has awaited them."""

    def awaited(self) -> Iterator[tuple[DocumentHeader, StorableText] | QuillprintError]:
        try:
            texts = iter(current_call().awaited(self.texts))
        except QuillprintError as error:
            current_call().check_wanted()
            texts = iter([error] * len(self.headers))
        current_caller().hold(-self.size)
        for header in self.headers:
            if isinstance(header, QuillprintError):
                yield header
            else:
                yield text if isinstance(text := next(texts), QuillprintError) else (header, text)


def reading_tasks(stream: Iterable[Upload[DocumentHeader]], workers: Workers, manifest: Manifest) -> Iterator[Task]:
    for group in _groups(stream):
        headers: list[DocumentHeader | QuillprintError] = []
        files = []
        for upload in group:
            try:
                header = upload.header.checked()
                files.append((upload.content(), header.file_name))
                headers.append(header)
            except QuillprintError as error:
                headers.append(error)
        size = sum(upload.weight for upload in group)
        current_caller().hold(size - sum(upload.size for upload in group))
        current_caller().wait_for_room()
        yield Task(headers, workers.submit(storable_texts, files, manifest.profile, manifest.language, size=size), size)


def _groups(stream: Iterable[Upload[DocumentHeader]]) -> Iterator[list[Upload[DocumentHeader]]]:
    group: list[Upload[DocumentHeader]] = []
    size = 0
    for upload in stream:
        group.append(upload)
        if (size := size + upload.weight) >= _TASK_BYTES or len(group) == _TASK_FILES:
            yield group
            group, size = [], 0
    if group:
        yield group
