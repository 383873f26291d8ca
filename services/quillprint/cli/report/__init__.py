"""`--report`: the answers of one command as a page that needs nothing but a browser."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from quillprint.cli import wording
from quillprint.cli.files import Failures, File
from quillprint.cli.output import percent, say
from quillprint.cli.report import charts
from quillprint.errors import QuillprintError, Reason, require
from quillprint.results import Corpus
from quillprint.settings import NO_OVERRIDES, Overrides, Profile

if TYPE_CHECKING:
    from quillprint.cli.evaluation_wording import Section
    from quillprint.client import Client


@dataclass(frozen=True)
class Report:
    """Without a path, it does nothing."""

    path: Path | None
    title: str
    _hashes: dict[Path, str] = field(default_factory=dict)

    @classmethod
    def at(cls, path: Path | None, title: str) -> "Report":
        """Checks the path before any work is done."""
        if path:
            # A forgotten file name would otherwise make `--report` overwrite the next text on the command line.
            require(
                path.suffix.lower() in (".html", ".htm"), f"A report's name must end in .html, and {path} does not."
            )
            require(os.path.isdir(path.parent), f"There is no folder {path.parent} for the report.")  # noqa: PTH112
        return cls(path, title)

    def read(self, file: File) -> bytes:
        """The file's bytes, whose hash the report will give."""
        content = file.read()
        if self.path:
            require(file.path.resolve() != self.path.resolve(), f"The report would overwrite the text {file.path}.")
            self._hashes[file.path] = hashlib.sha256(content).hexdigest()
        return content

    def write(
        self,
        client: "Client",
        answered: Sequence[tuple[File, wording.Answer]],
        failures: Failures,
        asked: Mapping[str, object],
        *,
        overrides: Overrides = NO_OVERRIDES,
        summary: Sequence[str] = (),
    ) -> None:
        if not self.path or not answered:
            return
        corpus = client.info()
        self._render(
            "page.html",
            corpus,
            failures,
            asked,
            corpus.profile.overridden(overrides),
            answered=[(str(file.path), self._hashes[file.path], answer) for file, answer in answered],
            summary=summary,
            closed_set=bool(asked.get("closed set")),
            wording=wording,
            percent=percent,
        )

    def write_evaluation(
        self,
        corpus: Corpus,
        sections: Sequence["Section"],
        failures: Failures,
        asked: Mapping[str, object],
        profile: Profile,
    ) -> None:
        self._render("evaluation.html", corpus, failures, asked, profile, sections=sections)

    def _render(
        self,
        template: str,
        corpus: Corpus,
        failures: Failures,
        asked: Mapping[str, object],
        profile: Profile,
        **values: object,
    ) -> None:
        """The template extends frame.html."""
        if not self.path:
            return
        from importlib.metadata import version

        from jinja2 import Environment, FileSystemLoader, StrictUndefined

        settings = asdict(profile)
        templates = Environment(
            loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
        )
        page = templates.get_template(template).render(
            values,
            title=self.title,
            failed=failures.paths,
            corpus=corpus,
            settings={**asked, "profile": settings.pop("name"), **settings},
            made=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC by Quillprint {version('quillprint')}",
            charts=charts,
        )
        try:
            self.path.write_text(page, encoding="utf-8", errors="replace")
        except OSError as error:
            message = f"The report cannot be written to {self.path}: {error.strerror}."
            raise QuillprintError(Reason.UNREADABLE_FILE, message) from None
        say(f"Report: {self.path}")
