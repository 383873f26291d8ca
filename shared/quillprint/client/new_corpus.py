"""Making a corpus for texts that may all be refused."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from quillprint.client.casework import CaseworkClient
from quillprint.corpus.settings import NO_OVERRIDES, Overrides
from quillprint.errors import QuillprintError, Reason


def corpus_exists(client: CaseworkClient) -> bool:
    try:
        client.info()
    except QuillprintError as error:
        if error.reason is not Reason.CORPUS_NOT_FOUND:
            raise
        return False
    return True


@contextmanager
def corpus_to_fill(client: CaseworkClient, settings: Overrides = NO_OVERRIDES, *, language: str = "") -> Iterator[None]:
    """Makes the client's corpus unless it exists. One that was made here is deleted again when the block ends,
    unless anybody has written to it. The service decides that, since somebody else may be filling it too."""
    is_new = not corpus_exists(client)
    client.create_corpus(settings, language=language)
    try:
        yield
    finally:
        with suppress(QuillprintError):  # an empty corpus that stays is no reason to hide the block's own outcome
            if is_new and not client.info().documents:
                client.delete_corpus(if_unused=True)
