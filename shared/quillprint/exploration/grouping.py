"""Which branches of a tree are groups, and how well each group holds. A branch is given as its node in the tree."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.exploration.trees import Tree

# Chosen on the sets that benchmarks/exploration.py leaves out. The first three are in deviations of a distance.
_FEW_MEMBERS, _FEW_MEMBERS_AMONG_GROUPS, _FEW_OUTSIDERS = 2.0, 0.5, 4.0
_SEVERAL_GROUPS, _MOST_TEXTS = 4, 0.75


def main_branches(tree: Tree, count: int) -> list[int]:
    """Exactly `count` branches that hold every text between them, even where forks tie."""
    return tree.top(count)[1] if count > 1 else [tree.root]


def membership(tree: Tree, branches: Sequence[int]) -> Ints:
    """For each text, the place of its branch in `branches`, or -1 if it is in none."""
    places = np.full(tree.leaves, -1)
    for place, branch in enumerate(branches):
        places[tree.below(branch)] = place
    return places


def margins(distances: Floats, tree: Tree, noise: float) -> Floats:
    """For each node, how far its texts stand apart from the rest, or 0 where chance could explain it.

    Every text has a mean distance to a branch's texts. The margin is the nearest outsider's less the farthest member's.
    Even unrelated texts make branches with some margin, the more so when few texts are inside or few outside. But
    chance seldom sorts most of the texts into several such branches at once, so where that happens, less is asked.

    `distances` is square. `noise` is how much a distance typically changes with the choice of words.
    """
    low, high = np.quantile(distances[np.triu_indices(tree.leaves, 1)], [0.6, 0.9])
    # The larger distances are between strangers, even among two writers. These quantiles are about a deviation apart.
    deviation, nodes = np.hypot(high - low, noise), tree.root + 1
    found, sizes = np.zeros(nodes), np.full(nodes, 2)
    for node, sums in islice(_summed(tree, distances), tree.leaves - 2):  # the root has no outsider
        members = tree.below(node)
        sizes[node] = len(members)
        found[node] = np.delete(sums, members).min() / len(members) - sums[members].max() / (len(members) - 1)
    strict, lenient = (
        np.where(found > deviation * (few / (sizes - 1) + _FEW_OUTSIDERS / (tree.leaves - sizes)), found, 0)
        for few in (_FEW_MEMBERS, _FEW_MEMBERS_AMONG_GROUPS)
    )
    branches = supported_branches(tree, lenient)
    is_sorted = len(branches) >= _SEVERAL_GROUPS and sizes[branches].sum() >= _MOST_TEXTS * tree.leaves
    return lenient if is_sorted else strict


def supported_branches(tree: Tree, margin_of: Floats) -> list[int]:
    """The branches with a margin, which may be none. Where they nest, those that give the texts most margin in all."""
    best: dict[int, tuple[int, float, list[int]]] = {leaf: (1, 0, []) for leaf in range(tree.leaves)}
    for node, children in enumerate(tree.children, tree.leaves):
        sizes, totals, branches = zip(*map(best.pop, children), strict=True)
        whole, parts = sum(sizes) * margin_of[node], sum(totals)
        chosen = [node] if whole > parts else [branch for own in branches for branch in own]
        best[node] = sum(sizes), max(whole, parts), chosen
    return best[tree.root][2]


def stabilities(groups: Ints, others: Sequence[Tree]) -> Floats:
    """For each group of a `membership`, its Jaccard overlap with the likest fork of each other tree, on average."""
    belongs = (groups[:, None] == np.arange(groups.max() + 1)).astype(np.float32)
    sizes, counted = belongs.sum(axis=0), np.column_stack([belongs, np.ones(len(groups), np.float32)])
    best = np.zeros((len(others), len(sizes)))
    for own, tree in zip(best, others, strict=True):
        for _, sums in _summed(tree, counted):
            shared, size = sums[:-1], sums[-1]
            np.maximum(own, shared / (sizes + size - shared), out=own)
    return np.asarray(best.mean(axis=0))


def _summed(tree: Tree, rows: Floats) -> Iterator[tuple[int, Floats]]:
    """Each fork of a binary tree, with the sum of its leaves' rows."""
    sums = dict(enumerate(rows))
    for node, (first, second) in enumerate(tree.children, tree.leaves):
        sums[node] = sums.pop(first) + sums.pop(second)
        yield node, sums[node]
