"""Every command, question and page, on a class of bloggers and on ten times as much.

The larger input has ten times the authors and, where one text is asked about, ten times the words.
"""

import re
import time
from collections.abc import Callable, Iterator
from html import unescape
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.bench import Bench, quillprint, report, server
from benchmarks.page import pages
from benchmarks.protocols import Split, bloggers, held_out, linked, words_of, write
from benchmarks.sizing import seconds_of
from quillprint.client import Client

_AUTHORS, _WORDS = 30, 1000
_LINK = re.compile(r'<a [^>]*href="(/[^"#]*)')
_Timed = Iterator[tuple[str, float]]


def run(bench: Bench) -> None:
    small, large = (dict(_measure(bench, times)) for times in (1, 10))
    for label in filter(large.__contains__, small):
        report(label, f"{small[label]:.2f} s; {large[label]:.2f} s ({large[label] / small[label]:.1f} times)")


def _measure(bench: Bench, times: int) -> _Timed:
    folder, everybody = bench.scratch / f"wide-{times}", list(bloggers(bench.corpora).values())
    authors = everybody[-_AUTHORS * times :]
    split = held_out(authors, folder, known=slice(3), questioned=4)
    words = [word for own in everybody[:20] for word in words_of(own[4])]
    write(words[: _WORDS * times], text := folder / "text.txt")
    reference = linked((file for own in authors[1:] for file in own[:3]), folder / "reference")
    name = authors[0][0].parent.name
    yield from _commands(folder, split, text, name, reference)
    yield from _calls(folder / "data", text, name, authors[0][:3])
    yield from _pages(folder / "data")
    for label, arguments in {
        "accept": ("accept", "--assignment", "A"),
        "rename": ("rename", name, "Somebody"),
        "remove": ("remove", "--author", "Somebody"),
        "erasure": ("erasure",),
        "assignment delete": ("assignment", "delete", "A", "--yes"),
        "corpus delete": ("corpus", "delete", "default", "--yes"),
    }.items():
        yield label, quillprint(*arguments, "--data", folder / "data").seconds


def _commands(folder: Path, split: Split, text: Path, name: str, reference: Path) -> _Timed:
    written = "--report", folder / "report.html"
    on_the_corpus: dict[str, tuple[object, ...]] = {
        "ingest": ("ingest", split.known),
        "attribute, one text": ("attribute", text),
        "attribute, a text by each": ("attribute", split.questioned),
        "verify --report": ("verify", text, "--author", name, *written),
        "segments": ("segments", text),
        "features": ("features", text),
        "screen --report": ("screen", split.questioned, *written),
        "screen --assignment": ("screen", split.questioned, "--assignment", "A"),
        "screen, the stored texts": ("screen",),
        "cases": ("cases",),
        "compare": ("compare", split.known / name, text, "--reference", reference),
        "evaluate": ("evaluate",),
        "list": ("list",),
        "info": ("info",),
        "refit": ("refit",),
        "export": ("export", folder / "export"),
        "backup": ("backup", folder / "backup"),
    }
    for label, arguments in on_the_corpus.items():
        yield label, quillprint(*arguments, "--data", folder / "data").seconds
    yield "restore", quillprint("restore", folder / "backup", "--data", folder / "restored").seconds
    yield "explore --report", quillprint("explore", split.known, *written).seconds
    yield "contrast", quillprint("contrast", split.known, split.questioned).seconds


def _calls(data: Path, text: Path, name: str, known: list[Path]) -> _Timed:
    """Each is made twice, and the second is timed."""
    with server(data) as (address, _), Client(address) as client:
        queries = client.features(text).fragments()
        calls: dict[str, Callable[[], object]] = {
            "Attribute": lambda: client.attribute(text),
            "Verify": lambda: client.verify(text, author=name),
            "Verify, for an assignment": lambda: client.verify(text, author=name, assignment="A"),
            "Segment": lambda: client.segments(text),
            "Compare": lambda: client.compare(known, text),
            "ExtractFeatures": lambda: client.features(text),
            "SearchFragments": lambda: client.search(queries),
            "ScoreAuthors": lambda: client.score_authors(queries),
            "Review": lambda: client.review("A"),
            "ListDocuments": lambda: list(client.documents()),
            "ListCases": lambda: list(client.cases()),
        }
        for label, call in calls.items():
            call()
            yield label, seconds_of(call)


def _pages(data: Path) -> _Timed:
    """Follows every link from the first page, and times the first that leads to each path."""
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
    with pages(data) as link:
        waiting, seen = [link], {urlsplit(link).path}
        for address in waiting:
            started = time.perf_counter()
            with browser.open(address) as response:
                body = response.read().decode(errors="replace")
            yield f"page {urlsplit(address).path}", time.perf_counter() - started
            for found in (urljoin(link, unescape(target)) for target in _LINK.findall(body)):
                waiting += [found] * (urlsplit(found).path not in seen)
                seen.add(urlsplit(found).path)
