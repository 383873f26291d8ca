"""Texts that are partly somebody else's, and how often the ratio's interval holds."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.asking import confirmed, empty_server, enrol, screened
from benchmarks.bench import Bench, report, share
from benchmarks.protocols import bloggers, students
from quillprint.answers.values import FLAG_RATE, Consistency, Verification
from quillprint.attribution.verification import verdict_of
from quillprint.report.wording import in_one_part

_ROUNDS = 4


def half_bought(own: Path, bought: Path, way: int) -> str:
    """With the second half, the first half or the middle half taken from the other text."""
    ours, theirs = (file.read_text(encoding="utf-8").split(" ") for file in (own, bought))
    start, end = ((0.5, 1), (0, 0.5), (0.25, 0.75))[way]
    taken = theirs[int(start * len(theirs)) :][: int((end - start) * len(ours))]
    return " ".join([*ours[: int(start * len(ours))], *taken, *ours[int(end * len(ours)) :]])


def essays(size: int, bench: Bench) -> None:
    """Each student is known by two essays. In each round, every fourth one of a class has bought half of the third."""
    written = students(bench.corpora / "essays")
    names = list(written)
    sides: dict[str, list[Verification]] = {}
    with empty_server(bench) as client:
        for start in range(0, len(names) - size + 1, size):
            members = names[start : start + size]
            enrol(bench, client, {name: written[name][:2] for name in members})
            outside = names[start + size :] + names[:start]
            sellers = {name: outside[place % len(outside)] for place, name in enumerate(members)}
            mixed = {name: half_bought(written[name][2], written[sellers[name]][2], 0) for name in members}
            genuine = {name: written[name][2] for name in members}
            sides.setdefault("screen, genuine", []).extend(screened(client, genuine.items()))
            for turn in range(_ROUNDS):
                cheats = {name: mixed[name] for name in members[turn::_ROUNDS]}
                answers = screened(client, (genuine | cheats).items())
                sides.setdefault("screen, half bought", []).extend(one for one in answers if one.author in cheats)
            for label, texts in ("verify, genuine", genuine), ("verify, half bought", mixed):
                sides.setdefault(label, []).extend(client.verify(text, author=name) for name, text in texts.items())
    for label, answers in sides.items():
        _report(label, answers)


def blogs(bench: Bench) -> None:
    """Bloggers who are known by two texts, 50 to a corpus. The first, second or middle half of a third is another's."""
    written = list(bloggers(bench.corpora).items())[1000:1200]
    genuine, mixed = [], []
    with empty_server(bench) as client:
        for start in range(0, 150, 50):
            enrol(bench, client, {name: own[:2] for name, own in written[start : start + 50]})
            for place, (name, own) in enumerate(written[start : start + 50], start):
                genuine.append(client.verify(own[4], author=name))
                mixed.append(client.verify(half_bought(own[4], written[place + 50][1][4], place % 3), author=name))
    _report("bloggers, genuine", genuine)
    _report("bloggers, half another's", mixed)


def intervals(bench: Bench) -> None:
    """Each question is put to two corpora that share no text. If the intervals hold 95% of the time, then each holds
    the other corpus's ratio 83% of the time, since that varies too."""
    written = dict(list(bloggers(bench.corpora).items())[1700:1800])
    names, claimed = list(written), list(written)[:40]
    with empty_server(bench) as client:
        for known in 1, 2:
            answers = []
            for side in 0, 1:
                members = claimed + names[40 + side :: 2]
                enrol(bench, client, {name: written[name][side:4:2][:known] for name in members})
                asked = [
                    (name, written[writer][4]) for name in claimed for writer in (name, names[names.index(name) + 1])
                ]
                answers.append([client.verify(text, author=name) for name, text in asked])
            held = [
                one.log10_interval.low <= other.log10_likelihood_ratio <= one.log10_interval.high
                for pair in zip(*answers, strict=True)
                for one, other in (pair, pair[::-1])
                if one.log10_interval and other.log10_interval
            ]
            report(f"{known} known: the other corpus's ratio lies in the interval", share(held))


def _by_ratio_alone(answer: Verification) -> bool:
    return verdict_of(answer.log10_likelihood_ratio, FLAG_RATE) is Consistency.CONSISTENT


def _report(label: str, answers: Sequence[Verification]) -> None:
    report(f"{label}: said to be alike in one part only", share(list(map(in_one_part, answers))))
    report("  consistent by the ratio alone", share(list(map(_by_ratio_alone, answers))))
    report("  consistent", confirmed(answers))
