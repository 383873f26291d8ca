"""What a reader has learned of one corpus from its commit records."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from quillprint.store.contents import Contents
from quillprint.store.records import Generation, Manifest, Record
from quillprint.store.snapshot import Snapshot


@dataclass
class History:
    uid: str = ""
    revision: int = 0
    contents: Contents = field(default_factory=Contents)
    """These are the corpus's contents at `revision`."""
    closed: dict[int, Record] = field(default_factory=dict)
    """The records that are no longer visible, by their own numbers."""
    latest: Snapshot | None = None
    checked: float = 0
    """When `latest` was last compared with the manifest, by `time.monotonic`."""
    earlier: dict[tuple[int, int], Snapshot] = field(default_factory=dict)
    """By generation and revision: those that questions under way have asked for since `latest` was made."""
    generation: Generation | None = None
    """The live one, with its notes."""
    lock: threading.Lock = field(default_factory=threading.Lock)

    def leads_to(self, manifest: Manifest) -> bool:
        """It may have been read from a replica that alone had a commit, which has since been declared void."""
        within = manifest.swept <= self.revision <= manifest.revision
        return self.uid == manifest.uid and within and self.revision not in manifest.void

    def restart(self, uid: str) -> None:
        self.uid, self.revision, self.latest, self.generation = uid, 0, None, None
        self.contents, self.closed = Contents(), {}

    def advance(self, records: Sequence[Record], revision: int) -> None:
        """Takes the committed records that have changed since."""
        closed = {record.number: record for record in records if record.removed}
        changes: dict[int, Record | None] = {record.document.number: None for record in closed.values()}
        changes |= {record.document.number: record for record in records if not record.removed}
        self.contents, self.revision = self.contents.changed(changes, revision), revision
        self.closed |= closed

    def now(self, manifest: Manifest, generation: Generation | None) -> Snapshot:
        self.contents = self.contents.fitted_before(generation.next_number if generation else 0)
        return Snapshot(manifest, manifest.revision, generation, self.contents)

    def at(self, manifest: Manifest, revision: int, generation: Generation) -> Snapshot:
        """Undoes what came after the revision, among the known texts."""
        records, since = self.contents.records, self.contents.lineage.changed_after(revision)
        later = records.values() if since is None else filter(None, map(records.get, since))
        changes: dict[int, Record | None] = {
            record.document.number: None for record in later if record.added > revision
        }
        then = (record for record in self.closed.values() if record.visible_at(revision))
        changes |= {record.document.number: record for record in then if not record.document.filing}
        contents = self.contents.changed(changes, revision).fitted_before(generation.next_number)
        return Snapshot(manifest, revision, generation, contents)
