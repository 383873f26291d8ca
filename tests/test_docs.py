import io
import re
import subprocess
from contextlib import chdir, redirect_stdout
from pathlib import Path

import pytest

from quillprint.serving import Access, ServerOptions, serving
from tests.deploy.cluster import tool
from tests.systems import posix
from tests.texts import held_back, known, write_folder

ROOT = Path(__file__).parents[1]


def examples(language, page="api.md"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S)


@pytest.fixture(scope="module")
def first_example(tmp_path_factory):
    """The folder in which it ran, and what it printed."""
    folder = tmp_path_factory.mktemp("example")
    write_folder(folder / "known", known("Jefferson", "Coolidge", "Reagan"))
    (folder / "questioned.txt").write_text(held_back("Coolidge"), encoding="utf-8")
    with chdir(folder), redirect_stdout(io.StringIO()) as printed:
        exec(examples("python")[0], {})
    return folder, printed.getvalue()


@pytest.fixture
def its_server(first_example, monkeypatch):
    monkeypatch.chdir(first_example[0])
    monkeypatch.setenv("QUILLPRINT_TOKEN", "t" * 20)
    with serving("data", ServerOptions(listen="127.0.0.1:0", access=Access(read_token="t" * 20))) as address:
        monkeypatch.setenv("QUILLPRINT_SERVER", address)
        monkeypatch.setenv("QUILLPRINT_INGEST_SERVER", address)
        yield


def test_the_python_examples_run(first_example, its_server, capsys):
    assert first_example[1].startswith("attributed Coolidge")
    exec(examples("python")[1], {})
    assert capsys.readouterr().out == "3 authors\nCoolidge\n"


@posix
def test_the_grpcurl_example_runs(its_server):
    tool("grpcurl")
    printed = subprocess.run(["sh", "-ec", *examples("sh")], capture_output=True, text=True, check=True).stdout
    for expected in ("quillprint.v1.SearchService", "CORPUS_STATE_READY", "VERDICT_ATTRIBUTED", '"author": "Coolidge"'):
        assert expected in printed


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
