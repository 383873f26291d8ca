import time
from contextlib import closing

from quillprint.corpus.settings import DEFAULT_PROFILE
from quillprint.ingest.upkeep import Upkeep
from quillprint.names.rules import storage_key
from quillprint.store.catalog import Catalog
from quillprint.store.edge import EdgeQdrant
from quillprint.store.writer import Writer


def test_a_corpus_is_not_published_during_a_write_under_another_spelling(tmp_path):
    with closing(EdgeQdrant(tmp_path)) as qdrant:
        writer, published = Writer(Catalog(qdrant), retention=0), []
        writer.create("Spring Term", DEFAULT_PROFILE, "en")
        upkeep = Upkeep(writer, published.append, pause=0.2, sweeps=False)
        with upkeep.writing("springterm"):
            time.sleep(0.6)
            during = list(published)
        for _ in range(500):
            time.sleep(0 if published else 0.02)
        upkeep.stop()
    assert (during, list(map(storage_key, published))) == ([], ["springterm"])
