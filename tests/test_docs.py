import re
from pathlib import Path

import pytest

from tests.texts import held_back, known, write_folder

ROOT = Path(__file__).parents[1]


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    write_folder(tmp_path / "known", known("Jefferson", "Coolidge", "Reagan"))
    (tmp_path / "questioned.txt").write_text(held_back("Coolidge"), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.S)[1], {})
    assert capsys.readouterr().out.startswith("attributed Coolidge")


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
