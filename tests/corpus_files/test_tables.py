import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quillprint.corpus_files.files import File
from quillprint.corpus_files.tables import Row, read_table, write_table
from quillprint.errors import Reason
from quillprint.names.rules import checked_name, tidy

names = st.text("aZé ,;|\"'=+@-ก", min_size=1, max_size=8).map(tidy).filter(bool)
values = st.text("aé ,;\"'=\n\t", min_size=1, max_size=8).map(str.strip).filter(bool)
metadata = st.dictionaries(st.sampled_from(["year", "author", "=x", "a,b"]), values, max_size=3)
rows = st.lists(st.builds(Row, file=names, author=names, title=names, metadata=metadata), min_size=1, max_size=4)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return tmp_path_factory.mktemp("table") / "labels.csv"


@given(rows)
def test_a_table_is_read_as_it_was_written(table, written):
    write_table(table, written)
    assert [vars(row) | {"number": 0} for row in read_table(File(table, ()))] == list(map(vars, written))


def test_no_control_character_is_written(table):
    write_table(table, [Row(file="a", author="A\u202eB", metadata={"k\x1b[2J": "\x1b]0;x\x07\x9b"})])
    text = table.read_text(encoding="utf-8")
    assert not re.search("[\x1b\x07\x9b\u202e]", text)
    assert r"\x1b]0;x\x07" in text


def test_a_direction_override_is_no_part_of_a_name(fails):
    with fails(Reason.INVALID_REQUEST, r"Ann\\u202eeeL"):
        checked_name("Ann\u202eeeL", "author's name")


def test_a_files_name_and_text_cannot_turn_the_terminal(cli, tmp_path):
    for name in ("a\u202etxt.txt", "b.txt"):
        (tmp_path / name).write_text("Some \u202ewords \x1b[2Jhere.", "utf-8")
    done = cli("features", *tmp_path.glob("*.txt"), "--text")
    assert not re.search("[\x1b\u202e]", done.out + done.err)
