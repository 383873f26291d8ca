"""Kill -9 at seeded moments of adding and removing an author, replacing and refitting, on presidents' addresses."""

import json
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from typer.testing import CliRunner

from benchmarks.bench import ENVIRONMENT, Bench, report
from benchmarks.processes import ROOT, Site
from benchmarks.protocols import words_of, write
from benchmarks.traced_writes import STEP
from quillprint.cli.main import app
from quillprint.client import Client, Overrides, Strategy
from quillprint.corpus_files.state_of_the_union import addresses_by_president
from quillprint.serving import QdrantServer, ServerOptions, serving
from quillprint.text.reading import read_text

TASKS = ("ingest", "replace", "remove", "refit")
_MOMENTS = 50
_AUTHORS = ("Andrew Jackson", "Ulysses S. Grant", "Calvin Coolidge")
_NEW_AUTHOR = "Harry S. Truman"
_WORDS = 400  # so that no text is pooled
_ADDED = 132  # more than one batch, so that some are acknowledged while others are not
Contents = dict[tuple[str, str], str]
"""Texts by author and title."""


@dataclass
class Trials:
    """On a data folder below `folder`, or on the Qdrant server at `url`. A broken promise raises `AssertionError`."""

    folder: Path
    url: str = ""
    _steps: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        sources = {name: addresses_by_president()[name] for name in (*_AUTHORS, _NEW_AUTHOR)}
        words = {name: [word for document in own for word in words_of(document.path)] for name, own in sources.items()}

        def texts(part: str, authors: tuple[str, ...], numbers: range, revised: int = 0) -> Contents:
            files = {(name, str(n)): self.folder / part / name / f"{n}.txt" for name in authors for n in numbers}
            for (name, title), file in files.items():
                write(words[name][int(title) * _WORDS + revised :][: _WORDS - revised], file)
            return {key: read_text(file.read_bytes(), file.name) for key, file in files.items()}

        self._before = texts("before", _AUTHORS, range(3))
        self._after = {
            "ingest": self._before | texts("ingest", (_AUTHORS[0], _NEW_AUTHOR), range(3, 3 + _ADDED // 2)),
            "replace": self._before | texts("replace", _AUTHORS, range(2), 5),
            "remove": {key: text for key, text in self._before.items() if key[0] != _AUTHORS[0]},
            "refit": self._before,
        }

    def kill(self, task: str, seed: int) -> str:
        """Kills the task's command once, checks the corpus, runs the command again, and says how far it had come."""
        chance, after = random.Random(f"{task} {seed}"), self._after[task]
        if task not in self._steps:
            self._steps[task] = self._run(task, sys.maxsize, 0)[0]
        while True:
            _, lines, killed = self._run(task, chance.randint(1, self._steps[task]), chance.uniform(0, 0.01))
            if killed:
                break
        with self._client() as client:
            seen = _whole_contents(client)
        for key in {*self._before, *after, *seen}:
            assert seen.get(key) in (self._before.get(key), after.get(key)), f"{key} is partial or lost"
        for line in lines:
            acknowledged = [(line["author"], line["title"])] if "outcome" in line else [*self._before]
            assert all(seen.get(key) == after.get(key) for key in acknowledged), f"{line} was not kept"
        assert task != "remove" or seen in (self._before, after), "the author was removed in part"

        again = CliRunner().invoke(app, self._command(task), catch_exceptions=False)
        assert again.exit_code == (task == "remove" and seen == after), again.output  # 1: the author is gone already
        with self._client() as client:
            corpus = client.info()
            assert _whole_contents(client) == after
            assert (corpus.state, corpus.stale) == ("ready", False)
            assert task != "refit" or corpus.profile.chunk_words == 100
        if task == "remove" and not self.url:
            files = (file for file in (self.folder / "data").rglob("*") if file.is_file())
            assert not any(_AUTHORS[0].encode() in file.read_bytes() for file in files), "the name was not erased"
        return (
            "in a fit"
            if task == "refit"
            else "after"
            if seen == after
            else "before"
            if seen == self._before
            else "between"
        )

    def _command(self, task: str) -> list[str]:
        arguments: dict[str, list[object]] = {
            "before": ["ingest", self.folder / "before"],
            "ingest": ["ingest", self.folder / "ingest"],
            "replace": ["ingest", self.folder / "replace", "--replace"],
            "remove": ["remove", "--author", _AUTHORS[0]],
            "refit": ["refit", "--chunk-words", 100],
        }
        place = ["--qdrant-url", self.url, "--lease", 1] if self.url else ["--data", self.folder / "data"]
        return list(map(str, [*arguments[task], *place, "--json"]))

    def _run(self, task: str, step: int, delay: float) -> tuple[int, list[dict[str, str]], bool]:
        """On a new corpus. Returns the steps begun, the lines printed, and whether the kill came before the end."""
        shutil.rmtree(self.folder / "data", ignore_errors=True)
        with self._client() as client:
            if any(client.corpora()):
                client.delete_corpus()
        assert CliRunner().invoke(app, self._command("before"), catch_exceptions=False).exit_code == 0
        command = [sys.executable, "-u", "-m", "benchmarks.traced_writes", *self._command(task)]
        steps, lines = 0, []
        with subprocess.Popen(
            command, cwd=ROOT, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as run:
            for line in run.stdout or ():
                if (line := line.replace(b"\r\n", b"\n")) != STEP:
                    lines += [json.loads(line)] if line.endswith(b"}\n") else []
                elif (steps := steps + 1) == step:
                    time.sleep(delay)
                    run.kill()
        killed = 1 if sys.platform == "win32" else -9
        assert run.returncode in (0, killed)
        return steps, lines, run.returncode == killed

    @contextmanager
    def _client(self) -> Iterator[Client]:
        options = ServerOptions(qdrant=QdrantServer(self.url) if self.url else None)
        with serving(self.folder / "data", options) as address, Client(address) as client:
            yield client


def _whole_contents(client: Client) -> Contents:
    """Checks that the documents listed are just those that a search finds."""
    documents = list(client.documents())
    contents = {(document.author, document.title): client.text(document.id) for document in documents}
    assert len(contents) == len(documents), "a document stands beside its replacement"
    queries = client.features(next(iter(contents.values()))).fragments()
    for strategy in (Strategy.SCAN, Strategy.RANGE):
        (found,) = client.search(queries, settings=Overrides(k=1000, strategy=strategy)).results
        assert {neighbour.document.id for neighbour in found.neighbours} == {document.id for document in documents}, (
            "vectors are missing"
        )
    return contents


def run(bench: Bench) -> None:
    with Site(bench.scratch / "kills") as site:
        for name, url in ("embedded", ""), ("stand-in", site.qdrant.address):
            trials = Trials(site.folder / name, url)
            moments = Counter(trials.kill(TASKS[seed % len(TASKS)], seed) for seed in range(_MOMENTS))
            report(f"{name}: kills that broke no promise", f"{moments.total()} of {_MOMENTS}")
            report(
                "  where they fell, against the command's commits", ", ".join(f"{n} {at}" for at, n in moments.items())
            )
