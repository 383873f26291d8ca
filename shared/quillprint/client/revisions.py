"""Reading a whole corpus as it stood at one revision, while writes go on."""

import random
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice

from quillprint.client.casework import CaseworkClient
from quillprint.client.ingest import IngestClient, OnProgress
from quillprint.corpus.values import Corpus, Document
from quillprint.errors import QuillprintError, Reason
from quillprint.text.normalising import content_digest
from quillprint.v1.casework_pb2 import Casework

PATIENCE = 300
"""Seconds after the first setback for which another revision is tried."""
_LONGEST_PAUSE = 0.2

_Texts = dict[tuple[str, str], bytes]
"""Compressed, by their documents' ids and hashes."""


@dataclass(frozen=True)
class Revision:
    corpus: Corpus
    documents: list[Document]
    _packed: _Texts = field(repr=False)

    def texts(self) -> Iterator[tuple[Document, str]]:
        for document in self.documents:
            yield document, zlib.decompress(self._packed[document.id, document.text_sha256]).decode()


def read_revision(
    client: CaseworkClient, progress: OnProgress, take_casework: Callable[[Corpus, Iterable[Casework]], None]
) -> Revision:
    """The corpus's documents and texts at one revision. The last call of `take_casework` gets that revision's.

    The documents are listed until no write has come during a listing. Later writes matter only if they remove or
    replace a text that has not been read yet. Then a newer revision is listed, and only its new texts are read.
    """
    packed: _Texts = {}
    end = None
    while True:
        corpus, documents = client.info(), list(client.documents())
        with closing(client.export_casework()) as casework:
            first = list(islice(casework, 1))  # the stream keeps to the revision at which it began
            if client.info().version == corpus.version:
                take_casework(corpus, chain(first, casework))
                revision = Revision(corpus, documents, packed)
                if _read_texts(client, revision, packed, progress):
                    return revision
        end = end or time.monotonic() + PATIENCE
        if time.monotonic() >= end:
            raise QuillprintError(
                Reason.VERSION_RETIRED,
                f"Corpus {corpus.name!r} was written to without a pause for {PATIENCE} seconds, so no one revision of "
                "it could be read. Try again when fewer writes come.",
            )
        time.sleep(random.uniform(0, _LONGEST_PAUSE))


def _read_texts(client: IngestClient, revision: Revision, packed: _Texts, progress: OnProgress) -> bool:
    """Adds the texts that `packed` lacks, and says whether all were still there."""
    whole = True
    for done, document in enumerate(revision.documents):
        progress("Reading texts", done, len(revision.documents))
        if (document.id, document.text_sha256) in packed:
            continue
        if (text := _listed_text(client, revision.corpus, document)) is None:
            whole = False
        else:
            packed[document.id, document.text_sha256] = zlib.compress(text.encode(), 1)
    return whole


def _listed_text(client: IngestClient, corpus: Corpus, document: Document) -> str | None:
    """None if the document has been removed or replaced since it was listed."""
    try:
        text = client.text(document.id)
    except QuillprintError as error:
        if error.reason not in (Reason.DOCUMENT_NOT_FOUND, Reason.VERSION_RETIRED):
            raise
        return None
    unchanged = content_digest(text) == document.text_sha256 or client.info().version == corpus.version
    return text if unchanged else None
