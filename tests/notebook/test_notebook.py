import re
import subprocess
import sys
from pathlib import Path

import lxml.html
import pandas as pd
import pytest

from quillprint.client import DocumentHeader, Reason
from quillprint.notebook import SkippedFile, compare, explore, open_corpus, save
from tests.casework import CLASS, WRITER, essay, essays
from tests.systems import posix
from tests.texts import held_back, known, write_folder

MARKUP = "<img src=x> $1$"


@pytest.fixture
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QUILLPRINT_DATA", str(tmp_path / "data"))
    Path("questioned.txt").write_text(held_back("Coolidge"), encoding="utf-8")
    return write_folder(Path("known"), known("Jefferson", "Coolidge", "Reagan", count=4))


def test_the_example_in_the_manual(texts, cli):
    manual = (Path(__file__).parents[2] / "docs/scholars.md").read_text(encoding="utf-8")
    (example,), names = re.findall(r"```python\n(.*?)```", manual, re.S), {}
    exec(example, names)
    assert names["candidates"].loc[0, ["author", "verdict"]].tolist() == ["Coolidge", "attributed"]
    assert names["texts"].groupby("label")["group"].nunique().tolist() == [1, 1, 1]
    assert names["words"]["score"].is_monotonic_decreasing
    assert names["measures"].set_index("measure").loc["document_accuracy", "trials"] == 12
    assert {"dendrogram.svg", "dendrogram.nwk", "texts.csv"} <= {path.name for path in Path("figures").iterdir()}
    assert cli("attribute", "questioned.txt", "--corpus", "essays", "--json").lines[0]["author"] == "Coolidge"


def test_a_cell_may_be_run_again(texts, fails):
    (texts / "Reagan/broken.pdf").write_text("%PDF-1.4 and no more")
    open_corpus("a").ingest(texts)
    with open_corpus("b") as other, open_corpus("a") as again:
        files = pd.DataFrame(again.ingest("known").rows())
        assert files["outcome"].value_counts().to_dict() == {"unchanged": 12, "refused": 1}
        with fails(Reason.INVALID_REQUEST, "no such file"):
            other.ingest("missing")
        other.close()
        assert again.info().documents == 12
        with pytest.warns(SkippedFile, match="broken.pdf"):
            assert again.evaluate("questioned.txt", texts / "Reagan/broken.pdf", author="coolidge").makeup.files == 1


def test_calls_take_paths(small, tmp_path, fails):
    file = tmp_path / "essay.md"
    file.write_text(f"[A link](address)\n\n{held_back('Coolidge')}", encoding="utf-8")
    assert small.kept_text(file).startswith("A link")
    words = small.attribute(file.read_bytes(), file_name=file.name).words
    screened = small.screen([("Coolidge", "", file)])
    answers = small.attribute(file), small.segments(file), small.verify(file, author="Coolidge")
    assert [answer.words for answer in answers] == [words] * 3
    assert pd.DataFrame(screened.rows())["verification.words"].tolist() == [words]
    assert small.text(small.add(file, author="Coolidge", title="Essay").document.id).startswith("A link")
    with fails(Reason.UNREADABLE_FILE, "missing.txt"):
        small.attribute(tmp_path / "missing.txt")


@posix
def test_results_display_as_text_and_keep_their_styles_to_themselves(texts):
    (texts / "Coolidge").rename(texts / MARKUP)
    with open_corpus() as corpus:
        results = [corpus.ingest(texts), explore(texts), corpus.attribute(Path("questioned.txt"), detailed=True)]
        results += corpus.verify(Path("questioned.txt"), author=MARKUP), corpus.segments(Path("questioned.txt"))
        results += corpus.compare(texts / MARKUP, Path("questioned.txt")), corpus.screen_stored()
    for result in results:
        shown = lxml.html.fragment_fromstring(result._repr_html_())
        assert MARKUP in shown.text_content() or result is results[-2]  # a comparison names nobody
        assert (shown.findall(".//img"), "tex2jax_ignore" in shown.classes) == ([], True)
        rules = re.findall(r"^ *([^@/\s}].*?) \{", shown.findtext("style") or "", re.M)
        assert all(part.startswith(".quillprint") for rule in rules for part in rule.split(", "))
        assert len(pd.DataFrame(result.rows()))
    save(results[2], "answer.html")
    assert Path("answer.html").read_text(encoding="utf-8").count("<svg") == 1


def test_a_comparison_takes_folders_and_shows_its_case(tmp_path):
    reference = write_folder(tmp_path / "reference", essays([name for name in CLASS if name != WRITER], 1, 2))
    ours, new = write_folder(tmp_path, essays([WRITER], 0, 1, 3)) / WRITER, tmp_path / "new.txt"
    new.write_text(essay(WRITER, 2), encoding="utf-8")
    (ours / "broken.pdf").write_text("%PDF-1.4 and no more")
    with pytest.warns(SkippedFile, match="broken.pdf"):
        answer = compare(ours, str(new), reference=reference)
    (ours / "broken.pdf").unlink()
    with open_corpus(data=tmp_path / "data") as corpus:
        for others in reference, {folder.name: folder for folder in sorted(reference.iterdir())}:
            assert corpus.compare(ours, essay(WRITER, 2), reference=others).reasons == answer.reasons
    shown = lxml.html.fragment_fromstring(answer._repr_html_())
    assert "What counts for and against" in shown.text_content()
    assert len(shown.find_class("this-text")) == 1
    assert answer.rows()[0]["log10_likelihood_ratio"] > 0
    save(answer, tmp_path / "figures")
    assert {"standing.svg", "habits.csv", "parts.csv"} <= {path.name for path in (tmp_path / "figures").iterdir()}


def test_pandas_is_optional(tmp_path):
    write_folder(
        tmp_path, [(DocumentHeader(author="A", title=name), held_back(name)) for name in ("Grant", "Wilson", "Obama")]
    )
    code = "import sys; sys.modules['pandas'] = None; from quillprint.notebook import explore\n"
    code += "found = explore(sys.argv[1]); print(len(found.rows()), found._repr_html_().count('<svg'))"
    assert subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True).stdout == "3 4\n"
