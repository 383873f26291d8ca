"""Keeping a closed shard small where files cannot have holes, as on Windows.

Edge makes its files up to 32 MiB long before it writes to them, which comes to over 70 MiB for an empty shard. Where
that padding takes up space, it is cut off when the shard is closed and put back before the shard is loaded. The files'
full lengths are on the disk before any is cut, so a kill at any point loses nothing.
"""

import json
import mmap
import os
import sys
from pathlib import Path

from quillprint.store.room import ROOM_TO_READ, check_room, space_taken
from quillprint.system.paths import replace_text

_LENGTHS = "lengths.json"
_STEP = 2**16
_ZEROS = bytes(_STEP)
_LEAST_PADDING = 2**19


def cut_padding(shard: Path) -> None:
    """Shortens the files of a closed shard, unless any of them has holes."""
    sizes = {file: file.stat() for file in shard.rglob("*")}
    large = {file: size for file, size in sizes.items() if size.st_size > _LEAST_PADDING}
    has_holes = any(space_taken(size) < size.st_size for size in large.values())
    lengths = {} if has_holes else {file: size.st_size for file, size in large.items()}
    ends = {file: end for file, length in lengths.items() if (end := _end_of_data(file)) <= length - _LEAST_PADDING}
    if (note := {file.relative_to(shard).as_posix(): lengths[file] for file in ends}) != _noted(shard):
        replace_text(shard / _LENGTHS, json.dumps(note))
    for file, end in ends.items():
        os.truncate(file, end)


def restore_padding(shard: Path, folder: Path) -> None:
    """Gives each file of a closed shard the length that Edge left it with. `folder` is the data folder."""
    lengths = {shard / name: length for name, length in _noted(shard).items()}
    if short := {file: length for file, length in lengths.items() if file.exists() and file.stat().st_size < length}:
        check_room(folder, ROOM_TO_READ + sum(length - file.stat().st_size for file, length in short.items()))
    for file, length in short.items():
        with file.open("r+b") as opened:
            if sys.platform == "win32":  # where `truncate` would write every zero
                mmap.mmap(opened.fileno(), length).close()
            else:
                opened.truncate(length)


def _end_of_data(file: Path) -> int:
    with file.open("rb", buffering=0) as opened:
        for start in reversed(range(0, file.stat().st_size, _STEP)):
            opened.seek(start)
            if not _ZEROS.startswith(step := opened.read(_STEP)):
                return start + len(step)
    return 0


def _noted(shard: Path) -> dict[str, int]:
    return dict(json.loads((shard / _LENGTHS).read_bytes())) if (shard / _LENGTHS).exists() else {}
