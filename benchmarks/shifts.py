"""Verification where the questioned texts differ from the known ones, and in small corpora."""

import random
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from benchmarks.asking import Source, content, each, empty_server, enrol, flagged, screened
from benchmarks.bench import Bench, report, share
from benchmarks.protocols import middle, students, works
from benchmarks.thresholds.corpora import FANDOMS, by_source
from quillprint.answers.values import Verification
from quillprint.client import Client

_Writers = Mapping[str, tuple[Sequence[Source], Sequence[Source]]]
"""Each one's known and questioned texts."""
_DRAWS = {3: 10, 5: 8, 10: 4, 20: 2, 30: 2}
_STRANGERS = 10


def false_flags(bench: Bench) -> None:
    """On writers whose questioned texts the general weights never saw."""
    essays = students(bench.corpora / "essays")
    sources = {name: by_source(own) for name, own in list(works(bench.corpora / "disguise" / "known").items())[::2]}
    protocols: dict[str, list[_Writers]] = {
        "another fandom": _fandoms(bench, "pan18-*"),
        "another source document": [
            {
                name: ([file for other in own if other is not own[turn] for file in other], own[turn])
                for name, own in sources.items()
                if len(own) > turn
                if len(own) > 1
            }
            for turn in range(3)
        ],
        "an informal essay after two formal ones": [
            {name: (essays[name][1:], essays[name][:1]) for name in list(essays)[start : start + 25]}
            for start in range(0, 100, 25)
        ],
    }
    with empty_server(bench) as client:
        for label, problems in protocols.items():
            alone, together = [], []
            for writers in problems:
                enrol(bench, client, {name: known for name, (known, _) in writers.items()})
                claims = [(name, text) for name, (_, asked) in writers.items() for text in asked]
                alone += _verified(client, claims)
                together += screened(client, claims)
            report(f"{label}: genuine texts flagged by verify", flagged(alone))
            report(f"{label}: genuine texts flagged by screen", flagged(together))


def lone_subject(bench: Bench) -> None:
    """In each class of 25, one student's third essay is known. The others' are questioned, and 18 strangers' too."""
    essays, named = students(bench.corpora / "essays"), []
    names = list(essays)
    with empty_server(bench) as client:
        for members in (names[start : start + 25] for start in range(0, 100, 25)):
            enrol(bench, client, {name: essays[name][: 2 + (name == members[0])] for name in members})
            answers = each(client.attribute, [essays[name][2] for name in members[1:] + names[100:]])
            named += [answer.author == members[0] for answer in answers]
    report("essays on a subject that only one author is known by: given to that author", share(named))


def small_corpora(bench: Bench) -> None:
    """Each author's questioned text is claimed for them, and a stranger's is too. With no ratio, it counts as even."""
    novels, chance = list(works(bench.corpora / "novels").items())[::2], random.Random(0)
    kinds: dict[str, list[_Writers]] = {
        "next essay": [{name: (own[:2], own[2:]) for name, own in students(bench.corpora / "essays").items()}],
        "novel passages": [
            {name: ([middle(file, 4500) for file in own[1:]], [middle(own[0], 1000)]) for name, own in novels}
        ],
        "fan fiction": _fandoms(bench, "pan18-*-[159]"),
    }
    with empty_server(bench) as client:
        for kind, groups in kinds.items():
            costs = {}
            for size, draws in _DRAWS.items():
                genuine, others = [], []
                for writers in (chance.choice(groups) for _ in range(draws)):
                    chosen = chance.sample(list(writers), min(size + _STRANGERS, len(writers)))
                    if len(chosen) > size:
                        enrol(bench, client, {name: writers[name][0] for name in chosen[:size]})
                        texts = [chance.choice(writers[name][1]) for name in chosen]
                        genuine += _verified(client, list(zip(chosen[:size], texts, strict=False)))
                        others += _verified(client, [(chance.choice(chosen[:size]), text) for text in texts[size:]])
                if genuine:
                    costs[size] = (_cost(genuine, 1) + _cost(others, -1)) / 2
            each_size = ", ".join(f"{cost:.2f} among {size}" for size, cost in costs.items())
            report(f"{kind}: Cllr of verify, the mean over the sizes", f"{fmean(costs.values()):.2f} ({each_size})")


def _fandoms(bench: Bench, pattern: str) -> list[_Writers]:
    problems = (path for path in sorted((bench.corpora / "fanfiction").glob(pattern)) if path.name not in FANDOMS)
    return [
        {name: (own, asked[name]) for name, own in works(problem / "known").items() if asked.get(name)}
        for problem in problems
        for asked in [works(problem / "questioned")]
    ]


def _verified(client: Client, claims: Sequence[tuple[str, Source]]) -> list[Verification]:
    return each(lambda claim: client.verify(content(claim[1]), author=claim[0]), claims)


def _cost(answers: Sequence[Verification], sign: int) -> float:
    return float(np.log2(1 + 10 ** (-sign * np.array([answer.log10_likelihood_ratio for answer in answers]))).mean())
