"""The file in which an export carries submissions and cases.

It has one JSON object a line. The first holds the corpus's retention period, and each other is a `Casework` message.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from quillprint.client.casework import CaseworkClient
from quillprint.corpus.values import Corpus
from quillprint.corpus_files.files import File
from quillprint.errors import unreadable
from quillprint.v1.casework_pb2 import Casework


def write_casework(path: Path, corpus: Corpus, items: Iterable[Casework]) -> None:
    """With no items and no retention period, it leaves no file."""
    from google.protobuf.json_format import MessageToDict

    is_needed = bool(corpus.retention_days)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        print(json.dumps({"retention_days": corpus.retention_days}), file=file)
        for item in items:
            print(json.dumps(MessageToDict(item, preserving_proto_field_name=True)), file=file)
            is_needed = True
    if not is_needed:
        path.unlink()


def restore_casework(client: CaseworkClient, file: File) -> None:
    """The export's retention period is taken over only by a corpus that had neither a period nor cases of its own,
    since it would erase the older ones."""
    own = client.info().retention_days
    is_new = not (own or client.has_casework())
    with file.opened() as lines:
        try:
            days = int(json.loads(lines.readline())["retention_days"])
        except (ValueError, TypeError, KeyError):
            raise unreadable("Its first line is not as an export writes it. Export the corpus again.") from None
        client.restore_casework(_items(lines))
    if period := days if is_new else own:
        client.set_retention(period)


def _items(lines: IO[bytes]) -> Iterator[Casework]:
    from google.protobuf.json_format import Parse, ParseError

    for number, line in enumerate(lines, 2):
        try:
            if line.strip():
                yield Parse(line, Casework(), ignore_unknown_fields=True)
        except (ParseError, UnicodeDecodeError):
            raise unreadable(f"Line {number:,} is damaged, so not all submissions and cases were restored.") from None
