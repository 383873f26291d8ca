import os
import re
import subprocess
import sys
import time
import zlib

import psutil

from quillprint.errors import Reason
from quillprint.model.extraction import file_tokens
from quillprint.text import caps
from quillprint.text.capped import capped
from quillprint.text.reading import read_text
from tests.documents import as_docx, docx_of
from tests.texts import held_back, passage
from tests.waiting import until


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE and (sys.platform != "linux" or process.num_threads() == 1)
    except psutil.NoSuchProcess:
        return True


def dense_pdf():
    stream = zlib.compress(b"BT /F 1 Tf " + b"(a)Tj " * 4_000_000 + b"ET")
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream endobj trailer<</Root 1 0 R>>"
    ) % (len(stream), stream)


def test_a_costly_file_is_refused_by_name_and_the_others_go_on(cli, tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    (folder / "a.docx").write_bytes(docx_of("<w:p/>" * 6_000_000))
    (folder / "b.pdf").write_bytes(dense_pdf())
    (folder / "c.html").write_text("<p>" * 6_000_000 + "A part of a tree must not pass for the text.")
    (folder / "d.docx").write_bytes(as_docx([passage(held_back("Grant"), 300)]))
    *refused, sound = cli("features", folder, "--text", "--json", status=1).lines
    assert [(line["code"], "512 MiB of memory" in line["error"]) for line in refused] == [("file_too_large", True)] * 3
    assert len(sound["text"].split()) == 300


def test_endless_work_is_refused(monkeypatch, fails):
    monkeypatch.setattr(caps, "MOST_SECONDS", 0.1)
    with fails(Reason.FILE_TOO_LARGE, "longer than the limit"):
        capped(re.fullmatch, "(a*)*b", "a" * 99)


def test_the_parent_caps_memory_where_the_system_does_not(monkeypatch, fails):
    monkeypatch.setattr(caps, "SYSTEM_CAPS", False)
    monkeypatch.setattr(caps, "MOST_MEMORY", 128 * 2**20)
    with fails(Reason.FILE_TOO_LARGE, "128 MiB of memory"):
        capped(exec, "import time; held = b'a' * 2**27; time.sleep(60)", {})
    assert capped(abs, -1) == 1


def test_waiting_is_not_counted_as_work(monkeypatch):
    capped(abs, 0)
    monkeypatch.setattr(caps, "MOST_SECONDS", 0.5)
    assert capped(time.sleep, 0.7) is None


def test_a_process_is_kept_until_it_dies():
    first = capped(os.getpid)
    assert capped(os.getpid) == first != os.getpid()
    (process := psutil.Process(first)).kill()
    until(lambda: has_ended(process))
    assert read_text(b"<p>Still read.</p>", "a.html") == "Still read.\n"


ORPHANING = """
import os, threading, time
from quillprint.model.workers import Workers
from quillprint.text.capped import capped
workers = Workers(2)
workers.submit(capped, os.getpid, size=2**30).result()
workers.submit(time.sleep, 600, size=1)
capped(os.getpid)
threading.Thread(target=capped, args=(time.sleep, 600)).start()
print(flush=True)
time.sleep(600)
"""


def test_no_process_outlives_a_killed_parent():
    with subprocess.Popen(
        [sys.executable, "-c", ORPHANING], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(children) >= 4
    until(lambda: all(map(has_ended, children)))


def test_a_small_file_cannot_unpack_to_endless_tokenising(fails):
    for text, language in ("word " * 3_300_000, "en"), ("ภาษาไทย " * 140_000, "th"):
        runs = "".join(f"<w:r><w:t>{text[at : at + 10**6]}</w:t></w:r>" for at in range(0, len(text), 10**6))
        with fails(Reason.FILE_TOO_LARGE, "characters"):
            file_tokens(docx_of(f"<w:p>{runs}</w:p>"), "a.docx", language)
