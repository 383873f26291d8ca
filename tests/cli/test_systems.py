"""What a user meets on one system and not on another."""

import os
import subprocess
import sys
import zipfile

import pytest

from quillprint.system.paths import long_path
from tests.systems import windows
from tests.texts import held_back, known, passage, write_folder

TEXT = passage(held_back("Grant"), 300)
PRESSING_CTRL_C = """
import ctypes, os, threading, time
from quillprint.cli.main import main
def press():
    while not os.path.exists("now"):
        time.sleep(0.05)
    ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # a test runner may have turned Ctrl-C off
threading.Thread(target=press, daemon=True).start()
main()
"""


def test_names_reach_a_pipe_whole(executable):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHONIO")}
    done = subprocess.run([executable, "token", "สมชาย Łukasz", "--write", "*"], capture_output=True, env=environment)
    assert "สมชาย Łukasz" in done.stdout.decode()
    assert '"*" = "write"' in done.stdout.decode()  # not the names of the files here


@windows
def test_patterns_are_expanded_and_brackets_are_not(cli, tmp_path):
    for name in "essay[1].txt", "essay1.txt", "other.md":
        (tmp_path / name).write_text(TEXT, encoding="utf-8")

    def found(pattern):
        lines = cli("features", tmp_path / pattern, "--text", "--json").lines
        return {line["file"].rpartition("\\")[2] for line in lines}

    assert found("*.txt") == {"essay[1].txt", "essay1.txt"}
    assert found("essay[1].txt") == {"essay[1].txt"}


def test_long_paths_and_the_names_of_devices_go_in_and_out(cli, tmp_path):
    deep = tmp_path.joinpath(*["a long name for a folder " + letter * 70 for letter in "abc"])
    write_folder(long_path(deep / "known"), known("Grant", "Reagan", count=2))
    data = ("--data", deep / "data")
    cli("ingest", deep / "known", *data)
    cli("rename", "Grant", "CON", *data)
    cli("rename", "Reagan", "com¹ .x: y?", *data)
    cli("export", deep / "out", *data)
    assert {path.name for path in long_path(deep / "out").iterdir() if path.is_dir()} == {"_CON", "_com¹ .x_ y_"}
    cli("ingest", deep / "out")
    assert {line["author"] for line in cli("list", "--json").lines} == {"CON", "com¹ .x: y?"}


def test_a_member_of_an_archive_is_never_on_a_drive(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("Q: why.txt", TEXT)
    (line,) = cli("features", tmp_path / "class.zip", "--text", "--json").lines
    assert line["file"] == f"{tmp_path / 'class.zip'}{os.sep}Q: why.txt"


@windows
@pytest.mark.parametrize(
    ("command", "started", "status"),
    [
        (["serve", "--listen=127.0.0.1:0"], b"listening", 0),
        (["web", "--no-browser"], b"until you stop it", 0),
        (["demo"], b"Corpus: demo", 130),
    ],
    ids=["serve", "web", "demo"],
)
def test_ctrl_c_ends_a_command_tidily(tmp_path, command, started, status):
    """The command has a console of its own, so that the tests are not interrupted too."""
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", PRESSING_CTRL_C, *command, "--data", "data"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        creationflags=subprocess.CREATE_NO_WINDOW,
    ) as process:
        try:
            assert any(started in line for line in process.stderr)
            (tmp_path / "now").touch()
            assert b"Traceback" not in process.communicate(timeout=90)[1]
        finally:
            process.kill()
    assert process.returncode == status
    assert list(scratch.iterdir()) == []
