import shutil
import subprocess
import sys

import pytest

from quillprint.client import Client
from quillprint.serving import serving
from quillprint.system.paths import long_path
from tests.casework import CLASS, essays

STUDENTS = CLASS[:16]


@pytest.fixture(scope="session")
def school_folder(tmp_path_factory):
    """A data folder whose default corpus knows three essays by each student. Tests work on copies."""
    folder = tmp_path_factory.mktemp("school")
    with serving(folder) as address, Client(address) as client:
        client.create_corpus()
        list(client.add_many(essays(STUDENTS, 0, 1, 3)))
        client.publish()
    return folder


@pytest.fixture
def data(school_folder, tmp_path):
    """Where the `cli` fixture looks. Qdrant's files are mostly holes, which a plain copy would fill."""
    if sys.platform == "linux":
        subprocess.run(["cp", "-r", "--sparse=always", school_folder, tmp_path / "data"], check=True)
    else:
        shutil.copytree(long_path(school_folder), long_path(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def school(data):
    with serving(data) as address, Client(address) as client:
        yield client
