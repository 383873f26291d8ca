"""Grouping texts without labels.

Defaults were chosen on the 2nd, 4th... sets of 33 authors, and these use the others. The rule for groups was also
chosen on the Federalist, the first four Japanese authors and the even ones, and the English and French fan fiction.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.bench import Bench, quillprint, report, share
from benchmarks.protocols import linked, works
from quillprint.corpus_files.files import File, Problems
from quillprint.exploration.deltas import deltas, profiles
from quillprint.exploration.explore import STABLE, Exploration, explore_files
from quillprint.exploration.frequencies import TermCounts, frequencies
from quillprint.exploration.grouping import main_branches, membership
from quillprint.exploration.method import Delta, Method
from quillprint.exploration.reading import Reader, untagged_tokens
from quillprint.exploration.trees import Tree, ward
from quillprint.model.extraction import file_tokens
from quillprint.text.reading import read_text

Authors = Sequence[Sequence[Path]]
_AUTHORS, _SETS = 33, 10
_SIZES = (100, 300, 1000, 2000, 3000, 5000)


def _sets(corpus: Path, first: int = 0) -> Iterator[Authors]:
    authors = list(works(corpus).values())
    for start in range(first * _AUTHORS, min(_SETS * _AUTHORS, len(authors) - _AUTHORS + 1), 2 * _AUTHORS):
        yield authors[start : start + _AUTHORS]


def _flat(authors: Authors) -> list[Path]:
    return [file for own in authors for file in own]


def _fan_fiction(problem: Path) -> Authors:
    known, questioned = works(problem / "known"), works(problem / "questioned")
    return [[*files, *questioned.get(author, ())] for author, files in known.items()]


def _counts(text: str, language: str) -> TermCounts:
    return TermCounts.of(untagged_tokens(text, language), language)


def _told_index(texts: Sequence[TermCounts], writers: Sequence[str], method: Method) -> float:
    scores = profiles(frequencies(texts, method).rates, method.distance)
    tree = Tree.of(ward(deltas(scores, method.distance)))
    return float(adjusted_rand_score(writers, membership(tree, main_branches(tree, len(set(writers))))))


def _index(found: Exploration) -> float:
    """A text in no group counts as a group of its own."""
    groups = [text.group or -number for number, text in enumerate(found.texts)]
    return float(adjusted_rand_score([text.file.parent.name for text in found.texts], groups))


def _joined(texts: Sequence[str], parts: int) -> list[str]:
    return ["\n\n".join(texts[len(texts) * part // parts : len(texts) * (part + 1) // parts]) for part in range(parts)]


def inflected(bench: Bench) -> None:
    """Told the number of authors. One set's index is noisy, so this also averages random sets of 70% of them. Each
    author's texts are taken singly, and joined into 2, 3 or 4 longer ones."""
    methods, random = (Method(), Method(distance=Delta.WURZBURG)), np.random.default_rng(0)
    for problem in ("pl-7", "fr-3", "it-5", "sp-9", "pl-8", "fr-4", "it-6", "sp-10"):
        files = _fan_fiction(bench.corpora / f"fanfiction/pan18-{problem}")
        single = [[read_text(file.read_bytes()) for file in own] for own in files]
        for parts in (0, 2, 3, 4):
            authors = [[_counts(text, "mis") for text in (_joined(own, parts) if parts else own)] for own in single]
            indices, size = [], round(0.7 * len(authors))
            for chosen in (range(len(authors)), *(random.permutation(len(authors))[:size] for _ in range(10))):
                texts = [text for author in chosen for text in authors[author]]
                writers = [str(author) for author in chosen for _ in authors[author]]
                indices.append([_told_index(texts, writers, method) for method in methods])
            figures = "all {:.2f}, {:.2f}; random sets {:.2f}, {:.2f}".format(
                *indices[0], *np.mean(indices[1:], axis=0)
            )
            report(f"{problem}, {f'joined into {parts}' if parts else 'single texts'}: root, wurzburg", figures)


def accuracy(bench: Bench, first: int = 0) -> None:
    """The adjusted Rand index of each set, told the number of authors. `first` 1 gives the sets that chose defaults."""
    methods = [Method(), *(Method(distance=distance, mfw=size) for distance in list(Delta)[1:] for size in _SIZES)]
    for corpus in ("novels", "blogs", "essays"):
        indices = defaultdict(list)
        for files in map(_flat, _sets(bench.corpora / corpus, first)):
            texts = [_counts(read_text(file.read_bytes()), "en") for file in files]
            for method in methods:
                indices[method].append(_told_index(texts, [file.parent.name for file in files], method))
        for method, values in indices.items():
            each = " ".join(f"{value:.3f}" for value in values)
            report(f"{corpus}, {method.distance} {method.mfw or ''}", f"{np.mean(values):.3f} ({each})")


def hard_cases(bench: Bench) -> None:
    """Short texts by few writers, and texts without spaces. Half of the Japanese authors chose the default."""
    cases = {
        "federalist": list(works(bench.corpora / "federalist/known").values()),
        "japanese": list(works(bench.corpora / "japanese").values())[::2],
    }
    for name, authors in cases.items():
        files = [File(file, ()) for file in _flat(authors)]
        for method in (Method(), Method(mfw=100), Method(distance=Delta.WURZBURG)):
            told, free = (
                explore_files(files, replace(method, groups=count), Reader(Problems()))
                for count in (len(authors), None)
            )
            nearest = share([text.nearest.parent == text.file.parent for text in told.texts])
            untold = f"{len(free.groups)} groups of {sum(len(group.texts) for group in free.groups)} texts"
            figures = f"index {_index(told):.2f}; nearest by the same writer {nearest}; untold, {untold}"
            report(f"{name}, {method.distance} {method.mfw or ''}", figures)


def _mixtures(authors: Authors) -> Iterator[tuple[str, Authors]]:
    yield "all authors", authors
    for size in (4, 2):
        for start in range(0, min(4 * size, len(authors) - size + 1), size):
            yield f"{size} authors", authors[start : start + size]
    for start in range(0, min(24, len(authors) - 5), 6):
        yield "two texts by each of 6", [own[:2] for own in authors[start : start + 6]]
    yield "a pair by every third author", [own[: 1 + (at % 3 == 0)] for at, own in enumerate(authors)]
    yield "one text by each author", [own[:1] for own in authors]
    for size in (8, 4):
        for start in range(0, min(3 * size, len(authors) - size + 1), size):
            yield f"one text by each of {size}", [own[:1] for own in authors[start : start + size]]
    for own in [own for own in authors if len(own) > 3][:5]:
        yield "one author", [own]


def groups(bench: Bench) -> None:
    """With the number of groups left to the product, also where few texts or none have a partner."""
    problems = [next((bench.corpora / "fanfiction").glob(f"pan18-{name}")) for name in ("pl-7", "it-5", "sp-9")]
    corpora: dict[str, Sequence[Authors]] = {
        "novels": list(_sets(bench.corpora / "novels")),
        "blogs": list(_sets(bench.corpora / "blogs")),
        "japanese": [list(works(bench.corpora / "japanese").values())[4::2]],
        "fan fiction": list(map(_fan_fiction, problems)),
    }
    for corpus, sets in corpora.items():
        cases, pure = defaultdict[str, list[Exploration]](list), defaultdict[bool, list[bool]](list)
        for name, authors in (case for whole in sets for case in _mixtures(whole)):
            files = [File(file, ()) for file in _flat(authors)]
            cases[name].append(explore_files(files, Method(), Reader(Problems(), workers=1)))
        for name, runs in cases.items():
            grouped, mixed = [], []
            for found in runs:
                writers = [{found.texts[text].file.parent.name for text in group.texts} for group in found.groups]
                grouped += [bool(text.group) for text in found.texts]
                mixed += [bool(text.group and len(writers[text.group - 1]) > 1) for text in found.texts]
                for group, own in zip(found.groups, writers, strict=True):
                    pure[(group.stability or 0) >= STABLE].append(len(own) == 1)
            figures = f"in a group {share(grouped)}; with a stranger {share(mixed)}; "
            if name.startswith("one "):
                report(f"{corpus}, {name}", f"{figures}no groups {share([not found.groups for found in runs])}")
            else:
                report(f"{corpus}, {name}", f"{figures}index {np.mean(list(map(_index, runs))):.2f}")
        for stable, outcomes in sorted(pure.items()):
            report(f"{corpus}, {'stable' if stable else 'unstable'} groups that have one writer", share(outcomes))


def speed(bench: Bench) -> None:
    """The whole command with one worker, against reading and tokenising the same files once, as ingest does."""
    cases = {
        "33 novelists": _flat(next(_sets(bench.corpora / "novels"))),
        "2,000 blog texts": _flat(list(works(bench.corpora / "blogs").values())[:400]),
    }
    for number, (name, files) in enumerate(cases.items()):
        folder, started = linked(files, bench.scratch / f"explore-{number}"), time.perf_counter()
        for file in files:
            file_tokens(file.read_bytes(), file.name, "mis" if number else "en")
        once = time.perf_counter() - started
        for options in ((), ("--report", bench.scratch / "explore.html")):
            run = quillprint("explore", folder, "--workers", 1, "--language", "mis" if number else "en", *options)
            figures = f"{run.seconds / once:.2f} ({run.seconds:.1f} s, {run.peak_bytes / 2**20:,.0f} MiB)"
            report(f"explore {name}{', with the report' if options else ''}: times one reading", figures)
