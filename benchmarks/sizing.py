"""Memory, disk and time of each service, for `blogs` alone and among 100,000 authors. Those beyond `blogs` are
synthetic: each is their own mix of three novelists, which is good enough for sizes, and as a crowd to hide in."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean, median
from sys import intern

import numpy as np

from benchmarks.asking import add, each
from benchmarks.bench import Bench, report
from benchmarks.processes import Site, peak_memory
from benchmarks.protocols import bloggers, words_of, works
from quillprint.client import Client, DocumentHeader
from quillprint.corpus.values import PointSet
from quillprint.errors import QuillprintError, Reason

_SIZES = (1700, 100_000)
"""Authors. The first is nearly all of `blogs`."""
_TEXTS, _SOURCES, _STRETCH = 2, 3, 100
"""A synthetic text has a stretch of that many words from each source."""
_ASKED = 280


def run(bench: Bench) -> None:
    small, large = (_measure(bench, authors) for authors in _SIZES)
    report("authors", f"{_SIZES[0]:,} real; {_SIZES[1]:,} with synthetic ones")
    for name in small:
        report(name, f"{small[name]:,.1f}; {large[name]:,.1f}")


def synthetic(bench: Bench, authors: int) -> Iterator[tuple[DocumentHeader, str]]:
    """No words are used twice. Two authors who had one source alone would be one writer, and no stranger's."""
    sources = [
        [intern(word) for file in own for word in words_of(file)] for own in works(bench.corpora / "novels").values()
    ]
    left, random = np.array(list(map(len, sources))), np.random.default_rng(0)
    for number in range(authors):
        ready = np.where(left >= _TEXTS * _STRETCH, left, 0)
        chosen = random.choice(len(sources), _SOURCES, replace=False, p=np.sqrt(ready) / np.sqrt(ready).sum())
        for title in range(_TEXTS):
            left[chosen] -= _STRETCH
            text = "\n\n".join(" ".join(sources[at][left[at] : left[at] + _STRETCH]) for at in chosen)
            yield DocumentHeader(author=f"synthetic {number}", title=str(title)), text


def _add_and_ask(client: Client, name: str, texts: list[Path]) -> None:
    add(client, {name: texts[:4]})
    client.attribute(texts[4])


def _ask_too_soon(client: Client) -> None:
    """Each service reads the documents' records before it finds that there is no fit. It need not after a refit."""
    for ask in partial(client.attribute, "A text."), partial(client.search, [PointSet(1, bytes(4))]):
        try:
            ask()
        except QuillprintError as error:
            assert error.reason is Reason.NOT_PUBLISHED, error


def _measure(bench: Bench, authors: int) -> dict[str, float]:
    blogs = list(bloggers(bench.corpora).items())
    known, asked, strangers = blogs[: _SIZES[0]], blogs[: _SIZES[0] : _SIZES[0] // _ASKED], blogs[-_ASKED:]
    with Site(bench.scratch / f"sizing-{authors}") as site:
        ingest, search = site.serve("ingest", "--publish-after", 0), site.serve("search")
        classifier = site.classifier(search)
        client = site.client(classifier, ingest, search)
        client.create_corpus()
        with peak_memory(ingest.process.pid) as samples:
            started = time.perf_counter()
            add(client, {name: own[:4] for name, own in known})
            list(client.add_many(synthetic(bench, authors - len(known))))
            figures = {"seconds to store": time.perf_counter() - started}
            figures["seconds for new replicas to read the labels"] = seconds_of(partial(_ask_too_soon, client))
            figures["seconds to fit"] = seconds_of(client.publish)
        figures["million words"] = client.info().words / 1e6
        sizes = {"ingest at its peak, with its workers": max(samples)}
        figures["seconds to the first answer after the fit"] = seconds_of(lambda: client.attribute(asked[0][1][4]))
        started = time.perf_counter()
        answers = each(lambda pair: client.attribute(pair[1][4]), [*asked, *strangers])
        figures["ms for each further answer"] = 1000 * (time.perf_counter() - started) / len(answers)
        pairs = [(answer, name) for answer, (name, _) in zip(answers, asked, strict=False)]
        figures["% of bloggers first"] = 100 * fmean(answer.candidates[0].author == name for answer, name in pairs)
        figures["% of bloggers named"] = 100 * fmean(answer.author == name for answer, name in pairs)
        figures["% of strangers named"] = 100 * fmean(bool(answer.author) for answer in answers[len(asked) :])
        figures["ms to add an author and ask again"] = 1000 * median(
            seconds_of(partial(_add_and_ask, client, *pair)) for pair in strangers[:5]
        )
        sizes |= {"search": search.resident(), "classifier": classifier.resident()}
        site.qdrant.process.terminate()  # which flushes
        site.qdrant.process.communicate()
        sizes["disk"] = sum(file.stat().st_blocks * 512 for file in (site.folder / "qdrant").rglob("*"))
    return figures | {f"MiB, {name}": size / 2**20 for name, size in sizes.items()}


def seconds_of(step: Callable[[], object]) -> float:
    started = time.perf_counter()
    step()
    return time.perf_counter() - started
