"""A class of 30 from upload to table in a real browser, against `quillprint screen` on the same archive."""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.bench import COMMAND, ENVIRONMENT, Bench, quillprint, report
from benchmarks.protocols import students

_STUDENTS, _ROUNDS = 30, 5


def run(bench: Bench) -> None:
    from playwright.sync_api import sync_playwright

    data, archive = _enrolled_class(bench)
    seconds: dict[str, list[float]] = {}
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for _ in range(_ROUNDS):
            for label, options in (("command", ()), ("command with --report", ("--report", data.with_suffix(".html")))):
                seconds.setdefault(label, []).append(quillprint("screen", archive, "--data", data, *options).seconds)
            with pages(data) as link:
                for label in ("page, first class after its start", "page, second class"):
                    page.goto(link.replace("?", "screen?"))
                    page.get_by_label("Choose files").set_input_files(archive)
                    started = time.perf_counter()
                    page.get_by_role("button", name="Screen the class").click()
                    page.locator("tbody tr").nth(_STUDENTS - 1).wait_for()
                    seconds.setdefault(label, []).append(time.perf_counter() - started)
    for label, taken in seconds.items():
        ratio = median(own / command for own, command in zip(taken, seconds["command"], strict=True))
        report(f"{label} (median of {_ROUNDS})", f"{median(taken):.2f} s, {ratio:.2f} times the command")


def _enrolled_class(bench: Bench) -> tuple[Path, Path]:
    """A data folder with two essays by each student, and the third ones as Moodle would download them."""
    folder = bench.scratch / "page"
    folder.mkdir()
    with ZipFile(folder / "class.zip", "w", ZIP_DEFLATED) as archive:
        for number, (name, essays) in enumerate(list(students(bench.corpora / "essays").items())[:_STUDENTS], 101):
            (own := folder / "known" / f"Writer {name}").mkdir(parents=True)
            for essay in essays[:2]:
                shutil.copy(essay, own)
            archive.write(essays[2], f"{own.name}_{number}_assignsubmission_file/essay.txt")
    bench.enrol(folder / "known", folder / "data")
    return folder / "data", folder / "class.zip"


@contextmanager
def pages(data: Path) -> Iterator[str]:
    command = [COMMAND, "web", "--json", "--no-browser", "--data", str(data)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=ENVIRONMENT) as process:
        assert process.stdout
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.terminate()
