"""How many corpora are owed a refit or an erasure, and for how long. It opens as few of them as it can."""

import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass

from quillprint.errors import QuillprintError
from quillprint.runtime.calls import Call, answering
from quillprint.runtime.logs import log_fault
from quillprint.store.catalog import Catalog
from quillprint.store.records import Manifest

MOST_OPENED = 20
"""Corpora that one count examines although they have not been written to since the last."""
_PATIENCE = 2
"""Seconds for which a caller waits for a new count, before it is given the last."""
_RECHECK_SECONDS = 300


@dataclass(frozen=True)
class Arrears:
    """How many corpora are waiting for some work, and how long the longest has waited."""

    corpora: int
    longest_seconds: float


@dataclass(frozen=True, kw_only=True)
class Count:
    corpora: int
    unexamined: int
    """Corpora that are in neither of the arrears, since they have not been examined yet, or could not be."""
    refits: Arrears
    erasures: Arrears


@dataclass(frozen=True)
class _Finding:
    """About one corpus. Times are by `time.time`, and None means that nothing is owed."""

    manifest: Manifest
    at: float
    stale_since: float | None = None
    erasing_since: float | None = None


class Census:
    """Each count reads the manifests, and examines only the corpora whose manifests have changed."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._findings: dict[str, _Finding] = {}
        self._last: Count | None = None
        self._thread, self._call = ThreadPoolExecutor(1, "census"), Call()
        self._counting: Future[None] | None = None

    def count(self) -> Count | None:
        """It answers in time, whatever Qdrant does. None means that no count has succeeded yet."""
        if self._counting is None or self._counting.done():
            self._counting = self._thread.submit(self._recount)
        wait([self._counting], _PATIENCE)
        return self._last

    def close(self) -> None:
        self._call.end()
        self._thread.shutdown()

    def _recount(self) -> None:
        try:
            with answering(self._call), suppress(QuillprintError):  # readiness tells when Qdrant does not answer
                self._last = self._take()
        except Exception as error:
            log_fault(error)

    def _take(self) -> Count:
        payloads, findings, allowed = self._catalog.manifest_payloads(), {}, MOST_OPENED
        for payload in payloads:
            self._call.check_wanted()
            with suppress(QuillprintError):  # it is in a newer format, or was deleted just now
                manifest = Manifest.from_payload(payload)
                known = self._findings.get(manifest.uid)
                if known is None and _untouched(manifest):
                    findings[manifest.uid] = _Finding(manifest, time.time())
                elif known and known.manifest != manifest:
                    findings[manifest.uid] = self._examine(manifest, known)
                elif allowed and (known is None or _doubtful(known)):
                    findings[manifest.uid] = self._examine(manifest, known)
                    allowed -= 1
                elif known:
                    findings[manifest.uid] = known
        self._findings = findings
        return Count(
            corpora=len(payloads),
            unexamined=len(payloads) - len(findings),
            refits=_arrears(finding.stale_since for finding in findings.values()),
            erasures=_arrears(finding.erasing_since for finding in findings.values()),
        )

    def _examine(self, manifest: Manifest, known: _Finding | None) -> _Finding:
        now = time.time()
        before = known or _Finding(manifest, now)
        if manifest.deleting:
            return _Finding(manifest, now, erasing_since=before.erasing_since or now)
        snapshot = self._catalog.snapshot(manifest.name)
        refitted = before.manifest.generation != manifest.generation
        stale_since = ((None if refitted else before.stale_since) or now) if snapshot.stale else None
        removals = [record.removed_at or now for record in self._catalog.closed_records(manifest.name)]
        if snapshot.generation and snapshot.fitted_documents.total() < snapshot.generation.documents:
            removals.append((None if refitted else before.erasing_since) or now)  # the fit has learned from them
        return _Finding(manifest, now, stale_since, min(removals, default=None))


def _untouched(manifest: Manifest) -> bool:
    """Whether the manifest shows by itself that nothing was written since the fit, and that no removal was swept."""
    fitted_up_to = manifest.generation.next_number if manifest.generation else 1
    owed = manifest.changed_words or manifest.swept or manifest.retired or manifest.outdated or manifest.deleting
    return manifest.next_number == fitted_up_to and not owed


def _doubtful(finding: _Finding) -> bool:
    """An erasure ends just after its last commit, so the corpus may have been examined between the two."""
    return finding.erasing_since is not None and time.time() - finding.at >= _RECHECK_SECONDS


def _arrears(times: Iterable[float | None]) -> Arrears:
    owed = [since for since in times if since is not None]
    return Arrears(len(owed), time.time() - min(owed) if owed else 0)
