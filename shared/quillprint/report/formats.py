"""Tables as CSV and trees as Newick, in which a user's text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from quillprint.answers.display import Row
from quillprint.report.figures import plain

if TYPE_CHECKING:
    from quillprint.exploration.trees import Tree

_STARTS_FORMULA = tuple("=+-@＝＋－＠")


def csv_of(lines: Iterable[Iterable[object]]) -> str:
    """A text that a spreadsheet would run as a formula gets an apostrophe before it. Numbers keep six digits."""
    written = io.StringIO()
    csv.writer(written).writerows(map(_cell, line) for line in lines)
    return written.getvalue()


def csv_of_rows(rows: Sequence[Row]) -> str:
    names = list(dict.fromkeys(name for row in rows for name in row))
    return csv_of([names, *(map(row.get, names) for row in rows)])


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6g}"
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_STARTS_FORMULA) else value


def newick(tree: "Tree", names: Sequence[str]) -> str:
    """With the lengths of its branches or, for a consensus, each fork's support in per cent."""
    quoted = (plain(name, 10_000).replace("'", "''") for name in names)
    nodes, heights = {leaf: f"'{name}'" for leaf, name in enumerate(quoted)}, [0.0] * tree.leaves + list(tree.heights)
    for fork, children in enumerate(tree.children):
        node = tree.leaves + fork
        lengths = ("" if tree.support else f":{heights[node] - heights[child]:.6f}" for child in children)
        branches = ",".join(nodes.pop(child) + length for child, length in zip(children, lengths, strict=True))
        nodes[node] = f"({branches}){f'{100 * tree.support[fork]:.0f}' if tree.support else ''}"
    return f"{nodes[tree.root]};\n"
