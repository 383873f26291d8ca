"""Named callers on the page, and visitors who send slowly."""

import json
import socket
import subprocess
from contextlib import ExitStack

import httpx
import pytest

from quillprint.client import Client
from quillprint.runtime.logs import listening
from quillprint.serving import Access, ServerOptions, serving
from quillprint.web.gate import Gate
from quillprint.web.server import serving_pages
from tests.callers import token_of, write_callers
from tests.systems import posix
from tests.texts import addresses, held_back, passage
from tests.web.visitor import Visitor

RIGHTS = {"office": {"history": "write"}, "lms": {"history": "ask"}, "physics": {"physics": "write"}}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Its link and its file of callers. The page has no token of its own."""
    folder = tmp_path_factory.mktemp("page")
    access = Access(callers=write_callers(folder / "callers.toml", **RIGHTS))
    with serving(folder / "data", ServerOptions(access=access)) as address, Client(address, "history") as client:
        office = client.acting_for("", token_of("office"))
        office.create_corpus()
        for name in ("Grant", "Reagan", "Truman"):
            office.add(passage(addresses(name)[0], 1500), author=name, title="Secret title")
        office.publish()
        gate = Gate("127.0.0.1:0", access)
        with serving_pages(client, gate) as port:
            yield gate.link(port), access.callers


def signed_in(page, name):
    return Visitor(f"{page[0]}?token={token_of(name)}")


def test_each_caller_sees_their_own_corpora(page):
    with signed_in(page, "office") as office, signed_in(page, "physics") as physics, signed_in(page, "lms") as lms:
        assert "Reagan" in office.page("/corpus", corpus="history").text
        assert "history" not in physics.page("/").text
        assert physics.page("/author", corpus="history", author="Reagan").status == 404
        assert lms.page("/author", corpus="history", author="Reagan").status == 403
        for path in ("/corpus", "/ask", "/ask/verify", "/screen"):
            shown = lms.page(path, corpus="history")
            assert shown.status == 200
            assert not any(word in shown.text for word in ("Reagan", "Delete", "Check the stored"))
        assert {one.post("/corpus/delete?corpus=history").status_code for one in (lms, physics)} == {403}
        assert physics.post("/corpus/delete", data={"corpus": "history"}).status_code == 404


def test_a_question_is_asked_and_logged_as_the_caller_and_stays_theirs(page):
    lines, text = [], passage(held_back("Reagan"), 800)
    with signed_in(page, "lms") as lms, signed_in(page, "office") as office:
        with listening(lambda event, fields: lines.append(fields)):
            answer = lms.submit("/ask/attribute?corpus=history", {"files_text": text})
            waiting = lms.submit("/screen?corpus=history", files={"Reagan_essay.txt": text})
        assert "Reagan" in answer.text
        assert "Secret" not in answer.text
        assert {line["caller"] for line in lines} == {"lms"}
        job, draft = (shown.url.path.rpartition("/")[2] for shown in (answer, waiting))
        for path in (answer.url.path, f"/report/{job}/report.html", f"/results/{job}/progress", waiting.url.path):
            assert (office.get(path).status_code, lms.get(path).status_code) == (404, 200)
        assert {office.post(path).status_code for path in (f"/results/{job}/forget", f"/discard/{draft}")} == {404}
        assert "0 of 1 submission flagged" in lms.submit(waiting.url.path, waiting.fields()).text
        lms.get(f"/?token={token_of('office')}")
        assert "Nothing yet" in lms.page("/results").text


def test_a_caller_who_is_taken_out_of_the_file_is_signed_out(page):
    write_callers(page[1], **RIGHTS, guest={})
    with signed_in(page, "guest") as guest:
        assert "Signed in as guest" in guest.get("/").text
        write_callers(page[1], **RIGHTS)
        assert guest.get("/").status_code == 401


@posix
def test_the_command_logs_calls_under_the_visitor(executable, tmp_path):
    callers = write_callers(tmp_path / "callers.toml", **RIGHTS)
    environment = {"QUILLPRINT_DATA": str(tmp_path / "data"), "QUILLPRINT_CALLERS": str(callers)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([executable, "web", "--json"], env=environment, **pipes) as process:
        try:
            with signed_in([json.loads(process.stdout.readline())["url"]], "lms"):
                assert json.loads(process.stderr.readline())["caller"] == "lms"
        finally:
            process.terminate()


@pytest.mark.parametrize(
    "start",
    [
        "",
        "GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nX-Slow: a",
        "POST /sign-in HTTP/1.1\r\nHost: 127.0.0.1\r\nSec-Fetch-Site: same-origin\r\nContent-Length: 99\r\n"
        "Content-Type: application/x-www-form-urlencoded\r\n\r\ntoken=",
        f"POST /screen?corpus=physics HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token_of('physics')}\r\n"
        "Content-Length: 99\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\nrate=",
    ],
    ids=["silent", "header", "sign-in", "upload"],
)
def test_unfinished_requests_hold_up_nobody(page, start, monkeypatch):
    monkeypatch.setattr("quillprint.web.connections.MOST_STRANGERS", 24)
    with ExitStack() as stack:
        slow = [
            stack.enter_context(socket.create_connection(("127.0.0.1", httpx.URL(page[0]).port))) for _ in range(40)
        ]
        for connection in slow:
            connection.sendall(start.encode())
        with signed_in(page, "office") as office:
            assert "history" in office.get("/", timeout=20).text  # the server would give up on the others after 30 s
        if "Authorization" not in start:
            slow[0].settimeout(20)
            while slow[0].recv(2**16):  # the oldest has made room
                pass


def test_a_caller_who_may_only_ask_hands_in_a_class_and_sees_only_its_own_answers(page):
    def hand_in(visitor, name):
        files = {f"{name}_essay.txt": passage(held_back(name), 800).encode()}
        shown = visitor.submit("/screen?corpus=history", {"assignment": "Essay"}, files=files)
        return visitor.submit(shown.url, shown.fields()) if "Who handed in what" in shown.text else shown

    with signed_in(page, "lms") as lms, signed_in(page, "office") as office:
        assignment = hand_in(office, "Grant")
        answer = hand_in(lms, "Reagan")
        assert "Handed in for “Essay”" in answer.text
        assert [row[0] for row in answer.rows()] == ["Reagan"]
        assert "Grant" not in answer.text
        assert lms.page(assignment.url).status == lms.page("/cases", corpus="history").status == 403
        assert "2 submissions" in office.page(assignment.url).text
        assert "None yet" in office.submit("/assignment/delete?corpus=history&assignment=Essay").text
        assert lms.page(answer.url).status == 404
