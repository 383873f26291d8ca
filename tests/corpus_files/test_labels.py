"""Where labels come from: tables, class exports, archives and exports."""

import csv
import unicodedata
from pathlib import Path

import pytest
from openpyxl import Workbook

from tests.documents import as_docx, saved, zipped
from tests.texts import addresses, passage


@pytest.fixture
def put(tmp_path):
    def put(*names, content="x"):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / names[0]

    return put


@pytest.fixture
def labels(cli, tmp_path):
    def labels(path, *options, status=0):
        run = cli("ingest", tmp_path / path, "--dry-run", "--json", *options, status=status)
        return [(one["author"], one["title"]) for one in run.lines if "author" in one], run.err

    return labels


def workbook(rows):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    return saved(book.save)


TABLES = {
    "commas.csv": 'file,author,Year\none.txt,"Zoë, A.",1999\nsub/งาน 2.TXT,Bob,\n',
    "excel.csv": "Class, 1;;\r\n;;\r\n AUTHOR ;File Name;Year\r\nZoë, A.;ONE;1999\r\n;;\r\nBob;sub\\งาน 2.TXT\r\n",
    "unicode.tsv": "Student\tPath\tYear\nZoe\u0308,  A.\tt/one.txt\t1999\nBob\tงาน 2.TXT\t\n".encode("utf-16"),
    "book.xlsx": workbook([["List"], [], ["File", "Author", "Year"], ["one.txt", "Zoë, A.", 1999.0], ["sub", "Bob"]]),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_as_people_save_them(cli, put, tmp_path, name):
    put("t/one.txt", "t/sub/งาน 2.TXT", "t/~$one.docx", "t/.DS_Store")
    lines = cli("ingest", tmp_path / "t", "--labels", put(name, content=TABLES[name]), "--dry-run", "--json").lines
    assert [(one["author"], one["title"], one["metadata"]) for one in lines] == [
        *(("Zoë, A.", "one", {"Year": "1999"}), ("Bob", "งาน 2", {}))
    ]


def test_jgaaps_table(labels, put):
    put("t/a/1.txt", "t/b/1.txt", "t/q.txt")
    table = put("j.csv", content="Ann,C:\\old\\a\\1.txt,First\nBob,/gone/b/1.txt,Second\n,/gone/q.txt,Whose\n")
    found, err = labels("t", "--labels", table, status=1)
    assert found == [("Ann", "First"), ("Bob", "Second")]
    assert "q.txt: An empty cell is not taken for an author" in err


def test_whatever_does_not_match_is_named(labels, put):
    put("t/ann/Essay.txt", "t/bob/Essay.txt", "t/twice.txt", "t/anon.txt", "t/good.txt")
    rows = "Essay.txt,Ann\ncy/Essay.txt,Cy\ntwice.txt,Ann\ntwice.txt,Bob\nanon.txt,[Unknown]\ngood.txt,Di\n"
    found, err = labels("t", "--labels", put("l.csv", content=f"file,author\n{rows}"), status=1)
    assert found == [("Di", "good")]
    for message in ("Row 2: 2 files", "Row 3 ('Cy')", "'Ann' (row 4) and 'Bob' (row 5)", "Essay.txt: No row", "[Unk"):
        assert message in err


def test_a_table_that_cannot_be_trusted_labels_nothing(labels, put):
    put("t/a.txt")
    assert "`file` and `author`" in labels("t", "--labels", put("l.csv", content="x,y\n1,2\n"), status=2)[1]
    assert "Row 2 has more" in labels("t", "--labels", put("l.csv", content="file,author\na.txt,A, B\n"), status=1)[1]
    assert "cannot be read" in labels("t", "--labels", "missing.csv", status=1)[1]


def test_moodle(labels, put):
    put("m/1/Ann Lee_11_assignsubmission_file_/Essay.docx", "m/1/Bo_Ek Jr_12_assignsubmission_file/Essay.docx")
    put("m/2.zip", content=zipped({"ann  lee_57_assignsubmission_file_Second.pdf": "x"}))
    assert labels("m")[0] == [("ann lee", "Second"), ("ann lee", "Essay"), ("Bo_Ek Jr", "Essay")]
    put("m/1/Ann Lee_13_assignsubmission_onlinetext_/onlinetext.html")
    found, err = labels("m/1", status=1)
    assert found == [("Bo_Ek Jr", "Essay")]
    assert "More than one student is named 'Ann Lee'" in err


def test_canvas(labels, put):
    put("c/smithbob_340934_208490284_My_Title.docx", "c/o'neilann_LATE_7_208490299_Essay-1.pdf", "c/li_8_text.html")
    assert labels("c")[0] == [("li", "text"), ("o'neilann", "Essay-1"), ("smithbob", "My_Title")]
    put("c/smithbob_999_208490300_Other.docx", "c/marks_sheet.txt")
    assert [author for author, _ in labels("c", status=1)[0]] == [
        "li",
        "o'neilann",
        "smithbob (340934)",
        "smithbob (999)",
    ]


def test_a_dated_name_does_not_overrule_its_folder(labels, put):
    put("d/Ann/essay_1_20240131_final.txt", "d/Bob/essay_1_20240131_final.txt")
    assert [author for author, _ in labels("d")[0]] == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("pattern", "cell"),
    [("Participant_{}_assignsubmission_file_/Essay.txt", "Participant {}"), ("LATE_{}_208490284_Essay.txt", "{}")],
)
def test_a_blind_export_needs_a_table(labels, put, pattern, cell):
    put(*(f"b/{pattern.format(number)}" for number in (41, 42)))
    assert "--labels" in labels("b", status=2)[1]
    table = put("l.csv", content=f"Identifier,Full name\n{cell.format(41)},Ann\n{cell.format(42)},Bob\n")
    assert labels("b", "--labels", table)[0] == [("Ann", "Essay"), ("Bob", "Essay")]


def test_nobody_becomes_an_author(labels, put):
    put("f/Anon_One.txt", "f/disputed_-_Two.txt", "f/Unknown Author_Three.txt", "f/Anona_Four.txt")
    assert labels("f", status=1)[0] == [("Anona", "Four")]


def test_an_archive_is_a_folder_and_a_bad_member_stops_nothing(cli, put):
    first, second = (passage(text, 300) for text in addresses("Grant")[:2])
    deep = zipped({"b.zip": zipped({"c.zip": zipped({"d.txt": "x"})})})
    members = {
        "all/สมชาย/งาน 1.DOCX": as_docx([first]),
        "all/สมชาย/draft.txt": first + " The end.",
        "all/Bob.zip": zipped({"two.txt": second}),
        "all/Cy/a.zip": deep,
        "all/Cy/broken.zip": "x",
        "all/Cy/huge.txt": b" " * 65 * 2**20,
        "__MACOSX/all/._x.txt": "x",
    }
    run = cli("ingest", put("All.ZIP", content=zipped(members)), status=1)
    assert "2 added, 1 near-copy, 3 refused" in run.out
    for message in ("nested deeper", "broken.zip: The zip archive is damaged", "limit of 64 MiB", "of 'draft' by"):
        assert message in run.err
    assert [(one["author"], one["title"]) for one in cli("list", "--json").lines] == [
        ("Bob", "two"),
        ("สมชาย", "draft"),
    ]


def test_names_in_an_archive_that_does_not_state_their_encoding(labels, put):
    name = unicodedata.normalize("NFD", "Zoë_Café.txt").encode()
    put("mac.zip", content=zipped({"x" * len(name): "text"}).replace(b"x" * len(name), name))
    assert labels("mac.zip")[0] == [("Zoë", "Café")]


def test_features_shows_the_kept_text(cli, put):
    paragraph = "These words are the author's own, and they stay."
    assert cli("features", put("e.docx", content=as_docx([paragraph])), "--text").out == f"{paragraph}\n"


def test_an_export_is_read_back_whole(cli, client, address, put, tmp_path):
    client.create_corpus()
    authors = ["=SUM(A1)", "'=x", "../up", "Unknown", "CON", "a/b", "a:b", "ก" * 200]
    for number, author in enumerate([*authors, authors[0]]):
        metadata = {"author": "-1", "@note": "two\nlines"} if number % 2 else {}
        text = passage(addresses("Jackson")[0], 200, 300 * number)
        client.add(text, author=author, title=".Essay", id="+mine" * (number == 2), metadata=metadata)
    source, folder = ("--server", address, "--corpus", client.corpus), tmp_path / "out"
    cli("export", folder, *source)
    assert "not empty" in cli("export", folder, *source, status=2).err
    with (folder / "quillprint-labels.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert not [cell for row in csv.reader(stream) for cell in row if cell.startswith(tuple("=+-@"))]
    files = {
        str(Path("out", one.relative_to(folder))): one.read_bytes() for one in folder.rglob("*.*") if one.is_file()
    }
    for corpus, path in ("folder", folder), ("archive", put("out.zip", content=zipped(files))):
        cli("ingest", path, "--corpus", corpus)
        assert [one | {"corpus": client.corpus} for one in cli("list", "--json", "--corpus", corpus).lines] == cli(
            "list", "--json", *source
        ).lines
