"""What is particular to the embedded store: its lock, and a disk that fills."""

import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from quillprint.errors import Reason
from quillprint.store.edge import EdgeQdrant
from quillprint.system.paths import long_path
from tests.mounts import with_own_mounts
from tests.texts import held_back, known, write_folder

ON_A_SMALL_DISK = """
mount -t tmpfs -o size=300m none "$1" && export QUILLPRINT_DATA="$1/data" && "$0" ingest "$2" > /dev/null || exit
for free in 0 75000; do
  rm -f "$1/ballast"
  fallocate -l $(($(df -k --output=avail "$1" | tail -n 1) - free))K "$1/ballast"
  "$0" ingest "$3" > /dev/null; echo $?
done
rm "$1/ballast"
"$0" ingest "$3" && "$0" list --json | wc -l
fallocate -l $(($(df -k --output=avail "$1" | tail -n 1) - 6000))K "$1/ballast"
"$0" corpus delete default --yes > /dev/null
"""
READING_A_SMALL_DISK = """
mount -t tmpfs -o size=200m none "$1" && "$0" ingest "$2" --data "$1/data" > /dev/null || exit
cp -R --sparse=always "$1/data" "$1/copy"
fallocate -l $(($(df -k --output=avail "$1" | tail -n 1) - 4200))K "$1/ballast"
for folder in data copy; do "$0" attribute "$3" --data "$1/$folder" > /dev/null; echo $?; done
"""
FILLED_DURING_A_WRITE = """
import os, sys
from contextlib import suppress
from pathlib import Path
from quillprint.store import edge
from quillprint.store.qdrant import Point
disk, step = Path(sys.argv[1]), sys.argv[2]
qdrant, many = edge.EdgeQdrant(disk / "data"), [Point(at, {"n": at}) for at in range(1, 2000)]
qdrant.create("c", indexed=["n"])
qdrant.upsert("c", [Point(0, {"n": 0})])
qdrant.flush("c")
if step == "flush":
    qdrant.upsert("c", many)
edge.check_room = lambda *_: None  # as if the other program came just after each look
with suppress(OSError), open(disk / "ballast", "wb", buffering=0) as ballast:
    while True:
        ballast.write(bytes(2**16))
qdrant.flush("c") if step == "flush" else qdrant.upsert("c", many)
"""
READ_AFTERWARDS = """
import sys
from pathlib import Path
from quillprint.store.edge import EdgeQdrant
print(EdgeQdrant(Path(sys.argv[1], "data")).payloads("c", [0]))
"""


def test_a_second_opener_is_told_why(tmp_path, fails):
    with closing(EdgeQdrant(tmp_path)), fails(Reason.STORE_UNAVAILABLE, "Another Quillprint process"):
        EdgeQdrant(tmp_path)


def test_two_commands_on_one_folder_take_turns(tmp_path, executable, cli):
    folders = [write_folder(tmp_path / name, known(name, count=2)) for name in ("Grant", "Reagan")]
    with closing(EdgeQdrant(tmp_path / "data")):
        commands = [[executable, "ingest", folder, "--data", tmp_path / "data"] for folder in folders]
        processes = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for command in commands]
        for process in processes:
            assert any("Waiting for another Quillprint process" in line for line in process.stderr)
    for process in processes:
        process.communicate()
        assert process.returncode == 0
    (corpus,) = cli("info", "--json").lines
    assert (corpus["state"], corpus["documents"], corpus["stale"]) == ("ready", 4, False)


def test_a_full_disk_is_named_and_loses_nothing(tmp_path, executable):
    disk = tmp_path / "disk"
    disk.mkdir()
    first = write_folder(tmp_path / "first", known("Grant", "Reagan", count=2))
    more = write_folder(tmp_path / "more", known("Coolidge", count=2))
    run = with_own_mounts(ON_A_SMALL_DISK, executable, disk, first, more)
    lines = run.stdout.decode().splitlines()
    assert lines[:2] == ["1", "1"]
    assert run.stderr.count(b"is full") == 2
    assert "3 authors, 6 documents" in lines[-2]
    assert "Ready" in lines[-2]
    assert lines[-1] == "6"
    assert run.returncode == 0


@pytest.mark.parametrize("step", ["upsert", "flush"])
def test_a_disk_that_fills_during_a_write_is_named(tmp_path, step):
    script = (
        'mount -t tmpfs -o size=100m none "$1"; "$0" -c "$3" "$1" "$2"; echo $?; rm "$1/ballast"; "$0" -c "$4" "$1"'
    )
    run = with_own_mounts(script, sys.executable, tmp_path, step, FILLED_DURING_A_WRITE, READ_AFTERWARDS)
    assert run.stdout.decode().splitlines() == ["1", "{0: {'n': 0}}"]
    assert f"data folder {tmp_path}/data".encode() in run.stderr


def test_reading_from_a_full_tmpfs_works_or_says_what_it_needs(tmp_path, executable):
    (tmp_path / "disk").mkdir()
    (tmp_path / "q.txt").write_text(held_back("Grant"), encoding="utf-8")
    folder = write_folder(tmp_path / "known", known("Grant", "Reagan", count=2))
    run = with_own_mounts(READING_A_SMALL_DISK, executable, tmp_path / "disk", folder, tmp_path / "q.txt")
    assert run.stdout.split() == [b"0", b"1"]
    assert run.stderr.count(b"is full") == 1


def test_a_copy_of_the_folder_is_a_backup(tmp_path, cli):
    folder = write_folder(tmp_path / "known", known("Grant", "Reagan", count=2))
    (tmp_path / "q.txt").write_text(held_back("Grant"), encoding="utf-8")
    cli("ingest", folder)
    before = cli("attribute", tmp_path / "q.txt", "--json").lines[0]["candidates"]
    shutil.copytree(long_path(tmp_path / "data"), long_path(tmp_path / "copy"))
    cli("corpus", "delete", "default", "--yes")
    assert cli("attribute", tmp_path / "q.txt", "--json", "--data", tmp_path / "copy").lines[0]["candidates"] == before
