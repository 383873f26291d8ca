"""A folder of backups. Each is a folder named for its time, with a numbered folder for each corpus:

    2027-01-02T020000.000Z/1/corpus.json    the corpus's name, settings and size
    2027-01-02T020000.000Z/1/export/        what `export` writes

A backup gets that name only when all of it is on the disk. Until then, and if it fails, it is called `incomplete`.
"""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

from quillprint.corpus.values import Corpus
from quillprint.errors import QuillprintError, Reason, require
from quillprint.system.paths import long_path, moved, sync

_INCOMPLETE, _DISCARDED = "incomplete", "discarded"
_DESCRIPTION, _EXPORT = "corpus.json", "export"
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d{6}\.\d{3}Z")


@dataclass(frozen=True)
class Saved:
    """One corpus of a backup."""

    folder: Path

    @property
    def export(self) -> Path:
        return self.folder / _EXPORT

    def describe(self, corpus: Corpus) -> None:
        """Marks its export as whole. The fit's notes are left out, since a restore fits again."""
        (self.folder / _DESCRIPTION).write_text(json.dumps(asdict(corpus) | {"notes": []}, indent=2), encoding="utf-8")

    def corpus(self) -> Corpus:
        from quillprint.corpus.settings import Distance, Features, Profile, Strategy
        from quillprint.corpus.values import Version

        try:
            facts = json.loads((self.folder / _DESCRIPTION).read_bytes())
            kinds = {"features": Features, "distance": Distance, "strategy": Strategy, "percentiles": tuple}
            profile = facts["profile"] | {name: make(facts["profile"][name]) for name, make in kinds.items()}
            return Corpus(**facts | {"profile": Profile(**profile), "version": Version(**facts["version"])})
        except (ValueError, KeyError, TypeError):
            message = f"{self.folder / _DESCRIPTION} is damaged, or is from a later release. Use another backup."
            raise QuillprintError(Reason.UNREADABLE_FILE, message) from None


def whole_backups(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted(path for path in folder.iterdir() if _TIME.fullmatch(path.name))


def saved_in(folder: Path) -> tuple[Path, list[Saved]]:
    """The newest whole backup in the folder, or else the folder itself, with its corpora."""
    backup = max(whole_backups(folder), default=folder)
    saved = [Saved(path.parent) for path in sorted(backup.glob(f"*/{_DESCRIPTION}"))]
    require(saved, f"{folder} holds no whole backup. Name the folder that was given to `quillprint backup`.")
    return backup, saved


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """An empty folder for the next backup. No other backup to the same folder can start until the block ends."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            for name in (_INCOMPLETE, _DISCARDED):
                if (folder / name).exists():
                    require((folder / ".quillprint").exists(), f"{folder / name} is in the way. Name another folder.")
                    shutil.rmtree(long_path(folder / name))
            (folder / ".quillprint").touch()  # so that only what a backup left is ever cleared away
            (folder / _INCOMPLETE).mkdir(mode=0o700)
            yield folder / _INCOMPLETE
    except Timeout:
        raise QuillprintError(Reason.STORE_UNAVAILABLE, f"Another backup to {folder} is under way.") from None


def finish(draft: Path, keep: int) -> Path:
    """Gives the draft its name, and only then deletes the backups beyond the newest `keep`. 0 keeps all."""
    folder = draft.parent
    for path in (*long_path(draft).rglob("*"), draft):
        sync(path)
    older = whole_backups(folder)
    backup = moved(draft, folder / f"{datetime.now(UTC).strftime('%Y-%m-%dT%H%M%S.%f')[:-3]}Z")
    sync(folder)
    for old in older[::-1][keep - 1 :] if keep else ():
        shutil.rmtree(long_path(moved(old, folder / _DISCARDED)))  # half of one must not pass for a backup
    return backup
