"""Open-set verdicts in small corpora of each kind, on texts that the general weights never saw."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.asking import Source, content, each, empty_server, enrol
from benchmarks.bench import Bench, report, share
from benchmarks.protocols import bloggers, middle, students, works
from quillprint.client import Verdict

_DRAWS = {2: 24, 3: 18, 5: 12, 10: 8, 30: 4}
_STRANGERS = 20
_Writers = Mapping[str, tuple[Sequence[Source], Sequence[Source]]]
"""Each one's known and questioned texts."""


def _kinds(corpora: Path) -> dict[str, list[_Writers]]:
    novelists, blogs = (list(works(corpora / name).items())[::2] for name in ("novels", "blogs"))
    unseen, essays = list(works(corpora / "essays"))[::2], students(corpora / "essays")
    problems = [corpora / "fanfiction" / name for name in ("pan18-en-1", "pan18-it-5", "pan18-sp-9")]
    return {
        "novels": [
            {name: ([middle(file, 15_000) for file in own[1:]], [middle(own[0], 3000)]) for name, own in novelists}
        ],
        "essays": [{name: (essays[name][:2], essays[name][2:]) for name in unseen if name in essays}],
        "blogs": [{name: (own[:4], own[4:]) for name, own in blogs if name in bloggers(corpora)}],
        "fan fiction": [
            {name: (works(problem / "known")[name], own) for name, own in works(problem / "questioned").items() if own}
            for problem in problems
        ],
    }


def run(bench: Bench) -> None:
    chance = random.Random(0)
    with empty_server(bench) as client:
        for kind, groups in _kinds(bench.corpora).items():
            for size, draws in _DRAWS.items():
                named, unknown, strangers = [], [], []
                for writers in (chance.choice(groups) for _ in range(draws)):
                    chosen = chance.sample(list(writers), min(size + _STRANGERS, len(writers)))
                    if len(chosen) <= size:
                        continue
                    enrol(bench, client, {name: writers[name][0] for name in chosen[:size]})
                    texts = [content(chance.choice(writers[name][1])) for name in chosen]
                    answers = each(client.attribute, texts)
                    named += [answer.author == name for answer, name in zip(answers, chosen[:size], strict=False)]
                    unknown += [answer.verdict is Verdict.UNKNOWN_AUTHOR for answer in answers[:size]]
                    strangers += [bool(answer.author) for answer in answers[size:]]
                if named:
                    report(f"{kind}, {size} authors: strangers named", share(strangers))
                    report("  true authors called unknown; named", f"{share(unknown)}; {share(named)}")
