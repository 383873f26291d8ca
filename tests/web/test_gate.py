import json
import socket
import subprocess
from contextlib import closing

import httpx
import pytest

from quillprint.client import Client, Credentials
from quillprint.serving import Access, ServerOptions, serving
from quillprint.web.app import create_app
from quillprint.web.drafts import Drafts
from quillprint.web.gate import Gate
from quillprint.web.jobs import Jobs
from quillprint.web.site import Site
from tests.systems import posix
from tests.texts import held_back
from tests.waiting import until
from tests.web.visitor import Visitor

WRITE, READ = "writes-" + "w" * 16, "reads-" + "r" * 16


def stranger(link):
    return httpx.Client(base_url=link.partition("?")[0], trust_env=False)


@pytest.fixture
def routes(presidents):
    """Every (method, path) of the application."""
    with closing(Jobs()) as jobs:
        app = create_app(Site(presidents, jobs, Drafts(), 0), Gate("127.0.0.1:0", Access()), 0)
    values = {"job_id": "a", "draft_id": "a", "number": 1, "question": "verify", "filename": "app.css"}
    rules = [(rule, rule.build(values, append_unknown=False)[1]) for rule in app.url_map.iter_rules()]
    return [(method, path) for rule, path in rules for method in rule.methods & {"GET", "POST"}]


def test_nothing_is_answered_without_the_token(link, routes):
    with stranger(link) as outside:
        origin = {"Origin": str(outside.base_url).rstrip("/")}
        responses = [outside.request(method, path, headers=origin) for method, path in routes]
        responses += [outside.get("/", params={"token": wrong}) for wrong in ("", "0" * 48, "é")]
        responses += [outside.post("/sign-in", data={"token": ""}, headers=origin), outside.get("/no-such-page")]
    assert len(routes) > 30
    assert {response.status_code for response in responses} == {401}
    assert not any("presidents" in response.text or response.cookies for response in responses)


def test_the_link_signs_in_and_leaves_the_address_bar(link):
    with stranger(link) as browser:
        response = browser.get(link)
        assert (response.status_code, response.headers["Location"]) == (303, "/")
        assert "HttpOnly; Path=/; SameSite=Lax" in response.headers["Set-Cookie"]
        page = browser.get("/")
    assert page.status_code == 200
    assert link.partition("=")[2] not in page.text + response.headers["Set-Cookie"]
    assert page.headers["Cache-Control"] == "no-store"
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize("host", ["example.com", "localhost.example.com", "example.com@localhost", "192.0.2.1", "["])
def test_a_foreign_host_is_refused_even_with_the_token(visitor, link, host):
    assert visitor.get(link, headers={"Host": host}).status_code == 421
    assert visitor.get("/", headers={"Host": "[::1]:1"}, follow_redirects=False).status_code != 421


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {},
    ],
)
def test_a_post_from_another_site_changes_nothing(visitor, client, headers):
    client.create_corpus()
    del visitor.headers["Origin"]
    assert visitor.post("/corpus/delete", params={"corpus": client.corpus}, headers=headers).status_code == 403
    assert client.info().name == client.corpus


def test_a_read_only_token_asks_but_cannot_write(serve, presidents):
    link = serve(presidents, token=WRITE, read_token=READ).partition("?")[0]
    before, document = presidents.info(), next(presidents.documents())
    named = {"corpus": presidents.corpus, "author": document.author, "id": document.id}
    writes = ["/add", "/add/a", "/demo", "/corpus/delete", "/corpus/refit", "/author/merge"]
    writes += [f"/{what}/{change}" for what in ("author", "document") for change in ("rename", "remove")]
    with Visitor(f"{link}?token={READ}") as reader:
        assert {reader.post(path, params=named).status_code for path in writes} == {403}
        assert "Delete" not in reader.page("/corpus", **named).text
        answer = reader.submit(f"/ask/attribute?corpus={presidents.corpus}", {"files_text": held_back("Coolidge")})
    assert "Coolidge" in answer.text
    assert presidents.info() == before


def test_a_server_s_read_only_token_gives_no_more_through_the_page(serve, tmp_path):
    options = ServerOptions(listen="127.0.0.1:0", access=Access(token=WRITE, read_token=READ))
    with serving(tmp_path, options) as address, Client(address, credentials=Credentials(token=READ)) as client:
        with Visitor(serve(client, token=READ)) as visitor:
            assert "may only read" in visitor.submit("/demo").text
        assert list(client.corpora()) == []


def test_behind_a_proxy_only_a_configured_token_signs_in(serve, presidents):
    with stranger(serve(presidents, token=WRITE, public_url="https://quillprint.example.edu")) as proxy:
        proxy.headers.update({"Host": "quillprint.example.edu", "Origin": "https://quillprint.example.edu"})
        assert "not known" in proxy.post("/sign-in", data={"token": READ}).text
        accepted = proxy.post("/sign-in", data={"token": f" {WRITE}\n"})
        assert (accepted.status_code, "; Secure" in accepted.headers["Set-Cookie"]) == (303, True)


def test_results_are_listed_only_in_the_browser_that_asked(visitor, link, presidents):
    answer = visitor.submit(f"/ask/attribute?corpus={presidents.corpus}", {"files_text": held_back("Grant")})
    with Visitor(link) as other:
        assert "Nothing yet" in other.page("/results").text
    results = visitor.page("/results")
    assert [row[0] for row in results.rows()] == ["Who wrote Pasted text?"]
    visitor.submit(results.tree.xpath("//main//form/@action")[0])
    assert "no longer here" in visitor.page(answer.url).text


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--listen", "0.0.0.0:0"], "only on loopback"),
        (["--public-url", "https://example.edu"], "only on loopback"),
        (["--listen", "8080"], "HOST:PORT"),
        (["--token", "short"], "at least 16"),
        (["--token", WRITE, "--public-url", "https://example.edu/quillprint"], "with no path"),
        (["--token", WRITE, "--public-url", "example.edu"], "with no path"),
    ],
)
def test_the_command_refuses_before_it_opens_anything(cli, tmp_path, options, complaint):
    assert complaint in cli("web", "--no-browser", *options, status=2).err
    assert not (tmp_path / "data").exists()


def test_a_port_in_use_is_named(cli, address):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        listen = f"127.0.0.1:{taken.getsockname()[1]}"
        assert f"Cannot listen on {listen}" in cli("web", "--listen", listen, "--server", address, status=1).err


@posix
def test_the_command_prints_its_link_opens_another_that_works_once_and_stops(executable, tmp_path):
    (browser := tmp_path / "browser").write_text(
        f'#!/bin/sh\necho "$1" > {tmp_path}/new; mv {tmp_path}/new {tmp_path}/opened'
    )
    browser.chmod(0o700)
    environment = {"BROWSER": str(browser), "PATH": "/usr/bin:/bin", "QUILLPRINT_DATA": str(tmp_path / "data")}
    with subprocess.Popen([executable, "web", "--json"], stdout=subprocess.PIPE, env=environment) as process:
        try:
            link = json.loads(process.stdout.readline())["url"]
            until((tmp_path / "opened").exists)
            opened = (tmp_path / "opened").read_text().strip()
            with stranger(link) as first, stranger(link) as second:
                assert [first.get(opened).status_code, second.get(opened).status_code] == [303, 401]
            with Visitor(link) as visitor:
                assert "Load the demo" in visitor.page("/").text
                assert "data-watch" in visitor.post("/demo").text  # a job under way does not keep it from stopping
            process.terminate()
            assert process.wait(60) == 0
        finally:
            process.kill()
    assert link.startswith("http://127.0.0.1:")
