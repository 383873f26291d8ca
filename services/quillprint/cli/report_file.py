"""`--report` and `--out`: the results of one command as a page, and as files for a paper."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.answers.values import Attribution, Comparison, Segmentation, Verification
from quillprint.cli.batch import Failures
from quillprint.cli.output import say
from quillprint.corpus.settings import NO_OVERRIDES, Overrides
from quillprint.corpus_files.files import File
from quillprint.errors import require
from quillprint.system.paths import real_path

if TYPE_CHECKING:
    from quillprint.client import Client
    from quillprint.client.sides import Given
    from quillprint.report.overview import Overview
    from quillprint.report.pages import Answered, Found, Frame
    from quillprint.report.studies import Presentation

OutFolder = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="Write each chart as SVG and each table as CSV.")
]
StudyReport = Annotated[
    Path | None, typer.Option("--report", metavar="FILE.html", help="Write the tables and charts as one page.")
]


@dataclass(frozen=True)
class Report:
    """A command's report, which is written only if it has a path or a folder."""

    path: Path | None
    title: str
    folder: Path | None = None
    _hashes: dict[Path, str] = field(default_factory=dict)
    _sources: list[tuple[str, str, str]] = field(default_factory=list)

    @classmethod
    def at(cls, path: Path | None, title: str, folder: Path | None = None) -> "Report":
        """Checks the paths before any work is done."""
        if path:
            # A forgotten file name would otherwise make `--report` overwrite the next text on the command line.
            require(
                path.suffix.lower() in (".html", ".htm"), f"A report's name must end in .html, and {path} does not."
            )
            placed = path.parent == folder or os.path.isdir(path.parent)  # noqa: PTH112
            require(placed, f"There is no folder {path.parent} for the report.")
        if folder:
            existing = next(filter(os.path.exists, (folder, *folder.absolute().parents)))
            require(os.path.isdir(existing), f"--out takes a folder, and {existing} is a file.")  # noqa: PTH112
        return cls(path, title, folder)

    @property
    def wanted(self) -> bool:
        return bool(self.path or self.folder)

    def spare(self, files: Iterable[File]) -> None:
        for file in files if self.path else ():
            same = self.path and real_path(file.path) == real_path(self.path)
            require(not same, f"The report would overwrite the text {file.path}.")

    def read(self, file: File) -> bytes:
        """The file's bytes, whose hash the report will give."""
        content = file.read()
        self.spare([file])
        if self.wanted:
            self._hashes[file.path] = hashlib.sha256(content).hexdigest()
        return content

    def list_sources(self, side: str, texts: Sequence["Given"]) -> None:
        """Notes the files of one side, for an answer that is about several files."""
        from quillprint.client.sides import sources_of

        self.spare(text.file for text in texts)
        self._sources.extend(sources_of(side, texts) if self.path else ())

    def with_files(self, answered: Sequence[tuple[File, "Found"]]) -> list["Answered[Found]"]:
        from quillprint.report.pages import Answered

        return [Answered(str(file.path), self.digest(file), answer) for file, answer in answered]

    def digest(self, file: File) -> str:
        """Empty unless the file was read for a report."""
        return self._hashes.get(file.path, "")

    def write(
        self,
        client: "Client",
        answered: Sequence[tuple[File, Attribution | Segmentation]],
        failures: Failures,
        asked: Mapping[str, object],
        *,
        overrides: Overrides = NO_OVERRIDES,
    ) -> None:
        if self.path and answered:
            from quillprint.report.pages import answers_page

            _save_page(
                self.path,
                answers_page(self._frame(client, asked, failures.paths, overrides), self.with_files(answered)),
            )
        if self.folder and answered:
            from quillprint.report.exhibits import answer_exhibits

            _save_exhibits(self.folder, answer_exhibits([(str(file.path), answer) for file, answer in answered]))

    def write_verifications(
        self,
        client: "Client",
        answered: Sequence[tuple[File, Verification]],
        failures: Failures,
        asked: Mapping[str, object],
    ) -> None:
        if not (self.path and answered):
            return
        from quillprint.report.overview import Overview

        overview, frame = Overview(self.with_files(answered)), self._frame(client, asked, failures.paths)
        _save_page(self.path, overview.page(frame) if len(answered) > 1 else overview.verdict_page(frame, 0))

    def write_overview(self, client: "Client", overview: "Overview", asked: Mapping[str, object]) -> None:
        if self.path and overview.answered:
            _save_page(self.path, overview.page(self._frame(client, asked)))
        if self.folder and overview.answered:
            _save_exhibits(self.folder, overview.exhibits(self._frame(client, asked)))

    def write_comparison(
        self, name: str, answer: Comparison, asked: Mapping[str, object], failed: Sequence[Path]
    ) -> None:
        if self.path:
            from quillprint.report.pages import Frame, verdict_page

            frame = Frame(self.title, asked=asked, failed=failed, sources=self._sources)
            _save_page(self.path, verdict_page(frame, (name, "", answer)))

    def _frame(
        self,
        client: "Client",
        asked: Mapping[str, object],
        failed: Sequence[Path] = (),
        overrides: Overrides = NO_OVERRIDES,
    ) -> "Frame":
        from quillprint.report.pages import Frame

        corpus = client.info()
        return Frame(self.title, corpus, corpus.profile.overridden(overrides), asked, failed, sources=self._sources)

    def write_page(self, page: str) -> None:
        if self.path:
            _save_page(self.path, page)

    def write_study(self, study: "Presentation") -> None:
        if self.path:
            _save_page(self.path, study.page())
        if self.folder:
            _save_exhibits(self.folder, study.exhibits())


def _save_page(path: Path, page: str) -> None:
    from quillprint.report.exhibits import write_file

    write_file(path, page)
    say(f"Report: {path}")


def _save_exhibits(folder: Path, exhibits: Iterable[tuple[str, str]]) -> None:
    from quillprint.report.exhibits import write_file

    for name, content in exhibits:
        write_file(folder / name, content)
    say(f"Charts and tables: {folder}")
