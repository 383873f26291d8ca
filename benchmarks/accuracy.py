"""The default's closed-set accuracy, through the command line."""

import shutil
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench, first_is_right, quillprint, report, share
from benchmarks.protocols import LENGTHS, length_name, linked, passages, works


def run(bench: Bench) -> None:
    novels(bench)
    _late_authors(bench)
    federalist(bench)


def novels(bench: Bench) -> None:
    for length in LENGTHS:
        report(f"novels, {length_name(length)}", share(first_is_right(bench.answers("adaptive", length))))


def _closed(questioned: Path, data: Path) -> list[dict[str, Any]]:
    return quillprint("attribute", questioned, "--closed-set", "--data", data).lines


def _late_authors(bench: Bench) -> None:
    """Every tenth author is ingested after the corpus was fitted without them."""
    known, data = works(bench.novels.known), bench.scratch / "data-late"
    late = list(known)[::10]
    for name, authors in (("early", set(known) - set(late)), ("late", set(late))):
        folder = linked((file for author in authors for file in known[author]), bench.scratch / name)
        bench.enrol(folder, data)
    every = works(passages(bench.novels.questioned, 1500))
    theirs = linked((file for author in late for file in every[author]), bench.scratch / "late-passages")
    for label, folder in (("added later", data), ("there from the start", bench.data())):
        outcomes = first_is_right(_closed(theirs, folder))
        report(f"novels, 1,500 words, every tenth author {label}", share(outcomes))
    shutil.rmtree(data)


def federalist(bench: Bench) -> None:
    corpus, data = bench.corpora / "federalist", bench.scratch / "data-federalist"
    bench.enrol(corpus / "known", data)
    lines = _closed(corpus / "disputed", data)
    report("federalist, disputed papers to Madison", share([line["author"] == "madison" for line in lines]))
    report("federalist, five folds", share(bench.right_in_folds("federalist/known")))
