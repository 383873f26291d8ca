"""Giving up on a refit that takes the service down with it.

A process that runs out of memory is killed without a word, and would begin the same refit when it is started again. So
a server counts each attempt in the store before it begins, and takes it back when it has lived to see the end.
"""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress

from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.runtime.logs import log
from quillprint.store.logbook import Logbook, Topic
from quillprint.store.qdrant import Qdrant
from quillprint.store.records import Manifest
from quillprint.store.snapshot import Snapshot

MOST_ATTEMPTS = 2
"""One death may have had any cause."""
_WAY_OUT = "Give the ingest service more memory or remove documents, and then refit the corpus."


class Attempts:
    """Unless they are `counted`, none is refused: a command is not started again by itself."""

    def __init__(self, qdrant: Qdrant, *, counted: bool) -> None:
        self._logbook, self._counted = Logbook(qdrant), counted
        self._running = ""
        """The uid of the corpus whose attempt is counted, and has not ended yet."""

    @contextmanager
    def attempt(self, manifest: Manifest, *, insisting: bool) -> Iterator[None]:
        """Wraps a refit, of which there must be one at a time. After too many deaths, it is refused unless a caller
        insists."""
        deaths = self._deaths(manifest)
        if deaths >= MOST_ATTEMPTS and not insisting:
            log("refit_suspended", corpus=manifest.name, attempts=deaths)
            raise QuillprintError(Reason.NOT_PUBLISHED, _suspended(manifest, deaths), Remedy.REFIT)
        self._running = manifest.uid
        try:
            self._count(manifest, deaths + 1)
            yield
        except (MemoryError, BrokenExecutor) as error:
            message = f"The refit of corpus {manifest.name!r} ran out of memory, or a worker was killed. {_WAY_OUT}"
            raise QuillprintError(Reason.INTERNAL, message) from error
        except Exception:
            with suppress(QuillprintError):
                self._count(manifest, deaths)
            raise
        else:
            with suppress(QuillprintError):  # the count is of no use now, but would be if the corpus lost its fit
                self._count(manifest, 0)
        finally:
            self._running = ""

    def notes(self, snapshot: Snapshot) -> list[str]:
        """For whoever looks at the corpus: why it is not being refitted, if it is not."""
        manifest = snapshot.manifest
        deaths = self._deaths(manifest) if snapshot.stale and manifest.uid != self._running else 0
        return [_suspended(manifest, deaths)] if deaths >= MOST_ATTEMPTS else []

    def _deaths(self, manifest: Manifest) -> int:
        """Counts the attempts that have died since the last refit that succeeded, whoever made it."""
        entry = self._logbook.entry(manifest.uid, Topic.REFIT) if self._counted else {}
        return int(entry["attempts"]) if entry.get("after") == _last_fit(manifest) else 0

    def _count(self, manifest: Manifest, attempts: int) -> None:
        if self._counted:
            self._logbook.write(Topic.REFIT, {manifest.uid: {"after": _last_fit(manifest), "attempts": attempts}})


def _last_fit(manifest: Manifest) -> int:
    return manifest.generation.number if manifest.generation else 0


def _suspended(manifest: Manifest, deaths: int) -> str:
    return (
        f"The last {deaths} refits of corpus {manifest.name!r} were cut short, most likely for lack of memory, so it "
        f"is no longer refitted by itself. {_WAY_OUT}"
    )
