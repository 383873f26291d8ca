"""Imports run one way, protobuf messages stay at the edges, and only the command line knows its own flags."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED, SERVICES = ROOT / "shared/quillprint", ROOT / "services/quillprint"
EDGES = (
    *("v1/", "rpc/", "client/", "serving/"),
    *("ingest/service.py", "ingest/casework/service.py", "search/service.py", "classifier/service.py"),
    "classifier/ingest_link.py",  # a client of ingest
    "casework/stored_form.py",  # a case is stored as a message
    "cli/commands/serve.py",  # a client of the health service
)
"""The folders and modules that send, receive or store protobuf messages."""


def imports(root):
    """The parts of the package that each part under `root` imports."""
    found = {}
    for file in root.rglob("*.py"):
        part, nodes = file.relative_to(root).parts[0].removesuffix(".py"), ast.walk(ast.parse(file.read_bytes()))
        names = [f"{node.module}.{node.names[0].name}" for node in nodes if isinstance(node, ast.ImportFrom)]
        used = {name.split(".")[1] for name in names if name.startswith("quillprint.")}
        found.setdefault(part, set()).update(used - {part})
    return found


def test_imports_run_one_way():
    shared, services = imports(SHARED), imports(SERVICES)
    TopologicalSorter(shared | services).prepare()  # raises at a cycle
    assert not set().union(*shared.values()) & set(services)
    for service in ("ingest", "search", "classifier"):
        assert not services[service] & set(services)
    assert "rpc" not in shared["store"]


def imports_protobuf(file):
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names += [f"{getattr(node, 'module', '')}.{alias.name}" for alias in node.names]
    return any(re.search(r"quillprint\.v1\b|google\.protobuf|_pb2", name) for name in names)


def test_protobuf_messages_stay_at_the_edges():
    files = {file.relative_to(root).as_posix(): file for root in (SHARED, SERVICES) for file in root.rglob("*.py")}
    users = [name for name, file in files.items() if imports_protobuf(file)]
    assert [name for name in users if not name.startswith(EDGES)] == []
    assert [edge for edge in EDGES if not any(name.startswith(edge) for name in users)] == []


@pytest.mark.parametrize("root", [SHARED, SERVICES / "ingest", SERVICES / "search", SERVICES / "classifier"])
def test_no_flag_or_command_is_named(root):
    files = [file for file in root.rglob("*") if file.suffix in (".py", ".html") and "_pb2" not in file.name]
    pattern = re.compile(r"""`quillprint |[ `"(]--[a-z]+\b(?![-\w]*[:)])|QUILLPRINT_""")
    assert [file.name for file in files if pattern.search(file.read_text(encoding="utf-8"))] == []
