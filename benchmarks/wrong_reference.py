"""Texts that mislead: a corpus of another kind, a disguised style, and writers who take turns."""

import random

from benchmarks.asking import confirmed, each, empty_server, enrol, flagged
from benchmarks.bench import Bench, report, share
from benchmarks.protocols import middle, students, words_of, works
from quillprint.answers.values import Verification
from quillprint.client import Client, Verdict

_DRAWS = 6


def run(bench: Bench) -> None:
    with empty_server(bench) as client:
        _among_novelists(bench, client)
        _disguise(bench, client)
        _turns(bench, client)


def _among_novelists(bench: Bench, client: Client) -> None:
    essays, novels, chance = students(bench.corpora / "essays"), works(bench.corpora / "novels"), random.Random(0)
    for count in 1, 4, 24:
        others: list[Verification] = []
        genuine: list[Verification] = []
        for _ in range(_DRAWS):
            names = chance.sample(list(essays), count + 30)
            known = {
                name: [middle(file, 20_000) for file in novels[name][1:]] for name in chance.sample(list(novels), 24)
            }
            enrol(bench, client, {**known, **{name: essays[name][:2] for name in names[:count]}})
            claims = [(names[place % count], name) for place, name in enumerate(names)]
            answers = each(lambda claim: client.verify(essays[claim[1]][2].read_bytes(), author=claim[0]), claims)
            genuine, others = genuine + answers[:count], others + answers[count:]
        report(f"{count} students among 24 novelists: other students called consistent", confirmed(others))
        report("  their own essays called consistent; flagged", f"{confirmed(genuine)}; {flagged(genuine)}")


def _disguise(bench: Bench, client: Client) -> None:
    enrol(bench, client, works(bench.corpora / "disguise/known"))
    files = sorted((bench.corpora / "disguise/questioned").glob("*/*"))
    answers = list(zip(each(lambda file: client.attribute(file.read_bytes()), files), files, strict=True))
    report("disguise: a wrong name", share([answer.author not in (None, file.parent.name) for answer, file in answers]))
    report("disguise: called unknown", share([answer.verdict is Verdict.UNKNOWN_AUTHOR for answer, _ in answers]))


def _turns(bench: Bench, client: Client) -> None:
    novels, chance = works(bench.corpora / "novels"), random.Random(1)
    outcomes: dict[int, list[tuple[bool, bool]]] = {}
    for _ in range(_DRAWS):
        names = chance.sample(list(novels), 8)
        enrol(bench, client, {name: novels[name][1:] for name in names})
        for pair in zip(names[::2], names[1::2], strict=True):
            books = [words_of(novels[name][0])[:12_000] for name in pair]
            for run in 300, 1000, 2000, 12_000:
                turns = [" ".join(book[at : at + run]) for at in range(0, 6000, run) for book in books]
                parts = client.segments(" ".join(turns[:1] if run == 12_000 else turns)).segments
                whole = max(
                    sum(part.end_word - part.start_word for part in parts if part.author == name) for name in pair
                )
                outcomes.setdefault(run, []).append(
                    (whole > 0.8 * parts[-1].end_word, any(part.mixed for part in parts))
                )
    for run, found in outcomes.items():
        label = "one novelist alone" if run == 12_000 else f"two novelists in turns of {run:,} words"
        report(
            f"{label}: nearly all given to one; called mixed",
            "; ".join(share(list(side)) for side in zip(*found, strict=True)),
        )
