import atexit
import json
import os
import shutil
import sys
import tempfile
import uuid
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import trustme
from hypothesis import settings
from typer.testing import CliRunner

from quillprint.cli.main import app
from quillprint.client import Client, QuillprintError
from quillprint.serving import ServerOptions, serving
from tests.stand_in import StandIn
from tests.texts import KNOWN, known

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")
CORPORA = os.environ.get("QUILLPRINT_CORPORA")
# Parallel workers inherit this environment, so the folder of corpora stays in it.
for name in [name for name in os.environ if name.startswith("QUILLPRINT_") and name != "QUILLPRINT_CORPORA"]:
    del os.environ[name]
# Servers that are given no token keep theirs here, and not in the home of whoever runs the tests.
STATE = tempfile.TemporaryDirectory(prefix="quillprint-state-")
os.environ["XDG_STATE_HOME"] = os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = STATE.name
atexit.register(STATE.cleanup)


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data"), ServerOptions(listen="127.0.0.1:0", retention=600)) as address:
        yield address


@pytest.fixture(scope="session")
def presidents(address):
    """A published corpus that no test may change."""
    with Client(address, "presidents") as client:
        client.create_corpus()
        list(client.add_many(known(*KNOWN)))
        client.publish()
        yield client


@pytest.fixture
def client(address):
    """For a corpus of the test's own, not yet created."""
    with Client(address, uuid.uuid4().hex) as client:
        yield client
        if client.corpus in [corpus.name for corpus in client.corpora()]:
            client.delete_corpus()


@pytest.fixture
def small(client):
    """A published corpus of three authors that the test may change."""
    client.create_corpus()
    list(client.add_many(known("Jefferson", "Coolidge", "Reagan", count=4)))
    client.publish()
    return client


@pytest.fixture
def stand_in_server(tmp_path):
    with closing(StandIn(tmp_path / "qdrant")) as server:
        yield server


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    """A folder with ca.pem, and own.pem and own.key from it; and the same under other-*, from another authority."""
    folder = tmp_path_factory.mktemp("tls")
    for prefix in ("", "other-"):
        authority = trustme.CA()
        issued = authority.issue_cert("127.0.0.1", "localhost")
        authority.cert_pem.write_to_path(folder / f"{prefix}ca.pem")
        issued.cert_chain_pems[0].write_to_path(folder / f"{prefix}own.pem")
        issued.private_key_pem.write_to_path(folder / f"{prefix}own.key")
    return folder


@pytest.fixture
def fails():
    @contextmanager
    def fails(reason, match=None):
        with pytest.raises(QuillprintError, match=match) as caught:
            yield
        assert caught.value.reason is reason

    return fails


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(tmp_path):
    """Runs a command in this process, on a data folder of the test's own. A traceback fails the test."""

    def run(*arguments, status=0, **variables):
        variables = {"QUILLPRINT_DATA": str(tmp_path / "data")} | variables
        result = CliRunner().invoke(app, list(map(str, arguments)), env=variables, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return Finished(result.exit_code, result.stdout, result.stderr)

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)("needs Chromium or Chrome on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def executable():
    return shutil.which("quillprint", path=Path(sys.executable).parent)


@pytest.fixture(scope="session")
def corpora():
    if not CORPORA:
        pytest.skip("needs real corpora: make test CORPORA=folder")
    return Path(CORPORA).resolve()
