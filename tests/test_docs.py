import io
import re
import subprocess
from contextlib import chdir, redirect_stdout
from pathlib import Path

import pytest
from typer.main import get_command

from docs.generate import filled
from quillprint.cli.main import app
from quillprint.client import Client
from quillprint.serving import Access, ServerOptions, serving
from tests.deploy.cluster import tool
from tests.systems import posix
from tests.texts import held_back, known, write_folder

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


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


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@each_page
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert text == filled(text), "run `make docs`"


@each_page
def test_the_commands_shown_take_their_options(page):
    for line in re.findall(r"(?:^|^\$ |`)quillprint ([^`#\n]+)", page.read_text(encoding="utf-8"), re.M):
        command, words = get_command(app), line.split()
        if words[0] == "COMMAND":
            continue
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert {word for word in words if word.startswith("--")} <= {
            name for one in command.params for name in one.opts
        }


def test_the_architecture_lists_every_package():
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("| Root |")[2].partition("\n\n")[0]
    sources = [*ROOT.glob("s*/quillprint/*.py"), *(init.parent for init in ROOT.glob("s*/quillprint/*/__init__.py"))]
    assert set(re.findall(r"`(\w+)`", table)) == {source.stem for source in sources}


def test_the_pages_that_the_source_names_exist():
    sources = [
        path for pattern in ("shared/**/*.py", "services/**/*.py", "protos/**/*.proto") for path in ROOT.glob(pattern)
    ]
    named = {name for path in sources for name in re.findall(r"docs/(\w+\.md)", path.read_text(encoding="utf-8"))}
    assert named and named <= {page.name for page in PAGES}


def test_the_client_has_the_methods_that_are_listed():
    table = (ROOT / "docs/api.md").read_text(encoding="utf-8").partition("| For | Methods |")[2].partition("\n\n")[0]
    methods = set(re.findall(r"`(\w+)`", table))
    assert "attribute" in methods and methods <= set(dir(Client))
