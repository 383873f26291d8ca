"""A class through a term: assignments are handed in and screened in turn, and the consistent essays accepted."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import cycle
from pathlib import Path

from benchmarks.asking import confirmed, empty_server, enrol, flagged
from benchmarks.bench import Bench, quillprint, report, server
from benchmarks.protocols import bloggers, works
from quillprint.answers.values import Verification
from quillprint.client import Client

_TASKS, _ROUNDS = ("a3", "a4", "a5"), 8
_Sides = defaultdict[tuple[str, bool], list[Verification]]
"""Answers by a label, and by whether the essay was bought."""


def _school(bench: Bench) -> tuple[dict[str, Path], list[Path]]:
    """The folders of the students who have all five essays, and those of the last eighth, who write for others."""
    folders = [bench.corpora / "essays" / name for name in works(bench.corpora / "essays")]
    folders = [own for own in folders if all((own / f"a{task}.txt").exists() for task in range(1, 6))]
    inside = len(folders) - len(folders) // 8
    return {own.name: own for own in folders[:inside]}, folders[inside:]


def _begin(bench: Bench, client: Client, students: Mapping[str, Path]) -> None:
    enrol(bench, client, {name: [own / "a1.txt", own / "a2.txt"] for name, own in students.items()})


def _screen(client: Client, task: str, writers: Mapping[str, Path], assignment: str) -> dict[str, Verification]:
    files = [(name, "essay.txt", own / f"{task}.txt") for name, own in writers.items()]
    results = client.screen(files, assignment=assignment).results
    return {result.author: result.verification for result in results if result.verification}


def run(bench: Bench) -> None:
    students, outside = _school(bench)
    report("students; ghost-writers", f"{len(students)}; {len(outside)}")
    with empty_server(bench) as client:
        for accepting in (False, True):
            sides: _Sides = defaultdict(list)
            for turn in range(_ROUNDS):
                if accepting or not turn:
                    _begin(bench, client, students)
                cheats = dict(zip(list(students)[turn::_ROUNDS], cycle(outside)))
                for task in _TASKS:
                    for name, answer in _screen(client, task, students | cheats, task * accepting).items():
                        for label in (task, f"round {turn + 1}", "term"):
                            sides[label, name in cheats].append(answer)
                    if accepting and task != _TASKS[-1]:
                        client.accept(task)
                        client.publish()
            _report("accepted" if accepting else "none accepted", sides)


def late(bench: Bench) -> None:
    """A quarter of the class hands in one at a time after the others: before those are accepted, and afterwards."""
    students, outside = _school(bench)
    sides: _Sides = defaultdict(list)
    with empty_server(bench) as client:
        for turn in range(4):
            _begin(bench, client, students)
            latecomers = dict(zip(list(students)[turn::4], cycle(outside)))
            _screen(client, "a3", {name: own for name, own in students.items() if name not in latecomers}, "a3")
            for label, assignment in (("alone", ""), ("late", "a3"), ("late, after accepting", "a3")):
                if label.endswith("accepting"):
                    client.accept("a3")
                    client.publish()
                for name, other in latecomers.items():
                    for bought, own in enumerate((students[name], other)):
                        answer = client.verify(own / "a3.txt", author=name, assignment=assignment)
                        sides[label, bool(bought)].append(answer)
                    if assignment:
                        client.delete_submissions("a3", [one.id for one in client.submissions(author=name)])
    _report("a3", sides)


def _report(term: str, sides: _Sides) -> None:
    for label in sorted({label for label, _ in sides}):
        genuine, bought = sides[label, False], sides[label, True]
        stated = max(answer.error_rates.flag_rate for answer in genuine if answer.error_rates)
        report(f"{term}, {label}: genuine flagged", f"{flagged(genuine)}; stated: {stated:.1%}")
        report(f"{term}, {label}: bought flagged", flagged(bought))
        if not label.startswith("round"):
            report(f"{term}, {label}: genuine; bought called consistent", f"{confirmed(genuine)}; {confirmed(bought)}")


def size(bench: Bench) -> None:
    """Every blogger hands in for one assignment, and then three more do so one at a time."""
    texts, data = bloggers(bench.corpora), bench.scratch / "term-size"
    *together, first, second, third = texts
    with server(data, "--publish-after", 0) as (address, _), Client(address) as client:
        enrol(bench, client, {name: own[:2] for name, own in texts.items()})
        files = [(name, "post.txt", texts[name][4]) for name in together]
        whole = _seconds(lambda: client.screen(files, assignment="A"))
        report(f"{len(files):,} submissions, with their cases", f"{whole:.1f} s")
        times = {
            "one more": _seconds(lambda: client.verify(texts[first][4], author=first, assignment="A")),
            "and another": _seconds(lambda: client.verify(texts[second][4], author=second, assignment="A")),
            "all the stored cases": _seconds(lambda: client.review("A")),
        }
    command = quillprint("verify", texts[third][4], "--author", third, "--assignment", "A", "--data", data)
    for label, seconds in (times | {"one more by the command, without a server": command.seconds}).items():
        report(label, f"{seconds:.1f} s, {seconds / whole:.1%} of that")


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
