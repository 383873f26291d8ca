"""`segments` on texts spliced from two authors' works in runs of 6,000 words, and on every fourth work alone."""

import random
from pathlib import Path

from benchmarks.bench import Bench, quillprint, report, share, true_author
from benchmarks.protocols import words_of, works, write

_RUN, _RUNS, _TEXTS = 6000, 6, 80


def run(bench: Bench) -> None:
    measure(bench.novels.questioned, bench.data(), bench.scratch / "spliced")


def measure(questioned: Path, data: Path, folder: Path) -> None:
    books = {name: own[0] for name, own in works(questioned).items()}
    choice, truths = random.Random(0), {}
    for number in range(_TEXTS):
        pair = choice.sample(list(books), 2)
        texts = [words_of(books[name]) for name in pair]
        runs = [(pair[turn % 2], texts[turn % 2][turn // 2 * _RUN :][:_RUN]) for turn in range(_RUNS)]
        write([word for _, words in runs for word in words], folder / f"{number}.txt")
        truths[str(number)] = [name for name, words in runs for _ in words]
    labels = [
        (segment["author"], true)
        for line in quillprint("segments", folder, "--data", data).lines
        for segment in line["segments"]
        for true in truths[Path(line["file"]).stem][segment["start_word"] : segment["end_word"]]
    ]
    total = sum(map(len, truths.values()))
    report(
        f"{_TEXTS} spliced texts: words labelled right", f"{sum(given == true for given, true in labels) / total:.1%}"
    )
    report(
        f"{_TEXTS} spliced texts: words given a wrong name",
        f"{sum(given not in (true, None) for given, true in labels) / total:.1%}",
    )
    lines = quillprint("segments", *list(books.values())[::4], "--data", data).lines
    found = [([part["author"] for part in line["segments"]], true_author(line)) for line in lines]
    report(
        "unspliced works with just their own author named",
        share([set(names) - {None} == {true} for names, true in found]),
    )
    report("unspliced works with a wrong name", share([bool(set(names) - {None, true}) for names, true in found]))
    report("unspliced works in one segment, rightly named", share([names == [true] for names, true in found]))
