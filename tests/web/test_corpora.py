import os
import socket

import pytest

from quillprint.client import Client
from quillprint.web import limits
from tests.documents import zipped
from tests.texts import addresses, held_back, known, passage
from tests.web.visitor import Visitor, in_folders, moodle

TWO = known("Jefferson", "Reagan", count=2)


@pytest.fixture
def upload(visitor, client):
    return lambda files, data=None, **more: visitor.submit(
        "/add", {"corpus": client.corpus} | (data or {}), files=files, **more
    )


def authors(page):
    return [value for name, value in page.fields().items() if name.startswith("author-")]


def stored(client):
    return sorted((document.author, document.title) for document in client.documents())


@pytest.mark.parametrize(
    "files",
    [
        lambda: in_folders(TWO, "known/"),
        lambda: in_folders(TWO),
        lambda: {"known.zip": zipped(in_folders(TWO, "known/"))},
        lambda: {name.replace("/", "_"): text for name, text in in_folders(TWO).items()},
        lambda: {name.replace("/", "\\"): text for name, text in in_folders(TWO).items()},
    ],
    ids=["a folder", "several folders", "an archive", "names", "backslashes"],
)
def test_each_layout_gives_the_same_authors_and_leaves_nothing_behind(upload, client, temporary, files):
    review = upload(files())
    assert authors(review) == ["Jefferson", "Jefferson", "Reagan", "Reagan"]
    assert client.corpus not in [corpus.name for corpus in client.corpora()]
    assert list(temporary.iterdir()) == []
    assert str(temporary) not in review.text


def test_corrections_are_stored_and_each_refusal_has_its_cause(upload, visitor, client, temporary):
    bad = {"Reagan/broken.docx": b"PK\x03\x04 broken", "Reagan/photo.jpg": b"", "Reagan/bad.zip": b"no archive"}
    review = upload(in_folders(TWO) | bad | {"Unknown/letter.txt": held_back("Grant").encode()})
    for phrase in ("'Unknown' is not taken for an author", "bad.zip The zip archive is damaged", "Reagan/photo.jpg"):
        assert phrase in review.text.replace(os.sep, "/")
    fields = review.fields() | {"title-1": "First"}
    refused = visitor.submit(review.url, fields | {"author-1": " "})
    assert (refused.status, f"Jefferson{os.sep}address 0.txt has no author" in refused.text) == (400, True)
    del fields["keep-2"]
    done = visitor.submit(review.url, fields | {"author-0": "Grant"})
    assert stored(client) == [
        ("Grant", "letter"),
        ("Jefferson", "First"),
        *(("Reagan", f"address {n}") for n in (0, 1)),
    ]
    assert [row[0].replace(os.sep, "/") for row in done.rows()] == ["Reagan/bad.zip", "Reagan/broken.docx"]
    assert "4 texts stored" in done.text
    assert "ready for questions" in done.text
    assert "Already done" in visitor.page(review.url).text


def test_where_no_rule_fits_the_person_gives_the_authors(upload, visitor, client):
    files = {f"essay{number}.txt": text.encode() for number, (_, text) in enumerate(TWO)}
    review = upload(files)
    assert (authors(review), "do not say who wrote what" in review.text) == ([""] * 4, True)
    visitor.submit(review.url, review.fields() | {"author": "Reagan", "author-0": "Jefferson"})
    assert [author for author, _ in stored(client)] == ["Jefferson", "Reagan", "Reagan", "Reagan"]

    assert authors(upload(files, {"author": "Adams"})) == ["Adams"] * 4
    table = b"file;author\r\nessay0.txt;A\r\nessay1;B\r\nessay2.txt;B\r\nlost.txt;C\r\n"
    review = upload(files, labels={"list.csv": table})
    assert authors(review) == ["", "A", "B", "B"]
    assert "'lost.txt', which is not among the files" in review.text
    assert "essay3.txt No row of list.csv names this file" in visitor.submit(review.url, review.fields()).text


def test_a_class_s_download_and_an_export_keep_their_labels(upload, cli, small, tmp_path):
    assert authors(upload({"class.zip": moodle({"Ulysses Grant": "a", "Harry Truman": "b"})})) == [
        "Harry Truman",
        "Ulysses Grant",
    ]
    small.rename("Reagan", "Reagan / Ronald")
    cli("export", tmp_path / "out", "--server", small.address, "--corpus", small.corpus)
    files = {str(path.relative_to(tmp_path)): path.read_bytes() for path in (tmp_path / "out").rglob("*.*")}
    assert sorted(authors(upload(files))) == [author for author, _ in stored(small)]


def test_a_table_of_messages_has_one_line_for_each_author(upload, visitor, client):
    texts = {name: addresses(name)[0].replace('"', "") for name in ("Jefferson", "Reagan")}
    rows = [f'{name},"{passage(text, 60, 60 * row)}"' for row in range(20) for name, text in texts.items()]
    review = upload({"chat.csv": "\n".join(["author,text", *rows, "Reagan,"]).encode()})
    assert (authors(review), review.text.count("chat.csv: 20 messages")) == (["Jefferson", "Reagan"], 2)
    assert "1 message with no words" in review.text
    visitor.submit(review.url, review.fields() | {"author-1": "Ronald Reagan"})
    assert [author for author, _ in stored(client)] == ["Jefferson"] * 20 + ["Ronald Reagan"] * 20


def test_odd_names_stay_inside_the_upload_and_lose_no_file(visitor, client, temporary):
    names = ["../../A_up.txt", "/A_root.txt", "A_same.txt", "A_same.txt", "A_" + "long" * 99, "d/" * 40 + "A_deep.txt"]
    response = visitor.post("/add", data={"corpus": client.corpus}, files=[("files", (name, b"a")) for name in names])
    review = visitor.page(response.url)
    assert [row[0] for row in review.rows()] == ["A_root.txt", "A_same (2).txt", "A_same.txt", "A_up.txt"]
    assert "2 files refused" in review.text
    assert list(temporary.parent.rglob("*.txt")) == []


def test_too_much_is_refused(upload, visitor):
    many = upload({"many.zip": zipped({f"A/{number}.txt": "a" for number in range(limits.MOST_FILES + 1)})})
    swollen = upload({"swollen.zip": zipped({f"A/{number}.txt": bytes(60 * 2**20) for number in range(5)})})
    pasted = visitor.submit("/compare", {"known_text": "a" * (limits.LARGEST_PASTE + 1)}, known={"a.txt": b""})
    assert all("Send it in parts" in page.text for page in (many, swollen, pasted))
    assert "Choose the files" in upload({}).text


@pytest.mark.parametrize(("signed_in", "status"), [(True, b" 413 "), (False, b" 401 ")])
def test_a_huge_upload_is_refused_before_any_of_it_is_sent(visitor, link, signed_in, status):
    token = link.partition("=")[2] if signed_in else "unknown"
    head = f"POST /add HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: {2**40}\r\n"
    with socket.create_connection(("127.0.0.1", visitor.base_url.port), 60) as connection:
        connection.sendall(f"{head}Content-Type: multipart/form-data; boundary=b\r\n\r\n".encode())
        assert status in connection.makefile("rb").readline()


def test_browsing_renaming_and_removing(visitor, small):
    corpus = visitor.page(visitor.page("/").link(small.corpus))
    assert [row[:2] for row in corpus.rows()] == [["Coolidge", "4"], ["Jefferson", "4"], ["Reagan", "4"]]
    document = visitor.page(visitor.page(corpus.link("Reagan")).link("address 0"))
    assert passage(small.text(document.url.params["id"]), 30) in document.text
    relabel = document.tree.xpath("//main//form/@action")[0]
    visitor.submit(relabel, {"new_title": "Moved", "new_author": "Coolidge"})
    assert (("Coolidge", "Moved") in stored(small), len(stored(small))) == (True, 12)

    rename = f"/author/rename?corpus={small.corpus}&author="
    assert "Reagan is now A/B & ?C" in visitor.submit(rename + "Reagan", {"new_name": "A/B & ?C"}).text
    author = visitor.page(visitor.page(corpus.url).link("A/B & ?C"))
    questions = [
        visitor.page(visitor.page(author.link("address 1")).link("Remove the document…")),
        visitor.page(author.link("Remove the author…")),
        visitor.submit(rename + "Coolidge", {"new_name": "jefferson"}),
    ]
    assert all("cannot be undone" in question.text for question in questions)
    assert (small.info().authors, small.info().documents) == (3, 12)
    for question, expected in zip(questions, [(3, 11), (2, 9), (1, 9)], strict=True):
        visitor.submit(question.url)
        assert (small.info().authors, small.info().documents) == expected
    assert "need at least two authors" in visitor.page(corpus.url).text
    assert visitor.page(author.url).status == 404

    question = visitor.page(corpus.link("Delete the corpus…"))
    assert "9 documents by 1 author would be erased" in question.text
    assert small.corpus not in visitor.submit(question.url).text


def test_a_server_that_is_down_is_named(serve, tmp_path):
    with Client(f"unix:{tmp_path}/none") as client, Visitor(serve(client)) as visitor:
        page = visitor.page("/")
    assert (page.status, "No Quillprint server answers" in page.text) == (503, True)
