"""Accuracy on real corpora, which are not part of the project. `make bench` covers the large one."""

from benchmarks.bench import first_is_right
from benchmarks.protocols import five_folds


def test_the_disputed_federalist_papers_go_to_madison(cli, corpora):
    cli("ingest", corpora / "federalist/known")
    lines = cli("attribute", corpora / "federalist/disputed", "--closed-set", "--json").lines
    assert [line["candidates"][0]["author"] for line in lines] == ["madison"] * 12


def test_the_federalist_in_five_folds(cli, corpora, tmp_path):
    outcomes = []
    for fold, split in enumerate(five_folds(corpora / "federalist/known", tmp_path)):
        cli("ingest", split.known, "--corpus", fold)
        outcomes += first_is_right(cli("attribute", split.questioned, "--closed-set", "--json", "--corpus", fold).lines)
    assert len(outcomes) == 70
    assert sum(outcomes) >= 0.95 * 70
