"""Runs the benchmarks that are named, or all of them."""

import argparse
import os
import platform
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import (
    accuracy,
    casework,
    characters,
    classes,
    cohort,
    earlier,
    enrolment,
    exploration,
    few_authors,
    function_words,
    half_bought,
    joins,
    kills,
    likelihood_ratios,
    load,
    message_rows,
    modern,
    open_set,
    page,
    profiles,
    scale,
    search,
    sharing,
    shifts,
    sizing,
    speed,
    splices,
    term,
    thai,
    wide,
    wrong_reference,
)
from benchmarks.bench import Bench
from benchmarks.rivals import tables
from quillprint.corpus.settings import Features

BENCHMARKS: dict[str, Callable[[Bench], None]] = {
    "speed": speed.run,
    "speed-small": speed.small,
    "earlier": earlier.run,
    "wide": wide.run,
    "accuracy": accuracy.run,
    "modern": modern.run,
    "modern-svm": modern.rival,
    "modern-function-words": lambda bench: modern.run(bench.with_features(Features.FUNCTION_WORDS)),
    "classes": classes.run,
    "term": term.run,
    "term-late": term.late,
    "term-size": term.size,
    "half-bought": partial(half_bought.essays, 25),
    "half-bought-large": partial(half_bought.essays, 80),
    "half-bought-blogs": half_bought.blogs,
    "intervals": half_bought.intervals,
    "likelihood-ratios": likelihood_ratios.run,
    "shifts": shifts.false_flags,
    "lone-subject": shifts.lone_subject,
    "small-corpora": shifts.small_corpora,
    "few-authors": few_authors.run,
    "wrong-reference": wrong_reference.run,
    "compare": casework.comparisons,
    "compare-references": casework.other_references,
    "compare-time": casework.comparison_time,
    "portfolio": casework.portfolios,
    "messages": casework.messages,
    "messages-rows": message_rows.run,
    "enrolment": enrolment.run,
    "bounded-fit": enrolment.bounded,
    "one-more-author": enrolment.one_more,
    "s3": partial(profiles.run, "s3"),
    "whole-document": partial(profiles.run, "whole-document"),
    "open-set": open_set.run,
    "three-novelists": open_set.three_novelists,
    "federalist": open_set.federalist,
    "presidents": open_set.presidents,
    "cohort": cohort.run,
    "splices": splices.run,
    "joins": joins.run,
    "thai": thai.run,
    "japanese": characters.japanese,
    "chinese": characters.chinese,
    "explore": exploration.accuracy,
    "explore-groups": exploration.groups,
    "explore-hard": exploration.hard_cases,
    "explore-inflected": exploration.inflected,
    "explore-speed": exploration.speed,
    "delta": tables.delta,
    "aaiw": tables.aaiw,
    "classifiers": tables.classifiers,
    "thai-rivals": tables.thai,
    "function-words": function_words.closed_set,
    "function-words-errors": function_words.error_rates,
    "stand-ins": function_words.without_a_list,
    "page": page.run,
    "search": search.run,
    "scale": scale.run,
    "load": load.run,
    "beside-huge": sharing.beside_huge,
    "refit-pause": sharing.refit_pause,
    "many-corpora": sharing.many_corpora,
    "kills": kills.run,
    "sizing": sizing.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", required=True, help="the folder that holds novels/ and the other corpora")
    parser.add_argument("--rival-python", type=Path, help="a Python that has faststylometry")
    parser.add_argument("--earlier-command", type=Path, help="the quillprint command of an earlier release")
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(BENCHMARKS)}")
    arguments = parser.parse_args()
    if not (Path(arguments.corpora) / "novels").is_dir():
        parser.error("name the folder that holds novels/ and the other corpora, as in: make bench CORPORA=folder")
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory(prefix="quillprint-bench-") as scratch:
        bench = Bench(
            Path(arguments.corpora).resolve(), Path(scratch), arguments.rival_python, arguments.earlier_command
        )
        for name in arguments.names or BENCHMARKS:
            print(f"\n== {name} ==", flush=True)
            BENCHMARKS[name](bench)


main()
