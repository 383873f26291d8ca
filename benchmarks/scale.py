"""Time and memory of a search at one and at ten times the vectors of `novels`.

The data are SYNTHETIC: each stored document, and nine copies whose vectors are turned by a random rotation, so that
the copies lie as far from a query as other authors' documents do.
"""

import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from benchmarks.bench import Bench, report, server
from benchmarks.search import milliseconds, timed
from quillprint.client import Client, Overrides, Strategy
from quillprint.corpus.values import PointSet
from quillprint.model.stored_form import model_from_arrays
from quillprint.store.catalog import Catalog
from quillprint.store.edge import EdgeQdrant
from quillprint.store.generations import GenerationStore, Traits
from quillprint.store.records import Kind, point_id
from quillprint.store.writer import Writer

_TIMES = 10


def run(bench: Bench) -> None:
    files, large = sorted(bench.novels.questioned.glob("*/*"))[::20], bench.scratch / "data-large"
    with server(bench.data()) as (address, _), Client(address) as client:
        queries = [client.features(file.read_bytes()).fragments()[0] for file in files]
    _multiply(bench.data(), large)
    memory = {}
    for strategy in (Strategy.SCAN, Strategy.RANGE):
        (small_ms, _), (large_ms, memory[strategy]) = (
            _measure(data, queries, strategy) for data in (bench.data(), large)
        )
        report(
            f"{strategy}: time at {_TIMES} times the vectors (synthetic)",
            f"{large_ms:.0f} ms, {large_ms / small_ms:.1f} times",
        )
        report(f"{strategy}: own memory above idle there", f"{memory[strategy] / 1e6:.0f} MB")
    report("memory of range over that of scan", f"{memory[Strategy.RANGE] / memory[Strategy.SCAN]:.2f}")
    shutil.rmtree(large)


def _measure(data: Path, queries: list[PointSet], strategy: Strategy) -> tuple[float, int]:
    """Idle is after a first request has opened Qdrant's files. Pages mapped from those files are Qdrant's, and are not
    counted."""
    with server(data, "--publish-after", 0) as (address, process), Client(address) as client:

        def own_memory() -> int:
            usage = psutil.Process(process).memory_info()
            return int(usage.rss - usage.shared)

        client.features("Only opening the store. " * 50)
        idle = own_memory()
        return milliseconds(timed(client, queries, Overrides(strategy=strategy))), own_memory() - idle


def _multiply(source: Path, target: Path) -> None:
    with closing(EdgeQdrant(source)) as old, closing(EdgeQdrant(target)) as new:
        snapshot, writer = Catalog(old).snapshot("default"), Writer(Catalog(new), retention=0)
        generation = snapshot.ready_generation()
        stored = GenerationStore(old, snapshot.manifest, generation.number)
        model, random = model_from_arrays(stored.model()), np.random.default_rng(0)
        size, nothing = generation.dimensions, np.empty(0, np.int64)
        no_traits = Traits(shingles=nothing, sizes=nothing, scaled=np.empty(0), values=np.empty(0), owners=nothing)
        rotations = [np.eye(size), *(np.linalg.qr(random.normal(size=(size, size)))[0] for _ in range(_TIMES - 1))]
        writer.create("default", generation.profile, "en")
        with writer.transaction("default") as transaction:
            store = GenerationStore(new, transaction.manifest, generation.number)
            store.create(size)
            store.put_model(stored.model())
            for document in snapshot.documents:
                (summary,) = stored.summaries([document.number])
                vectors = stored.vectors(point_id(document.number, Kind.CHUNK) + np.arange(len(summary.places)))
                for copy, rotation in enumerate(rotations):
                    name, turned = f"{document.id} {copy}", (vectors @ rotation).astype(np.float32)
                    added = transaction.add(
                        b"", id=name, author=f"{document.author} {copy}", title=name, digest=name, words=1, metadata={}
                    )
                    store.put(store.points_of(added, turned, summary, model.hasher.codes(turned), no_traits, None))
            transaction.switch(replace(generation, next_number=transaction.manifest.next_number))
