import json
import os
import re
import subprocess
import sys

import pytest

from tests.systems import posix
from tests.texts import addresses, held_back, known, passage, write_folder

THREE = ("Jefferson", "Coolidge", "Reagan")


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "known", known(*THREE, count=3))


@pytest.fixture
def save(tmp_path):
    def save(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def test_ingest_then_attribute(cli, folder, save):
    ingested = cli("ingest", folder)
    assert "9 added" in ingested.out
    assert "3 authors, 9 documents" in ingested.out
    assert "folder" in ingested.err
    assert "Corpus: default" in ingested.err
    files = [save(f"q/{name}.txt", held_back(name)) for name in sorted(THREE)]
    lines = cli("attribute", files[0].parent, "--closed-set", "--json").lines
    assert [(one["file"], one["verdict"], one["author"]) for one in lines] == [
        (str(file), "attributed", file.stem) for file in files
    ]
    assert sum(one["probability"] for one in lines[0]["candidates"]) == pytest.approx(1)
    assert "attributed to Reagan" in cli("attribute", files[2], "--closed-set").out
    first = cli("list", "--json").lines[0]
    assert (first["author"], first["title"], first["words"]) == (
        "Coolidge",
        "address 0",
        len(addresses("Coolidge")[0].split()),
    )


def test_the_same_answer_alone_in_a_batch_and_in_another_corpus(cli, folder, save):
    cli("ingest", folder)
    for name in reversed(THREE):
        cli("ingest", folder / name, "--author", name, "--corpus", "piecemeal")
    files = [save(f"q/{name}.txt", passage(held_back(name), 300)) for name in sorted(THREE)]
    batch = [one["candidates"] for one in cli("attribute", *files, "--json").lines]
    assert [cli("attribute", file, "--json").lines[0]["candidates"] for file in files] == batch
    assert [
        one["candidates"] for one in cli("attribute", *files, "--json", QUILLPRINT_CORPUS="piecemeal").lines
    ] == batch


def test_two_authors_with_500_words_each(cli, save):
    for name in ("Jefferson", "Obama"):
        cli("ingest", save(f"{name}.txt", passage(addresses(name)[0], 500)), "--author", name)
    for name in ("Jefferson", "Obama"):
        (line,) = cli("attribute", save("q.txt", passage(held_back(name), 500)), "--closed-set", "--json").lines
        assert line["candidates"][0]["author"] == name


@pytest.mark.parametrize("profile", ["adaptive", "s3"])
def test_ties_show_as_ties(cli, save, profile, tmp_path):
    first, *middle, last = re.sub("[^a-z ]", "", passage(addresses("Grant")[0], 1700).lower()).split(" the ")
    middle = [" ".join(part.split()[:4]) for part in middle]
    for author, order in ("A", middle), ("B", middle[::-1]):  # other texts, but the same words and short sequences
        save(f"known/{author}/text.txt", " and so on and on ".join([first, *order, last]))
    words = len(" and so on and on ".join([first, *middle, last]).split())
    cli("ingest", tmp_path / "known", "--profile", profile, "--chunk-words", words)
    (line,) = cli("attribute", save("q.txt", held_back("Grant")), "--closed-set", "--json").lines
    assert (line["verdict"], line["author"]) == ("inconclusive", None)
    assert [(one["probability"], one["rank"]) for one in line["candidates"]] == [(0.5, 1), (0.5, 1)]


def test_what_cannot_work_says_why(cli, folder, save, tmp_path):
    question = save("q.txt", held_back("Reagan"))
    assert "quillprint ingest" in cli("attribute", question, status=1).err
    (tmp_path / "empty").mkdir()
    assert "holds no texts" in cli("ingest", tmp_path / "empty", status=1).err
    assert "no such file" in cli("ingest", tmp_path / "missing", status=1).err
    assert "--author" in cli("ingest", folder / "Reagan", status=2).err
    assert "adaptive, s3" in cli("ingest", folder, "--profile", "s4", status=2).err
    assert cli("corpus", "list", "--json").lines == []
    cli("ingest", folder / "Reagan", "--author", "Reagan")
    assert "has 1 author" in cli("attribute", question, status=1).err
    assert "corpus list" in cli("list", "--corpus", "defualt", status=1).err
    assert "cannot be used" in cli("list", "--data", question, status=1).err
    cli("ingest", folder)
    assert "low < high" in cli("attribute", question, "--percentiles", 80, 20, status=2).err
    assert "no author 'Nixon'" in cli("attribute", question, "--candidates", "Reagan,Nixon", status=1).err


def test_one_bad_file_leaves_the_others_answered(cli, folder, save):
    save("known/Reagan/broken.pdf", "%PDF-1.4 and no more")
    save("known/stray.txt", held_back("Grant"))
    save("known/Reagan/.hidden.txt", "x")
    ingested = cli("ingest", folder, status=1)
    assert "9 added, 2 refused" in ingested.out
    assert "stray.txt: It lies in no author's folder" in ingested.err
    files = save("short.txt", passage(held_back("Reagan"), 20)), save("long.txt", held_back("Reagan"))
    short, long = cli("attribute", *files, "--closed-set", "--json", status=1).lines
    assert "has 20 words" in short["error"]
    assert long["author"] == "Reagan"


def test_authors_from_file_names(cli, save):
    for name in ("Grant_First_Address.txt", "Van_Buren_-_Second.TXT"):
        folder = save(f"flat/{name}", "x").parent
    assert [(one["author"], one["title"]) for one in cli("ingest", folder, "--dry-run", "--json").lines] == [
        *(("Grant", "First_Address"), ("Van_Buren", "Second"))
    ]
    save("flat/nameless.txt", "x")
    assert "nothing was stored" in cli("ingest", folder, status=2).err


def test_managing_a_corpus(cli, folder, save):
    cli("ingest", folder, "--corpus", "c")
    changed = save("address 0.txt", passage(addresses("Reagan")[0], 1500))
    assert "1 replaced" in cli("ingest", changed, "--author", "Reagan", "--replace", "--corpus", "c").out
    cli("rename", "Reagan", "[bold]Reagan, R.[/]", "--corpus", "c")
    assert "[bold]Reagan, R.[/]" in cli("list", "--corpus", "c").out
    question = save("q.txt", addresses("Reagan")[5])
    (line,) = cli(
        "attribute", question, "--candidates", "[bold]Reagan, R.[/],coolidge", "--corpus", "c", "--json"
    ).lines
    assert [one["author"] for one in line["candidates"]] == ["[bold]Reagan, R.[/]", "Coolidge"]
    assert "--id" in cli("remove", "--corpus", "c", status=2).err
    assert "empty" in cli("remove", "--author", "Coolidge", "--title", "", "--corpus", "c", status=2).err
    assert "2 authors, 6 documents" in cli("remove", "--author", "Jefferson", "--corpus", "c").out
    assert cli("refit", "--profile", "s3", "--corpus", "c", "--json").lines[0]["dimensions"] == 40
    assert "s3" in cli("info", "--corpus", "c").out
    assert "--yes" in cli("corpus", "delete", "c", status=2).err
    assert "ready" in cli("corpus", "list").out
    cli("corpus", "delete", "c", "--yes")
    assert cli("corpus", "list", "--json").lines == []


def test_features_with_and_without_a_corpus(cli, folder, save):
    (line,) = cli("features", save("tiny.txt", "Dogs bark, cats sleep."), "--json").lines
    assert (len(line["features"]), line["features"]["words"], line["features"]["commas"]) == (56, 4, 1)
    cli("ingest", folder)
    question = save("q.txt", "the cat " * 100)
    assert cli("features", question, "--json").lines[0]["features"]["the"] == 500
    assert "depart most" in cli("features", question).out
    assert "yule_k" in cli("features", question, "--profile", "s3").out


def test_the_demo_is_mostly_right_and_leaves_nothing(cli, tmp_path):
    lines = cli("demo", "--json").lines
    assert len(lines) > 35
    assert sum(line["candidates"][0]["author"] == line["truth"] for line in lines) >= 0.9 * len(lines)
    assert not (tmp_path / "data").exists()


def test_help_imports_nothing_heavy():
    code = "import sys; from quillprint.cli.main import main; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout.split()
    assert not {"numpy", "grpc", "scipy", "qdrant_edge", "rich", "structlog", "nltk", "matplotlib"} & set(modules)


@posix
def test_a_terminal_gets_progress_bars(executable, folder, tmp_path):
    ours, theirs = os.openpty()
    command = [executable, "ingest", folder, "--json", "--data", tmp_path / "data"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(theirs)
        drawn = b""
        while b"Ready for questions" not in drawn:
            drawn += os.read(ours, 65536)
        assert len([json.loads(line) for line in process.stdout]) == 9
    os.close(ours)
    assert b"0/9" in drawn


@posix
def test_serve(cli, executable, folder, save, tmp_path):
    assert "loopback" in cli("serve", "--listen", "0.0.0.0:0", status=2).err
    command = [executable, "serve", "--listen", "127.0.0.1:0", "--json", "--data", tmp_path / "served"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = json.loads(process.stdout.readline())["address"]
            cli("ingest", folder, "--server", address)
            question = save("q.txt", held_back("Reagan"))
            assert "to Reagan" in cli("attribute", question, "--closed-set", QUILLPRINT_SERVER=address).out
            process.terminate()
            events = [json.loads(line) for line in process.communicate(timeout=60)[1].splitlines()]
        finally:
            process.kill()
    assert process.returncode == 0
    methods = {event.get("method", "").rpartition("/")[2] for event in events}
    assert {"AddDocuments", "Attribute", "SearchFragments"} <= methods
    assert "No Quillprint server answers" in cli("list", "--server", address, status=1).err
    assert not (tmp_path / "data").exists()
