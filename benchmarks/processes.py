"""The services as separate processes, over the tests' stand-in for a Qdrant server."""

import json
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psutil

from benchmarks.bench import COMMAND, ENVIRONMENT
from quillprint.client import Client, Credentials

ROOT = Path(__file__).parents[1]


@dataclass
class Service:
    process: subprocess.Popen[str]
    log: Path
    _address: str = ""

    @property
    def address(self) -> str:
        """Waits until it listens. The stand-in's is a URL."""
        if not self._address:
            assert self.process.stdout
            if not (line := self.process.stdout.readline().strip()):
                raise RuntimeError(f"{self.process.args!r} did not start: {self.log.read_text()[-2000:]}")
            self._address = json.loads(line)["address"] if line.startswith("{") else line
        return self._address

    def events(self, name: str) -> list[dict[str, Any]]:
        events = map(json.loads, self.log.read_text().split("\n")[:-1])
        return [event for event in events if event["event"] == name]

    def resident(self) -> int:
        """Bytes, with those of its workers."""
        return _resident(self.process.pid)

    def kill(self) -> None:
        """With its workers, as when a container is killed."""
        if self.process.poll() is None:
            own = psutil.Process(self.process.pid)
            for member in (own, *own.children(recursive=True)):
                member.kill()
            self.process.communicate()


class Site:
    """Use it in a `with` block, which ends every process."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.token = folder, secrets.token_hex(16)
        self._stack = ExitStack()
        self.qdrant = self._start([sys.executable, "-m", "tests.stand_in", str(folder / "qdrant")], {})

    def serve(self, role: str, *options: object) -> Service:
        variables = {"QUILLPRINT_TOKEN": self.token, "QUILLPRINT_QDRANT_URL": self.qdrant.address}
        return self._start([COMMAND, "serve", role, "--json", "--listen", "127.0.0.1:0", *map(str, options)], variables)

    def classifier(self, *search: Service) -> Service:
        return self.serve("classifier", "--search", addresses(*search))

    def client(self, classifier: Service, ingest: Service, *search: Service) -> Client:
        credentials = Credentials(token=self.token)
        client = Client(classifier.address, credentials=credentials, ingest=ingest.address, search=addresses(*search))
        return self._stack.enter_context(client)

    def _start(self, command: list[str], variables: dict[str, str]) -> Service:
        log = self.folder / f"{time.monotonic_ns()}.log"
        with log.open("w") as errors:
            process = subprocess.Popen(
                command, cwd=ROOT, env=ENVIRONMENT | variables, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        service = Service(process, log)
        self._stack.callback(service.kill)
        return service

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()


def addresses(*services: Service) -> str:
    return ",".join(service.address for service in services)


def _resident(pid: int) -> int:
    own = psutil.Process(pid)
    return sum(member.memory_info().rss for member in (own, *own.children(recursive=True)))


@contextmanager
def peak_memory(pid: int) -> Iterator[list[int]]:
    """Samples of the bytes that a process and its workers hold, ten a second."""
    samples, done = [_resident(pid)], threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                samples.append(_resident(pid))

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()
