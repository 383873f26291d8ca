"""An export is read back whole, by whatever rules its texts were once read."""

import pytest

from quillprint.client import Outcome
from quillprint.corpus_files.files import EXPORT_TABLE
from quillprint.corpus_files.tables import Row, write_table
from quillprint.text.normalising import normalise
from tests.mails import MINE, THEIRS, mail
from tests.texts import addresses, passage

GRANT, REAGAN = (passage(addresses(name)[0], 1200) for name in ("Grant", "Reagan"))
STORED = {
    ("Ann", "a whole essay"): GRANT,
    ("Ann", "an excerpt of it"): passage(GRANT, 400),
    ("Ann", "chat"): "".join(
        f"01/03/2026, 09:1{at} - {name}: {MINE} {at}\n" for at, name in enumerate(["Ann", "Bob"] * 3)
    ),
    ("Bob", "disguised copy"): GRANT.replace("e", "е"),
    ("Bob", "reply"): f"{REAGAN}\n\n-----Original Message-----\n{THEIRS}",
    ("Bob", "saved mail"): mail(MINE).decode(),
    ("Bob", "retweet"): "RT @clerk: the ferry is late",
    ("Bob", "markup"): f"<html> is how a page starts. {MINE}",
}


def export(folder, texts):
    folder.mkdir()
    for (_, title), text in texts.items():
        (folder / f"{title}.txt").write_bytes(normalise(text).encode())
    rows = [Row(file=f"{title}.txt", author=author, title=title, metadata={}) for author, title in texts]
    write_table(folder / EXPORT_TABLE, rows)
    return folder


def test_every_text_comes_back_as_it_was(client, tmp_path):
    client.ingest(export(tmp_path / "backup", STORED), language="en")
    stored = {(one.author, one.title): client.text(one.id) for one in client.documents()}
    assert stored == {labels: normalise(text) for labels, text in STORED.items()}


def test_an_old_draft_is_not_put_beside_the_new_one(client, tmp_path):
    client.create_corpus()
    client.add(f"{GRANT} {MINE}", author="Ann", title="Essay")
    (file,) = client.ingest(export(tmp_path / "backup", {("Ann", "Essay"): GRANT})).files
    assert file.outcome is Outcome.NEAR_COPY


@pytest.mark.parametrize(("stored", "exported"), [("O'Brien", "O\u2019Brien"), ("O\u2019Brien", "O'Brien")])
def test_an_export_joins_the_author_of_its_name(client, tmp_path, stored, exported):
    client.create_corpus()
    client.add(GRANT, author=stored, title="One")
    client.ingest(export(tmp_path / "backup", {(exported, "Two"): REAGAN}))
    assert client.remove(author=exported) == 2


def test_a_text_that_was_saved_again_in_a_code_page_is_refused(client, tmp_path):
    folder = export(tmp_path / "backup", {("Ann", "One"): GRANT, ("Ann", "Two"): REAGAN})
    (folder / "Two.txt").write_bytes("It is a café.".encode("cp1252"))
    assert ["as UTF-8" in (file.error or "") for file in client.ingest(folder).files] == [False, True]


def test_a_removal_names_nobody_else(cli, tmp_path):
    for name, text in {"Ann": GRANT, "Bob": REAGAN, "Cy": addresses("Coolidge")[0], "Brief": MINE}.items():
        (tmp_path / f"{name}_essay.txt").write_text(text, encoding="utf-8")
    assert "'Brief'" in cli("ingest", *tmp_path.glob("*.txt")).err
    for done in (
        cli("remove", "--author", "Cy"),
        cli("remove", "--author", "Bob"),
        cli("remove", "--author", "Bob", status=1),
    ):
        assert "Brief" not in done.out + done.err
