"""This release beside an earlier one, which `--earlier-command` names. The two take turns, since speed drifts."""

import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.bench import COMMAND, Bench, quillprint, report, server
from benchmarks.concurrent_clients import attributing, many_clients
from benchmarks.protocols import bloggers, held_out, linked, students, words_of, works
from quillprint.client import Client, Strategy

_CLASS, _REFERENCE, _NOVELISTS = 30, 40, 100
_TIMED_SECONDS, _WORDS = 8, 1500
_Measure = Callable[[str, Path], dict[str, float]]
"""Takes a release's command and its own data folder, and returns figures by their labels."""


def run(bench: Bench) -> None:
    if not bench.earlier_command:
        report("skipped", "name an earlier release with --earlier-command")
        return
    folder, essays = bench.scratch / "earlier", list(students(bench.corpora / "essays").values())
    blogs = held_out(list(bloggers(bench.corpora).values()), folder / "blogs", known=slice(4), questioned=4)
    course = held_out(essays[:_CLASS], folder / "class", known=slice(2), questioned=2)
    novelists = list(works(bench.corpora / "novels").values())[:_NOVELISTS]
    novels = held_out(novelists, folder / "novels", known=slice(1, None), questioned=0)
    reference = linked((file for own in essays[1 : 1 + _REFERENCE] for file in own), folder / "reference")
    sides = course.known / essays[0][0].parent.name, essays[0][2], "--reference", reference
    books = [(own[0].parent.name, words_of(own[0])) for own in novelists]
    passages = [(name, " ".join(words[len(words) // 2 :][:_WORDS])) for name, words in books]

    def ingest(label: str, known: Path, command: str, data: Path) -> dict[str, float]:
        shutil.rmtree(data, ignore_errors=True)
        done = quillprint("ingest", known, "--data", data, may_refuse=True, command=command)
        return {f"ingest of {label}, s": done.seconds, "  its peak memory, GiB": done.peak_bytes / 2**30}

    def timed(label: str, arguments: tuple[object, ...], command: str, data: Path) -> dict[str, float]:
        return {f"{label}, s": quillprint(*arguments, "--data", data, command=command).seconds}

    def calls(command: str, data: Path) -> dict[str, float]:
        with (
            server(data, command=command) as (address, _),
            Client(address) as client,
            many_clients(attributing(client, passages, Strategy.SCAN)) as tally,
        ):
            tally.wait_for(300)
            before = len(tally.seconds)
            time.sleep(_TIMED_SECONDS)
            assert not tally.errors, tally.errors[0]
            return {"Attribute calls a second": (len(tally.seconds) - before) / _TIMED_SECONDS}

    by_turns = partial(_by_turns, str(bench.earlier_command), folder)
    by_turns(partial(ingest, "a class", course.known), 5)
    by_turns(
        partial(timed, "the class and its report", ("screen", course.questioned, "--report", folder / "r.html")), 5
    )
    by_turns(partial(timed, "compare", ("compare", *sides)), 5)
    by_turns(partial(ingest, f"{_NOVELISTS} novelists", novels.known), 1)
    by_turns(calls, 3)
    by_turns(partial(ingest, "all the novelists", bench.novels.known), 1)
    by_turns(partial(ingest, "all the bloggers", blogs.known), 2)


def _by_turns(earlier: str, folder: Path, measure: _Measure, rounds: int) -> None:
    pairs = [(measure(earlier, folder / "then"), measure(COMMAND, folder / "now")) for _ in range(rounds)]
    for label in pairs[0][0]:
        then, now = (median(pair[side][label] for pair in pairs) for side in (0, 1))
        report(label, f"{then:.2f} then, {now:.2f} now: {now / then:.2f} times")
