"""`verify`, `screen`, `segments` and `--report`, against a running server."""

import csv
import hashlib
from functools import partial

import pytest

from quillprint.client import Client, DocumentHeader
from tests.casework import BOUGHT, CLASS, WRITER, essays, write_table
from tests.texts import KNOWN, held_back, known, passage, write_folder

HOSTILE = '<img src=x onerror="document.title=1"> {{ 7*7 }}'


@pytest.fixture
def ask(cli, presidents):
    return partial(cli, QUILLPRINT_SERVER=presidents.address, QUILLPRINT_CORPUS=presidents.corpus)


@pytest.fixture
def handed_in(tmp_path):
    texts = {name: held_back(name) for name in KNOWN} | {"Jefferson": held_back("Obama")}
    return write_folder(
        tmp_path / "class", [(DocumentHeader(author=name, title="Essay"), text) for name, text in texts.items()]
    )


def test_verify(ask, handed_in):
    (line,) = ask("verify", handed_in / "Coolidge", "--author", "Coolidge", "--json").lines
    assert (line["file"], line["author"], line["verdict"]) == (
        str(handed_in / "Coolidge/Essay.txt"),
        "Coolidge",
        "consistent",
    )
    assert line["log10_likelihood_ratio"] > 0.5
    shown = ask("verify", handed_in / "Jefferson", "--author", "Jefferson").out
    assert "inconsistent with Jefferson" in shown
    assert "Genuine texts flagged" in shown
    assert "What counts for and against" in shown
    assert [name for name in KNOWN if name in shown] == ["Jefferson"]
    assert "no author 'Nixon'" in ask("verify", handed_in, "--author", "Nixon", status=1).err


def test_screen(cli, tmp_path):
    cli("ingest", write_folder(tmp_path / "known", essays(CLASS, 0, 1, 3)))
    handed_in = write_folder(tmp_path / "class", essays(CLASS, 2))
    (handed_in / WRITER / "essay 2.txt").write_text(BOUGHT, encoding="utf-8")
    lines = cli("screen", handed_in, "--json").lines
    assert (lines[0]["author"], lines[0]["verdict"], len(lines)) == (WRITER, "inconsistent", len(CLASS))
    assert lines[0]["evidence"]["side_by_side"] is None
    write_folder(handed_in, [(DocumentHeader(author="Newcomer", title="Essay"), held_back("Jefferson"))])
    screened = cli("screen", handed_in, "--out", tmp_path / "out", status=1)
    assert "no author 'Newcomer'" in screened.err
    for phrase in (
        f"of {len(CLASS)} submissions flagged",
        "rate of false flags",
        "would be missed",
        "not proof",
    ):
        assert phrase in screened.out
    with (tmp_path / "out/overview.csv").open(encoding="utf-8-sig", newline="") as table:
        *rows, refused = csv.DictReader(table)
    assert [(row["author"], row["verdict"]) for row in rows] == [(line["author"], line["verdict"]) for line in lines]
    assert rows[0]["sha256"] == hashlib.sha256(BOUGHT.encode()).hexdigest()
    assert (refused["text"], refused["verdict"]) == (str(handed_in / "Newcomer/Essay.txt"), "not answered")
    page = (tmp_path / "out/cases/Calvin-Coolidge-essay-2.html").read_text(encoding="utf-8")
    assert "What counts for and against" in page
    assert {name for name in [*CLASS, "Newcomer"] if name in page} == {WRITER, lines[0]["other_author"]} - {None}


def test_screen_without_a_path_checks_the_stored_texts(cli, tmp_path):
    known = write_folder(tmp_path / "known", essays(CLASS, 0, 1, 3))
    (known / WRITER / "essay 1.txt").write_text(BOUGHT, encoding="utf-8")
    cli("ingest", known)
    lines = cli("screen", "--json").lines
    assert len(lines) == 3 * len(CLASS)
    assert f"{WRITER}/essay 1" in [line["file"] for line in lines if line["verdict"] == "inconsistent"]
    shown = cli("screen", "--author", WRITER, "--report", tmp_path / "report.html").out
    assert "of 3 stored texts flagged" in shown
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (page.count('class="this-text"'), page.count("What counts for and against")) == (3, 3)
    assert [name for name in CLASS if name in page + shown] == [WRITER]
    assert "no author 'Nobody'" in cli("screen", "--author", "Nobody", status=1).err
    assert "Give a PATH" in cli("screen", "--labels", "labels.csv", status=2).err


@pytest.mark.parametrize("command", [["attribute"], ["verify", "--author", "Coolidge"]], ids=lambda words: words[0])
def test_together_is_one_text_however_it_is_filed(ask, tmp_path, command):
    messages = [passage(held_back("Coolidge"), 40, 40 * number) for number in range(60)]
    (tmp_path / "whole.txt").write_text("\n\n".join(messages), encoding="utf-8")
    write_folder(
        tmp_path, [(DocumentHeader(author="account", title=f"{n:02}"), text) for n, text in enumerate(messages)]
    )
    write_table(tmp_path / "account.csv", [("anon", text) for text in messages])
    (whole,) = ask(*command, tmp_path / "whole.txt", "--json").lines
    for path in (tmp_path / "account", tmp_path / "account.csv"):
        (line,) = ask(*command, path, "--together", "--json").lines
        assert (line["file"], line["words"], line["reasons"]) == (str(path), 2400, whole["reasons"])
    ask(*command, tmp_path / "account.csv", "--together", "--report", tmp_path / "report.html")
    assert hashlib.sha256((tmp_path / "account.csv").read_bytes()).hexdigest() in (tmp_path / "report.html").read_text(
        "utf-8"
    )
    assert "add --together" in ask(*command, tmp_path / "account.csv", status=1).err
    assert ask(*command, tmp_path / "account", tmp_path / "missing.txt", "--together", status=1).out == ""


def test_segments(ask, presidents, tmp_path):
    (text := tmp_path / "two.txt").write_text(
        " ".join(passage(held_back(name), 4000) for name in ("Coolidge", "Reagan"))
    )
    (line,) = ask("segments", text, "--json").lines
    assert line["segments"] == list(map(vars, presidents.segments(text).segments))
    assert (line["segments"][-1]["author"], line["segments"][-1]["start_word"]) == (
        "Reagan",
        pytest.approx(4000, abs=400),
    )
    assert "Reagan" in ask("segments", text).out


def test_a_report_never_overwrites_a_text(ask, handed_in):
    first, second = handed_in / "Grant/Essay.txt", handed_in / "Reagan/Essay.txt"
    assert ".html" in ask("attribute", "--report", first, second, status=2).err
    assert first.read_text(encoding="utf-8") == held_back("Grant")


@pytest.fixture(scope="module")
def hostile(address):
    with Client(address, HOSTILE) as client:
        client.create_corpus()
        for header, text in known(*KNOWN):
            author = HOSTILE if header.author == "Coolidge" else header.author
            client.add(
                text.replace(". ", ". <script>document.title=1</script> ", 40),
                author=author,
                title=f"</svg>{header.title}",
            )
        client.publish()
        yield client


@pytest.mark.parametrize(
    "command",
    [
        ["attribute"],
        ["verify", "--author", HOSTILE],
        ["screen", "--author", HOSTILE],
        ["segments", "--outsider-rate", "0.2"],
    ],
    ids=str,
)
def test_the_report_in_a_browser(cli, hostile, browser, tmp_path, command):
    text, report = tmp_path / "<b>text.txt", tmp_path / "report.html"
    text.write_text(held_back("Coolidge"), encoding="utf-8")
    cli(*command, text, "--report", report, "--server", hostile.address, "--corpus", hostile.corpus)
    page, requests = browser.new_page(viewport={"width": 420, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    shown = page.inner_text("body")
    assert requests == [report.as_uri()]
    assert page.locator("img, script, b").count() == 0
    for expected in (
        HOSTILE,
        "<b>text.txt",
        hashlib.sha256(text.read_bytes()).hexdigest(),
        "generation 1",
        "95% interval",
    ):
        assert expected in shown
    if command[0] in ("verify", "screen"):
        assert page.locator(".standing .this-text").count() == 1
        assert page.locator(".beside q").count() > 3
        assert not set(KNOWN) & set(shown.split())
    else:
        assert page.locator(".timeline [id^=score-]").count() >= 3
        assert page.locator("blockquote").count() == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 420
    assert page.pdf().startswith(b"%PDF")
    page.close()
