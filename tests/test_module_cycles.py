"""No module imports itself by way of others, not even inside a function."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imported(node):
    """The names that are imported when the code runs, which leaves out those for the type checker."""
    if isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


def test_no_package_has_a_cycle_among_its_modules():
    files = {
        ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): file
        for root in (ROOT / "shared", ROOT / "services")
        for file in root.glob("quillprint/**/*.py")
    }
    graph = {
        module: {name if name in files else name.rpartition(".")[0] for name in imported(ast.parse(file.read_bytes()))}
        for module, file in files.items()
    }
    assert "quillprint.corpus_files.messages" in graph["quillprint.corpus_files.finding"]
    TopologicalSorter(graph).prepare()  # raises at a cycle, and names its modules
