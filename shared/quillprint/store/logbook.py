"""What a server remembers of its upkeep from one start to the next. It names nothing, and may be lost at no risk."""

from collections.abc import Container
from contextlib import suppress
from enum import IntEnum

from quillprint.store.qdrant import MissingCollectionError, Payload, Point, Qdrant, Where

LOGBOOK = "quillprint-upkeep"


class Topic(IntEnum):
    """A corpus has at most one entry on each."""

    SWEEP = 0
    REFIT = 1


class Logbook:
    """Corpora are given by their uids."""

    def __init__(self, qdrant: Qdrant) -> None:
        self._qdrant = qdrant

    def entry(self, uid: str, topic: Topic) -> Payload:
        """Empty if there is none."""
        with suppress(MissingCollectionError, KeyError):
            return self._qdrant.payloads(LOGBOOK, [_point(uid, topic)])[_point(uid, topic)]
        return {}

    def entries(self, topic: Topic) -> dict[str, Payload]:
        return {entry["uid"]: entry for _, entry in self._all() if entry["topic"] == topic}

    def write(self, topic: Topic, entries: dict[str, Payload]) -> None:
        """They survive a kill from then on."""
        points = [
            Point(_point(uid, topic), entry | {"uid": uid, "topic": int(topic)}) for uid, entry in entries.items()
        ]
        try:
            self._qdrant.upsert(LOGBOOK, points)
        except MissingCollectionError:
            self._qdrant.create(LOGBOOK)
            self._qdrant.upsert(LOGBOOK, points)
        self._qdrant.flush(LOGBOOK)

    def keep_only(self, uids: Container[str]) -> None:
        if gone := [point for point, entry in self._all() if entry["uid"] not in uids]:
            self._qdrant.delete(LOGBOOK, gone)

    def _all(self) -> list[tuple[int, Payload]]:
        with suppress(MissingCollectionError):
            return list(self._qdrant.scroll(LOGBOOK, Where()))
        return []


def _point(uid: str, topic: Topic) -> int:
    return int(uid[:15], 16) << 2 | topic
