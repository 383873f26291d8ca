"""`segments` on two people's texts joined into one, and on each text alone. No questioned text is stored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench, quillprint, report, share
from benchmarks.protocols import bloggers, linked, students, words_of, works

_STRANGERS = 20
_NEAR = 150


@dataclass(frozen=True)
class Outcome:
    whole: bool
    """Whether the text was left in one segment."""
    near: bool
    """Whether a boundary lies near the join."""
    named: bool
    """Whether every writer is named for most of their own words."""
    misnamed: bool
    """Whether any segment is given to somebody who did not write most of it."""
    wrong_words: float
    """The share of the words that are given to somebody who did not write them."""


def run(bench: Bench) -> None:
    _among(bench, "blogs", bloggers(bench.corpora), authors=40, groups=3)
    _among(bench, "blogs", bloggers(bench.corpora), authors=6, groups=5)
    _among(bench, "essays", students(bench.corpora / "essays"), authors=40, groups=2)
    _federalist(bench)


def _among(bench: Bench, name: str, writers: Mapping[str, list[Path]], *, authors: int, groups: int) -> None:
    """Each writer's last text is questioned. In `essays`, those are all on one subject."""
    outcomes: defaultdict[str, list[Outcome]] = defaultdict(list)
    for group in range(groups):
        own = list(writers.values())[group * (authors + _STRANGERS) :][: authors + _STRANGERS]
        folder = bench.scratch / f"joins-{name}-{authors}-{group}"
        bench.enrol(linked((file for files in own[:authors] for file in files[:-1]), folder / "known"), folder / "data")
        known, strangers = [files[-1] for files in own[:authors]], [files[-1] for files in own[authors:]]
        cases: dict[str, Sequence[Sequence[Path]]] = {
            "one known writer": [[file] for file in known],
            "one stranger": [[file] for file in strangers],
            "two known writers": _neighbours(known),
            "two known writers, without paragraphs": _neighbours(known),
            "a known writer and a stranger": [
                pair[:: (-1) ** place] for place, pair in enumerate(zip(cycle(known), strangers))
            ],
            "two strangers": _neighbours(strangers),
        }
        for label, found in _asked(cases, folder / "asked", "--data", folder / "data").items():
            outcomes[label] += found
    _report(f"{authors} known in {name}", outcomes)


def _federalist(bench: Bench) -> None:
    """In each of five folds, every Madison paper is joined to a Hamilton paper, both ways round."""
    outcomes: defaultdict[str, list[Outcome]] = defaultdict(list)
    for split, _ in bench.folds("federalist/known"):
        papers = {author.lower(): files for author, files in works(split.questioned).items()}
        pairs = list(zip(papers["hamilton"], papers["madison"], strict=False))
        cases: dict[str, Sequence[Sequence[Path]]] = {
            "one paper": [[file] for pair in pairs for file in pair],
            "two papers": [*pairs, *(pair[::-1] for pair in pairs)],
        }
        data = "--data", split.known.with_name("data")
        for kind, options in ("open", data), ("closed", (*data, "--closed-set")):
            for label, found in _asked(cases, split.known.with_name(f"joins-{kind}"), *options).items():
                outcomes[f"{label}, {kind} set"] += found
    _report("federalist", outcomes)


def _neighbours(files: list[Path]) -> list[tuple[Path, Path]]:
    return list(zip(files, files[1:] + files[:1], strict=True))


def _asked(cases: Mapping[str, Sequence[Sequence[Path]]], folder: Path, *options: object) -> dict[str, list[Outcome]]:
    """Every file must also be a case by itself, which tells how many of its words are read."""
    folder.mkdir()
    texts = [(label, files) for label, own in cases.items() for files in own]
    for number, (label, files) in enumerate(texts):
        text = "\n\n".join(file.read_text(encoding="utf-8") for file in files)
        plain = " ".join(word for file in files for word in words_of(file))
        (folder / f"{number}.txt").write_text(plain if label.endswith("without paragraphs") else text, encoding="utf-8")
    lines = {int(Path(line["file"]).stem): line for line in quillprint("segments", folder, *options).lines}
    lengths = {files[0]: lines[number]["words"] for number, (_, files) in enumerate(texts) if len(files) == 1}
    outcomes = defaultdict(list)
    for number, (label, files) in enumerate(texts):
        outcomes[label].append(_outcome(lines[number], [file.parent.name for file in files], lengths[files[0]]))
    return outcomes


def _outcome(line: dict[str, Any], writers: list[str], join: int) -> Outcome:
    parts = line["segments"]
    given = [part["author"] for part in parts for _ in range(part["start_word"], part["end_word"])]
    true = [writers[0] if place < join else writers[-1] for place in range(len(given))]
    right = [name for name, writer in zip(given, true, strict=True) if name == writer]
    spans = [(part["author"], true[part["start_word"] : part["end_word"]]) for part in parts if part["author"]]
    return Outcome(
        whole=len(parts) == 1,
        near=any(abs(part["start_word"] - join) <= _NEAR for part in parts[1:]),
        named=all(2 * right.count(writer) > true.count(writer) for writer in writers),
        misnamed=any(2 * span.count(name) <= len(span) for name, span in spans),
        wrong_words=(len(given) - given.count(None) - len(right)) / len(given),
    )


def _report(name: str, outcomes: Mapping[str, list[Outcome]]) -> None:
    for label, found in outcomes.items():
        if label.startswith("one"):
            report(f"{name}, {label}: left whole", share([one.whole for one in found]))
        else:
            report(f"{name}, {label}: boundary within {_NEAR} words", share([one.near for one in found]))
        if "stranger" not in label:
            report("  every writer named", share([one.named for one in found]))
        report("  a part with a wrong name", share([one.misnamed for one in found]))
        report("  words with a wrong name", f"{sum(one.wrong_words for one in found) / len(found):.1%}")
