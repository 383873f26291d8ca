"""Letting a shard that has no write-ahead log take writes again after a kill.

Edge numbers its writes, and silently drops one whose number is below that of its point. Without a log it counts on from
the segment's number, which a flush saves last. A kill just before that leaves points that are ahead of their segment.
"""

import json
from pathlib import Path

import numpy as np

from quillprint.system.paths import replace_text


def catch_up_with_points(shard: Path) -> None:
    """Raises the number of each segment of a closed shard to that of its newest point."""
    if (shard / "wal").exists():
        return
    for numbers in shard.glob("segments/*/mutable_id_tracker.versions"):
        packed, state = numbers.read_bytes(), numbers.with_name("segment.json")
        newest = int(np.frombuffer(packed, "<u8", len(packed) // 8).max(initial=0))
        segment = json.loads(state.read_bytes())
        if newest > (segment["version"] or 0):
            replace_text(state, json.dumps(segment | {"version": newest}))
