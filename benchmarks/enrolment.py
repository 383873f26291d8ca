"""Authors whom the fit did not see, on `blogs`: those added later, and those beyond its sample."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.asking import add, each, empty_server, enrol, flagged
from benchmarks.bench import Bench, quillprint, report, share
from benchmarks.protocols import bloggers, linked
from quillprint.answers.values import Attribution
from quillprint.client import Client
from quillprint.ingest import sampling
from quillprint.serving import serving

_Blogs = Mapping[str, Sequence[Path]]
_STRANGERS = 300


def run(bench: Bench) -> None:
    """Each tenth is compared with itself in a fit that saw it, since tenths differ by more than enrolment does."""
    blogs = bloggers(bench.corpora)
    with empty_server(bench) as client:
        for size, tenths in (100, 10), (800, 10):
            names, strangers = list(blogs)[:size], list(blogs)[-_STRANGERS:]
            enrol(bench, client, {name: blogs[name][:4] for name in names})
            late = [name for tenth in range(tenths) for name in names[tenth::10]]
            _report(f"{size} authors, all fitted", late, _answers(client, blogs, late))
            answers, others, checks, named = [], [], [], []
            for tenth in range(tenths):
                new, old = names[tenth::10], names[(tenth + 1) % 10 :: 10]
                enrol(bench, client, {name: blogs[name][:4] for name in names if name not in new})
                add(client, {name: blogs[name][:4] for name in new})
                answers += _answers(client, blogs, new)
                others += [
                    answer.author == name for name, answer in zip(old, _answers(client, blogs, old), strict=True)
                ]
                checks += each(lambda name: client.verify(blogs[name][4], author=name), new)
                named += [bool(answer.author) for answer in _answers(client, blogs, strangers[tenth::tenths])]
            _report("  the same, a tenth at a time enrolled", late, answers)
            stated = fmean(check.error_rates.flag_rate for check in checks if check.error_rates)
            report("  meanwhile: fitted authors named; strangers named", f"{share(others)}; {share(named)}")
            report("  enrolled authors' genuine texts flagged", f"{flagged(checks)}; stated: {stated:.1%}")


def bounded(bench: Bench) -> None:
    """All of `blogs` but the strangers, under the fit's own bound, under a tighter one, and without."""
    blogs = bloggers(bench.corpora)
    names, strangers = list(blogs)[:-_STRANGERS], list(blogs)[-_STRANGERS:]
    with serving(bench.scratch / "bounded") as address, Client(address) as client:
        client.create_corpus()
        add(client, {name: blogs[name][:4] for name in names})
        for label, factor in ("a full fit", 100), ("the bounded fit", 1), ("half of that bound", 0.5):
            with patch.object(sampling, "BUDGET", factor * sampling.BUDGET):
                notes = client.refit().notes
            _report(f"{len(names):,} authors, {label}", names, _answers(client, blogs, names))
            report("  strangers named", share([bool(answer.author) for answer in _answers(client, blogs, strangers)]))
            report("  the fit's first note", "".join(notes[:1]))


def one_more(bench: Bench) -> None:
    blogs, data = list(bloggers(bench.corpora).values()), bench.scratch / "one-more"
    all_but_three = quillprint(
        "ingest", linked((file for own in blogs[3:] for file in own), data / "known"), "--data", data / "store"
    )
    report(
        f"ingest {len(blogs) - 3:,} authors",
        f"{all_but_three.seconds:.1f} s, peak {all_but_three.peak_bytes / 2**30:.2f} GiB",
    )
    seconds = sorted(
        quillprint("ingest", *own, "--author", own[0].parent.name, "--data", data / "store").seconds
        for own in blogs[:3]
    )[1]
    report("add one author, no server", f"{seconds:.2f} s, {seconds / all_but_three.seconds:.1%} of that")
    shutil.rmtree(data)


def _answers(client: Client, blogs: _Blogs, names: Sequence[str]) -> list[Attribution]:
    return each(lambda name: client.attribute(blogs[name][4]), names)


def _report(label: str, names: Sequence[str], answers: Sequence[Attribution]) -> None:
    pairs = list(zip(names, answers, strict=True))
    first, named = (
        [answer.candidates[0].author == name for name, answer in pairs],
        [answer.author == name for name, answer in pairs],
    )
    wrong = sum(answer.author not in (None, name) for name, answer in pairs)
    report(f"{label}: first; named", f"{share(first)}; {fmean(named):.1%}, and {wrong} wrongly")
