"""`evaluate`, against a running server and on a data folder."""

import os
import shutil
import signal
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from quillprint.client import Client, Credentials, DocumentHeader
from quillprint.client.connection import Connection
from quillprint.rpc.access import Access
from quillprint.serving import ServerOptions, serving
from tests.evaluation.corpora import AUTHORS, edited, essays, text
from tests.systems import posix
from tests.texts import addresses, passage, write_folder

MARKUP = '<img src=x onerror="document.title=1"> {{ 7*7 }}'
QUICK = ("--folds", 2, "--profile", "s3", "--chunk-words", 200)


def uploads(texts):
    return [(DocumentHeader(author=one.author, title=one.title), one.content()) for one in texts]


@pytest.fixture(scope="module")
def live(address):
    """Three authors of four essays, one of them with a draft, and an author of one. It has never been fitted."""
    texts = essays(AUTHORS[:3])
    texts += [
        text(edited(texts[0].content()), "Jefferson", "<b>draft"),
        text(passage(addresses("Reagan")[0], 700), MARKUP, "only"),
    ]
    with Client(address, "evaluated") as client:
        client.create_corpus()
        assert {result.outcome for result in client.add_many(uploads(texts))} == {"added"}
        yield client
        client.delete_corpus()


@pytest.fixture
def evaluate(cli, live):
    return partial(cli, "evaluate", QUILLPRINT_SERVER=live.address, QUILLPRINT_CORPUS=live.corpus)


@pytest.fixture
def scratch(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setattr(tempfile, "tempdir", folder)
        yield Path(folder)


def test_cross_validation_only_reads_the_corpus_and_leaves_nothing(evaluate, live, scratch, monkeypatch):
    before, sent = list(live.corpora()), set()

    def recording(call):
        def recorded(self, address, method, request):
            if address == live.address:
                sent.add(type(request).__name__)
            return call(self, address, method, request)

        return recorded

    for name in ("_call", "_stream"):
        monkeypatch.setattr(Connection, name, recording(getattr(Connection, name)))
    finished = evaluate("--folds", 2, "--json")
    assert sent == {"GetCorpusRequest", "ListDocumentsRequest", "ReadDocumentRequest"}
    assert list(live.corpora()) == before
    assert list(scratch.iterdir()) == []

    (line,) = finished.lines
    assert (line["corpus"], line["sweep"], line["authors"], line["documents"]) == ("evaluated", None, 4, 14)
    assert (line["folds"], line["outsider_folds"], line["profile"]["name"]) == (2, 2, "adaptive")
    assert line["single_document_authors"] == [MARKUP]
    assert line["copies"] == [["Jefferson: <b>draft", "Jefferson: essay 0"]]
    assert (line["document_accuracy"]["trials"], line["document_accuracy"]["groups"]) == (13, 12)
    assert line["document_accuracy"]["value"] > 0.8
    assert sum(line["verdicts"][key]["count"] for key in ("named_rightly", "named_wrongly", "not_named")) == 13
    assert (line["verdicts"]["outsiders_named"]["trials"], line["verdicts"]["outsiders_named"]["groups"]) == (14, 4)
    assert "Fit 4 of 4" in finished.err


def test_a_seed_repeats_on_a_data_folder_whose_corpus_stays_as_it_was(cli, tmp_path):
    cli("ingest", write_folder(tmp_path / "known", uploads(essays(AUTHORS[:2]))), *QUICK[2:], "--k", 3)
    before = cli("info", "--json").lines
    first, again, other = (cli("evaluate", "--folds", 2, "--seed", seed, "--json").lines[0] for seed in (1, 1, 2))
    assert first == again
    assert first["calibration_error"] != other["calibration_error"]
    assert first["profile"] == before[0]["profile"]
    assert first["verdicts"]["outsiders_named"] is None
    assert cli("info", "--json").lines == before


def test_a_read_only_token_will_do(cli, tmp_path):
    access = Access(token="w" * 20, read_token="r" * 20)
    with serving(tmp_path / "served", ServerOptions(listen="127.0.0.1:0", access=access)) as address:
        with Client(address, credentials=Credentials(token=access.token)) as writer:
            writer.create_corpus()
            list(writer.add_many(uploads(essays(AUTHORS[:2], count=2))))
        (line,) = cli("evaluate", *QUICK, "--server", address, "--token", access.read_token, "--json").lines
    assert line["document_accuracy"]["trials"] == 4


def test_given_files(evaluate, tmp_path):
    files = [
        text(passage(addresses("Coolidge")[4], 2000), "COOLIDGE", "new"),
        text(passage(addresses("Obama")[0], 900), "Obama", "stranger"),
        text(edited(essays(["Grant"])[1].content(), 12), "Grant", "copy"),
        text("Too short to tell.", "Grant", "short"),
        text(passage(addresses("Obama")[1], 900), "anonymous", "unlabelled"),
    ]
    folder = write_folder(tmp_path / "files", uploads(files))
    *failed, line = evaluate(folder, "--json", status=1).lines
    assert [one["code"] for one in failed] == ["invalid_request", "text_too_short"]
    assert (line["files"], line["folds"], line["outsider_authors"]) == (3, 0, ["Obama"])
    assert line["copied_files"] == [str(folder / "Grant/copy.txt")]
    assert [(one["author"], one["right"], one["trials"]) for one in line["by_author"]] == [("Coolidge", 1, 1)]
    assert line["verdicts"]["outsiders_named"]["trials"] == 1

    shown = evaluate(folder / "Obama", "--author", "Obama", *QUICK[2:]).out
    assert "Outsiders' texts given a name" in shown
    assert "Document accuracy" not in shown
    assert "Every file is a copy" in evaluate(folder / "Grant/copy.txt", "--author", "Grant", status=1).err


def test_sweeps_give_a_line_for_each_value(evaluate):
    sweeps = ("--sweep", "words=300,200,900", "--sweep", "authors", "--sweep", "kappa=100", "--sweep", "distance=PHD")
    lines = evaluate(*QUICK, "--closed-set", *sweeps, "--json").lines
    assert [(line["sweep"], line["value"]) for line in lines] == [
        (None, None),
        *(("words", words) for words in (200, 300, 900)),
        *(("authors", count) for count in (2, 4)),
        ("kappa", 100),
        ("distance", "phd"),
    ]
    assert [line["document_accuracy"]["trials"] for line in lines[:3]] == [13, 39, 26]
    assert (lines[3]["document_accuracy"], len(lines[3]["skipped"]["too_short"])) == (None, 13)
    assert lines[5]["document_accuracy"] == lines[0]["document_accuracy"]
    assert (lines[6]["profile"]["kappa"], lines[7]["profile"]["percentiles"]) == (100, [50, 75])


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["--folds", 1], "at least 2 folds"),
        (["--seed", -1], "0 or more"),
        (["--words", 50], "at least 100 words"),
        (["--passages", 0], "At least 1 passage"),
        (["--outsider-rate", 2], "at most 0.5"),
        (["--author", "Grant"], "Give a PATH"),
        ([".", "--folds", 3], "need no folds"),
        (["--profile", "stylothai"], "Thai parts of speech"),
        (["--report", "figures.txt"], ".html"),
        (["--sweep", "colour"], "A sweep is one of"),
        (["--sweep", "k=few"], "for example, k=1,3,5"),
        (["--sweep", "k=0"], "k must be from 1"),
        (["--sweep", "kappa=nan"], "kappa is a percentage"),
        (["--sweep", "words=0"], "at least 100 words"),
        (["--sweep", "authors=9"], "2 to 4 authors"),
    ],
    ids=str,
)
def test_a_wrong_call_is_refused_before_any_fit(evaluate, scratch, arguments, phrase):
    refused = evaluate(*arguments, status=2)
    assert phrase in refused.err
    assert "Fit 1" not in refused.err
    assert list(scratch.iterdir()) == []


def test_a_corpus_too_small(evaluate, client):
    small = partial(evaluate, "--corpus", client.corpus, status=1)
    assert "quillprint ingest" in small().err
    client.create_corpus()
    list(client.add_many(uploads(essays(["Grant"], count=1))))
    assert "has 1 author" in small().err
    list(client.add_many(uploads(essays(["Reagan"], count=1))))
    assert "No author has two different documents" in small().err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
@posix
def test_the_scratch_store_is_removed_when_the_command_is_stopped(executable, live, scratch, number):
    command = [executable, "evaluate", "--server", live.address, "--corpus", live.corpus, "--sweep", "all"]
    # In a background job SIGINT is ignored, and the command would inherit that. It does not inherit a handler.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}, stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, before)
    with process:
        next(line for line in process.stderr if line.startswith("Fit 1"))
        assert list(scratch.iterdir())
        process.send_signal(number)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 128 + number
    assert list(scratch.iterdir()) == []


def test_the_tables_and_the_report(evaluate, tmp_path):
    report = tmp_path / "report.html"
    printed = evaluate(*QUICK, "--sweep", "k=1,5", "--report", report, "--out", tmp_path / "paper").out
    assert {path.stem for path in tmp_path.glob("paper/*.svg")} == {"reliability", "entropy", "probability", "sweep-k"}
    assert "\nk,5,document_accuracy," in (tmp_path / "paper/measures.csv").read_text(encoding="utf-8")
    phrases = (MARKUP, "<b>draft", "Macro F1", "Most confused authors", "Sweep: k", "names nobody without")
    assert [phrase for phrase in phrases if phrase not in printed] == []
    if not (browser := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium or Chrome on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page(viewport={"width": 420, "height": 800})
        loaded = []
        page.on("request", lambda request: loaded.append(request.url))
        page.goto(report.as_uri())
        assert [phrase for phrase in (*phrases, "chunks of 200 words") if phrase not in page.inner_text("body")] == []
        assert (loaded, page.locator("img, script, b").count()) == ([report.as_uri()], 0)
        assert page.locator(".plot").count() == 4
        assert page.locator(".plot").last.locator("title").count() == 5 * 2
        assert page.evaluate("document.documentElement.scrollWidth") <= 420
