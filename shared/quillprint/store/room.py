"""The free space that embedded Qdrant needs.

Edge maps sparse files into memory. Where the disk cannot back a page, the process cannot go on.
"""

import os
import shutil
import sys
from pathlib import Path

from quillprint.errors import QuillprintError, Reason

ROOM_TO_READ, ROOM_TO_WRITE = 4 * 2**20, 64 * 2**20
_MOUNTS = Path("/proc/self/mountinfo")


def check_room(folder: Path, needed: int) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise QuillprintError(
            Reason.STORE_UNAVAILABLE,
            f"The disk of the data folder {folder} is full: {free >> 20:,} MiB are free, and this step needs "
            f"{-(-needed >> 20):,}. What was stored is safe. Free some space, and run the command again.",
        )


def space_taken(file: os.stat_result) -> int:
    """Returns the bytes of the disk that a file takes, which its holes do not. On Windows it has none."""
    if sys.platform == "win32":
        return file.st_size
    return 512 * file.st_blocks


def room_to_load(shard: Path) -> int:
    """On a tmpfs even reading a hole takes space, and Edge reads some files whole: the indexes and, in a shard that
    release 0.1.0 made, the vectors. Their holes are there until the first load, and again in a sparse copy."""
    if not _is_tmpfs(shard):
        return 0
    files = list(shard.glob("segments/*/payload_index/**/*.dat"))
    for settings in shard.glob("segments/*/segment.json"):
        if b"InRam" in settings.read_bytes():
            files += settings.parent.glob("vector_storage*/*/*")
    return sum(max(size.st_size - space_taken(size), 0) for size in map(Path.stat, files))


def _is_tmpfs(path: Path) -> bool:
    if sys.platform != "linux" or not _MOUNTS.exists():
        return False
    device = path.stat().st_dev
    number = b"%d:%d" % (os.major(device), os.minor(device))
    return any(line.split()[2] == number and b" - tmpfs " in line for line in _MOUNTS.read_bytes().splitlines())
