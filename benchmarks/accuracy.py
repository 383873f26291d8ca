"""The default's closed-set accuracy, through the command line."""

import shutil
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench, first_is_right, quillprint, report, share
from benchmarks.protocols import LENGTHS, five_folds, length_name, linked, passages, works


def run(bench: Bench) -> None:
    for length in LENGTHS:
        report(f"novels, adaptive, {length_name(length)}", share(first_is_right(bench.answers("adaptive", length))))
    _late_authors(bench)
    federalist(bench.corpora / "federalist", bench.scratch / "federalist")


def _closed(questioned: Path, data: Path) -> list[dict[str, Any]]:
    return quillprint("attribute", questioned, "--closed-set", "--data", data).lines


def _late_authors(bench: Bench) -> None:
    """Every tenth author is ingested after the corpus was fitted without them."""
    known, data = works(bench.novels.known), bench.scratch / "data-late"
    late = list(known)[::10]
    for name, authors in (("early", set(known) - set(late)), ("late", set(late))):
        folder = linked((file for author in authors for file in known[author]), bench.scratch / name)
        quillprint("ingest", folder, "--data", data)
    every = works(passages(bench.novels.questioned, 1500))
    theirs = linked((file for author in late for file in every[author]), bench.scratch / "late-passages")
    for label, folder in (("added later", data), ("there from the start", bench.data())):
        outcomes = first_is_right(_closed(theirs, folder))
        report(f"novels, 1,500 words, every tenth author {label}", share(outcomes))
    shutil.rmtree(data)


def federalist(corpus: Path, scratch: Path) -> None:
    quillprint("ingest", corpus / "known", "--data", scratch / "data")
    lines = quillprint("attribute", corpus / "disputed", "--closed-set", "--data", scratch / "data").lines
    report("federalist, disputed papers to Madison", share([line["author"] == "madison" for line in lines]))
    outcomes = []
    for split in five_folds(corpus / "known", scratch):
        quillprint("ingest", split.known, "--data", split.known.with_name("data"))
        outcomes += first_is_right(_closed(split.questioned, split.known.with_name("data")))
    report("federalist, five folds", share(outcomes))
