"""Open-set answers and their probabilities, through the command line."""

import random
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.asking import each, empty_server, enrol
from benchmarks.bench import Bench, first_is_right, quillprint, report, share, true_author
from benchmarks.protocols import closed_set, five_folds, linked, passages, words_of, works, write
from quillprint.corpus_files.state_of_the_union import addresses_by_president

_SMALL_CORPORA, _STRANGERS = 40, 10


def run(bench: Bench) -> None:
    _open_set(bench)
    lines = bench.answers("adaptive", 1500)
    report("closed set, 1,500 words: expected calibration error", f"{calibration_error(lines):.3f}")


def three_novelists(bench: Bench) -> None:
    known, questioned = bench.novels.known, bench.novels.questioned
    _three_authors(bench, "novelists", known, {"whole works": questioned, "900 words": passages(questioned, 900)})


def calibration_error(lines: list[dict[str, Any]]) -> float:
    """Over ten bins of equal width, on the first candidate's probability."""
    stated, right = np.array([line["candidates"][0]["probability"] for line in lines]), np.array(first_is_right(lines))
    return float(np.abs(np.bincount(np.minimum(stated * 10, 9).astype(int), stated - right)).sum() / len(lines))


def _open_set(bench: Bench) -> None:
    known, data = works(bench.novels.known), bench.scratch / "data-open"
    enrolled = set(list(known)[::2])
    bench.enrol(linked((file for name in enrolled for file in known[name]), bench.scratch / "open"), data)
    for label, folder in (
        ("whole works", bench.novels.questioned),
        ("1,500 words", passages(bench.novels.questioned, 1500)),
    ):
        lines = quillprint("attribute", folder, "--data", data).lines
        _report(
            f"open set, {label}", [(true_author(line) in enrolled, true_author(line), line["author"]) for line in lines]
        )
    shutil.rmtree(data)


def _report(label: str, answers: list[tuple[bool, str, str | None]]) -> None:
    """Each answer holds whether the true author is in the corpus, that author, and the one named."""
    insiders = [(true, named) for inside, true, named in answers if inside]
    report(f"{label}: insiders named", share([true == named for true, named in insiders]))
    report(f"{label}: insiders given a wrong name", share([named not in (true, None) for true, named in insiders]))
    report(f"{label}: outsiders named", share([named is not None for inside, _, named in answers if not inside]))


def presidents(bench: Bench) -> None:
    """Candidates from different centuries, and strangers who are often contemporaries of just one of them."""
    corpus = bench.scratch / "presidents" / "addresses"
    for name, given in addresses_by_president().items():
        for number, address in enumerate(given[:5] if len(given) > 2 else ()):
            write(words_of(address.path), corpus / name / f"{number}.txt")
    split = closed_set(corpus, corpus.parent)
    _three_authors(bench, "presidents", split.known, {"whole addresses": split.questioned})


def _three_authors(bench: Bench, label: str, known_folder: Path, questioned_folders: dict[str, Path]) -> None:
    """Through the Python client, which the command line is built on, to spare a start for each corpus."""
    known, questioned = works(known_folder), {length: works(folder) for length, folder in questioned_folders.items()}
    choice, answers = random.Random(0), defaultdict(list)
    with empty_server(bench) as client:
        for _ in range(_SMALL_CORPORA):
            authors = choice.sample(list(known), 3 + _STRANGERS)
            enrol(bench, client, {name: known[name] for name in authors[:3]})
            for length, files in questioned.items():
                asked = [file for name in authors[:3] for file in files[name]]
                asked += [choice.choice(files[name]) for name in authors[3:]]
                for file, answer in zip(asked, each(client.attribute, asked), strict=True):
                    answers[length].append((file.parent.name in authors[:3], file.parent.name, answer.author))
    for length, found in answers.items():
        _report(f"{_SMALL_CORPORA} corpora of three {label}, {length}", found)


def federalist(bench: Bench) -> None:
    corpus, scratch = bench.corpora / "federalist", bench.scratch / "open-federalist"

    def named(known: Path, *questioned: Path) -> list[dict[str, Any]]:
        data = scratch / f"data-{known.parent.name}"
        bench.enrol(known, data)
        return quillprint("attribute", *questioned, "--data", data).lines

    disputed = named(corpus / "known", corpus / "disputed")
    report(
        "federalist, disputed: Madison first",
        share([line["candidates"][0]["author"] == "madison" for line in disputed]),
    )
    report("federalist, disputed: attributed to Madison", share([line["author"] == "madison" for line in disputed]))
    report(
        "federalist, disputed: attributed to another",
        share([line["author"] not in ("madison", None) for line in disputed]),
    )
    novels = named(corpus / "known", bench.novels.questioned)
    report("federalist, novels attributed to anybody", share([line["author"] is not None for line in novels]))
    lines = [line for split in five_folds(corpus / "known", scratch) for line in named(split.known, split.questioned)]
    report("federalist, five folds: rightly attributed", share([line["author"] == true_author(line) for line in lines]))
    report(
        "federalist, five folds: wrongly attributed",
        share([line["author"] not in (true_author(line), None) for line in lines]),
    )
