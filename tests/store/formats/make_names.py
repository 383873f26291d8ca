"""Writes `names.json.xz`: a corpus whose names were told apart, or not, by the rules of commit b5ef145.

It was run with that commit's code, and must not be run again: `python -m tests.store.formats.make_names FILE.json.xz`.
"""

import json
import lzma
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from quillprint.client import Client
from quillprint.serving import serving
from quillprint.store.edge import EdgeQdrant
from tests.store.formats.make import dump
from tests.texts import addresses, passage

AUTHORS = {"O'Brien": "Jefferson", "O\u2019Brien": "Coolidge", "Jane Austen": "Reagan", "Jane\u200c Austen": "Grant"}
CHAT = "author,text\nO'Brien,see you there\nO\u2019Brien,see you there\nJane Austen,I shall\nJaneAusten,quite so\n"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (table := Path(folder, "chat.csv")).write_text(CHAT, encoding="utf-8")
        with serving(Path(folder, "data")) as address, Client(address, "my class") as client:
            client.create_corpus()
            for author, president in AUTHORS.items():
                for number in range(2):
                    client.add(passage(addresses(president)[number], 120), author=author, title=f"Essay {number}")
            client.ingest(table)
            expected = [[one.id, one.author, one.title] for one in client.documents()]
        with closing(EdgeQdrant(Path(folder, "data"))) as qdrant:
            collections = {name: dump(qdrant, name) for name in qdrant.collections()}
    with lzma.open(sys.argv[1], "wt", encoding="utf-8") as file:
        json.dump({"collections": collections, "expected": expected}, file)
