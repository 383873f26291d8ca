"""Time and memory on `novels`, through the command line, beside faststylometry."""

import json
import shutil
import subprocess
import time
from pathlib import Path
from statistics import fmean, median

from benchmarks.bench import COMMAND, Bench, first_is_right, quillprint, report, server
from benchmarks.protocols import Split, held_out, works
from benchmarks.rivals.delta import SCRIPT
from quillprint.client import Client

_ROUNDS, _FEW_AUTHORS = 3, 33


def run(bench: Bench, split: Split | None = None) -> None:
    """A shared machine's speed drifts within minutes, so the two take turns, and each figure is a median."""
    rounds = [_round(bench, split or bench.novels, bench.scratch / "speed") for _ in range(_ROUNDS)]
    for name in rounds[0]:
        values = [figures[name] for figures in rounds]
        report(name, f"{median(values):.2f}   ({', '.join(f'{value:.2f}' for value in values)})")


def small(bench: Bench) -> None:
    """The same on the first few authors, where starting takes much of the time."""
    authors = list(works(bench.corpora / "novels").values())[:_FEW_AUTHORS]
    run(bench, held_out(authors, bench.scratch / "few-novelists", known=slice(1, None), questioned=0))


def _round(bench: Bench, split: Split, data: Path) -> dict[str, float]:
    by_size = sorted(split.questioned.glob("*/*"), key=lambda file: file.stat().st_size)
    books, more = by_size[len(by_size) // 2 :][:5], by_size[len(by_size) // 2 + 5 :][:5]
    ingest = bench.enrol(split.known, data)
    answers = quillprint("attribute", split.questioned, "--closed-set", "--data", data)
    total = ingest.seconds + answers.seconds
    figures = {"files to all answers, s": total, "  of which to ingest": ingest.seconds}
    figures |= {"ingest at its peak, GiB": ingest.peak_bytes / 2**30}
    figures |= {"true author first, %": 100 * fmean(first_is_right(answers.lines))}
    rival = None
    if bench.rival_python:
        command = [bench.rival_python, SCRIPT, split.known, split.questioned, books[0]]
        rival = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    with server(data) as (address, _):
        quillprint("attribute", *by_size[-12:], "--server", address)
        one_book = median(quillprint("attribute", book, "--closed-set", "--server", address).seconds for book in books)
        called = median(_call_seconds(address, book) for book in more)
    figures |= {"one more book on a running server, by a command, s": one_book, "  by a call from Python": called}
    adding = median(quillprint("ingest", book, "--author", book.parent.name, "--data", data).seconds for book in books)
    figures |= {"add a book, no server, s": adding, "--help, s": median(_help_seconds() for _ in range(5))}
    shutil.rmtree(data)
    if rival:
        figures |= {"faststylometry: files to all answers, s": rival["all"], "  over ours": rival["all"] / total}
        figures |= {"faststylometry: true author first, %": 100 * fmean(rival["right"])}
        figures |= {"faststylometry: one more book, s": rival["one"], "  over our command": rival["one"] / one_book}
        figures |= {"  over our call": rival["one"] / called}
    return figures


def _call_seconds(address: str, book: Path) -> float:
    started = time.perf_counter()
    with Client(address) as client:
        client.attribute(book, closed_set=True)
    return time.perf_counter() - started


def _help_seconds() -> float:
    started = time.perf_counter()
    subprocess.run([COMMAND, "--help"], check=True, capture_output=True)
    return time.perf_counter() - started
