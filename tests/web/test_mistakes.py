"""What a new user does: the Back button, old tabs, the wrong files, and changes of mind."""

import re
import socket
import threading
from contextlib import ExitStack

import httpx
import pytest
from werkzeug.http import parse_options_header

from quillprint.client import Client
from tests.documents import zipped
from tests.texts import addresses, held_back, passage
from tests.waiting import until
from tests.web.test_gate import READ, WRITE
from tests.web.test_term import press
from tests.web.visitor import Page, Visitor

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(50)


def text(name, number=0):
    return passage(addresses(name)[number], 300).encode()


FILES = {f"known/{name}/row {at}.txt": text(name, at % 5) for name in ("Grant", "Reagan") for at in (2, 10)}


def exists(client):
    return client.corpus in [corpus.name for corpus in client.corpora()]


@pytest.fixture
def review(visitor, client):
    return visitor.submit("/add", {"corpus": client.corpus}, files=FILES)


@pytest.fixture
def held(monkeypatch):
    """Has a job stop before it learns its texts. Gives the events that it has got there, and that it may go on."""
    reached, go_on, publish = threading.Event(), threading.Event(), Client.publish

    def late(client, progress=None):
        reached.set()
        go_on.wait(60)
        return publish(client, progress)

    monkeypatch.setattr(Client, "publish", late)
    yield reached, go_on
    go_on.set()


def test_an_upload_that_is_being_stored_says_so_and_cannot_be_sent_or_discarded(visitor, client, review, held):
    job = visitor.post(review.url, data=review.fields()).url
    old_pages = [visitor.page(review.url), visitor.submit(review.url, review.fields())]
    old_pages += [visitor.page(review.link("Discard…")), visitor.submit(review.link("Discard…"))]
    assert {page.link("See how far it is") for page in old_pages} == {job.path}
    assert "Waiting for you" not in visitor.page("/results").text
    held[1].set()
    assert "4 texts stored" in visitor.page(job).text
    back = visitor.page(review.url)
    assert (back.status, back.link("See what came of it")) == (200, job.path)


def test_discarding_asks_first(visitor, review):
    question = visitor.page(review.link("Discard…"))
    assert visitor.page(question.link("Cancel")).fields() == review.fields()
    assert "Waiting for you" not in press(visitor, question, "Discard the upload").text
    assert visitor.page(review.url).text.startswith("No longer here")


@pytest.mark.parametrize("on_the_page", [True, False])
def test_deleting_a_corpus_during_a_store_is_said_plainly(visitor, client, review, held, on_the_page):
    job = visitor.post(review.url, data=review.fields()).url
    assert held[0].wait(60)
    visitor.post("/corpus/delete", params={"corpus": client.corpus}) if on_the_page else client.delete_corpus()
    held[1].set()
    assert "was deleted" in visitor.page(job).text
    assert not exists(client)


def test_renaming_merging_and_going_back(visitor, client, review):
    visitor.submit(review.url, review.fields())
    grant = visitor.page("/author", corpus=client.corpus, author="Grant")
    assert [row[0] for row in grant.rows()] == ["row 2", "row 10"]
    assert "Change the name first" in press(visitor, grant, "Rename").text
    document = visitor.page(grant.link("row 2"))
    assert "now “row 2” by GRANT" in press(visitor, document, "Save", new_author="GRANT").text
    assert [author.name for author in client.authors()] == ["GRANT", "Reagan"]
    moved = press(visitor, visitor.page(document.url), "Save", new_title="Moved", new_author="reagan")
    assert "now “Moved” by Reagan." in moved.text

    question = press(visitor, grant, "Rename", new_name="reagan")
    done = press(visitor, question, "Merge")
    for back in visitor.page(question.url), visitor.page(question.url.copy_with(path="/author")):
        assert visitor.page(back.link("See what came of it")).url == done.url
    removal = visitor.page("/author/remove", corpus=client.corpus, author="Reagan")
    press(visitor, removal, "Remove")
    back = visitor.page(removal.url)
    assert back.text.startswith("No longer here")
    assert visitor.page(back.link(f"Go to “{client.corpus}”")).status == 200


def test_a_wholly_refused_upload_makes_no_corpus_and_deletes_none(visitor, client):
    def store():
        review = visitor.submit("/add", {"corpus": client.corpus}, files={"Ann_essay.pdf": b"%PDF-1.4 broken"})
        return visitor.submit(review.url, review.fields()).text

    assert re.search("Ann_essay.pdf .*damaged.* no corpus was made", store())
    assert not exists(client)
    client.create_corpus()
    assert "0 texts stored, 1 not stored" in store()
    assert exists(client)


@pytest.mark.parametrize("name", ["a.txt", "a.docx", "a.csv", "a.zip", "a.png", "a.HEIC", "folder/a.jpg"])
def test_an_empty_file_and_a_picture_get_their_causes(visitor, presidents, name):
    content, cause = (b"", "is empty") if name[-3:] in "txt docx csv zip" else (PICTURE, "pictures are not read")
    for path in ("/add", "/screen", "/ask/attribute", "/explore"):
        assert cause in visitor.submit(path, {"corpus": presidents.corpus}, files={name: content}).text


def test_they_do_not_cost_the_other_files_their_authors(visitor, client):
    files = {"Grant_a.txt": text("Grant"), "empty.txt": b"", "photo.png": PICTURE}
    review = visitor.submit("/add", {"corpus": client.corpus}, files=files)
    assert (review.fields()["author-0"], "2 files refused" in review.text) == ("Grant", True)
    table = b"file,author\nGrant_a.txt,Grant\nempty.txt,Ann\nphoto.png,Bo\n"
    review = visitor.submit("/add", {"corpus": client.corpus}, files=files, labels={"who.csv": table})
    assert "2 files refused" in review.text
    review = visitor.submit("/add", {"corpus": client.corpus}, files=FILES | {"known/Bo/scan.jpg": PICTURE})
    assert "1 picture (known/Bo/scan.jpg). Pictures are not read" in review.text


def test_refused_rows_have_their_numbers_in_order(visitor, client):
    rows = [
        f"{'' if at in (2, 10) else 'AB'[at % 2]},{passage(held_back('Grant'), 9, 9 * at)!r}" for at in range(2, 12)
    ]
    table = "\n".join(["author,text", *(row.replace(", ", " ") for row in rows)])
    review = visitor.submit("/add", {"corpus": client.corpus}, files={"chat.csv": table.encode()})
    assert "row 2, row 10: An empty cell" in review.text
    done = visitor.submit(review.url, review.fields())
    assert [row[0] for row in done.rows()] == ["chat.csv/row 2", "chat.csv/row 10"]
    assert re.search("8 texts stored.*fewer than 100 words", done.text)


def test_results_and_downloads_are_named_for_what_they_hold(visitor, presidents):
    def ask(name):
        page = visitor.submit(f"/ask/attribute?corpus={presidents.corpus}", files={name: text("Grant", 2)})
        saved = visitor.get(page.link("Download the report")).headers["Content-Disposition"]
        return page.tree.findtext(".//h1"), re.sub(
            r"[\d-]{10} \d{4}", "TIME", parse_options_header(saved)[1]["filename"]
        )

    assert [ask(name) for name in ("a.txt", "a.txt", "é|*.txt")] == [
        ("Who wrote a.txt?", "Who wrote a.txt - TIME.html"),
        ("Who wrote a.txt? (2)", "Who wrote a.txt (2) - TIME.html"),
        ("Who wrote é|*.txt?", "Who wrote é .txt - TIME.html"),
    ]


def test_signing_in_leads_on_and_signing_out_warns(serve, presidents):
    with Visitor(serve(presidents, public_url="http://pages.example", token=WRITE)) as visitor:
        form = visitor.page("/author", corpus=presidents.corpus, author="Grant")
        for token in ("mistyped", WRITE):
            form = press(visitor, form, "Sign in", token=token)
        assert form.tree.findtext(".//h1") == "Grant"
        for elsewhere in ("//pages.example", "/\\pages.example", "http://pages.example", "/\t/pages.example"):
            sent = visitor.post("/sign-in", params={"then": elsewhere}, data={"token": WRITE}, follow_redirects=False)
            assert sent.headers["Location"] == "/"
        review = visitor.submit("/add", {"corpus": "New"}, files={"known.zip": zipped(FILES)})
        question = press(visitor, review, "Sign out")
        assert re.search("discards 1 upload.*known.zip", question.text)
        assert press(visitor, question, "Sign out").status == 401
        assert visitor.page(review.url.copy_add_param("token", WRITE)).status == 404


def test_one_caller_s_large_uploads_leave_room_for_another_s(serve, presidents, monkeypatch):
    monkeypatch.setattr("quillprint.web.limits._LARGE_UPLOAD", 10)
    link = httpx.URL(serve(presidents, public_url="http://pages.example", token=WRITE, read_token=READ))

    def upload(token):
        headers = {"Authorization": f"Bearer {token}"}
        return Page(
            httpx.post(link.join("/explore"), files={"files": ("a.txt", b"")}, headers=headers, trust_env=False)
        )

    with ExitStack() as stack:
        for _ in range(4):
            stack.enter_context(socket.create_connection(("127.0.0.1", link.port))).sendall(
                f"POST /explore HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {WRITE}\r\nContent-Length: 99\r\n"
                "Content-Type: multipart/form-data; boundary=b\r\n\r\n".encode()
            )
        until(lambda: upload(WRITE).status == 429)
        assert "a.txt: The file is empty" in upload(READ).text
    until(lambda: upload(WRITE).status == 400)
