"""Burrows's Delta by faststylometry. Run in that package's own environment: rival.py KNOWN QUESTIONED ONE_BOOK."""

import json
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from faststylometry import Corpus, calculate_burrows_delta, tokenise_remove_pronouns_en

VOCABULARY = 300


def tokenised(files: Iterable[Path]) -> Any:
    corpus = Corpus()
    for file in sorted(files):
        corpus.add_book(file.parent.name, file.stem, file.read_text(encoding="utf-8"))
    corpus.tokenise(tokenise_remove_pronouns_en)
    return corpus


def main() -> None:
    known, questioned, book = map(Path, sys.argv[1:])
    started = time.perf_counter()
    corpus = tokenised(known.glob("*/*"))
    best = calculate_burrows_delta(corpus, tokenised(questioned.glob("*/*")), vocab_size=VOCABULARY).idxmin()
    middle = time.perf_counter()
    calculate_burrows_delta(corpus, tokenised([book]), vocab_size=VOCABULARY).idxmin()
    right = [name.startswith(f"{author} - ") for name, author in best.items()]
    print(json.dumps({"all": middle - started, "one": time.perf_counter() - middle, "right": right}))


if __name__ == "__main__":
    main()
