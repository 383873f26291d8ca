"""`compare` and the portfolio on students' essays, and short messages on `blogs`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import fmean, median

from benchmarks.asking import Weighed, auc, confirmed, each, empty_server, enrol, flagged
from benchmarks.bench import Bench, quillprint, report, share
from benchmarks.protocols import bloggers, linked, middle, students, works
from quillprint.client import Client
from quillprint.client.classifier import Texts

_REFERENCE = 40


@dataclass(frozen=True)
class _Cases:
    """Of every second student. The reference is the students who follow."""

    essays: Mapping[str, Sequence[Path]]
    unseen: Sequence[str]

    @classmethod
    def of(cls, bench: Bench) -> "_Cases":
        essays = students(bench.corpora / "essays")
        return cls(essays, [name for name in list(works(bench.corpora / "essays"))[::2] if name in essays])

    def following(self, name: str, count: int) -> list[str]:
        names = list(self.essays)
        return [names[(names.index(name) + step) % len(names)] for step in range(1, count + 1)]

    def report(self, client: Client, label: str, writers: int, tasks: slice, step: int = 1) -> None:
        genuine, others = [], []
        for name in self.unseen[::step]:
            *rest, stranger = self.following(name, writers + 1)
            ask = partial(
                client.compare, self.essays[name][:2], reference={one: self.essays[one][tasks] for one in rest}
            )
            genuine.append(ask(self.essays[name][2]))
            others.append(ask(self.essays[stranger][2]))
        _report(label, genuine, others)


def comparisons(bench: Bench) -> None:
    with empty_server(bench) as client:
        _Cases.of(bench).report(client, "40 students", _REFERENCE, slice(3))


def other_references(bench: Bench) -> None:
    cases = _Cases.of(bench)
    novels = {name: middle(own[0], 3000) for name, own in list(works(bench.corpora / "novels").items())[:_REFERENCE]}
    blogs = {name: own[:2] for name, own in list(bloggers(bench.corpora).items())[:_REFERENCE]}
    kinds: dict[str, Mapping[str, Texts]] = {"novelists": novels, "bloggers": blogs}
    with empty_server(bench) as client:
        cases.report(client, "12 students, all on the questioned subject", 12, slice(2, 3))
        cases.report(client, "20 students, none on that subject", 20, slice(2), 2)
        for label, reference in kinds.items():
            pairs = ((cases.essays[name], cases.essays[cases.following(name, 1)[0]]) for name in cases.unseen[::2])
            answers = [client.compare(first[:2], second[2], reference=reference) for first, second in pairs]
            ratios = share([answer.log10_likelihood_ratio is not None for answer in answers])
            report(f"two students against {label}: given a ratio; confirmed", f"{ratios}; {confirmed(answers)}")


def comparison_time(bench: Bench) -> None:
    cases, folder = _Cases.of(bench), bench.scratch / "comparison"
    name = cases.unseen[0]
    others = linked(
        (file for one in cases.following(name, _REFERENCE) for file in cases.essays[one]), folder / "others"
    )
    arguments = linked(cases.essays[name][:2], folder / "known"), cases.essays[name][2], "--reference", others
    seconds = median(quillprint("compare", *arguments, "--data", folder / "data").seconds for _ in range(3))
    report("one comparison with 40 students, through the command", f"{seconds:.1f} s")


def portfolios(bench: Bench) -> None:
    """Classes of 25 with three essays each, of which every eighth student has bought one."""
    essays = students(bench.corpora / "essays")
    names = list(essays)
    genuine: list[Weighed] = []
    bought: list[Weighed] = []
    beside: list[Weighed] = []
    with empty_server(bench) as client:
        for start in range(0, len(names) - 24, 25):
            for turn in range(0, 8, 3):
                members = {name: list(essays[name]) for name in names[start : start + 25]}
                cheats = dict(zip(list(members)[turn::8], cycle(range(3))))
                for name, task in cheats.items():
                    members[name][task] = essays[names[(names.index(name) + 25) % len(names)]][task]
                enrol(bench, client, members)
                for result in client.screen_stored().results:
                    assert result.document and result.verification
                    task = cheats.get(result.document.author, -1)
                    side = genuine if task < 0 else bought if result.document.title == str(task) else beside
                    side.append(result.verification)
    _report("portfolio", genuine, bought)
    report("portfolio: the same students' other essays flagged", flagged(beside))


def messages(bench: Bench) -> None:
    """The posts of each blogger's first four texts are known, and those of a fifth are questioned together."""
    blogs = dict(list(bloggers(bench.corpora).items())[:300:2])
    posts = {
        name: [[post for post in file.read_text(encoding="utf-8").split("\n\n") if post.strip()] for file in own]
        for name, own in blogs.items()
    }
    known = {name: [post for text in own[:4] for post in text] for name, own in posts.items()}
    lengths = [len(post.split()) for own in known.values() for post in own]
    report("known posts", f"{len(lengths):,}, of median length {median(lengths):.0f} words")
    names = list(blogs)
    with empty_server(bench) as client:
        for label, size in ("one post a file", 1), ("joined in tens", 10):
            enrol(bench, client, _joined(known, size))
            answers = each(lambda name: client.attribute(posts[name][4]), names)
            first = [answer.candidates[0].author == name for name, answer in zip(names, answers, strict=True)]
            report(f"{label}: true author first", share(first))
            genuine, others = (
                each(lambda pair: client.verify(posts[pair[0]][4], author=pair[1]), zip(names, claimed, strict=True))
                for claimed in (names, names[1:] + names[:1])
            )
            _report(label, genuine, others)


def _joined(known: Mapping[str, Sequence[str]], size: int) -> dict[str, list[str]]:
    return {name: ["\n\n".join(own[at : at + size]) for at in range(0, len(own), size)] for name, own in known.items()}


def _report(label: str, genuine: Sequence[Weighed], others: Sequence[Weighed]) -> None:
    stated = fmean(answer.error_rates.flag_rate for answer in genuine if answer.error_rates)
    report(f"{label}: AUC", auc(genuine, others))
    report("  genuine texts confirmed; flagged", f"{confirmed(genuine)}; {flagged(genuine)}, stated {stated:.1%}")
    report("  others' texts confirmed; flagged", f"{confirmed(others)}; {flagged(others)}")
