"""For front ends that use the list of authors where they can, and do without it where they must."""

from quillprint.client.ingest import IngestClient
from quillprint.corpus.values import Author
from quillprint.errors import QuillprintError, Reason


def visible_authors(client: IngestClient, *, missing_ok: bool = False) -> list[Author]:
    """The corpus's authors, or none for a caller who may only ask. The classifier then matches the names it is sent."""
    try:
        return list(client.authors(missing_ok=missing_ok))
    except QuillprintError as error:
        if error.reason is not Reason.ASK_ONLY:
            raise
        return []
