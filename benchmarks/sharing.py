"""One server for many callers: a small call beside huge ones, questions during a refit, and a thousand corpora."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path
from statistics import median

import docx
import psutil

from benchmarks.asking import add
from benchmarks.bench import Bench, report, server
from benchmarks.processes import Site, peak_memory
from benchmarks.protocols import bloggers, words_of, works
from benchmarks.sizing import seconds_of, synthetic
from quillprint.client import Client, DocumentHeader

FILES, WORDS = 18, 2_500_000
"""Of a huge `Screen`."""
SCREENS = (1, 4)
AUTHORS = 20_000
CORPORA, FITTED = 1000, 25
_BLOGGERS = 1700


def _times(seconds: list[float]) -> str:
    return f"median {1000 * median(seconds):,.0f} ms, longest {1000 * max(seconds):,.0f} ms, of {len(seconds)}"


def _long_texts(bench: Bench) -> Iterator[bytes]:
    novels = (file for own in works(bench.corpora / "novels").values() for file in own)
    words = (word for file in novels for word in words_of(file))
    return (" ".join(islice(words, WORDS)).encode() for _ in range(FILES))


def beside_huge(bench: Bench) -> None:
    """A question about a Word file and a write to another corpus, by turns, alone and while the screens run."""
    blogs = list(bloggers(bench.corpora).items())
    known, document, essay = dict(blogs[:30]), docx.Document(), BytesIO()
    document.add_paragraph(" ".join(words_of(blogs[0][1][4])))
    document.save(essay)
    submissions = [(name, "long.txt", text) for name, text in zip(known, _long_texts(bench), strict=False)]
    posts = ((name, file) for name, own in blogs[30:] for file in own)
    with server(bench.scratch / "beside-huge", "--publish-after", 0) as (address, process), Client(address) as client:
        for corpus in client, (other := client.using("other")):
            corpus.create_corpus()
            add(corpus, {name: own[:4] for name, own in known.items()})
            corpus.publish()

        def write() -> None:
            name, file = next(posts)
            list(other.add_many([(DocumentHeader(author=name, title=file.name), file)]))

        def sample(going_on: Callable[[], bool]) -> dict[str, list[float]]:
            found: dict[str, list[float]] = {"question": [], "write": []}
            while going_on():
                found["question"].append(seconds_of(partial(client.attribute, essay.getvalue())))
                found["write"].append(seconds_of(write))
                time.sleep(0.3)
            return found

        client.attribute(essay.getvalue())
        alone = sample(partial(next, iter(range(10, 0, -1)), 0))
        for kind, seconds in alone.items():
            report(f"a small {kind}, alone", _times(seconds))
        for screens in SCREENS:
            with ThreadPoolExecutor(screens) as pool, peak_memory(process) as samples:
                started = time.perf_counter()
                calls = [pool.submit(client.screen, submissions) for _ in range(screens)]
                beside = sample(lambda: not all(call.done() for call in calls))  # noqa: B023
                assert all(call.result().summary.submissions == FILES for call in calls)
            label = f"{screens} of {FILES} files of {WORDS:,} words"
            report(f"screens, {label}", f"{time.perf_counter() - started:.0f} s, peak {max(samples) >> 20:,} MiB")
            for kind, seconds in beside.items():
                report(f"  a small {kind}", f"{median(seconds) / median(alone[kind]):.1f} times: {_times(seconds)}")


@contextmanager
def _all_in_one(folder: Path) -> Iterator[Client]:
    with server(folder, "--publish-after", 0) as (address, _), Client(address) as client:
        yield client


@contextmanager
def _apart(folder: Path) -> Iterator[Client]:
    with Site(folder) as site:
        ingest, search = site.serve("ingest", "--publish-after", 0), site.serve("search")
        yield site.client(site.classifier(search), ingest, search)


def refit_pause(bench: Bench) -> None:
    """The first answer from a generation that nothing had loaded, and the first after a refit."""
    known = list(bloggers(bench.corpora).items())[: min(_BLOGGERS, AUTHORS)]
    for name, running in ("all in one", _all_in_one), ("separate services", _apart):
        with running(bench.scratch / f"refit-pause {name}") as client, ThreadPoolExecutor(1) as pool:
            client.create_corpus()
            add(client, {author: own[:4] for author, own in known})
            list(client.add_many(synthetic(bench, AUTHORS - len(known))))
            client.publish()
            ask = partial(client.attribute, known[0][1][4])
            report(f"{name}, {AUTHORS:,} authors: the first answer of all", f"{1000 * seconds_of(ask):,.0f} ms")
            report("  further answers", _times([seconds_of(ask) for _ in range(5)]))
            refit, during = pool.submit(client.refit), []
            while True:
                started = time.perf_counter()
                if ask().version.generation > 1 or (refit.done() and refit.exception()):
                    break
                during.append(time.perf_counter() - started)
                time.sleep(0.5)
            report("  the first answer from the refit", f"{1000 * (time.perf_counter() - started):,.0f} ms")
            report("  answers during the refit", _times(during))
            refit.result()


def many_corpora(bench: Bench) -> None:
    """Each has two short texts by each of two authors. Some are fitted and asked, and the rest are left to collect."""
    blogs, data = list(bloggers(bench.corpora).values()), bench.scratch / "many-corpora"
    texts = [[" ".join(words_of(file)[:300]) for file in own[:3]] for own in blogs[:2]]
    known = [
        (DocumentHeader(author=author, title=str(title)), own[title])
        for author, own in zip("AB", texts, strict=True)
        for title in range(2)
    ]
    fitted = range(0, CORPORA, CORPORA // FITTED)

    @contextmanager
    def stage(label: str, process: int) -> Iterator[None]:
        started = time.perf_counter()
        with peak_memory(process) as samples:
            yield
        now = f"{samples[-1] >> 20:,} MiB and {psutil.Process(process).num_threads()} threads"
        report(label, f"{time.perf_counter() - started:.0f} s, peak {max(samples) >> 20:,} MiB; then {now}")

    with server(data, "--publish-after", 0) as (address, process), Client(address) as client:
        with stage(f"making {CORPORA:,} corpora, and fitting and asking {len(fitted)}", process):
            for number in range(CORPORA):
                (corpus := client.using(str(number))).create_corpus()
                list(corpus.add_many(known))
                if number in fitted:
                    corpus.publish()
                    corpus.attribute(texts[0][2])
        with stage("130 s without a call", process):
            time.sleep(130)
    with server(data, "--publish-after", 0) as (address, process), Client(address) as client:
        with stage("70 s after a restart, without a call", process):
            time.sleep(70)
        with stage("listing them all", process):
            assert len(list(client.corpora())) == CORPORA
        with stage("a question to each fitted one", process):
            seconds = [seconds_of(partial(client.using(str(number)).attribute, texts[0][2])) for number in fitted]
        report("  each", _times(seconds))
