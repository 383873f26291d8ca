"""Time and memory on `novels`, through the command line, beside faststylometry."""

import json
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

from benchmarks.bench import COMMAND, Bench, first_is_right, quillprint, report, server, share
from benchmarks.rivals.delta import SCRIPT
from quillprint.client import Client


def run(bench: Bench) -> None:
    split = bench.novels
    ingest = bench.ingest("adaptive")
    answers = quillprint("attribute", split.questioned, "--closed-set", "--data", bench.data())
    total = ingest.seconds + answers.seconds
    report("ingest", f"{ingest.seconds:.1f} s, peak {ingest.peak_bytes / 1e9:.2f} GB")
    report("attribute every questioned work", f"{answers.seconds:.1f} s, {share(first_is_right(answers.lines))}")

    by_size = sorted(split.questioned.glob("*/*"), key=lambda file: file.stat().st_size)
    books = by_size[len(by_size) // 2 :][:5]
    with server(bench.data()) as (address, _):
        quillprint("attribute", by_size[0], "--server", address)
        one_book = median(quillprint("attribute", book, "--closed-set", "--server", address).seconds for book in books)
        called = median(_call_seconds(address, book) for book in by_size[len(by_size) // 2 + 5 :][:5])
    report("one more book of median size, on a running server", f"{one_book:.2f} s")
    report("  from a running Python program, as faststylometry's is", f"{called:.2f} s")

    copy = bench.scratch / "data-copy"
    subprocess.run(["cp", "-a", bench.data(), copy], check=True)  # unlike shutil, it keeps sparse files sparse
    adding = median(quillprint("ingest", book, "--author", book.parent.name, "--data", copy).seconds for book in books)
    calibrating = _calibrating_seconds(copy)
    shutil.rmtree(copy)
    report("calibrating, while the vectors are stored", f"{calibrating:.1f} s")
    report("add a book by a known author, no server", f"{adding:.2f} s, 1/{ingest.seconds / adding:.0f} of the ingest")
    report("--help", f"{median(_help_seconds() for _ in range(5)):.2f} s")

    if bench.rival_python:
        command = [bench.rival_python, SCRIPT, split.known, split.questioned, books[0]]
        rival = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        report("faststylometry, files to all answers", f"{rival['all']:.1f} s, {share(rival['right'])}")
        report("faststylometry, one more book", f"{rival['one']:.1f} s")
        report("files to all answers, our time over its time", f"{total / rival['all']:.2f}")
        report(
            "one more book, its time over ours",
            f"{rival['one'] / one_book:.0f}; {rival['one'] / called:.0f} from Python",
        )


def _calibrating_seconds(data: Path) -> float:
    """Of a refit, which is the same fit as an ingest's."""
    starts: dict[str, float] = {}

    def note(stage: str, done: int, total: int) -> None:
        starts.setdefault(stage, time.perf_counter())

    with server(data) as (address, _), Client(address) as client:
        client.refit(on_progress=note)
    return starts["Storing vectors"] - starts["Calibrating"]


def _call_seconds(address: str, book: Path) -> float:
    started = time.perf_counter()
    with Client(address) as client:
        client.attribute(book, closed_set=True)
    return time.perf_counter() - started


def _help_seconds() -> float:
    started = time.perf_counter()
    subprocess.run([COMMAND, "--help"], check=True, capture_output=True)
    return time.perf_counter() - started
