"""`compare`"""

import hashlib
import shutil

import pytest

from quillprint.client import sides
from tests.casework import BOUGHT, CLASS, WRITER, essay, essays, write_table
from tests.texts import passage, write_folder

OTHERS = [name for name in CLASS if name != WRITER]


@pytest.fixture
def known(tmp_path):
    return write_folder(tmp_path, essays([WRITER], 0, 1, 3)) / WRITER


@pytest.fixture
def new(tmp_path):
    (path := tmp_path / "new.txt").write_text(essay(WRITER, 2), encoding="utf-8")
    return path


@pytest.fixture
def reference(tmp_path):
    return write_folder(tmp_path / "reference", essays(OTHERS, 1, 2))


def test_one_line_for_the_comparison_and_no_data_folder(cli, known, new, reference, tmp_path):
    (line,) = cli("compare", known, new, "--reference", reference, "--json").lines
    assert (line["verdict"], line["log10_likelihood_ratio"] > 0.5) == ("consistent", True)
    archives = [shutil.make_archive(tmp_path / folder.name, "zip", folder) for folder in (known, reference)]
    (zipped,) = cli("compare", archives[0], new, "--reference", archives[1], "--json").lines
    assert zipped["reasons"] == line["reasons"]
    new.write_text(BOUGHT, encoding="utf-8")
    assert "against the known writer" in cli("compare", known, new, "--reference", reference).out
    assert not (tmp_path / "data").exists()


def test_without_a_reference_it_shows_the_measures_and_says_what_to_bring(cli, known, new, tmp_path):
    (line,) = cli("compare", known, new, "--json").lines
    assert (line["verdict"], line["log10_likelihood_ratio"]) == ("inconclusive", None)
    shown = cli("compare", known, new).out
    for phrase in ("Bring texts of the same kind", "--reference", "Words in a sentence", "Commas"):
        assert phrase in shown
    assert "Likelihood ratio" not in shown
    assert not (tmp_path / "data").exists()


def test_the_reference_is_unlabelled_files_or_else_the_corpus(cli, known, new, reference, tmp_path):
    (flat := tmp_path / "flat").mkdir()
    for number, name in enumerate(OTHERS):
        (flat / f"{number}.txt").write_text(essay(name, 1), encoding="utf-8")
    compared = cli("compare", known, new, "--reference", flat)
    assert f"{len(OTHERS)} texts taken to be by one writer each" in compared.err
    assert "for the known writer (log10" in compared.out
    cli("ingest", reference)
    assert "of corpus default" in cli("compare", known, new, "--json").lines[0]["population"]
    assert "no corpus 'defualt'" in cli("compare", known, new, "--corpus", "defualt", status=1).err


def test_the_report_lists_both_sides_and_the_reference(cli, known, new, reference, tmp_path):
    (reference / OTHERS[0] / "broken.pdf").write_text("%PDF-1.4 and no more")
    report = tmp_path / "report.html"
    refused, line = cli("compare", known, new, "--reference", reference, "--report", report, "--json", status=1).lines
    assert (refused["file"], line["verdict"]) == (str(reference / OTHERS[0] / "broken.pdf"), "consistent")
    page = report.read_text(encoding="utf-8")
    assert all(hashlib.sha256(file.read_bytes()).hexdigest() in page for file in [new, *known.iterdir()])
    assert all(hashlib.sha256(file.read_bytes()).hexdigest() in page for file in reference.glob("*/*"))
    assert "broken.pdf. Left out." in page


def messages(name, *numbers):
    return [(name, passage(essay(name, number), 30, start)) for number in numbers for start in range(0, 1200, 30)]


@pytest.mark.parametrize("most", [3000, 100], ids=["one to a file", "several to a file"])
def test_tables_of_messages(cli, tmp_path, monkeypatch, most):
    monkeypatch.setattr(sides, "_MOST_MESSAGES", most)
    ours = write_table(tmp_path / "ours.csv", [*messages(WRITER, 0, 1, 3), (WRITER, "ja ja")])
    asked = write_table(tmp_path / "asked.csv", messages(WRITER, 2))
    others = write_table(tmp_path / "others.csv", [row for name in OTHERS for row in messages(name, 1, 2)])
    compared = cli("compare", ours, asked, "--reference", others, "--json")
    (line,) = compared.lines
    assert (line["words"], line["known_words"], line["log10_likelihood_ratio"] > 0) == (1200, 3602, True)
    assert f"{len(OTHERS)} named writers" in compared.err
    assert "count as one writer's" in cli("compare", others, asked, status=2).err


def test_what_cannot_work_says_why(cli, known, new, tmp_path):
    assert "No questioned text" in cli("compare", known, tmp_path / "missing", status=1).err
    (tmp_path / "empty").mkdir()
    assert "No reference text" in cli("compare", known, new, "--reference", tmp_path / "empty", status=1).err
    page = new.rename(new.with_suffix(".html"))
    assert "would overwrite" in cli("compare", known, page, "--report", page, status=2).err
    new.write_text("Too short to judge.")
    assert "has 4 words" in cli("compare", known, new, status=1).err
