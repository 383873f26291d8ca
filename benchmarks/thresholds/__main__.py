"""Derives the general weights, writes them into the package, and checks them on each kind of text left out."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.thresholds.checking import Outcomes, outcomes
from benchmarks.thresholds.corpora import KINDS
from benchmarks.thresholds.fitting import derive
from benchmarks.thresholds.records import Record, all_records
from quillprint.attribution.general import FILE
from quillprint.corpus.settings import Features


def report(label: str, found: Outcomes) -> None:
    print(label, flush=True)
    for name, values in sorted(found.items()):
        print(f"  {name:<40}", f"{fmean(values):.3f}" if name.endswith("cost") else f"{fmean(values):.1%}")


def derived(records: list[Record]) -> dict[str, object]:
    for kind in KINDS:
        without = derive([record for record in records if record.kind != kind])
        report(f"{kind}, left out", outcomes([record for record in records if record.kind == kind], without))
    return {name: np.round(value, 4).tolist() for name, value in asdict(derive(records)).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpora", required=True, type=Path, help="holds novels/, essays/, blogs/, fanfiction/ and disguise/"
    )
    corpora, values = parser.parse_args().corpora.resolve(), {}
    for features in Features.LEARNED, Features.FUNCTION_WORDS:
        print(f"== {features} ==", flush=True)
        values[features] = derived(all_records(corpora, features))
    FILE.write_text(json.dumps(values, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
