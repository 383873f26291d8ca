"""Ward's tree of some texts, and the consensus of several such trees."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage

from quillprint.arrays import Floats


def ward(distances: Floats) -> Floats:
    """SciPy's linkage matrix, from condensed distances."""
    return np.asarray(linkage(distances, "ward"))


@dataclass(frozen=True)
class Tree:
    """The leaves are numbered from 0. Fork i is node `leaves + i`, and comes after its children; the last is the root.

    It is flat since a tree of thousands of texts can be too deep for recursion.
    """

    leaves: int
    children: tuple[tuple[int, ...], ...]
    heights: tuple[float, ...]
    """Each fork has a height. In a consensus it is the number of forks down to the farthest leaf."""
    support: tuple[float, ...] = ()
    """In a consensus, the share of the trees that have each fork."""

    @classmethod
    def of(cls, merges: Floats) -> "Tree":
        return cls(len(merges) + 1, tuple(map(tuple, merges[:, :2].astype(int).tolist())), tuple(merges[:, 2].tolist()))

    @property
    def root(self) -> int:
        return self.leaves + len(self.children) - 1

    def below(self, node: int) -> list[int]:
        """Its leaves, in the order in which they are drawn."""
        found, waiting = [], [node]
        while waiting:
            if (node := waiting.pop()) < self.leaves:
                found.append(node)
            else:
                waiting += self.children[node - self.leaves][::-1]
        return found

    def top(self, branches: int) -> tuple["Tree", list[int]]:
        """Of a binary tree: the part above this many branches, and the node that each of its leaves stands for."""
        first = len(self.children) - branches + 1
        forks = self.children[first:]
        cut = [node for fork in forks for node in fork if node < self.leaves + first]
        numbers = {node: number for number, node in enumerate([*cut, *range(self.leaves + first, self.root + 1)])}
        return Tree(len(cut), tuple(tuple(numbers[node] for node in fork) for fork in forks), self.heights[first:]), cut


def consensus(trees: Sequence[Tree]) -> Tree:
    """The forks that more than half of the trees have. Branches are ordered as in the last tree."""
    leaves, counts = trees[0].leaves, Counter(clade for tree in trees for clade in _clades(tree))
    clades = sorted((clade for clade, count in counts.items() if 2 * count > len(trees)), key=int.bit_count)
    order = trees[-1].below(trees[-1].root)
    highest, heights, children = list(range(leaves)), [0.0] * leaves, []
    for node, clade in enumerate(clades, leaves):
        members = [leaf for leaf in order if clade >> leaf & 1]
        children.append(tuple(dict.fromkeys(highest[leaf] for leaf in members)))
        heights.append(1 + max(heights[child] for child in children[-1]))
        for leaf in members:
            highest[leaf] = node
    return Tree(leaves, tuple(children), tuple(heights[leaves:]), tuple(counts[clade] / len(trees) for clade in clades))


def _clades(tree: Tree) -> list[int]:
    """Each fork's leaves, as the bits of a number."""
    bits = [1 << leaf for leaf in range(tree.leaves)]
    for fork in tree.children:
        bits.append(sum(bits[child] for child in fork))
    return bits[tree.leaves :]
