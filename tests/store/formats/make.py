"""Writes a small store as a logical dump: `python -m tests.store.formats.make FILE.json.xz`.

One corpus is written embedded, and one as on a server. The texts are from State of the Union addresses. Run it once for
each new format, and never again for an old one.
"""

import base64
import json
import lzma
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from quillprint.client import Client, Overrides
from quillprint.serving import QdrantServer, ServerOptions, serving
from quillprint.store.edge import EdgeQdrant
from quillprint.store.lease import LEASES
from quillprint.store.qdrant import Where
from quillprint.store.records import MANIFESTS
from tests.stand_in import stand_in
from tests.store.test_formats import casework
from tests.texts import addresses, passage

PAPER = Overrides(profile="s3", chunk_words=100, fragment_chunks=2)


def fill(client, settings):
    """Leaves documents that were replaced, removed, renamed and added late and, on a server, a retired generation."""

    def add(author, number, **labels):
        client.add(passage(addresses(author)[number], 120), author=author, **{"title": str(number)} | labels)

    client.create_corpus(settings)
    for author in ("Jefferson", "Coolidge", "Reagan"):
        for number in range(3):
            add(author, number)
    client.publish()
    add("Reagan", 3, title="0", replace=True)
    client.remove(author="Coolidge", title="1")
    client.refit()
    client.rename("Jefferson", "Thomas Jéfferson")
    add("Reagan", 4, id="late", metadata={"year": "1986"})
    question = passage(addresses("Coolidge")[4], 600)
    if settings is not PAPER:
        answer = client.verify(question, author="Coolidge", assignment="Week 1")
        client.add_note(answer.case, "Seen.", outcome="cleared")
        client.keep("<p>Reagan</p>", title="A page")
    return {
        "casework": casework(client),
        "documents": [[one.id, one.author, one.title, one.metadata, client.text(one.id)] for one in client.documents()],
        "question": question,
        "candidates": {one.author: one.probability for one in client.attribute(question).candidates},
    }


def dump(qdrant, collection):
    points = [
        [
            number,
            payload,
            base64.b64encode(qdrant.vectors(collection, [number])).decode() if "fragment" in payload else "",
        ]
        for number, payload in qdrant.scroll(collection, Where())
    ]
    last = "revision" if collection == MANIFESTS else "changed" if collection.endswith("documents") else "fragment"
    return {"indexed": ["document", last], "points": points}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with serving(folder) as address, Client(address, "Learned") as client:
            expected = {client.corpus: fill(client, Overrides())}
        with stand_in(folder) as url:
            options = ServerOptions(qdrant=QdrantServer(url))
            with serving(None, options) as address, Client(address, "paper") as client:
                expected[client.corpus] = fill(client, PAPER)
            with serving(None, options) as address, Client(address, "paper") as client:
                client.rename("Reagan", "Reagan")  # a second writer leaves a void revision
        with closing(EdgeQdrant(Path(folder))) as qdrant:
            collections = {name: dump(qdrant, name) for name in qdrant.collections() if name != LEASES}
    with lzma.open(sys.argv[1], "wt", encoding="utf-8") as file:
        json.dump({"collections": collections, "expected": expected}, file)
