import csv
import json
from dataclasses import dataclass, field
from datetime import datetime
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from quillprint.corpus_files import sheets
from quillprint.corpus_files.files import Problems
from quillprint.corpus_files.finding import find_files
from quillprint.corpus_files.labels import label
from quillprint.errors import Reason

ROWS = [
    ("Ann Lee", 'She said "no", twice;\nthen left'),
    ("Bob", "%PDF- is how they start"),
    ("Zoë", "=) grüße 👍"),
    ("Ann Lee", "42"),
]


@dataclass
class Noted(Problems):
    errors: list = field(default_factory=list)
    skipped: list = field(default_factory=list)

    def report(self, path, error):
        super().report(path, error)
        self.errors.append(str(error))

    def passed_over(self, paths):
        self.skipped += [path.name for path in paths]

    def without_text(self, table, rows):
        self.skipped.append(rows)


def read(*paths, author=None, table=None):
    noted = Noted()
    labelled, _ = label(find_files(paths, noted), author, noted, table=table)
    return [(known.author, known.file.read().decode("utf-8-sig")) for known in labelled], noted


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def delimited(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, **dialect).writerows(rows)
    return path


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_delimited_tables(tmp_path, delimiter, encoding):
    lines = [["Exported messages"], [], ["Message", " Sender "], *(row[::-1] for row in ROWS), ["", ""]]
    assert read(delimited(tmp_path / "chat.csv", lines, encoding, delimiter=delimiter))[0] == ROWS


def test_every_sheet_of_a_workbook(tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    for rows in [*ROWS[:2], ("Ann Lee", 42)], ROWS[:1]:
        sheet = book.create_sheet()
        for row in [("author", "text"), *rows]:
            sheet.append(row)
    book.save(tmp_path / "chat.xlsx")
    assert read(tmp_path / "chat.xlsx")[0] == [*ROWS[:2], ROWS[3], ROWS[0]]


def test_a_workbooks_rows_keep_their_numbers_and_dates(tmp_path):
    book = Workbook()
    for row in [], [None, "author", "sent", "text"], [None, "Ann", datetime(2026, 3, 1, 9, 30), "hello"]:
        book.active.append(row)
    book.create_chartsheet()
    book.save(tmp_path / "chat.xlsx")
    (file,) = find_files([tmp_path / "chat.xlsx"], Problems())
    assert (file.message.title, file.message.metadata) == ("chat row 3", {"sent": "2026-03-01 09:30:00"})


def test_a_damaged_or_vast_workbook_is_refused(tmp_path):
    book = Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "far"
    book.save(tmp_path / "vast.xlsx")
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "vast.xlsx").read_bytes()[:900])
    vast, cut = read(tmp_path / "vast.xlsx", tmp_path / "cut.xlsx")[1].errors
    assert ("limit of" in vast, "damaged" in cut) == (True, True)


def test_json_lines_with_nested_and_missing_keys(tmp_path):
    lines = [{"user": {"name": "Bob"}, "text": None}, *({"user": {"name": name}, "text": text} for name, text in ROWS)]
    found, noted = read(written(tmp_path / "chat.jsonl", "\n\n".join(map(json.dumps, lines))))
    assert (found, noted.skipped) == (ROWS, [1])


def test_quotation_marks_in_unquoted_tsv_join_no_rows(tmp_path):
    table = written(tmp_path / "chat.tsv", 'author\ttext\nAnn\t"so it begins\nBob\tand ends"\nCy\t"Hi" he said\n')
    assert read(table)[0] == [("Ann", '"so it begins'), ("Bob", 'and ends"'), ("Cy", '"Hi" he said')]


def test_titles_name_the_rows_and_other_cells_are_metadata(tmp_path):
    rows = [["id", "author", "name", "text", "html"], *([at, "Ann", "A", "hi", "x" * 3000] for at in range(11))]
    labelled, _ = label(find_files([delimited(tmp_path / "chat.csv", rows)], Problems()), None, Problems())
    assert [known.title for known in labelled] == [f"chat row {number}" for number in range(2, 13)]
    assert labelled[3].metadata == {"id": "3", "name": "A"}


def test_a_cell_may_hold_a_long_text(tmp_path):
    text = "word " * 50_000 + "end"
    assert read(delimited(tmp_path / "long.csv", [["author", "text"], ["Ann", text]]))[0] == [("Ann", text)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("author,text,body\nAnn,a,b\n", "'text' and 'body' could each hold the text"),
        ("from,sender,text\nAnn,Bob,b\n", "'from' and 'sender' could each hold the author"),
        ("author,words\nAnn,a\n", "no column of texts"),
        ("author,text\n", "no text below"),
        ("author,text\nAnn,well, yes\n", "Row 2 has more cells"),
        ("author,text\nAnn,one\ntwo\n", "Row 3 has fewer cells"),
        ('author,text\nAnn,a\nAnn,"open\nBob,b\n', "from line 3"),
        ('{"author": "Ann", "text": "a"}\n[1]\n', "Line 2 is not a JSON object"),
        ('// saved today\n{"author": "Ann", "text": "a"}\n', "Line 1 is not a JSON object"),
        ("author,text\nAnn,emma.txt\n", "names of files"),
    ],
)
def test_a_doubtful_table_is_refused_whole(tmp_path, content, cause):
    found, noted = read(written(tmp_path / "chat.csv", content))
    assert found == []
    assert [cause in error for error in noted.errors] == [True]


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 3)
    assert "limit of 3 rows" in read(delimited(tmp_path / "chat.csv", [("author", "text"), *ROWS]))[1].errors[0]


def test_rows_by_nobody_are_refused_and_the_rest_kept(tmp_path):
    found, noted = read(written(tmp_path / "chat.csv", "author,text\n,a\n[deleted],b\nAnn,c\nann,d\n"))
    assert found == [("Ann", "c"), ("Ann", "d")]
    assert [path.name for path in noted.paths] == ["row 2", "row 3"]


def test_without_a_column_the_author_is_given_or_is_the_folder(tmp_path, fails):
    table = written(tmp_path / "Ann" / "sms.csv", "date,text\n1,hello\n")
    assert read(tmp_path)[0] == [("Ann", "hello")]
    assert read(table, author="Bea")[0] == [("Bea", "hello")]
    with fails(Reason.INVALID_REQUEST, "no column of authors"):
        read(table)


def test_one_name_is_not_given_to_several_authors_rows(tmp_path, fails):
    with fails(Reason.INVALID_REQUEST, "'Ann Lee' and by 'Bob'"):
        read(delimited(tmp_path / "chat.csv", [("author", "text"), *ROWS]), author="Cy")


@pytest.mark.parametrize(
    "content",
    [
        "file,author\nemma.txt,Ann\n",
        "file,author,text\nemma.txt,Ann,It begins so\n",
        "text,author\nEmma,Ann\n",
        "student,comment\nAnn,Well argued\n",
        "Ann,emma.txt,Emma\n",
    ],
)
def test_a_table_about_a_folders_texts_is_passed_over(tmp_path, content):
    written(tmp_path / "Ann" / "emma.txt", "Her own words")
    written(tmp_path / "labels.csv", content)
    found, noted = read(tmp_path)
    assert (found, noted.skipped, noted.errors) == ([("Ann", "Her own words")], ["labels.csv"], [])


def test_beside_texts_a_faulty_table_of_messages_is_named_and_other_data_is_not(tmp_path):
    written(tmp_path / "Ann" / "emma.txt", "Her own words")
    written(tmp_path / "chat.csv", "author,text\nBob,well, yes\n")
    written(tmp_path / "settings.json", '{\n"theme": "dark"\n}')
    noted = read(tmp_path)[1]
    assert ([path.name for path in noted.paths], noted.skipped) == (["chat.csv"], ["settings.json"])


def test_a_label_table_may_be_named_among_its_texts(tmp_path):
    text = written(tmp_path / "emma.txt", "Her own words")
    table = written(tmp_path / "labels.csv", "file,author\nemma.txt,Ann\n")
    found, noted = read(text, table, table=table)
    assert (found, noted.errors) == ([("Ann", "Her own words")], [])


def test_tables_are_found_in_folders_and_archives(tmp_path):
    written(tmp_path / "Ann" / "emma.txt", "Her own words")
    with ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("chat.csv", "author,text\nBob,hello\n")
        archive.writestr("users.csv", "id,name\n1,Bob\n")
    assert read(tmp_path)[0] == [("Ann", "Her own words"), ("Bob", "hello")]
    found, noted = read(tmp_path / "export.zip")
    assert (found, noted.skipped) == ([("Bob", "hello")], ["users.csv"])
