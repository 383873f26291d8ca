"""The search strategies side by side on `novels`: table 4 of the 2018 paper, for this product."""

import time
from statistics import median

import numpy as np

from benchmarks.bench import Bench, quillprint, report, server, share
from quillprint.client import Client, Distance, Overrides, Strategy
from quillprint.corpus.values import FragmentSearch, NearestFragments, PointSet

_QUERIES = 40


def run(bench: Bench) -> None:
    for profile in ("adaptive", "s3"):
        print(f"-- {profile} --")
        with server(bench.data(profile)) as (address, _), Client(address) as client:
            files = sorted(bench.novels.questioned.glob("*/*"))
            queries = [client.features(file.read_bytes()).fragments()[0] for file in files[:: len(files) // _QUERIES]]
            _table(client, queries)
            if profile == "adaptive":
                _against_bare_product(client, queries)
        scan, ranged = (
            quillprint(
                "attribute", bench.novels.questioned, "--strategy", strategy, "--data", bench.data(profile)
            ).lines
            for strategy in ("scan", "range")
        )
        first = ([line["pknn_candidates"][0]["author"] for line in lines] for lines in (scan, ranged))
        report("works with the same author by PkNN under scan and range", share(list(map(str.__eq__, *first))))


def timed(client: Client, queries: list[PointSet], settings: Overrides) -> list[FragmentSearch]:
    """One search for each query, after one that loads what the strategy needs."""
    client.search(queries[:1], settings=settings)
    return [client.search([query], settings=settings) for query in queries]


def milliseconds(searches: list[FragmentSearch]) -> float:
    return 1000 * median(search.work.seconds for search in searches)


def _names(result: NearestFragments) -> set[tuple[str, int]]:
    return {(neighbour.document.id, neighbour.fragment) for neighbour in result.neighbours}


def _table(client: Client, queries: list[PointSet]) -> None:
    print(
        f"{'':5}{'strategy':18}{'candidates':>11}{'exact':>8}{'hits':>9}{'recall':>8}{'ms':>8}{'x scan':>8}{'gain':>6}"
    )
    for distance in Distance:
        strategies = Strategy.SCAN, Strategy.RANGE_UNFILTERED, Strategy.RANGE
        runs = [timed(client, queries, Overrides(distance=distance, strategy=strategy)) for strategy in strategies]
        for strategy, searches in zip(strategies, runs, strict=True):
            work = sum((search.work for search in searches[1:]), searches[0].work)
            pairs = [(_names(a.results[0]), _names(b.results[0])) for a, b in zip(runs[0], searches, strict=True)]
            recall = sum(len(true & found) for true, found in pairs) / sum(len(true) for true, _ in pairs)
            gain = f"{milliseconds(runs[1]) / milliseconds(searches):.1f}" if strategy is Strategy.RANGE else ""
            print(
                f"{distance.name:5}{strategy:18}{work.candidates / work.fragments:11.1%}"
                f"{work.exact_distances / work.fragments:8.1%}{work.range_hits // len(searches):9,}{recall:8.1%}"
                f"{milliseconds(searches):8.1f}{milliseconds(searches) / milliseconds(runs[0]):8.1f}{gain:>6}",
                flush=True,
            )


def _against_bare_product(client: Client, queries: list[PointSet]) -> None:
    """The product has the same shapes, and its factors stand in whichever order is quicker."""
    chunk_words, dimensions = client.info().profile.chunk_words, queries[0].dimensions
    chunks = sum(int(document.words / chunk_words + 0.75) for document in client.documents())
    stored = np.random.default_rng(0).standard_normal((chunks, dimensions), np.float32)
    scans, products = milliseconds(timed(client, queries, Overrides(strategy=Strategy.SCAN))), []
    for query in queries:
        points = np.frombuffer(query.values, np.float32).reshape(-1, dimensions)
        seconds = []
        for left, right in ((points, stored.T), (stored, points.T)):
            started = time.perf_counter()
            left @ right
            seconds.append(time.perf_counter() - started)
        products.append(1000 * min(seconds))
    report("scan over the bare float32 product", f"{scans / median(products):.2f} ({scans:.1f} ms a fragment)")
