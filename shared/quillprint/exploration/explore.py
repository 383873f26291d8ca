"""Which of some texts are alike: their trees, groups, map and nearest neighbours."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

import numpy as np
from scipy.spatial.distance import squareform

from quillprint.answers.display import Displayed
from quillprint.arrays import Floats
from quillprint.corpus_files.files import File
from quillprint.errors import require
from quillprint.exploration.deltas import components, deltas, profiles, z_scores
from quillprint.exploration.frequencies import Frequencies, TermCounts, frequencies
from quillprint.exploration.grouping import main_branches, margins, membership, stabilities, supported_branches
from quillprint.exploration.labels import labels_of
from quillprint.exploration.method import Delta, Method
from quillprint.exploration.reading import Reader
from quillprint.exploration.trees import Tree, consensus, ward
from quillprint.runtime.progress import Progress, tracked
from quillprint.text.sketches import SketchIndex, sketch_of
from quillprint.text.tokens import Tokens

FEWEST_TEXTS, MOST_TEXTS = 3, 5000
STABLE = 0.85
"""The stability from which a group is called stable."""
RESAMPLES = 20
_CONSENSUS_STEPS = 10
_NEIGHBOURS = 3
_SHARED_WORDING = 0.2


@dataclass(frozen=True)
class Neighbour:
    file: Path
    distance: float


@dataclass(frozen=True, kw_only=True)
class ExploredText:
    file: Path
    name: str
    """Its path below the folder that holds all the texts."""
    label: str | None
    words: int
    group: int | None
    """Groups are numbered from 1, in the order of the dendrogram. It is None if the text is in no group."""
    stability: float | None
    """This is the stability of the text's group."""
    nearest: Path
    distance: float
    x: float
    y: float
    shares_wording_with: Path | None
    """A text that has a fifth or more of this one's wording."""
    neighbours: tuple[Neighbour, ...]


@dataclass(frozen=True)
class Group:
    number: int
    texts: tuple[int, ...]
    stability: float | None
    """From 0 to 1: how much of it stays together when a random half of the words is used. None for a lone text."""
    supported: bool
    """Whether it stands further apart than chance would put it. Only a group that was asked for can fail to."""

    @property
    def stable(self) -> bool:
        return (self.stability or 0) >= STABLE


@dataclass(frozen=True, kw_only=True, eq=False)
class Exploration(Displayed, rows="texts"):
    method: Method
    """With the number of words that were in fact counted."""
    language: str
    texts: tuple[ExploredText, ...] = field(repr=False)
    groups: tuple[Group, ...] = field(repr=False)
    frequencies: Frequencies = field(repr=False)
    distances: Floats = field(repr=False)
    """(texts, texts)"""
    tree: Tree = field(repr=False)
    consensus: Tree = field(repr=False)
    consensus_mfw: tuple[int, ...]
    loadings: Floats = field(repr=False)
    """(words, 2) each word's correlation with the map's axes."""
    variance: tuple[float, float]
    """The share that each axis shows."""
    failed: tuple[Path, ...]


def explore_files(files: Sequence[File], method: Method, reader: Reader, *, labels: Path | None = None) -> Exploration:
    """`labels` is a label table. The same texts and method always give the same result."""
    require(len(files) <= MOST_TEXTS, f"There are {len(files):,} files, and at most {MOST_TEXTS:,} can be explored.")
    labelled = labels_of(files, labels)
    read, language = reader.read(files, _counted)
    require(len(read) >= FEWEST_TEXTS, f"Exploring needs at least {FEWEST_TEXTS} usable texts, not {len(read)}.")
    require((method.groups or 0) <= len(read), f"{len(read):,} texts cannot make {method.groups} groups.")
    paths, counts = [file.path for file in read], [counts for counts, _ in read.values()]
    table = frequencies(counts, method)
    scores = profiles(table.rates, method.distance)
    condensed = deltas(scores, method.distance)
    distances, tree = np.asarray(squareform(condensed), np.float64), Tree.of(ward(condensed))
    steps = sorted({max(2, len(table.words) * step // _CONSENSUS_STEPS) for step in range(1, _CONSENSUS_STEPS + 1)})
    trees, halves, noise = _other_trees(scores, condensed, method.distance, steps[:-1], reader.progress)
    groups = _groups(tree, margins(distances, tree, noise), halves, method.groups)
    group_of = {text: group for group in groups for text in group.texts}
    places, loadings, variance = components(z_scores(table.rates, method.distance), method.distance)
    sources, names = _sources([sketch for _, sketch in read.values()]), _names(paths)

    def described(index: int, file: File) -> ExploredText:
        nearest = [other for other in np.argsort(distances[index], kind="stable")[: _NEIGHBOURS + 1] if other != index]
        neighbours = tuple(Neighbour(paths[other], float(distances[index, other])) for other in nearest[:_NEIGHBOURS])
        group = group_of.get(index)
        return ExploredText(
            file=file.path,
            name=names[index],
            label=labelled.get(file),
            words=counts[index].words,
            group=group.number if group else None,
            stability=group.stability if group else None,
            nearest=neighbours[0].file,
            distance=neighbours[0].distance,
            x=float(places[index, 0]),
            y=float(places[index, 1]),
            shares_wording_with=paths[sources[index]] if index in sources else None,
            neighbours=neighbours,
        )

    return Exploration(
        method=replace(method, mfw=len(table.words)),
        language=language,
        texts=tuple(described(index, file) for index, file in enumerate(read)),
        groups=groups,
        frequencies=table,
        distances=distances,
        tree=tree,
        consensus=consensus([*trees, tree]),
        consensus_mfw=tuple(steps),
        loadings=loadings,
        variance=(float(variance[0]), float(variance[1])),
        failed=tuple(reader.problems.paths),
    )


def _counted(text: str, language: str, tokens: Tokens) -> tuple[TermCounts, str]:
    return TermCounts.of(tokens, language), sketch_of(text)


def _other_trees(
    scores: Floats, condensed: Floats, distance: Delta, steps: Sequence[int], progress: Progress
) -> tuple[list[Tree], list[Tree], float]:
    """The trees for each smaller number of words, those for random halves of the words, and by how much a distance
    on half of the words typically differs from the one in `condensed`."""
    words, random, scores = scores.shape[1], np.random.default_rng(0), scores.astype(np.float32)
    choices = [*map(np.arange, steps), *(np.sort(random.permutation(words)[: words // 2]) for _ in range(RESAMPLES))]
    trees, changes = [], []
    for columns in tracked(choices, "Resampling words", len(choices), progress):
        other = deltas(scores.take(columns, axis=1), distance)
        trees.append(Tree.of(ward(other)))
        changes.append(np.mean(np.square(other - condensed)))
    return trees[: len(steps)], trees[len(steps) :], float(np.sqrt(np.mean(changes[len(steps) :])))


def _groups(tree: Tree, margin_of: Floats, halves: Sequence[Tree], count: int | None) -> tuple[Group, ...]:
    branches = main_branches(tree, count) if count else supported_branches(tree, margin_of)
    row_of = np.argsort(tree.below(tree.root))
    branches.sort(key=lambda branch: row_of[tree.below(branch)[0]])
    stability = stabilities(membership(tree, branches), halves)
    return tuple(
        Group(
            place + 1,
            tuple(sorted(tree.below(branch))),
            float(stability[place]) if branch >= tree.leaves else None,
            bool(margin_of[branch]),
        )
        for place, branch in enumerate(branches)
    )


def _sources(sketches: Sequence[str]) -> dict[int, int]:
    """Texts that quote one another are near whoever wrote them."""
    index = SketchIndex(list(enumerate(sketches)))
    return {
        text: other
        for text, sketch in enumerate(sketches)
        for other, share in reversed(index.overlaps(sketch))
        if other != text and share >= _SHARED_WORDING
    }


def _names(paths: Sequence[Path]) -> list[str]:
    parts = [Path(os.path.abspath(path)).parts for path in paths]  # noqa: PTH100 (links are not followed)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*(path[:-1] for path in parts), strict=False))))
    return ["/".join(path[shared:]) for path in parts]
