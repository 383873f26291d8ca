"""Fitting many corpora on one server and asking them, through the client that the command line is built on."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from scipy.stats import mannwhitneyu

from benchmarks.bench import Bench, server, share
from quillprint.answers.values import Comparison, Verification
from quillprint.client import Client, Consistency, DocumentHeader

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Source = Path | str
"""A file, or a text."""
Weighed = Verification | Comparison


@contextmanager
def empty_server(bench: Bench) -> Iterator[Client]:
    bench.scratch.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=bench.scratch) as data,
        server(Path(data), "--publish-after", 0) as (address, _),
        Client(address) as client,
    ):
        yield client


def content(source: Source) -> str | bytes:
    return source.read_bytes() if isinstance(source, Path) else source


def enrol(bench: Bench, client: Client, known: Mapping[str, Sequence[Source]]) -> None:
    """In place of whatever the corpus held."""
    if any(client.corpora()):
        client.delete_corpus()
    client.create_corpus(bench.settings)
    add(client, known)
    client.publish()


def add(client: Client, known: Mapping[str, Sequence[Source]]) -> None:
    texts = ((name, str(number), text) for name, own in known.items() for number, text in enumerate(own))
    list(client.add_many((DocumentHeader(author=name, title=title), content(text)) for name, title, text in texts))


def each(ask: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(ask, items))


def screened(client: Client, submissions: Iterable[tuple[str, Source]]) -> list[Verification]:
    """In the order given."""
    results = client.screen([(name, "essay.txt", content(text)) for name, text in submissions]).results
    return [
        result.verification for result in sorted(results, key=lambda result: result.position) if result.verification
    ]


def flagged(verifications: Sequence[Weighed]) -> str:
    return share([answer.verdict is Consistency.INCONSISTENT for answer in verifications])


def confirmed(verifications: Sequence[Weighed]) -> str:
    return share([answer.verdict is Consistency.CONSISTENT for answer in verifications])


def auc(genuine: Sequence[Weighed], others: Sequence[Weighed]) -> str:
    high, low = ([answer.log10_likelihood_ratio or 0 for answer in side] for side in (genuine, others))
    return f"{mannwhitneyu(high, low).statistic / len(high) / len(low):.3f}"
