"""Running the product as a user would, and what several benchmarks share."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil

from benchmarks.protocols import Split, closed_set, five_folds, passages
from quillprint.corpus.settings import Features, Overrides
from quillprint.errors import Reason

COMMAND = str(Path(sys.executable).with_name("quillprint"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("QUILLPRINT_")}
_UNFIT = {reason.name.lower() for reason in (Reason.TEXT_TOO_SHORT, Reason.WRONG_LANGUAGE)}


@dataclass(frozen=True)
class Run:
    lines: list[dict[str, Any]]
    seconds: float
    peak_bytes: int
    """Resident memory, summed over all its processes, sampled ten times a second."""


def quillprint(*arguments: object, may_refuse: bool = False, command: str = COMMAND) -> Run:
    """Run a command with --json. It may refuse near-copies, and with `may_refuse` texts too short or foreign."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([command, *map(str, arguments), "--json"], stdout=output, stderr=errors, env=ENVIRONMENT)
        while True:
            try:
                status = process.wait(0.1)
                break
            except psutil.TimeoutExpired:
                peak = max(peak, _resident(process))
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        lines = [json.loads(line) for line in output]
        causes = {line.get("outcome", line["code"]) for line in lines if "code" in line}
        if status and not (causes and causes <= {"near_copy", *(_UNFIT if may_refuse else ())}):
            raise RuntimeError(f"quillprint {arguments[0]} failed: {errors.read().decode()[-2000:]}")
        return Run(lines, seconds, peak)


def _resident(process: psutil.Process) -> int:
    try:
        return sum(member.memory_info().rss for member in (process, *process.children(recursive=True)))
    except psutil.NoSuchProcess:
        return 0


@contextmanager
def server(data: Path, *options: object, command: str = COMMAND) -> Iterator[tuple[str, int]]:
    """The address and process id of `quillprint serve`."""
    serve = [command, "serve", "--json", "--listen", "127.0.0.1:0", "--data", str(data), *map(str, options)]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=ENVIRONMENT) as process:
        assert process.stdout
        try:
            yield json.loads(process.stdout.readline())["address"], process.pid
        finally:
            process.terminate()


@dataclass
class Bench:
    corpora: Path
    scratch: Path
    rival_python: Path | None = None
    earlier_command: Path | None = None
    """The `quillprint` command of an earlier release."""
    features: Features | None = None
    """For every corpus, instead of its profile's."""
    _ingests: dict[str, Run] = field(default_factory=dict, init=False)
    _answers: dict[tuple[str, int], Run] = field(default_factory=dict, init=False)
    _folds: dict[tuple[str, str], list[tuple[Split, Run]]] = field(default_factory=dict, init=False)
    _variants: dict[Features, "Bench"] = field(default_factory=dict, init=False)

    def with_features(self, features: Features) -> "Bench":
        return self._variants.setdefault(features, replace(self, scratch=self.scratch / features, features=features))

    @property
    def settings(self) -> Overrides:
        return Overrides(features=self.features)

    def enrol(self, known: Path, data: Path, profile: str = "adaptive") -> Run:
        features = ("--features", self.features) if self.features else ()
        return quillprint("ingest", known, "--profile", profile, *features, "--data", data)

    @cached_property
    def novels(self) -> Split:
        return closed_set(self.corpora / "novels", self.scratch / "closed")

    def ingest(self, profile: str) -> Run:
        """The ingest of the closed set's known works into `data(profile)`. It is run once."""
        if profile not in self._ingests:
            self._ingests[profile] = self.enrol(self.novels.known, self.scratch / f"data-{profile}", profile)
        return self._ingests[profile]

    def data(self, profile: str = "adaptive") -> Path:
        self.ingest(profile)
        return self.scratch / f"data-{profile}"

    def answers(self, profile: str, length: int) -> list[dict[str, Any]]:
        """On the closed set's passages of this length. They are asked for once."""
        if (profile, length) not in self._answers:
            arguments = passages(self.novels.questioned, length), "--closed-set", "--data", self.data(profile)
            self._answers[profile, length] = quillprint("attribute", *arguments, may_refuse=True)
        return self._answers[profile, length].lines

    def folds(self, corpus: str, profile: str = "adaptive") -> list[tuple[Split, list[dict[str, Any]]]]:
        """The five folds of a corpus, each with its closed-set answers. They are asked for once."""
        if (corpus, profile) not in self._folds:
            runs = self._folds[corpus, profile] = []
            for split in five_folds(self.corpora / corpus, self.scratch / f"folds-{profile}" / corpus):
                self.enrol(split.known, data := split.known.with_name("data"), profile)
                runs.append((split, quillprint("attribute", split.questioned, "--closed-set", "--data", data)))
        return [(split, run.lines) for split, run in self._folds[corpus, profile]]

    def right_in_folds(self, corpus: str, profile: str = "adaptive") -> list[bool]:
        return [right for _, lines in self.folds(corpus, profile) for right in first_is_right(lines)]


def true_author(line: dict[str, Any]) -> str:
    """Questioned files lie in folders named for their authors, which the product does not look at."""
    return Path(line["file"]).parent.name


def first_is_right(lines: list[dict[str, Any]]) -> list[bool]:
    return [line["candidates"][0]["author"] == true_author(line) for line in lines]


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} ({sum(outcomes):,} of {len(outcomes):,})"


def report(label: str, value: str) -> None:
    print(f"{label:<66} {value}", flush=True)
