"""`screen` on real students' essays: two are known of each, and the third is handed in, or replaced."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle
from pathlib import Path
from statistics import fmean

from benchmarks.asking import auc, confirmed, empty_server, enrol, flagged, screened
from benchmarks.bench import Bench, report
from benchmarks.protocols import students, works
from quillprint.answers.values import Verification
from quillprint.client import Client

_Known = Mapping[str, Sequence[Path]]
_Sides = tuple[list[Verification], list[Verification]]


def run(bench: Bench) -> None:
    essays = students(bench.corpora / "essays")
    names = list(essays)
    chatbots = cycle(file for group in zip(*works(bench.corpora / "chatbots").values(), strict=False) for file in group)

    def bought(name: str) -> Path:
        return essays[names[(names.index(name) + 25) % len(names)]][2]

    handed_in = {name: files[2] for name, files in essays.items()}
    sides: dict[str, _Sides] = {}

    def play(
        label: str,
        members: Sequence[str],
        rounds: int,
        forged: Callable[[str], Path],
        work: Mapping[str, Path] = handed_in,
    ) -> None:
        genuine, forgeries = sides.setdefault(label, ([], []))
        for turn in range(rounds):
            cheats = members[turn::rounds]
            answers = screened(client, [(name, forged(name) if name in cheats else work[name]) for name in members])
            for name, answer in zip(members, answers, strict=True):
                (forgeries if name in cheats else genuine).append(answer)

    with empty_server(bench) as client:
        for members in _classes(bench, client, {name: files[:2] for name, files in essays.items()}, 25):
            play("bought", members, 8, bought)
            play("chatbot", members, 8, lambda name: next(chatbots))
            play("half cheat", members, 2, bought)
            play("all cheat", members, 1, bought)
        for members in _classes(bench, client, {name: files[:2] for name, files in essays.items()}, 8):
            play("classes of 8", members, 4, bought)
        fewer = {name: files[: 1 if place % 4 == 0 else 2] for place, (name, files) in enumerate(essays.items())}
        for members in _classes(bench, client, fewer, 25):
            play("one known essay", members, 3, bought)
        for side in sides["one known essay"]:
            side[:] = [answer for answer in side if len(fewer[answer.author]) == 1]
        for members in _classes(bench, client, {name: files[:1] for name, files in essays.items()}, 25):
            play("one known essay each", members, 3, bought)
        later = {name: files[2].with_name("a4.txt") for name, files in essays.items()}
        mixed = {
            name: later[name] if place % 2 and later[name].exists() else handed_in[name]
            for place, name in enumerate(names)
        }
        for members in _classes(bench, client, {name: files[:2] for name, files in essays.items()}, 25):
            play("different prompts", members, 4, bought, mixed)
        blogs = works(bench.corpora / "blogs")
        bloggers = list(blogs)[:600:2]
        outside = dict(zip(bloggers, list(blogs)[600:1200:2], strict=True))
        enrol(bench, client, {name: blogs[name][:2] for name in bloggers})
        play(
            "300 bloggers",
            bloggers,
            2,
            lambda name: blogs[outside[name]][4],
            {name: blogs[name][4] for name in bloggers},
        )
    for label, (genuine, forgeries) in sides.items():
        _report(label, genuine, forgeries)


def _classes(bench: Bench, client: Client, known: _Known, size: int) -> Iterator[list[str]]:
    """Enrols each full class in turn."""
    names = list(known)
    for start in range(0, len(names) - size + 1, size):
        members = names[start : start + size]
        enrol(bench, client, {name: known[name] for name in members})
        yield members


def _report(label: str, genuine: Sequence[Verification], forgeries: Sequence[Verification]) -> None:
    def stated(answers: Sequence[Verification], rate: str) -> str:
        return f"{fmean(getattr(answer.error_rates, rate) for answer in answers if answer.error_rates):.1%}"

    report(
        f"{label}: forgeries flagged", f"{flagged(forgeries)}; stated to be missed: {stated(forgeries, 'miss_rate')}"
    )
    report(f"{label}: forgeries called consistent", confirmed(forgeries))
    if genuine:
        report(f"{label}: genuine essays flagged", f"{flagged(genuine)}; stated: {stated(genuine, 'flag_rate')}")
        report(f"{label}: genuine essays called consistent", confirmed(genuine))
        report(f"{label}: AUC", auc(genuine, forgeries))
